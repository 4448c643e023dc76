package load

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/page"
)

const (
	redacted = "REDACTED" // It is safe in a URL, in markup and in JSON.
	// Shorter values are bound to occur in a page by chance. More is asked of
	// one that is only presumed to be a secret.
	shortestSecret, shortestPresumed = 5, 8
)

// secrets are values that were read from the environment or a cookie file.
type secrets struct {
	mu       sync.Mutex
	values   map[string]bool
	replacer *strings.Replacer // nil until it is next needed
}

func (s *secrets) add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]bool{}
	}
	for _, value := range values {
		if len(value) >= shortestSecret && !s.values[value] {
			s.values[value], s.replacer = true, nil
		}
	}
}

// addHeader also adds the parts, such as the token after "Bearer".
func (s *secrets) addHeader(value string) {
	s.add(value)
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == ';' }) {
		if _, after, _ := strings.Cut(strings.TrimRight(part, "="), "="); len(cmp.Or(after, part)) >= shortestPresumed {
			s.add(cmp.Or(after, part))
		}
	}
}

// addStored leaves out preferences, such as a language, which pages rightly show.
func (s *secrets) addStored(options browser.Options) {
	for _, c := range options.Cookies {
		if len(c.Value) >= shortestPresumed && (c.HttpOnly || soundsSecret(c.Name)) {
			decoded, _ := url.PathUnescape(c.Value)
			s.add(c.Value, decoded)
		}
	}
	for _, items := range options.Storage {
		for name, value := range items {
			if len(value) >= shortestPresumed && soundsSecret(name) {
				s.add(value)
			}
		}
	}
}

func soundsSecret(name string) bool {
	name = strings.ToLower(name)
	return isSecret(name+"=") || slices.ContainsFunc([]string{"auth", "sess", "sid", "token", "jwt", "key", "csrf", "xsrf", "cookie", "login"},
		func(word string) bool { return strings.Contains(name, word) })
}

// redact replaces every secret in a text.
func (s *secrets) redact(text string) string {
	s.mu.Lock()
	if s.replacer == nil {
		var forms, pairs []string
		for value := range s.values {
			forms = append(forms, spellings(value)...)
		}
		// One secret may be the start of another.
		slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		for _, form := range slices.Compact(forms) {
			pairs = append(pairs, form, redacted)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	replacer := s.replacer
	s.mu.Unlock()
	return replacer.Replace(text)
}

// spellings returns a value as it may stand in HTML, a URL, JSON or a saved tree.
func spellings(value string) []string {
	quoted, _ := json.Marshal(value) // A string always encodes.
	forms := []string{
		value, html.EscapeString(value), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(value),
		url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1]), strings.ReplaceAll(value, "/", `\/`),
	}
	for _, form := range slices.Clone(forms) {
		forms = append(forms, strings.ReplaceAll(form, `\`, `\\`))
	}
	return forms
}

// redactPage returns a page without the secrets: the same one, if it has none.
func (s *secrets) redactPage(p *page.Page) (*page.Page, error) {
	s.mu.Lock()
	none := len(s.values) == 0
	s.mu.Unlock()
	if none {
		return p, nil
	}
	saved, err := p.Save(nil)
	if err != nil {
		return nil, err
	}
	if clean := s.redact(string(saved)); clean != string(saved) {
		return page.Parse([]byte(clean), page.Origin{})
	}
	return p, nil
}

// redactError keeps what errors.Is and errors.As see.
func (s *secrets) redactError(err error) error {
	if err == nil {
		return nil
	}
	if message := s.redact(err.Error()); message != err.Error() {
		return redactedError{message, err}
	}
	return err
}

type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }

func (e redactedError) Unwrap() error { return e.cause }

// Concealing has the loader take the secrets out of each page as it arrives, so
// that they reach no recipe, fixture, trace or model. Extraction does without,
// since a value must be what the page says.
func (l *Loader) Concealing() *Loader {
	l.conceals = true
	return l
}

func (l *Loader) conceal(d *Document) (err error) {
	if l.conceals {
		d.Page, err = l.secrets.redactPage(d.Page)
	}
	return err
}

// secret reads an environment variable, and keeps its value out of what is written
// from then on. A recipe reads only the variables that its user allows.
func (l *Loader) secret(name string, fromRecipe bool) (string, error) {
	if fromRecipe && !slices.Contains(l.AllowEnv, name) {
		return "", fault.Advise(fault.Errorf(fault.ErrInput, "the recipe wants the environment variable %q, which it may read only if you trust it with that and allow it", name), fault.AllowEnv.With(name))
	}
	value := os.Getenv(name)
	if value == "" {
		return "", fault.Errorf(fault.ErrInput, "the environment variable %q is empty or not set: export it first", name)
	}
	l.secrets.add(value)
	return value, nil
}
