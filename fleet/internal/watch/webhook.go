package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
)

// A Webhook is an address, or the workers' variable that holds it. No message quotes the
// address, since whoever knows it can post.
type Webhook struct {
	URL string `json:"url,omitempty"`
	Env string `json:"env,omitempty"`
}

const postTimeout = 20 * time.Second

func parseWebhook(address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the webhook is not an http or https address")
	}
	return parsed, nil
}

func (w Webhook) address(m *machine.Machine) (_ *url.URL, err error) {
	if w.Env != "" {
		if w.URL, err = m.Getenv(w.Env); err != nil {
			return nil, fmt.Errorf("the webhook's address: %w", err)
		}
	}
	return parseWebhook(w.URL)
}

var errWebhookForbidden = errors.New("the webhook's address is not public, and the worker's guard refuses it: start the workers with --allow and its host")

// vet reports what would keep this worker from ever posting. It sends nothing, and a webhook that is down passes.
func (w Webhook) vet(ctx context.Context, m *machine.Machine) error {
	address, err := w.address(m)
	if err != nil || m.Guard() == nil {
		return err
	}
	port := address.Port()
	if port == "" {
		port = address.Scheme
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	conn, err := m.Guard().Dial(ctx, "tcp", net.JoinHostPort(address.Hostname(), port))
	if errors.Is(err, netguard.ErrForbidden) {
		return errWebhookForbidden
	} else if err == nil {
		_ = conn.Close()
	}
	return nil
}

// post sends an alert. If that fails, wait is the pause that the webhook asks for, if any.
func (w Webhook) post(ctx context.Context, m *machine.Machine, alert Alert) (wait time.Duration, err error) {
	address, err := w.address(m)
	if err != nil {
		return 0, err
	}
	body, err := json.Marshal(alert)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return 0, errors.New("the webhook's address cannot be asked for")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "cssleuth-fleet")
	request.Header.Set("Idempotency-Key", alert.ID)
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if guard := m.Guard(); guard != nil {
		transport.Proxy, transport.DialContext = nil, guard.Dial // A proxy would reach what the guard refuses.
	}
	// A redirect may turn the post into a GET, whose success would lose the alert.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Transport: transport, Timeout: postTimeout, CheckRedirect: stay}).Do(request)
	if errors.Is(err, netguard.ErrForbidden) {
		return 0, errWebhookForbidden
	} else if err != nil {
		return 0, fmt.Errorf("the webhook gave no answer: %w", errors.Unwrap(err)) // The wrapper has the address.
	}
	_ = response.Body.Close()
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return time.Duration(min(max(seconds, 0), 60)) * time.Second,
		fmt.Errorf("the webhook answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}
