package crawl

import (
	"sync"

	"github.com/cssleuth/cssleuth/internal/extract"
)

// generationSize is about how many bytes of details are kept before older ones are let go.
const generationSize = 24 << 20

// A detail is what a link led to.
type detail struct {
	address string
	// pages has several if the link leads to a list. It is read only once done is closed, and never changed.
	pages []*extract.Result
	done  chan struct{}
}

// A detailCache lets each address be read once. One that is not linked to again
// for two generations is forgotten, so that memory does not grow with the run.
type detailCache struct {
	mu           sync.Mutex
	young, older map[string]*detail
	size         int // of young
}

// entry returns the detail of an address. If it is new, the caller has to read it.
func (c *detailCache) entry(address string) (d *detail, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if d = c.young[address]; d != nil {
		return d, false
	}
	d = c.older[address]
	if c.young == nil || c.size > generationSize {
		c.young, c.older, c.size = map[string]*detail{}, c.young, 0
	}
	if isNew = d == nil; isNew {
		d = &detail{address: address, done: make(chan struct{})}
	} else {
		select {
		case <-d.done:
			c.size += d.size()
		default: // It is weighed when it has been read.
		}
	}
	c.young[address] = d
	return d, isNew
}

// weigh counts a detail that has been read.
func (c *detailCache) weigh(d *detail) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size += d.size()
}

func (d *detail) size() int {
	const perPage, perValue = 800, 100
	size := len(d.address)
	for _, found := range d.pages {
		size += perPage
		for _, values := range found.Fields {
			for _, value := range values {
				size += perValue + len(value)
			}
		}
	}
	return size
}
