package crawl

import (
	"fmt"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/page"
)

// A progress holds what was read of a list against what its pages say there is.
type progress struct {
	// start is the first page's position, with the total as it was stated last.
	start control.Position
	// page is the latest page's number and pages the last one's, if they are known.
	page, pages int
	// read counts pages, and items what they had.
	read, items int
}

// advance counts a page. It says so if pages were left out on the way there.
func (g *progress) advance(p *page.Page, items []*html.Node, count int, next *html.Node) (gap string) {
	at := control.Locate(p, items, next)
	at.Element = nil // which would keep the page in memory
	switch {
	case g.read == 0:
		g.start, g.page, g.pages = at, at.Page, at.Pages
	case at.Page == 0 && g.page > 0:
		g.page++
	case at.Page == g.page:
		g.page, g.pages = 0, 0 // those numbers are another list's
	case g.page > 0:
		if at.Page > g.page+1 {
			gap = fmt.Sprintf("the list is not whole: page %d came after page %d", at.Page, g.page)
		}
		g.page, g.pages = at.Page, at.Pages
	}
	if g.read > 0 && g.start.Total > 0 {
		g.start.Total = g.start.Restated(p)
	}
	g.read, g.items = g.read+1, g.items+count
	return gap
}

func (g *progress) countsItems() bool { return g.start.Total > 0 && g.start.First > 0 }

// shortfall says how much of the list has been read, if that is known to be less than all.
func (g *progress) shortfall() string {
	switch {
	case g.countsItems() && g.start.First-1+g.items < g.start.Total:
		return fmt.Sprintf("%d of %d items were read", g.items, g.start.Total)
	case !g.countsItems() && g.page < g.pages:
		return fmt.Sprintf("this is page %d of at least %d", g.page, g.pages)
	}
	return ""
}

// isComplete reports whether the pages say that there is no more.
func (g *progress) isComplete() bool { return (g.countsItems() || g.page > 0) && g.shortfall() == "" }
