package learn

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
)

// A Use is the step that works a control, but for what is typed or chosen.
type Use struct {
	// Action is "click", "fill" or "select".
	Action string `json:"action"`
	// Target is the control's label if no other has it, and otherwise a selector.
	Target string `json:"target"`
	// Label is what a person would call the control, if anything.
	Label string `json:"label"`
	// Optional is true of a click that puts a banner away, which a later visit may lack.
	Optional bool `json:"optional,omitempty"`
	// Secret is true of a field for a password.
	Secret bool `json:"secret,omitempty"`
	// Options are the labels to select from.
	Options []string `json:"options,omitempty"`
}

// UseOf returns the step for the control that a click on an element reaches.
func UseOf(p *page.Page, clicked *html.Node) (Use, error) {
	elements, indexes := p.Elements(), map[*html.Node]aria.Index{}
	namesFor := func(n *html.Node) aria.Index {
		for n.Parent != nil {
			n = n.Parent
		}
		if _, made := indexes[n]; !made {
			indexes[n] = aria.NewIndex(n)
		}
		return indexes[n]
	}
	names := namesFor(clicked)
	n := reachedBy(clicked, elements, names)
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body {
		return Use{}, fault.Errorf(fault.ErrInput, "there is nothing to use there: click a button, a link or a field")
	}
	use := Use{Action: actionOn(n), Label: page.Collapse(names.Name(n))}
	switch use.Action {
	case "fill":
		use.Secret = takesPassword(n)
	case "click":
		use.Optional = closesBanner(n, use.Label)
	default:
		for option := range n.Descendants() {
			if option.DataAtom == atom.Option && !node.HasAttr(option, "disabled") && page.Text(option) != "" {
				use.Options = append(use.Options, page.Text(option))
			}
		}
	}
	// Without its colon, a label such as "Input:" would be read as a selector.
	if short := strings.TrimRight(use.Label, ":* "); label.IsField(n) && atom.Lookup([]byte(strings.ToLower(short))) != n.DataAtom {
		use.Label = short
	}
	isRival := func(other *html.Node) bool {
		return other != n && aria.IsControl(other) && actionOn(other) == use.Action && !p.Hides(other) &&
			(!leadsToPage(n) || node.Attr(other, "href") != node.Attr(n, "href")) &&
			slices.ContainsFunc(namesFor(other).Names(other), func(name string) bool { return bareLabel(name) == bareLabel(use.Label) })
	}
	const longestLabel = 60
	if aria.IsControl(n) && bareLabel(use.Label) != "" && len(use.Label) <= longestLabel && !slices.ContainsFunc(elements, isRival) {
		use.Target = use.Label
		return use, nil
	}
	candidates := synth.PinControl(p, n)
	if len(candidates) == 0 {
		return use, fault.Errorf(fault.ErrNoSelector, "nothing tells that control from the others: click another that does the same")
	}
	use.Target = candidates[0].Rule.Selector
	return use, nil
}

// reachedBy returns the control around an element, or the field that it labels. A script
// may listen to any other element, which then stands for itself.
func reachedBy(clicked *html.Node, elements []*html.Node, names aria.Index) *html.Node {
	for n := clicked; n != nil && n.DataAtom != atom.Body; n = n.Parent {
		if n.DataAtom == atom.Label {
			if at := slices.IndexFunc(elements, func(field *html.Node) bool {
				return label.IsField(field) && slices.Contains(names.Labels(field), n)
			}); at >= 0 {
				return elements[at]
			}
		}
		if aria.IsControl(n) || label.IsField(n) {
			return n
		}
	}
	return clicked
}

func actionOn(n *html.Node) string {
	clicked := slices.Contains([]string{"checkbox", "radio", "file", "range", "color"}, strings.ToLower(node.Attr(n, "type")))
	switch {
	case n.DataAtom == atom.Select:
		return "select"
	case label.IsField(n) && !clicked && !node.HasAttr(n, "readonly"), node.HasAttr(n, "contenteditable") && node.Attr(n, "contenteditable") != "false":
		return "fill"
	}
	return "click"
}

// takesPassword also knows a field whose password is being shown.
func takesPassword(n *html.Node) bool {
	return hasAny(node.Attr(n, "type")+" "+node.Attr(n, "autocomplete")+" "+node.Attr(n, "name")+" "+node.Attr(n, "id"), "passw", "pwd", "passcode", "passphrase")
}

// closesBanner errs towards no: a step that may be skipped fails without a word.
func closesBanner(n *html.Node, name string) bool {
	if leadsToPage(n) {
		return false
	}
	closes := label.Mentions(n, "close", "dismiss") || slices.Contains([]string{"close", "dismiss", "no thanks", "not now", "×", "✕", "x"}, cmp.Or(bareLabel(name), name))
	for box := n; box != nil && box.DataAtom != atom.Body; box = box.Parent {
		for inner := range box.Descendants() {
			if inner.DataAtom == atom.Main || inner.DataAtom == atom.H1 && aria.Role(box) != "dialog" || label.IsField(inner) && takesPassword(inner) {
				return false
			}
		}
		floats := strings.HasSuffix(aria.Role(box), "dialog") || label.Mentions(box, "banner", "popup", "modal", "overlay", "notice", "newsletter")
		if label.Mentions(box, "cookie", "cookies", "consent", "gdpr") || floats && (closes || hasAny(node.Text(box), "cookie")) {
			return true
		}
	}
	return false
}

func leadsToPage(n *html.Node) bool {
	address := strings.ToLower(strings.TrimSpace(node.Attr(n, "href")))
	return address != "" && address[0] != '#' && !strings.HasPrefix(address, "javascript:")
}

func hasAny(text string, parts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// bareLabel is a label as a step compares it: without its case and the signs around it.
func bareLabel(text string) string {
	return strings.TrimFunc(strings.ToLower(page.Collapse(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
