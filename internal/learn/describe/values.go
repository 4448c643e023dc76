package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

// The ways in which a page names a value. They also word the reasons for a choice.
const (
	byLabel   = "label"
	byHeader  = "column header"
	byData    = "structured data"
	byMeta    = "meta tag"
	byName    = "name"
	byBefore  = "text before"
	byAfter   = "text after"
	byPart    = "header above part"
	byParent  = "name around"
	byHeading = "heading"
	byText    = "own text"
)

// A naming is one thing that the page calls a value.
type naming struct {
	by, text string
	words    []string
}

// A value is one text of the page, with all that is known of it.
type value struct {
	text string
	// element is nil for what a reader does not see.
	element *html.Node
	namings []naming
	traits  []string
	around  *surroundings
	// lists are keys that the values of one list share.
	lists  []string
	listed bool
	// within is the longest list that it is in.
	within []*value
}

func (v *value) name(by, text string) {
	if words := stems(text); len(words) > 0 {
		v.namings = append(v.namings, naming{by, text, words})
	}
}

// surroundings are what an element inherits from itself and its ancestors.
type surroundings struct {
	parent              *surroundings
	names               []naming
	path                string
	hidden, aside, main bool
}

// content is how much an element holds.
type content struct{ bytes, texts, fields int }

// A reader collects the values of one document.
type reader struct {
	page    *page.Page
	form    *node.Form
	labels  aria.Index
	tables  grid.Tables
	holds   map[*html.Node]content
	heading string
	values  []*value
}

func valuesOf(p *page.Page) []*value {
	r := reader{page: p, form: node.NewForm(p.Root()), labels: aria.NewIndex(p.Root()), holds: map[*html.Node]content{}}
	r.measure(p.Root())
	r.walk(p.Root(), new(surroundings))
	for _, inner := range p.Inner() {
		r.values = append(r.values, valuesOf(inner)...)
	}
	return r.values
}

func isField(n *html.Node) bool {
	return label.IsField(n) && !strings.EqualFold(node.Attr(n, "type"), "hidden")
}

func (r *reader) measure(n *html.Node) (c content) {
	switch {
	case n.Type == html.TextNode:
		if length := len(strings.TrimSpace(n.Data)); length > 0 {
			c = content{bytes: length, texts: 1}
		}
	case isField(n):
		c.fields = 1
	case !node.Unread(n):
		for child := range n.ChildNodes() {
			inner := r.measure(child)
			c = content{c.bytes + inner.bytes, c.texts + inner.texts, c.fields + inner.fields}
		}
	}
	if c != (content{}) {
		r.holds[n] = c
	}
	return c
}

func (r *reader) walk(parent *html.Node, outer *surroundings) {
	const longest, mostTexts = 3000, 6
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode {
			continue
		}
		if n.DataAtom == atom.Script {
			r.readData(n)
		}
		if node.Unread(n) || n.DataAtom == atom.Svg || grid.IsRow(n) && r.tables.IsHeaderRow(n) {
			continue
		}
		around, holds := r.surround(n, outer), r.holds[n]
		r.readStated(n, around)
		if isField(n) {
			r.readField(n, around)
			continue
		}
		if holds.texts > 0 && holds.fields == 0 && holds.bytes <= longest && !r.isWrapper(n) && (holds.texts <= mostTexts || node.OwnText(n) != "") {
			r.readText(n, around)
		}
		r.walk(n, around)
		if isHeading(n) && holds.bytes <= label.MaxLength {
			r.heading = node.Text(n)
		} else if isHeading(n) {
			r.heading = ""
		}
	}
}

func isHeading(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend, atom.Caption}, n.DataAtom)
}

// isWrapper reports whether all of an element's content is in one child element.
func (r *reader) isWrapper(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if holds := r.holds[child]; holds != (content{}) {
			return child.Type == html.ElementNode && holds == r.holds[n]
		}
	}
	return false
}

func (r *reader) surround(n *html.Node, outer *surroundings) *surroundings {
	s := &surroundings{parent: outer, path: outer.path + "/" + n.Data, hidden: outer.hidden || r.page.Hides(n)}
	s.main = outer.main || n.DataAtom == atom.Main || n.DataAtom == atom.Article
	s.aside = outer.aside || n.DataAtom == atom.Nav || n.DataAtom == atom.Aside || n.DataAtom == atom.Footer
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body {
		return s
	}
	for _, a := range n.Attr {
		if !slices.Contains([]string{"class", "id", "itemprop", "rel", "name", "data-field", "data-label"}, a.Key) && !names.TestID(a.Key) && !names.ColumnKey(a.Key) {
			continue
		}
		for name := range strings.FieldsSeq(a.Val) {
			if words := stems(name); len(words) > 0 {
				s.names = append(s.names, naming{map[bool]string{true: byData, false: byName}[a.Key == "itemprop"], name, words})
				s.aside = s.aside || len(words) <= 2 && names.Aside(words[0])
			}
		}
	}
	return s
}

// readData takes the values of JSON-LD.
func (r *reader) readData(script *html.Node) {
	if !strings.Contains(node.Attr(script, "type"), "ld+json") {
		return
	}
	for path, text := range jsonpath.Leaves(node.Text(script)) {
		steps := strings.FieldsFunc(path, func(c rune) bool { return !unicode.IsLetter(c) })
		if len(steps) == 0 || strings.Contains(path, ".@") || strings.Contains(text, "</") {
			continue
		}
		key := steps[len(steps)-1]
		v := &value{text: node.Collapse(html.UnescapeString(text)), around: new(surroundings), lists: []string{strings.Join(steps, " ")}}
		v.traits = []string{"in data", "path " + strings.Join(steps, "."), fmt.Sprint("data depth ", min(len(steps), 4))}
		if v.name(byData, key); len(steps) > 2 && slices.Contains([]string{"name", "text", "value"}, key) {
			// The name of an author is the author, and not the page's "name".
			v.namings = nil
			v.name(byData, steps[len(steps)-2])
			v.name(byData, steps[len(steps)-2]+" "+key)
		}
		v.name(byParent, strings.Join(steps[:len(steps)-1], " "))
		r.add(v)
	}
}

// readStated takes what meta tags and microdata state in an attribute.
func (r *reader) readStated(n *html.Node, around *surroundings) {
	key := cmp.Or(node.Attr(n, "itemprop"), node.Attr(n, "property"), node.Attr(n, "name"))
	if text := node.Attr(n, "content"); text != "" && key != "" {
		v := &value{text: node.Collapse(text), around: around, traits: []string{"in meta"}, lists: []string{around.path + " " + key}}
		v.name(byMeta, key[strings.Index(key, ":")+1:])
		r.add(v)
	}
}

func (r *reader) readField(n *html.Node, around *surroundings) {
	texts := r.form.Values(n)
	if len(texts) == 0 || node.Attr(n, "type") == "checkbox" { // a box would give only its own label
		texts = []string{""}
	}
	for _, text := range texts {
		// An empty field stays a candidate, so that its help text is not taken in its place.
		v := r.place(n, around, text)
		v.traits = append(v.traits, "field")
		v.lists = append(v.lists, fmt.Sprintf("%p", n))
		v.name(byLabel, r.labels.Name(n))
		r.values = append(r.values, v)
	}
}

func (r *reader) readText(n *html.Node, around *surroundings) {
	text, own := node.Text(n), node.OwnText(n)
	whole := r.place(n, around, text)
	if len(text) <= label.MaxLength {
		whole.name(byText, text)
	}
	r.add(whole)
	caption, rest, hasColon := strings.Cut(strings.Replace(text, "：", ": ", 1), ": ")
	first := label.Holding(n, "")
	if hasColon = hasColon && isCaption(caption); hasColon || r.holds[n].texts > 1 && first != nil && first.Parent != n && label.IsMarked(first.Parent) {
		whole.traits = append(whole.traits, "holds a label")
	}
	var part *value
	switch {
	case own == "":
		return
	case hasColon:
		part = r.place(n, around, strings.TrimSpace(rest))
		part.name(byLabel, caption)
	case own != text:
		part, caption = r.place(n, around, own), ""
		if before, found := strings.CutSuffix(text, own); found && isCaption(before) {
			caption = before
			part.name(byBefore, before)
		}
	default:
		return
	}
	part.traits = append(part.traits, "part")
	for i := range part.lists {
		part.lists[i] += " part " + caption
	}
	r.add(part)
}

func isCaption(text string) bool {
	return len(text) <= label.MaxLength && strings.Count(text, " ") < 5 && strings.ContainsFunc(text, unicode.IsLetter)
}

func (r *reader) add(v *value) {
	if strings.ContainsFunc(v.text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }) || v.has(byLabel) || v.has(byHeader) {
		r.values = append(r.values, v)
	}
}

func (v *value) has(by string) bool {
	return slices.ContainsFunc(v.namings, func(n naming) bool { return n.by == by })
}

// place makes a value of an element's text. Wrappers that add no text count as the element.
func (r *reader) place(n *html.Node, around *surroundings, text string) *value {
	v := &value{text: text, element: n, around: around}
	top, isLabel := n, label.HasColon(text)
	for {
		v.namings = append(v.namings, around.names...)
		v.traits = append(v.traits, "tag "+top.Data)
		isLabel = isLabel || label.IsMarked(top) && top.DataAtom != atom.Th
		if grid.IsCell(top) || top.Parent.Type != html.ElementNode || r.holds[top.Parent] != r.holds[top] {
			break
		}
		top, around = top.Parent, around.parent
	}
	for up, level := around.parent, 0; up != nil && level < 2; up, level = up.parent, level+1 {
		for _, name := range up.names {
			v.namings = append(v.namings, naming{byParent, name.text, name.words})
		}
	}
	v.name(byHeading, r.heading)
	for trait, holds := range map[string]bool{
		"hidden": v.around.hidden, "aside": around.aside, "in main": around.main, "is a label": isLabel,
		"struck": node.Struck(n), "several texts": r.holds[n].texts > 1, "shown": true,
	} {
		if holds {
			v.traits = append(v.traits, trait)
		}
	}
	list := fmt.Sprint(around.path, " ", kindOf(top.Parent), " ", kindOf(top), " ", around.aside, around.hidden, node.Struck(n))
	if cell := grid.CellOf(top); cell != nil {
		header := ""
		if table := r.tables.Of(cell); table.HasHeader() {
			_, header = table.Header(cell)
		}
		if header != "" && cell == top {
			v.name(byHeader, header)
			v.lists = []string{fmt.Sprintf("%p %s", grid.TableOf(cell), header)}
			return v
		}
		v.name(byPart, header)
		column, _, _ := r.tables.Position(cell)
		list += fmt.Sprint(" column ", column)
	}
	list += " " + r.readNeighbours(v, top)
	v.lists = []string{list, fmt.Sprint(list, " child ", r.position(top))}
	return v
}

// readNeighbours names a value by the texts on either side, and returns its label, if it has one.
func (r *reader) readNeighbours(v *value, top *html.Node) string {
	if after, _ := r.neighbour(top, func(n *html.Node) *html.Node { return n.NextSibling }); after != "" && strings.ContainsFunc(v.text, unicode.IsDigit) && !label.HasColon(after) {
		v.name(byAfter, after)
	}
	first := r.firstItem(top)
	before, at := r.neighbour(first, func(n *html.Node) *html.Node { return n.PrevSibling })
	if before == "" {
		return ""
	}
	if text := label.Holding(at, ""); label.HasColon(before) || text != nil && label.Wraps(text, label.IsMarked) {
		v.name(byLabel, before)
		return before
	}
	if first == top {
		v.name(byBefore, before)
	}
	return ""
}

// firstItem returns the first of a run of links or definitions, which share the label before it.
func (r *reader) firstItem(n *html.Node) *html.Node {
	const reach, longestSeparator = 60, 1
	if n.DataAtom != atom.A && n.DataAtom != atom.Dd {
		return n
	}
	for before, passed := n.PrevSibling, 0; before != nil && passed < reach; before, passed = before.PrevSibling, passed+1 {
		if before.DataAtom == n.DataAtom && r.holds[before].texts > 0 {
			n = before
		} else if r.holds[before].bytes > longestSeparator {
			break
		}
	}
	return n
}

// neighbour returns the nearest sibling with content, if that is a few words.
func (r *reader) neighbour(n *html.Node, step func(*html.Node) *html.Node) (string, *html.Node) {
	const reach = 8
	colon := ""
	for sibling, passed := step(n), 0; sibling != nil && passed < reach; sibling, passed = step(sibling), passed+1 {
		holds := r.holds[sibling]
		if holds.fields > 0 || holds.bytes > label.MaxLength || holds.texts > 2 || holds.texts == 0 && isPlaceForValue(sibling) || hasEmptyValue(sibling) {
			break
		}
		if holds.texts == 0 {
			continue
		}
		text := node.Collapse(sibling.Data)
		if sibling.Type == html.ElementNode {
			text = node.Text(sibling)
		}
		if text == ":" {
			colon = text
			continue
		}
		if isCaption(text) && !strings.Contains(text, ": ") {
			return text + colon, sibling
		}
		break
	}
	return "", nil
}

func isPlaceForValue(n *html.Node) bool {
	return grid.IsCell(n) || n.DataAtom == atom.Div || n.DataAtom == atom.Dd || n.DataAtom == atom.P
}

// hasEmptyValue reports whether an element is a whole pair that shows only its label.
func hasEmptyValue(n *html.Node) bool {
	text := label.Holding(n, "")
	if text == nil || text == n {
		return false
	}
	for from := text; from != n; from = from.Parent {
		for after := from.NextSibling; after != nil; after = after.NextSibling {
			if isPlaceForValue(after) {
				return true
			}
		}
	}
	return false
}

// position counts the siblings with content before an element, up to a few.
func (r *reader) position(n *html.Node) (count int) {
	const most = 12
	for n = n.PrevSibling; n != nil && count < most; n = n.PrevSibling {
		if r.holds[n] != (content{}) {
			count++
		}
	}
	return count
}

// kindOf returns the first class that an element's like in other rows would have too.
func kindOf(n *html.Node) string {
	for class := range strings.FieldsSeq(node.Attr(n, "class")) {
		if kind := names.Classify(class).Kind; kind != names.State && kind != names.PerRecord {
			return class
		}
	}
	return ""
}
