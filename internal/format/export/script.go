package export

import (
	"cmp"
	_ "embed" // for the helpers
	"regexp"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/recipe"
)

// The helpers mirror package page's texts and package recipe's rules. A
// definition ends at an empty line, and uses only those above it.
var (
	//go:embed code/helpers.js
	javascriptHelpers string
	//go:embed code/helpers.py
	pythonHelpers string
	// These mirror package grid.
	//go:embed code/columns.js
	javascriptColumns string
	//go:embed code/columns.py
	pythonColumns string
)

// A script is code being written, which knows the helpers that it has called.
type script struct {
	language
	locator
	used map[string]bool
	// rendered is true if the values are those of a page in a browser, with its style sheets.
	rendered bool
	// locators are Playwright's selectors, whose elements the code is given if hasLocators is true.
	locators    []string
	hasLocators bool
}

func newScript(l language, gaps *gaps) *script {
	return &script{language: l, locator: locator{gaps, l == python}, used: map[string]bool{}}
}

func (s *script) call(helper string, args ...string) string {
	s.used[helper] = true
	return helper + "(" + strings.Join(args, ", ") + ")"
}

// helpers returns the definitions that the calls need, and no others.
func (s *script) helpers() []string {
	source := [...]string{javascript: javascriptHelpers + "\n" + javascriptColumns, python: pythonHelpers + "\n" + pythonColumns}[s.language]
	defines := regexp.MustCompile(`(?m)^(?:(?:def|const|function) (\w+)|([A-Z]+) =)`)
	uses := regexp.MustCompile(`(?:\.\.\.)?(\.?\b[a-z]\w*)\(|\b([A-Z]+)\b`)
	var needed []string
	for _, block := range slices.Backward(strings.Split(strings.ReplaceAll(source, "\r", ""), "\n\n")) {
		if name := defines.FindStringSubmatch(block); name != nil && s.used[name[1]+name[2]] {
			needed = append(needed, strings.TrimSpace(block))
			for _, name := range uses.FindAllStringSubmatch(block, -1) {
				s.used[name[1]+name[2]] = true
			}
		}
	}
	slices.Reverse(needed)
	return needed
}

// A reading is how the element named node gives values. If it gives several
// texts, each is named part in value.
type reading struct{ texts, value string }

// read takes the code for the element, and for the parts of it to omit.
func (s *script) read(rule recipe.Rule, node, omitted string) reading {
	var r reading
	switch {
	case rule.Read == recipe.Value:
		r = reading{s.call([...]string{"controlValues", "control_values"}[s.language], node), "part"}
	case rule.Read == recipe.Checked:
		r.value = s.call("checked", node)
	case rule.Read == recipe.Image, rule.Read == recipe.WidestImage:
		r.value = s.call("image", node, s.boolean(rule.Read == recipe.WidestImage))
	case rule.Attribute != "":
		r.value = s.call("attribute", node, s.quote(strings.ToLower(rule.Attribute)))
	case rule.Read == recipe.OwnText:
		r.value = s.call([...]string{"ownText", "own_text"}[s.language], node)
	case rule.Read == recipe.FollowingText:
		r.value = s.call([...]string{"followingText", "following_text"}[s.language], node)
	case rule.Read == recipe.Lines:
		r = reading{s.call("lines", node), "part"}
	default:
		r.value = s.text(rule, node, omitted)
	}
	if rule.Unstruck {
		r.value = s.call([...]string{"unlessStruck", "unless_struck"}[s.language], s.styled(node, r.value)...)
	}
	if rule.JSON != "" {
		if r.texts == "" {
			r.texts = "[" + r.value + "]"
		}
		r = reading{s.call([...]string{"fromJSON", "from_json"}[s.language], node, r.texts, s.quote(rule.JSON)), "part"}
	}
	if rule.After != "" {
		r.value = s.call("after", r.value, s.marker(rule.After))
	}
	if rule.Before != "" {
		r.value = s.call("before", r.value, s.marker(rule.Before))
	}
	if rule.After != "" || rule.Before != "" {
		r.value += [...]string{".trim()", ".strip()"}[s.language]
	}
	if rule.Pattern != "" {
		r.value = s.call("search", r.value, s.patternLiteral(rule.Pattern))
	}
	if rule.Absolute && s.language == python {
		r.value = s.call("absolute", r.value, "response")
	} else if rule.Absolute {
		r.value = s.call("absolute", r.value)
	}
	return r
}

func (s *script) text(rule recipe.Rule, node, omitted string) string {
	if rule.Unstruck {
		omitted = s.call([...]string{"withStruck", "with_struck"}[s.language], s.styled(node, cmp.Or(omitted, "[]"))...)
	}
	switch {
	case rule.Cents != "":
		return s.call([...]string{"textWithCents", "text_with_cents"}[s.language], node, cmp.Or(omitted, "[]"), s.quote(rule.Cents))
	case omitted != "":
		return s.call("text", node, omitted)
	}
	return s.call("text", node)
}

// styled adds to a helper's arguments that style sheets count, if they do.
func (s *script) styled(args ...string) []string {
	if s.rendered {
		return append(args, "true")
	}
	return args
}

func (s *script) boolean(value bool) string {
	if value {
		return [...]string{"true", "True"}[s.language]
	}
	return [...]string{"false", "False"}[s.language]
}

// marker is the pattern for after or before, where a space is any kind of space
// unless there is nothing else.
func (s *script) marker(text string) string {
	literal := s.patternLiteral(regexp.QuoteMeta(text))
	if strings.TrimSpace(text) == "" {
		return literal
	}
	return strings.ReplaceAll(literal, " ", `\s`)
}

func indent(code, margin string) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		if line != "\n" {
			b.WriteString(margin)
		}
		b.WriteString(line)
	}
	return b.String()
}
