package load

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load/spelling"
	"github.com/cssleuth/cssleuth/page"
)

const (
	redacted = "REDACTED" // It is safe in a URL, in markup and in JSON.
	// Shorter values are bound to occur in a page by chance. More is asked of
	// one that is only presumed to be a secret.
	shortestSecret, shortestPresumed = 5, 8
)

// secrets are values that were read from the environment, a cookie file or an address.
type secrets struct {
	mu       sync.Mutex
	values   map[string]string  // what stands for each
	replacer *spelling.Replacer // nil until it is next needed
}

func (s *secrets) add(values ...string) {
	for _, value := range values {
		s.addAfter("", value)
	}
}

// addAfter adds a value that is a secret where it follows a lead.
func (s *secrets) addAfter(lead, value string) { s.addBetween(lead, value, "") }

func (s *secrets) addBetween(lead, value, trail string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]string{}
	}
	// A site may trim what it was sent, or normalise it.
	for _, form := range []string{value, strings.TrimSpace(value), norm.NFC.String(value), norm.NFD.String(value)} {
		if len(form) >= shortestSecret && s.values[lead+form+trail] == "" {
			s.values[lead+form+trail], s.replacer = lead+redacted+trail, nil
		}
	}
}

// addAddress adds the credentials in a URL, which its page may repeat in links and scripts.
// A value that could be a word of the page is a secret only after its name.
func (s *secrets) addAddress(address string) {
	add := func(lead, value string, alone bool) string {
		s.addAfter(lead, unescaped(value))
		if alone && len(value) >= shortestPresumed && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) {
			s.add(unescaped(value))
		}
		return ""
	}
	replaceCredentials(address,
		func(user, password string) string { return add(unescaped(user)+":", password, true) },
		func(name, value string) string {
			const longestPublicKey = 15
			if NamesSecret(name) || len(value) > longestPublicKey {
				return add(unescaped(name)+"=", value, NamesSecret(name))
			}
			return ""
		})
}

// with returns these secrets and those of an address, which a long run must not pile up.
func (s *secrets) with(address string) *secrets {
	s.mu.Lock()
	more := &secrets{values: maps.Clone(s.values), replacer: s.replacer}
	s.mu.Unlock()
	more.addAddress(address)
	return more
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
			s.add(c.Value, unescaped(c.Value))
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
		s.replacer = spelling.NewReplacer(s.values)
	}
	replacer := s.replacer
	s.mu.Unlock()
	return replacer.Replace(text)
}

// redactPage returns a page without the secrets: the same one, if it has none.
func (s *secrets) redactPage(p *page.Page) (*page.Page, error) {
	s.mu.Lock()
	none := len(s.values) == 0
	s.mu.Unlock()
	if none {
		return p, nil
	}
	saved, err := p.Save(WithoutCredentials)
	if err != nil {
		return nil, err
	}
	if clean := s.redact(string(saved)); clean != string(saved) {
		return page.Parse([]byte(clean), page.Origin{})
	}
	return p, nil
}

// Redact takes the secrets, and the credentials in addresses, out of a message.
func (l *Loader) Redact(message string) string { return l.secrets.redact(maskAddresses(message)) }

// RedactError is [Loader.Redact] for an error about a source. It keeps what errors.Is and errors.As see.
func (l *Loader) RedactError(source Source, err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if masked := Masked(source.URL); masked != source.URL { // A malformed address is not found by its looks.
		message = strings.NewReplacer(source.URL, masked, strconv.Quote(source.URL), strconv.Quote(masked)).Replace(message)
	}
	if message = l.Redact(message); message != err.Error() {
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
		l.secrets.addAddress(d.Source.URL)
		d.Page, err = l.secrets.redactPage(d.Page)
	}
	return err
}

// secret reads an environment variable, and keeps its value out of what is written
// from then on. A recipe reads only the variables that its user allows.
func (l *Loader) secret(name string, fromRecipe bool) (string, error) {
	if fromRecipe && !slices.Contains(l.AllowEnv, name) {
		return "", fault.Advise(setupErrorf("the recipe wants the environment variable %q, which it may read only if you trust it with that and allow it", name), fault.AllowEnv.With(name))
	}
	value := os.Getenv(name)
	if value == "" {
		return "", setupErrorf("the environment variable %q is empty or not set: export it first", name)
	}
	l.secrets.add(value)
	return value, nil
}
