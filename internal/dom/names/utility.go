package names

import (
	"slices"
	"strings"
	"sync"
)

// The values that frameworks give to many properties, each between spaces.
const (
	sizes   = " xxs xs sm md lg xl xxl base small medium large auto full none fit min max screen px half "
	sides   = " t r b l x y s e tl tr bl br top right bottom left start end center middle inner "
	colours = " white black gray grey slate zinc neutral stone red orange amber yellow lime green emerald teal cyan sky blue indigo" +
		" violet purple fuchsia pink rose dark light muted primary secondary success danger warning info transparent current inherit "
	flow = " block flex inline grid table wrap nowrap col cols column row rows span grow shrink between around evenly stretch baseline" +
		" justify align items content self w h "
	typography = " bold semibold extrabold bolder normal thin lighter italic regular uppercase lowercase capitalize underline decoration" +
		" ellipsis truncate balance pretty break "
)

// utilityValues has, for each property, the words that may follow it besides sizes and numbers.
var utilityValues = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for properties, values := range map[string]string{
		"m mt mb ml mr mx my ms me p pt pb pl pr px py ps pe g z fs lh span": "",
		"opacity duration shrink grow basis":                                 "",
		"margin padding gap space inset offset float pull clear":             sides + " both ",
		"top bottom left right fixed sticky absolute":                        sides,
		"w h min max": " w h width height prose ",
		"d display flex inline grid col justify align items content self": flow + sides,
		"xs sm md lg xl small medium large":                               flow + sides + " text hidden hide ",
		"text":                                                            colours + sides + typography + flow + " body ",
		"font fw":                                                         typography + " light black sans serif mono weight size family heading body display ",
		"border divide ring outline":                                      colours + sides + " solid dashed dotted collapse radius offset inset opacity ",
		"shadow color":                                                    colours,
		"rounded":                                                         sides + " circle pill ",
		"leading tracking":                                                " tight tighter snug normal relaxed loose wide wider widest ",
		"overflow":                                                        " x y hidden visible scroll clip ",
		"transition":                                                      " all colors opacity shadow transform ",
		"cursor":                                                          " pointer default text move wait help not ",
		"whitespace break":                                                " normal nowrap pre break words all ",
		"aspect":                                                          " square video w h ",
		"order":                                                           " first last ",
		"line":                                                            " clamp through height ",
		"list":                                                            " disc decimal unstyled inline inside outside ",
		"object":                                                          sides + " cover contain ",
		"center":                                                          " block ",
		"size":                                                            "",
		"no":                                                              " underline wrap ",
		"has":                                                             colours + " text background ",
	} {
		for property := range strings.FieldsSeq(properties) {
			table[property] = sizes + values
		}
	}
	return table
})

// isUtility recognises the single-purpose classes of Tailwind, Bootstrap and their like.
func isUtility(name string) bool {
	if strings.ContainsAny(name, "[/!@%") {
		return true
	}
	if variant, rest, found := strings.Cut(name, ":"); found {
		return len(variant) <= 3 && !strings.ContainsAny(rest, ".:") && (strings.Contains(rest, "-") || isLayoutWord(rest)) ||
			isState(strings.Split(variant, "-")) || isUtility(rest)
	}
	// A hook for analytics says as little, and comes and goes with the tracker.
	if end := strings.IndexAny(name, "-_"); end > 0 && (name[:end] == "gtm" || name[:end] == "ga") {
		return true
	}
	name = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(name, "tw-"), "u-"), "-")
	property, value, hasValue := strings.Cut(name, "-")
	if !hasValue {
		property = strings.TrimRight(property, "0123456789")
		value = name[len(property):]
	}
	if value == "" {
		return isBareUtility(property)
	}
	return property == "bg" || isStyleValue(property, value)
}

// isBareUtility reports whether frameworks use a word as a class, without a value.
func isBareUtility(word string) bool {
	return slices.Contains([]string{
		"inline", "relative", "absolute", "fixed", "sticky", "static", "italic", "underline", "uppercase", "lowercase",
		"capitalize", "truncate", "clearfix", "clear", "medium", "border", "rounded", "shadow", "transition", "shrink",
		"grow", "antialiased", "bg",
	}, word)
}

// isStyleValue reports whether frameworks put a value after a property: a step on a
// scale, one of the property's words, or a shade of a site's own colour.
func isStyleValue(property, value string) bool {
	words, known := utilityValues()[property]
	if !known {
		return false
	}
	first, rest, _ := strings.Cut(value, "-")
	unit := strings.TrimLeft(strings.TrimPrefix(first, "n"), "0123456789._")
	if digits := len(strings.TrimPrefix(first, "n")) - len(unit); digits > 0 {
		return (digits <= 3 || first == "1000") && len(unit) <= 3
	}
	isShade := strings.Contains(words, colours) && len(rest) <= 3 && strings.HasSuffix(rest, "0")
	return first != "" && strings.Contains(words, " "+first+" ") || isShade
}
