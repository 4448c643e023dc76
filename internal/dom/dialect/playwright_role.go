package dialect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// roleFilter matches one [key], or [key=value] with its operator and flag.
var roleFilter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\[\s*([a-z-]+)\s*(?:([*^$]?=)\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/(?:\\.|[^/\\])+/[a-z]*|[^\s\]]+)\s*([iIsS])?\s*)?\]`)
})

// parseRole reads what follows role=, as in button[name="Save"][disabled].
func parseRole(body string) (elementTest, error) {
	role, _, _ := strings.Cut(body, "[")
	rest, withHidden := body[len(role):], false
	role = strings.ToLower(strings.TrimSpace(role))
	var tests []elementTest
	for rest != "" {
		filter := roleFilter().FindStringSubmatch(rest)
		if filter == nil {
			return nil, fmt.Errorf(`cannot read %#q: write it as in role=button[name="Save"]`, rest)
		}
		rest = rest[len(filter[0]):]
		switch key, value := filter[1], cmp.Or(filter[3], "true"); key {
		case "name":
			passes, err := nameTest(filter[2], value, strings.EqualFold(filter[4], "i"))
			if err != nil {
				return nil, err
			}
			tests = append(tests, func(v *view, n *html.Node) bool { return passes(normalise(v.name(n))) })
		case "include-hidden":
			withHidden = value == "true"
		case "checked", "selected", "pressed", "expanded", "disabled", "level":
			tests = append(tests, func(_ *view, n *html.Node) bool { return stateOf(n, key) == strings.Trim(value, `"'`) })
		default:
			return nil, fmt.Errorf("role= has no [%s]: use name, checked, selected, pressed, expanded, disabled, level or include-hidden", key)
		}
	}
	return func(v *view, n *html.Node) bool {
		return aria.Role(n) == role && (withHidden || v.displayed(n) && !inherits(v, n, "aria-hidden")) &&
			!slices.ContainsFunc(tests, func(test elementTest) bool { return !test(v, n) })
	}, nil
}

func (v *view) name(n *html.Node) string {
	root := topOf(n)
	if _, known := v.names[root]; !known {
		v.names[root] = aria.NewIndex(root)
	}
	return v.names[root].Name(n)
}

func nameTest(operator, value string, anyCase bool) (func(string) bool, error) {
	if end := strings.LastIndex(value, "/"); value[0] == '/' && end > 0 {
		pattern, err := compilePattern(value[1:end], value[end+1:])
		return func(name string) bool { return pattern.MatchString(name) }, err
	}
	if isQuoted(value) {
		value = unquote(value)
	}
	compare, known := map[string]func(name, value string) bool{
		"=": func(name, value string) bool { return name == value }, "*=": strings.Contains, "^=": strings.HasPrefix, "$=": strings.HasSuffix,
	}[operator]
	if !known {
		return nil, fmt.Errorf("[name] needs a value, as in %s", `[name="Save"]`)
	}
	value = normalise(value)
	return func(name string) bool {
		return compare(name, value) || anyCase && compare(strings.ToLower(name), strings.ToLower(value))
	}, nil
}

// stateOf returns an element's ARIA state, from HTML's own markup where it has that.
func stateOf(n *html.Node, key string) string {
	stated := node.Attr(n, "aria-"+key)
	switch {
	case key == "level" && len(n.Data) == 2 && n.Data[0] == 'h':
		return n.Data[1:]
	case key == "checked" && n.Data == "input":
		return node.NewForm(topOf(n)).Checked(n)
	case key == "selected" && n.Data == "option":
		return fmt.Sprint(node.NewForm(topOf(n)).Checked(n) == "true" || hasAttribute(n, "selected"))
	case key == "expanded" && n.Data == "details":
		return fmt.Sprint(hasAttribute(n, "open"))
	case key == "disabled":
		for outer := n; outer != nil; outer = outer.Parent {
			if hasAttribute(outer, "disabled") && (outer == n || outer.Data == "fieldset") || node.Attr(outer, "aria-disabled") == "true" {
				return "true"
			}
		}
	case key == "expanded", key == "level":
		return stated
	}
	return cmp.Or(stated, "false")
}

// inherits reports whether an attribute is true on an element or around it.
func inherits(v *view, n *html.Node, attribute string) bool {
	for ; n != nil; n = v.parent(n) {
		if strings.EqualFold(node.Attr(n, attribute), "true") {
			return true
		}
	}
	return false
}
