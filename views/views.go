// Package views shows a page to someone who is writing a selector for it, in
// a bounded number of tokens, and judges the selectors they write.
//
//	fmt.Println(views.Focus(p, "Steel kettle", views.DefaultBudget).View)
//	matches, err := views.Select(p, ".product h2", 1, views.DefaultBudget)
//
// A view is an outline without end tags. An element holds what is indented
// under it or follows it on its line:
//
//	<ul id="products">
//	 <li class="product"> (child 1 of 50)
//	  <h2><a href="/steel"> "Steel kettle" ← exact match
//	  <p class="details"> (3 inside) "1.7 l, brushed steel, with…"
//	 … 49 li.product
//
// Whatever comes from the page is inside a tag or quotes, and escaped. An
// ellipsis marks what is left out; class names and ids are whole or absent.
package views

import "strconv"

// Budgets are counted in o200k tokens. A budget of 0 means DefaultBudget.
const (
	// DefaultBudget leaves room for a task and two views in a 4,096-token context.
	DefaultBudget = 1000
	// MinBudget is the least with which a view is sure to show a match.
	MinBudget = 100
)

// maxSpend is the most that a view uses of any budget, which bounds its work.
const maxSpend = 32_000

func spendable(budget int) int {
	if budget == 0 {
		return DefaultBudget
	}
	return min(budget, maxSpend)
}

func amount(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
