package machine

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"
)

// Wide is an activity's argument that says how many pages it can load at once. Others count as one.
type Wide interface{ Width() int }

// WorkerOptions returns those of a worker that takes another activity only while the
// ones that it has load fewer than so many pages at once. A fixed number of activities
// would leave it idle on narrow ones, or have it hoard wide ones while others idle.
func WorkerOptions(pages int) (worker.Options, error) {
	c := &capacity{pages: pages, changed: make(chan struct{})}
	const otherTasks = 100
	var others [4]worker.SlotSupplier
	for i := range others {
		var err error
		if others[i], err = worker.NewFixedSizeSlotSupplier(otherTasks); err != nil {
			return worker.Options{}, err
		}
	}
	tuner, err := worker.NewCompositeTuner(worker.CompositeTunerOptions{
		ActivitySlotSupplier: c, WorkflowSlotSupplier: others[0], LocalActivitySlotSupplier: others[1],
		NexusSlotSupplier: others[2], SessionActivitySlotSupplier: others[3],
	})
	return worker.Options{
		Tuner: tuner, Interceptors: []interceptor.WorkerInterceptor{c}, DisableEagerActivities: true,
		MaxHeartbeatThrottleInterval: heartbeatInterval,
		WorkerStopTimeout:            5 * time.Second, // for activities to say that they have stopped
	}, err
}

// A capacity gives a worker its slots for activities, and learns their widths as they start.
type capacity struct {
	interceptor.WorkerInterceptorBase
	pages int

	mu sync.Mutex
	// issued counts slots, running the activities in them, and taken their widths.
	issued, running, taken int
	changed                chan struct{}
}

func (c *capacity) change(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
	close(c.changed)
	c.changed = make(chan struct{})
}

// ReserveSlot waits for room, which is known only once every slot's activity has started.
func (c *capacity) ReserveSlot(ctx context.Context, _ worker.SlotReservationInfo) (*worker.SlotPermit, error) {
	for {
		c.mu.Lock()
		changed, free := c.changed, c.issued == c.running && c.taken < c.pages
		if free {
			c.issued++
		}
		c.mu.Unlock()
		if free {
			return new(worker.SlotPermit), nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *capacity) TryReserveSlot(worker.SlotReservationInfo) *worker.SlotPermit { return nil }
func (c *capacity) MarkSlotUsed(worker.SlotMarkUsedInfo)                         {}
func (c *capacity) ReleaseSlot(worker.SlotReleaseInfo)                           { c.change(func() { c.issued-- }) }
func (c *capacity) MaxSlots() int                                                { return c.pages }

func (c *capacity) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &share{ActivityInboundInterceptorBase: interceptor.ActivityInboundInterceptorBase{Next: next}, of: c, width: 1}
}

// A share is what one activity takes of a capacity.
type share struct {
	interceptor.ActivityInboundInterceptorBase
	of    *capacity
	width int
}

type shareKey struct{}

func (s *share) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	if activity.GetInfo(ctx).IsLocalActivity {
		return s.Next.ExecuteActivity(ctx, in)
	}
	for _, argument := range in.Args {
		if wide, ok := argument.(Wide); ok {
			s.width = max(wide.Width(), 1)
		}
	}
	c := s.of
	c.change(func() { c.running, c.taken = c.running+1, c.taken+s.width })
	defer c.change(func() { c.running, c.taken = c.running-1, c.taken-s.width })

	// An activity that ends with its worker is given to another at once.
	ctx, cancel := context.WithCancel(context.WithValue(ctx, shareKey{}, s))
	defer cancel()
	go func() {
		select {
		case <-activity.GetWorkerStopChannel(ctx):
			cancel()
		case <-ctx.Done():
		}
	}()
	return s.Next.ExecuteActivity(ctx, in)
}

// Narrow says that an activity will from now on load at most so many pages at once.
func Narrow(ctx context.Context, width int) {
	if s, ok := ctx.Value(shareKey{}).(*share); ok {
		s.of.change(func() {
			width = min(max(width, 1), s.width)
			s.of.taken, s.width = s.of.taken-s.width+width, width
		})
	}
}
