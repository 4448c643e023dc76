package inert

import (
	"encoding/base64"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// deepestImport also ends a circle of imports.
const deepestImport = 4

var (
	tagStart  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([A-Za-z/!?])`) })
	cssEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\([0-9A-Fa-f]{1,6} ?|.)`) })
)

// outsideSheet returns the inert rules of the style sheet at an address.
func (d *drawing) outsideSheet(address string, depth int) string {
	if address == "" || depth > deepestImport {
		return ""
	}
	return d.css(d.files.sheet(address), against(address), depth)
}

// css returns rules or declarations with their files inside them. No tag starts in the result.
func (d *drawing) css(text string, resolve resolver, depth int) string {
	r := rewriting{drawing: d, resolve: resolve, depth: depth}
	for lexer := css.NewLexer(parse.NewInputString(text)); ; {
		kind, token := lexer.Next()
		if kind == css.ErrorToken {
			return tagStart().ReplaceAllString(string(r.out), `\3c $1`)
		}
		r.take(kind, string(token))
	}
}

// A rewriting is a style sheet as far as it has been read.
type rewriting struct {
	*drawing
	resolve resolver
	depth   int

	out       []byte
	previous  string   // the token before this one
	rule      string   // the at-rule whose prelude this is
	functions []string // those that are open
	hasFont   bool     // this declaration has a font already, so the other formats are spare
}

func (r *rewriting) take(kind css.TokenType, token string) {
	switch kind {
	case css.CommentToken, css.BadURLToken, css.CDOToken, css.CDCToken:
		token = "/**/"
	case css.AtKeywordToken:
		r.rule = strings.ToLower(unescape(token))
	case css.SemicolonToken, css.LeftBraceToken, css.RightBraceToken:
		r.rule, r.functions, r.hasFont = "", nil, false
	case css.FunctionToken, css.LeftParenthesisToken:
		r.functions = append(r.functions, strings.ToLower(unescape(token)))
		if strings.EqualFold(unescape(token), "url(") {
			token = "invalid(" // It is spelled with escapes, which the lexer does not see through.
		}
	case css.RightParenthesisToken:
		r.functions = r.functions[:max(len(r.functions)-1, 0)]
	case css.IdentToken:
		token = r.word(token)
	case css.URLToken:
		if _, link, _ := strings.Cut(strings.TrimSuffix(token, ")"), "("); r.rule != "@namespace" {
			token = "url(" + r.file(link) + ")"
		}
	case css.StringToken:
		if open := len(r.functions); open == 0 && r.rule == "@import" || open > 0 && takesAddress(r.functions[open-1]) {
			token = r.file(token)
		}
	default:
	}
	r.out, r.previous = append(r.out, token...), token
}

func takesAddress(function string) bool {
	return function == "url(" || function == "src(" || strings.HasSuffix(function, "image-set(")
}

// word keeps selectors matching where links have no href, and custom elements no script.
func (r *rewriting) word(token string) string {
	switch r.previous + token {
	case ":link", ":any-link":
		return "is([data-cssleuth-href])"
	case ":defined":
		return "is(*)"
	case "[href":
		return "data-cssleuth-href"
	case "<" + token:
		return " " + token // as in (40em<width)
	}
	return token
}

// file returns a CSS string to stand for an address as it is written.
func (r *rewriting) file(written string) string {
	link := unescape(strings.Trim(strings.TrimSpace(written), `"'`))
	var data string
	switch {
	case r.rule == "@import":
		data = "data:text/css;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(r.outsideSheet(r.resolve(link), r.depth+1)))
	case strings.HasPrefix(link, "#"):
		data = link
	default:
		data = r.decoration(link)
	}
	if data == "" {
		data = "data:,"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `, "\r", `\d `, "\f", `\c `).Replace(data) + `"`
}

func (r *rewriting) decoration(link string) string {
	name, _, _ := strings.Cut(strings.ReplaceAll(link, "#", "?"), "?")
	switch strings.ToLower(path.Ext(name)) {
	case ".eot":
		return ""
	case ".woff2", ".woff", ".ttf", ".otf":
		if r.hasFont {
			return ""
		}
		r.hasFont = true
	}
	return r.files.dataURL(link, r.resolve, decoration)
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return cssEscape().ReplaceAllStringFunc(text, func(escape string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return strings.TrimPrefix(escape[1:], "\n")
	})
}
