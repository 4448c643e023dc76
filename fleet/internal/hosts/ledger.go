// Package hosts keeps the limits of hosts across a fleet. A host is leased to one worker
// process at a time, whose [Gate] shares its slots and its pace among all jobs. One
// workflow for each task queue is the ledger of the leases.
package hosts

import (
	"cmp"
	"slices"
	"time"
)

// mostPlaces bounds the ledger, which must fit one payload of 2 MB to continue as new.
const mostPlaces = 10_000

// A report is all that a worker has to do with hosts. It loses those that it does not name.
type report struct {
	Worker string `json:"worker"`
	// Number grows with each report, since one that timed out may still arrive, after its successor.
	Number int `json:"number"`
	// Term is how long the worker keeps its leases and its places without another report.
	Term time.Duration `json:"term"`
	// GiveBack comes first, so a host that is also in Want is queued for anew.
	GiveBack []pace `json:"give_back,omitempty"`
	Hold     []pace `json:"hold,omitempty"`
	Want     []pace `json:"want,omitempty"`
}

// A pace says how long it is until a host is free. A length needs no two clocks to agree.
type pace struct {
	Origin string        `json:"origin"`
	Pause  time.Duration `json:"pause,omitempty"`
}

// A grant is a lease that the worker has, new or not.
type grant struct {
	pace
	// Wanted is true if another worker waits for it.
	Wanted bool `json:"wanted,omitempty"`
}

// A ledger says who has which host, and who is next. It is workflow state: its methods
// are deterministic, and a change to what they do needs a new workflow id.
type ledger struct {
	Workers []member  `json:"workers,omitempty"`
	Hosts   []account `json:"hosts,omitempty"` // sorted by origin
}

type member struct {
	ID      string    `json:"id"`
	Number  int       `json:"number"`
	Expires time.Time `json:"expires"`
}

type account struct {
	Origin string    `json:"origin"`
	Free   time.Time `json:"free,omitzero"`
	// Queue has the worker with the lease, and then those that wait, as they came.
	Queue []string `json:"queue,omitempty"`
}

// apply takes a report, and returns the leases that its worker now has.
func (l *ledger) apply(now time.Time, r report) []grant {
	l.expire(now)
	if !l.renew(now, r) {
		return nil
	}
	kept := slices.Concat(r.Hold, r.Want)
	l.withdraw(r.Worker, kept, r.GiveBack)
	for _, p := range slices.Concat(r.GiveBack, kept) {
		if p.Pause > 0 {
			if a, until := l.open(p.Origin), now.Add(p.Pause); until.After(a.Free) {
				a.Free = until
			}
		}
	}
	room := mostPlaces
	for _, a := range l.Hosts {
		room -= len(a.Queue)
	}
	// A hold takes no place: a worker whose lease has lapsed must want it, and so hear of its pause.
	for _, p := range r.Want {
		if a := l.open(p.Origin); room > 0 && !slices.Contains(a.Queue, r.Worker) {
			a.Queue = append(a.Queue, r.Worker)
			room--
		}
	}
	l.forget(now, room)

	var grants []grant
	for _, p := range kept {
		if i, found := l.find(p.Origin); found && slices.Index(l.Hosts[i].Queue, r.Worker) == 0 {
			a := l.Hosts[i]
			grants = append(grants, grant{pace{a.Origin, max(a.Free.Sub(now), 0)}, len(a.Queue) > 1 || room <= 0})
		}
	}
	return grants
}

// renew reports false if the worker has made a later report.
func (l *ledger) renew(now time.Time, r report) bool {
	renewed := member{r.Worker, r.Number, now.Add(r.Term)}
	switch i := slices.IndexFunc(l.Workers, func(m member) bool { return m.ID == r.Worker }); {
	case i < 0:
		l.Workers = append(l.Workers, renewed)
	case l.Workers[i].Number < r.Number:
		l.Workers[i] = renewed
	default:
		return false
	}
	return true
}

// withdraw takes a worker out of every queue but those of the hosts that it keeps.
func (l *ledger) withdraw(worker string, kept, givenBack []pace) {
	stays := map[string]bool{}
	for _, p := range kept {
		stays[p.Origin] = true
	}
	for _, p := range givenBack {
		delete(stays, p.Origin)
	}
	for i := range l.Hosts {
		if a := &l.Hosts[i]; !stays[a.Origin] {
			a.Queue = slices.DeleteFunc(a.Queue, func(id string) bool { return id == worker })
		}
	}
}

// expire drops the workers that have not reported in time.
func (l *ledger) expire(now time.Time) {
	l.Workers = slices.DeleteFunc(l.Workers, func(m member) bool {
		if m.Expires.After(now) {
			return false
		}
		l.withdraw(m.ID, nil, nil)
		return true
	})
}

// forget drops the hosts that nobody has, but for the longest pauses that there is room for.
func (l *ledger) forget(now time.Time, room int) {
	var ends []time.Time
	for _, a := range l.Hosts {
		if len(a.Queue) == 0 && a.Free.After(now) {
			ends = append(ends, a.Free)
		}
	}
	cutoff := now
	if excess := len(ends) - max(room, 0); excess > 0 {
		slices.SortFunc(ends, time.Time.Compare)
		cutoff = ends[excess-1]
	}
	l.Hosts = slices.DeleteFunc(l.Hosts, func(a account) bool { return len(a.Queue) == 0 && !a.Free.After(cutoff) })
}

// lasts returns how long anything in the ledger still holds, if no report comes.
func (l *ledger) lasts(now time.Time) (length time.Duration) {
	for _, m := range l.Workers {
		length = max(length, m.Expires.Sub(now))
	}
	for _, a := range l.Hosts {
		length = max(length, a.Free.Sub(now))
	}
	return length
}

func (l *ledger) find(origin string) (int, bool) {
	return slices.BinarySearchFunc(l.Hosts, origin, func(a account, origin string) int { return cmp.Compare(a.Origin, origin) })
}

// open returns a host's account, which is good until the next call.
func (l *ledger) open(origin string) *account {
	i, found := l.find(origin)
	if !found {
		l.Hosts = slices.Insert(l.Hosts, i, account{Origin: origin})
	}
	return &l.Hosts[i]
}
