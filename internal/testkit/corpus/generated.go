package corpus

import "fmt"

// Shop returns a page that lists products, "Kettle 1" and on, in about 200 bytes each.
func Shop(rows int) []byte {
	page := []byte(`<!doctype html><title>Kettles</title><script>start()</script>` +
		`<nav><a href="/">Home</a> <a href="/mugs">Mugs</a></nav><main><h1>All our kettles</h1><ul class="products">`)
	for i := 1; i <= rows; i++ {
		page = fmt.Appendf(page, `<li class="product" id="p%d"><h2><a href="/kettles/%[1]d">Kettle %[1]d</a></h2>`+
			`<p class="details">Brushed steel, with a filter.</p><span class="price">%d.%02d</span> <span class="stock">%d</span></li>`+"\n",
			i, 10+i%89, i%100, i%7)
	}
	return append(page, `</ul></main><footer>The kettle shop</footer>`...)
}
