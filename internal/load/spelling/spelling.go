// Package spelling finds texts however each of their characters is encoded: for a
// URL, for HTML, for JSON or JavaScript, in a legacy charset, or one inside another.
package spelling

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// A Replacer replaces texts in any spelling. It is safe for concurrent use.
type Replacer struct {
	// patterns are listed under each unit that they can begin with.
	patterns map[rune][]pattern
	// starts has the bytes at which a match can begin.
	starts [256]bool
}

// A pattern is a text to find, as the forms of each of its characters.
type pattern struct {
	characters  [][]form
	replacement string
}

// A form is a character as a code point, as surrogates, or as the bytes of a charset.
type form []rune

// NewReplacer returns a replacer of each key, which must not be empty, by its value.
func NewReplacer(replacements map[string]string) *Replacer {
	r := &Replacer{patterns: map[rune][]pattern{}}
	for _, text := range slices.Sorted(maps.Keys(replacements)) {
		p := pattern{replacement: replacements[text]}
		for _, character := range text {
			p.characters = append(p.characters, formsOf(character))
		}
		for i, f := range p.characters[0] {
			if i == 0 || f[0] != p.characters[0][i-1][0] { // They are sorted.
				r.patterns[f[0]] = append(r.patterns[f[0]], p)
			}
		}
		for b := range r.starts {
			r.starts[b] = r.starts[b] || isEscape(rune(b)) || b == int(text[0]) || text[0] >= utf8.RuneSelf && b >= utf8.RuneSelf
		}
	}
	return r
}

func formsOf(character rune) []form {
	forms := []form{{character}}
	if character < utf8.RuneSelf {
		return forms
	}
	// A site that takes one charset for another shows U+FFFD, or "Ã©" for "é".
	var misread form
	for _, b := range []byte(string(character)) {
		misread = append(misread, charmap.Windows1252.DecodeByte(b))
	}
	forms = append(forms, form{utf8.RuneError}, misread, utf16Form(character), byteForm(string(character)))
	// A form is sent in the charset of its page, which is not known when a later page repeats it.
	charsets := []encoding.Encoding{japanese.ShiftJIS, japanese.EUCJP, korean.EUCKR, simplifiedchinese.GBK, simplifiedchinese.GB18030, traditionalchinese.Big5}
	for _, charset := range append(charsets, charmap.All...) {
		if encoded, err := charset.NewEncoder().String(string(character)); err == nil && encoded[0] >= utf8.RuneSelf {
			forms = append(forms, byteForm(encoded))
		}
	}
	slices.SortFunc(forms, slices.Compare)
	return slices.CompactFunc(forms, slices.Equal)
}

func utf16Form(character rune) form {
	if high, low := utf16.EncodeRune(character); high != utf8.RuneError {
		return form{high, low}
	}
	return form{character}
}

func byteForm(encoded string) (f form) {
	for _, b := range []byte(encoded) {
		f = append(f, rune(b))
	}
	return f
}

// Replace returns the text with each match replaced: the leftmost first, and of those the longest.
func (r *Replacer) Replace(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if !r.starts[text[at]] {
			continue
		}
		first := readings(text, at, mostLayers)
		end, replacement := 0, ""
		for _, begun := range first {
			for _, p := range r.patterns[begun.unit] {
				if reached := p.match(text, first); reached > end {
					end, replacement = reached, p.replacement
				}
			}
		}
		if end > 0 {
			out.WriteString(text[copied:at])
			out.WriteString(replacement)
			copied, at = end, end-1
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// match returns the end of the longest match that starts with one of the readings, or 0.
func (p pattern) match(text string, next []reading) int {
	var ends []int
	for i, forms := range p.characters {
		if i > 0 {
			next = readingsAt(text, ends)
		}
		ends = ends[:0]
		for _, f := range forms {
			ends = append(ends, f.ends(text, next)...)
		}
		if len(ends) == 0 {
			return 0
		}
		slices.Sort(ends)
		ends = slices.Compact(ends)
	}
	return ends[len(ends)-1]
}

// ends returns where a form ends, if it starts with one of the readings.
func (f form) ends(text string, first []reading) (ends []int) {
	for _, r := range first {
		if r.unit == f[0] {
			ends = append(ends, r.end)
		}
	}
	if len(f) == 1 || ends == nil {
		return ends
	}
	return f[1:].ends(text, readingsAt(text, ends))
}

func readingsAt(text string, places []int) (all []reading) {
	for _, at := range places {
		all = append(all, readings(text, at, mostLayers)...)
	}
	return all
}
