package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

const (
	maxBodyBytes = 16 << 20
	// Shorter keys are placeholders, like "ollama", that may be ordinary words on a page.
	shortestSecret = 8
)

// server is the HTTP side of a client: it sorts failures, and keeps the key out of them.
type server struct {
	api              *openai.Client
	http             *http.Client
	model, host, key string
	baseURL          string
}

// rejection is a server's objection to the request itself.
type rejection struct {
	error
	complaint, message string // the whole body, and the sentence in it
}

// bodyKey is the context key of a *[]byte that receives the response's body.
type bodyKey struct{}

func newServer(config Config, base *url.URL) *server {
	s := &server{model: config.Model, host: base.Host, key: config.APIKey, baseURL: config.BaseURL}
	// Following a redirect would carry the page and Azure's key header to another host.
	s.http = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	api := openai.DefaultConfig(config.APIKey)
	if config.APIVersion != "" {
		api = openai.DefaultAzureConfig(config.APIKey, config.BaseURL)
		api.APIVersion, api.AzureModelMapperFunc = config.APIVersion, url.PathEscape
	}
	api.BaseURL, api.HTTPClient = config.BaseURL, s
	s.api = openai.NewClientWithConfig(api)
	return s
}

// Do lets go-openai see only successes, since it drops the headers of a failure
// and takes a 200 with an error body for an answer.
func (s *server) Do(r *http.Request) (*http.Response, error) {
	r, err := withRealZero(r)
	if err != nil {
		return nil, err
	}
	response, err := s.http.Do(r)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the URL, which may hold a secret
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes))
	if err != nil {
		return nil, err
	}
	if len(s.key) >= shortestSecret {
		body = bytes.ReplaceAll(body, []byte(s.key), []byte("[key]"))
	}
	if response.StatusCode != http.StatusOK || gjson.GetBytes(body, "error").Type != gjson.Null {
		return nil, failure(response, string(body))
	}
	if kept, ok := r.Context().Value(bodyKey{}).(*[]byte); ok {
		*kept = body
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func failure(response *http.Response, body string) error {
	code := response.StatusCode
	parsed := gjson.Parse(body)
	if parsed.IsArray() { // as Gemini sends it
		parsed = parsed.Get("0")
	}
	said := cmp.Or(parsed.Get("error.message").Str, parsed.Get("error").Str, parsed.Get("message").Str, body)
	wait, told := retryAfter(response.Header, parsed)
	err := fmt.Errorf("HTTP %d: %s", code, excerpt(said))
	switch {
	case code == http.StatusUnauthorized, code == http.StatusBadRequest && saysWrongKey(body):
		// The body is left out: servers quote parts of the key.
		return call.Permanent(fmt.Errorf("%w: HTTP %d; check OPENAI_API_KEY, or AZURE_OPENAI_API_KEY", ErrAuth, code))
	case code == http.StatusForbidden:
		return call.Permanent(fmt.Errorf("%w: %w", ErrAuth, err))
	case containsAny(body, `"content_filter"`, "content_policy_violation"):
		return call.Permanent(fmt.Errorf("%w: a content filter stopped it: %w", ErrBadAnswer, err))
	case strings.Contains(body, "insufficient_quota"):
		return call.Permanent(err)
	case code == http.StatusTooManyRequests && !told:
		return call.Throttled(err)
	case code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return call.RetryAfter(err, wait)
	case (code == http.StatusOK || code >= 500) && !saysOverflow(body):
		return call.RetryAfter(err, wait)
	}
	return call.Permanent(&rejection{err, body, said})
}

func saysWrongKey(body string) bool {
	return containsAny(strings.ToLower(body), "api_key_invalid", "api key not valid", "valid api key", "api key expired", "incorrect api key", "authorization header")
}

// retryAfter returns the wait that a failure names, in its header or as Gemini does.
func retryAfter(header http.Header, body gjson.Result) (wait time.Duration, told bool) {
	value := cmp.Or(header.Get("Retry-After"), strings.TrimSuffix(body.Get("error.details.#.retryDelay|0").Str, "s"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(min(seconds, 1e6) * float64(time.Second)), true
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at), true
	}
	return 0, false
}

// explain gives a request's failure its sentinel and a next step.
func (s *server) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || kindOf(err) != nil {
		return err
	}
	if rejected, ok := errors.AsType[*rejection](err); ok && saysOverflow(rejected.complaint) {
		return fmt.Errorf("%w: %w; %s", ErrTokenLimit, err, largerServer)
	}
	return fault.Advise(fmt.Errorf("%w %s at %s: %w; check the server, its address and the model's name", ErrUnreachable, s.model, s.host, err), fault.BaseURL, fault.Model)
}

// kindOf returns the sentinel that a failed request matches, if any.
func kindOf(err error) error {
	for _, kind := range failureKinds() {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return nil
}

// kindNames are what recordings call the kinds. They stay as they are when a message changes.
var kindNames = map[error]string{
	ErrUnreachable: "cannot use the model", ErrAuth: "no valid API key",
	ErrTokenLimit: "token limit reached", ErrBadAnswer: "the model gave no usable answer",
}

func failureKinds() []error { return []error{ErrUnreachable, ErrAuth, ErrTokenLimit, ErrBadAnswer} }

// excerpt makes a server's or a model's words fit for an error message.
func excerpt(text string) string {
	return terminal.Line(fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " ")))
}
