package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

// gatherTime is how long one step may go on loading a list.
const gatherTime = 10 * time.Minute

// A view is one report of scroll.js.
type view struct {
	spot
	News   bool    `json:"news"` // something has come since the last report
	Taller bool    `json:"taller"`
	Gaps   bool    `json:"gaps"` // rows may have come and gone unseen
	AtEnd  bool    `json:"atEnd"`
	Top    float64 `json:"top"`
	Stride float64 `json:"stride"`
}

// A gathering is a scroll or load_more step under way.
type gathering struct {
	tab   *Tab
	step  recipe.Step
	agent *agent
	view  view
	loads int
	// acted is when the latest action began, and fruitful the latest that brought something.
	acted, fruitful time.Time
}

// gather loads a list until nothing new comes. If it stops short, the tab's Partial says why.
func (t *Tab) gather(ctx context.Context, step recipe.Step, patience time.Duration) (err error) {
	g := gathering{tab: t, step: step, acted: time.Now(), fruitful: time.Now()}
	advance := g.clickMore
	if step.LoadMore != "" {
		g.agent, _, _ = t.locate(ctx, step) // The list is in the button's frame. clickMore tells of any problem.
	} else if step.Scroll != recipe.WholePage {
		g.agent, _, err = t.await(ctx, step, patience)
	}
	if _, refused := errors.AsType[refusal](err); refused && step.Optional {
		return nil
	}
	if err == nil && g.agent == nil {
		g.agent, err = newAgent(ctx, t.mainFrame())
	}
	if err != nil {
		return err
	}
	if step.Scroll != "" {
		advance, err = g.scroll, g.agent.do(ctx, "aim")
		t.settle(ctx, false)
	}
	if err == nil {
		err = g.look(ctx)
	}
	for began, more := time.Now(), true; more && err == nil; {
		if time.Since(began) > gatherTime {
			g.stopShort("it was still going after %v", gatherTime)
			break
		}
		more, err = advance(ctx)
	}
	if t.progress.requests.lostSince(g.fruitful) {
		g.stopShort("the page's last request for more failed, or was not answered")
	}
	if g.view.Gaps {
		g.stopShort("the page dropped rows in a way that could not be followed")
	}
	t.progress.lists = append(t.progress.lists, g.agent)
	return err
}

func (g *gathering) stopShort(format string, args ...any) {
	g.tab.progress.partial = append(g.tab.progress.partial, fmt.Sprintf("the list may be partial: %v: %s", g.step, fmt.Sprintf(format, args...)))
}

func (g *gathering) look(ctx context.Context) error {
	err := g.agent.ask(ctx, &g.view, "look")
	if g.view.News {
		g.fruitful = g.acted
	}
	if err != nil && ctx.Err() == nil {
		return fault.Advise(refusal("it led to another page; to follow pages, use paging instead"), fault.Pages)
	}
	return err
}

// lookAfter waits for the page to answer an action. Where an answer is due and
// none has come, it waits longer before it takes that for the end.
func (g *gathering) lookAfter(ctx context.Context, due bool) error {
	g.tab.settle(ctx, false)
	if err := g.look(ctx); err != nil || g.view.News || !due {
		return err
	}
	g.tab.settle(ctx, true)
	return g.look(ctx)
}

func (g *gathering) atLimit(ctx context.Context) bool {
	limit := cmp.Or(g.step.Limit, recipe.DefaultStepLimit)
	if g.loads >= limit {
		g.stopShort("it stopped at its limit of %d loads; raise the step's limit, in the recipe or for this run%s", limit, fault.Cite(ctx, fault.StepLimit))
	}
	return g.loads >= limit
}

func (g *gathering) scroll(ctx context.Context) (more bool, err error) {
	if g.atLimit(ctx) {
		return false, nil
	}
	before := g.view
	g.acted = time.Now()
	at, err := g.agent.inTab(ctx, before.spot)
	if err != nil {
		return false, err
	}
	wheel := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaY: before.Stride}
	wheel.DeltaX = 1e-6 // Chromium demands one, and cdproto leaves out a 0.
	if err := send(ctx, input.DispatchMouseEvent, wheel); err != nil {
		return false, err
	}
	if err := g.lookAfter(ctx, before.AtEnd); err != nil {
		return false, err
	}
	if !before.AtEnd && !g.view.News && g.view.Top == before.Top {
		if err := cmp.Or(g.agent.do(ctx, "nudge", before.Top, before.Stride), g.lookAfter(ctx, false)); err != nil {
			return false, err
		}
		if !g.view.News && g.view.Top == before.Top {
			g.stopShort("the page does not scroll")
			return false, nil
		}
	}
	if g.view.Taller || before.AtEnd && g.view.News {
		g.loads++
	}
	return g.view.News || !before.AtEnd, nil
}

func (g *gathering) clickMore(ctx context.Context) (more bool, err error) {
	_, at, err := g.tab.locate(ctx, g.step)
	if err == nil && at.Problem != "" {
		g.tab.settle(ctx, true) // It may be away while the page loads.
		if err = g.look(ctx); err == nil {
			_, at, err = g.tab.locate(ctx, g.step)
		}
	}
	switch {
	case err != nil:
		return false, err
	case at.Absent && (g.loads > 0 || g.step.Optional):
		return false, nil
	case at.Problem != "":
		return false, refusal(at.Problem)
	case g.atLimit(ctx):
		return false, nil
	}
	g.loads, g.acted = g.loads+1, time.Now()
	if err := click(ctx, at); err != nil {
		return false, err
	}
	err = g.lookAfter(ctx, true)
	return g.view.News, err
}

// showLists has the page show the rows that it dropped, for the capture.
func (t *Tab) showLists(ctx context.Context) {
	for _, list := range t.progress.lists {
		_ = list.do(ctx, "show") // It fails if a later step has left the document.
	}
}

// putListsBack leaves the page as its own scripts had it.
func (t *Tab) putListsBack(ctx context.Context) {
	for _, list := range t.progress.lists {
		_ = list.do(ctx, "putBack") // as in showLists
	}
	t.progress.lists = nil
}
