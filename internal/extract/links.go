package extract

import (
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// locate notes where a page is and where the links that are followed lead, while it is at hand.
func (e *Result) locate(r *recipe.Recipe, p *page.Page) {
	e.Address = p.URL()
	for _, follow := range r.Follow {
		if e.Links == nil {
			e.Links = map[string]string{}
		}
		for _, value := range e.Fields[follow.Link] {
			e.Links[value] = p.Resolve(value)
		}
	}
}
