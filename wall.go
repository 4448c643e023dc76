package cssleuth

import (
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/page"
)

// wall names what plainly stands in the place of a page's content, or returns "".
func wall(p *page.Page) string { return obstacle.On(p) }
