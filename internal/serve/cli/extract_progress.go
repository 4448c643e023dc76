package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// A progressBar is one line on standard error. The nil one shows nothing.
type progressBar struct {
	to      io.Writer
	columns func() int
	stop    chan struct{}

	mu    sync.Mutex
	state progress
	shown int // the length of the line on the screen
}

// progress counts sources. A total of 0 is unknown.
type progress struct{ total, skipped, done, notOK int }

// startProgress returns nil unless there are several sources and someone to watch.
func startProgress(total int) *progressBar {
	screen := int(os.Stderr.Fd())
	if total == 1 || !term.IsTerminal(screen) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	b := &progressBar{to: os.Stderr, stop: make(chan struct{}), state: progress{total: total}}
	b.columns = func() int {
		if columns, _, err := term.GetSize(screen); err == nil && columns > 0 {
			return columns
		}
		return 80
	}
	go b.run()
	return b
}

func (b *progressBar) run() {
	began := time.Now()
	ticks := time.NewTicker(200 * time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-b.stop:
			return
		case <-ticks.C:
		}
		b.mu.Lock()
		// A line that wraps could not be erased.
		line := fmt.Sprintf("%-*.*s", b.shown, b.columns()-1, b.state.describe(time.Since(began)))
		_, _ = fmt.Fprint(b.to, "\r", line)
		b.shown = len(line)
		b.mu.Unlock()
	}
}

func (p progress) describe(elapsed time.Duration) string {
	const cells = 20
	finished := p.skipped + p.done
	text := fmt.Sprintf("%d done", finished)
	if p.total > 0 {
		filled := cells * finished / p.total
		text = fmt.Sprintf("[%-*s] %d/%d", cells, strings.Repeat("=", filled), finished, p.total)
	}
	if p.notOK > 0 {
		text += fmt.Sprintf(", %d not ok", p.notOK)
	}
	text += fmt.Sprintf(", %v", elapsed.Round(time.Second))
	if p.total > 0 && p.done > 0 {
		left := elapsed / time.Duration(p.done) * time.Duration(p.total-finished)
		text += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return text
}

// update changes the counts. If change prints, the bar is out of its way.
func (b *progressBar) update(prints bool, change func(*progress)) {
	if b == nil {
		change(new(progress))
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if prints && b.shown > 0 {
		_, _ = fmt.Fprintf(b.to, "\r%*s\r", b.shown, "")
		b.shown = 0
	}
	change(&b.state)
}

func (b *progressBar) close() {
	if b != nil {
		b.stop <- struct{}{}
		b.update(true, func(*progress) {})
	}
}
