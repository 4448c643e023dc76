package shape

import (
	"slices"
	"strings"
	"unicode"
)

// template returns a value with "9" for each amount, sign and separators
// included: "From $1,299.00" and "From $5" are both "From $9".
func template(value string) string {
	var form []rune
	letters := []rune(strings.Join(strings.Fields(value), " "))
	for i, r := range letters {
		inAmount := len(form) > 0 && form[len(form)-1] == '9'
		beforeDigit := i+1 < len(letters) && unicode.IsDigit(letters[i+1])
		switch {
		case unicode.IsDigit(r) && !inAmount:
			form = append(form, '9')
		case unicode.IsDigit(r):
		case beforeDigit && inAmount && strings.ContainsRune(".,' ", r):
		case beforeDigit && i == 0 && strings.ContainsRune("+-−", r):
		default:
			form = append(form, r)
		}
	}
	return string(form)
}

// SharedTemplate returns the template of examples that differ in their numbers
// alone, or "". Since they may be typed loosely, one of the values must have it too.
func SharedTemplate(examples, values []string) string {
	shared := template(examples[0])
	has := func(text string) bool { return template(text) == shared }
	if !strings.Contains(shared, "9") || SortOf(examples[0]) == Link ||
		slices.ContainsFunc(examples, func(example string) bool { return !has(example) }) || !slices.ContainsFunc(values, has) {
		return ""
	}
	return shared
}

// OffTemplate returns a value whose number seems to be of another thing than the
// template's, or "". Such a value has more prices, or has another outline and none of
// the template's words and currency signs. For a bare number, most values must differ.
func OffTemplate(form string, values []string) string {
	if form == "" {
		return ""
	}
	marks := strings.FieldsFunc(form, func(r rune) bool { return !unicode.IsLetter(r) && !isCurrency(r) })
	outline, prices := Of(form), currencies(form)
	var differing []string
	for _, value := range values {
		if !strings.ContainsFunc(value, unicode.IsDigit) || Of(template(value)) == outline {
			continue
		}
		marked := slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(value, mark) })
		if len(marks) > 0 && !marked || prices > 0 && currencies(value) > prices {
			return value
		}
		differing = append(differing, value)
	}
	if form == "9" && 2*len(differing) > len(values) {
		return differing[0]
	}
	return ""
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

func currencies(text string) (count int) {
	for _, r := range text {
		if isCurrency(r) {
			count++
		}
	}
	return count
}
