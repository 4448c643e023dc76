package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// wideEncoding recognises UTF-16 and UTF-32, and returns nil for anything else.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case starts("\ufeff"): // says UTF-8, however many NULs follow
		return nil
	case starts("\xff\xfe\x00\x00"), starts("<\x00\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\x00\x00\xfe\xff"), starts("\x00\x00\x00<\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case starts("\xfe\xff"), !starts("\xff\xfe") && looksLikeUTF16(head(data), 1):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case starts("\xff\xfe"), looksLikeUTF16(head(data), 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	return nil
}

// looksLikeUTF16 reports whether data starts with, or mostly is, ASCII in 16-bit
// units whose low byte is at the given index.
func looksLikeUTF16(data []byte, low int) bool {
	const shortestTag = len("<p>")
	ascii := 0
	for i := 0; i+1 < len(data); i += 2 {
		if c := data[i+low]; data[i+1-low] == 0 && c < utf8.RuneSelf && (c >= ' ' || node.IsSpace(c)) {
			ascii++
		}
		if ascii == shortestTag && i/2+1 == shortestTag {
			return true
		}
	}
	return ascii > shortestTag && ascii > len(data)/4
}

// toUTF8 converts from any encoding in which markup is ASCII. It also returns that
// encoding, or nil for UTF-8.
func toUTF8(data []byte, contentType string) ([]byte, encoding.Encoding, error) {
	var from encoding.Encoding
	hasBOM, label := bytes.HasPrefix(data, []byte("\ufeff")), charsetIn(contentType)
	switch served := legacyEncoding(label); {
	case served != nil && !hasBOM:
		from = served
	case !utf8.Valid(data):
		if from = legacyEncoding(declaredCharset(data)); hasBOM || isDamagedUTF8(data, from) {
			return bytes.ToValidUTF8(data, []byte("\ufffd")), nil, nil
		} else if from == nil {
			from = guessEncoding(data)
		}
	case isISO2022JP(data):
		from = japanese.ISO2022JP
	case label == "" && !hasBOM:
		from = validByChance(data)
	}
	if from == nil {
		return data, nil, nil
	}
	text, err := from.NewDecoder().Bytes(data)
	return text, from, err
}

// validByChance returns the declared encoding of an East Asian page whose few characters
// happen to be valid UTF-8, as GBK's 元 is. They then read as stray letters of other
// alphabets, while a converted page would have characters of its own script.
func validByChance(data []byte) encoding.Encoding {
	const (
		firstStray  = 0xc4 // the first byte of Ā, the letter after Latin-1
		firstOfLong = 0xe0 // the first byte of three
		longestRun  = 6    // bytes; more are a word
	)
	stray, run := false, 0
	for _, c := range data {
		if !isHigh(c) {
			run = 0
			continue
		}
		if run++; c >= firstOfLong || run > longestRun {
			return nil
		}
		stray = stray || c >= firstStray
	}
	if !stray {
		return nil
	}
	declared := legacyEncoding(declaredCharset(data))
	if _, singleByte := declared.(*charmap.Charmap); declared == nil || singleByte || declared == japanese.ShiftJIS {
		return nil
	}
	if text, err := declared.NewDecoder().Bytes(data); err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return nil
	}
	return declared
}

// isISO2022JP recognises the one legacy encoding that is also valid UTF-8.
func isISO2022JP(data []byte) bool {
	shifts := bytes.Contains(data, []byte("\x1b$B")) || bytes.Contains(data, []byte("\x1b$@"))
	return shifts && !slices.ContainsFunc(data, isHigh)
}

func isHigh(c byte) bool { return c >= utf8.RuneSelf }

// isDamagedUTF8 reports whether data is UTF-8 but for stray bytes or a cut end.
func isDamagedUTF8(data []byte, declared encoding.Encoding) bool {
	whole, stray := 0, 0
	for len(data) > 0 && utf8.FullRune(data) {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			whole++
		} else if r == utf8.RuneError {
			stray++
		}
		data = data[size:]
	}
	if declared != nil && declared != charmap.Windows1252 {
		stray *= 4 // other scripts form UTF-8 sequences by chance
	}
	return whole > 0 && whole >= stray
}

// legacyEncoding returns the encoding with a label. It returns nil for a label
// that is unknown, or that the bytes have already proved wrong.
func legacyEncoding(label string) encoding.Encoding {
	found, err := htmlindex.Get(label)
	if err != nil {
		return nil
	}
	switch name, _ := htmlindex.Name(found); name {
	case "utf-8", "utf-16le", "utf-16be", "iso-2022-jp", "replacement", "x-user-defined":
		return nil
	case "gbk":
		return gbk{found}
	}
	return found
}

// gbk is read as its superset, as in browsers.
type gbk struct{ encoding.Encoding }

func (gbk) NewDecoder() *encoding.Decoder { return simplifiedchinese.GB18030.NewDecoder() }

// nameOf returns "" for nil.
func nameOf(e encoding.Encoding) string {
	if _, isGBK := e.(gbk); isGBK {
		return "gbk"
	}
	name, _ := htmlindex.Name(e)
	return name
}

// charsetIn returns the label in a Content-Type value, however badly formed.
func charsetIn(contentType string) string { return valueAfter(contentType, "charset") }

func valueAfter(s, name string) string {
	_, value, _ := strings.Cut(strings.ToLower(s), name)
	value = strings.TrimLeft(value, "= \t\"'")
	if end := strings.IndexAny(value, "; \t\"'"); end >= 0 {
		return value[:end]
	}
	return value
}

// declaredCharset returns the label in the first <meta> that has a usable one,
// however late it comes, or else in the XML declaration.
func declaredCharset(data []byte) string {
	for tokens := html.NewTokenizer(bytes.NewReader(data)); tokens.Next() != html.ErrorToken; {
		name, more := tokens.TagName()
		if string(name) != "meta" {
			continue
		}
		attributes := map[string]string{}
		for more {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			attributes[string(key)] = string(value)
		}
		label := attributes["charset"]
		if label == "" && strings.EqualFold(attributes["http-equiv"], "content-type") {
			label = charsetIn(attributes["content"])
		}
		if legacyEncoding(label) != nil {
			return label
		}
	}
	if declaration, _, _ := bytes.Cut(head(data), []byte("?>")); bytes.HasPrefix(declaration, []byte("<?xml")) {
		return valueAfter(string(declaration), "encoding")
	}
	return ""
}

// guessEncoding asks a detector, and keeps to the web's default unless it is
// fairly sure: it finds a little of every language in a few accented words.
func guessEncoding(data []byte) encoding.Encoding {
	const leastConfidence = 30                                            // of 100
	guesses, _ := chardet.NewTextDetector().DetectAll(nonASCIIText(data)) // fails by having none
	// The detector orders ties by chance.
	slices.SortFunc(guesses, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, strings.Compare(a.Charset, b.Charset))
	})
	isDefault := func(guess chardet.Result) bool { return legacyEncoding(guess.Charset) == charmap.Windows1252 }
	for _, guess := range guesses {
		if found := legacyEncoding(guess.Charset); found != nil && guess.Confidence >= leastConfidence {
			// Latin alphabets share most letters, so a narrow win means nothing.
			if i := slices.IndexFunc(guesses, isDefault); i < 0 || guess.Confidence*4 > guesses[i].Confidence*5 {
				return found
			}
			break
		}
	}
	return charmap.Windows1252
}

// nonASCIIText samples the lines and texts that have bytes outside ASCII, since
// markup and scripts would make every page look English.
func nonASCIIText(data []byte) []byte {
	const enough = 32 << 10
	var sample []byte
	for start, end := 0, 0; start < len(data) && len(sample) < enough; start = end + 1 {
		for end = start; end < len(data) && strings.IndexByte("<>\"\n", data[end]) < 0; {
			end++
		}
		if first := slices.IndexFunc(data[start:end], isHigh); first >= 0 {
			const context = 256
			start += max(first-context, 0)
			sample = append(append(sample, data[start:min(end, start+enough)]...), ' ')
		}
	}
	return sample
}
