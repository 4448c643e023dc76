package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

const (
	openAIURL       = "https://api.openai.com/v1"
	azureVersion    = "2025-04-01-preview"
	smallestContext = 1024
)

// Config says which model to use, and how. Only Model is needed.
type Config struct {
	// Model is the model's name, or on Azure the deployment's.
	Model string
	// BaseURL is the server, such as http://localhost:11434/v1. Empty means OpenAI.
	BaseURL string
	APIKey  string `json:"-"`
	// APIVersion makes BaseURL an Azure endpoint. Azure's own hosts have a default.
	APIVersion string
	// Mode is how a choice is forced: "tool", "json_schema", "responses", or
	// "auto" (the default), which goes by host and model and learns from refusals.
	Mode string
	// ContextTokens bounds each request together with its answer. Zero means
	// 4,096 for a local server and 32,768 for others.
	ContextTokens int
	// MaxTokens caps the tokens of all calls together. Zero means no cap.
	MaxTokens int
	// Timeout limits each attempt at a request. Zero means three minutes.
	Timeout time.Duration
	// RequestsPerMinute spaces out the requests. Zero means no limit.
	RequestsPerMinute int
	// Retry says how failed requests are repeated.
	Retry call.Backoff
	// Record names a file to save the answers in. Replay names one to take them
	// from, with no server; Model then defaults to the recorded one.
	Record, Replay string
	// Prompts replaces sections of the built-in prompts.
	Prompts *prompt.Document
	// Descriptions fills in what actions leave undescribed; see [Client.Describe].
	Descriptions Descriptions
}

// FromEnv fills the empty fields from OPENAI_BASE_URL and OPENAI_API_KEY or, for
// Azure, from AZURE_OPENAI_ENDPOINT, AZURE_OPENAI_API_KEY and OPENAI_API_VERSION.
// It never names a model. It both changes c and returns the result.
func (c *Config) FromEnv() Config {
	endpoint := os.Getenv("AZURE_OPENAI_ENDPOINT")
	c.BaseURL = cmp.Or(c.BaseURL, os.Getenv("OPENAI_BASE_URL"), endpoint)
	key := os.Getenv("OPENAI_API_KEY")
	isEndpoint := endpoint != "" && c.BaseURL == endpoint
	if base, err := url.Parse(c.BaseURL); isEndpoint || err == nil && isAzure(base) {
		key = cmp.Or(os.Getenv("AZURE_OPENAI_API_KEY"), key)
		if !isVersionless(c.BaseURL) {
			c.APIVersion = cmp.Or(c.APIVersion, os.Getenv("OPENAI_API_VERSION"), azureVersion)
		}
	}
	c.APIKey = cmp.Or(c.APIKey, key)
	return *c
}

// complete checks the configuration and fills in its defaults.
func (c *Config) complete() (*url.URL, error) {
	c.APIKey = strings.TrimSpace(c.APIKey)
	c.BaseURL, c.Mode = cmp.Or(c.BaseURL, openAIURL), cmp.Or(c.Mode, modeAuto)
	base, err := url.Parse(c.BaseURL)
	switch {
	case c.Model == "" && c.Replay == "":
		return nil, fault.Advise(errors.New("no model is named: give one"), fault.Model)
	case err != nil || base.Host == "" || base.RawQuery != "" || base.Scheme != "http" && base.Scheme != "https":
		// The URL is not repeated, since it may hold a secret.
		return nil, errors.New("the base URL must look like http://localhost:11434/v1, with no query")
	case !slices.Contains([]string{modeAuto, modeTool, modeSchema, modeResponses}, c.Mode):
		return nil, fmt.Errorf("unknown model mode %q: use auto, tool, json_schema or responses", c.Mode)
	case c.ContextTokens != 0 && c.ContextTokens < smallestContext:
		return nil, fmt.Errorf("a context of %d tokens is too small: use %d or more", c.ContextTokens, smallestContext)
	case c.MaxTokens < 0 || c.Timeout < 0:
		return nil, errors.New("the token cap and the timeout cannot be negative")
	case c.Record != "" && c.Replay != "":
		return nil, errors.New("cannot both record and replay: choose one")
	case c.BaseURL == openAIURL && c.APIKey == "" && c.Replay == "":
		return nil, fault.Advise(fmt.Errorf("%w: set OPENAI_API_KEY, or name a local server", ErrAuth), fault.BaseURL)
	}
	if isAzure(base) && !isVersionless(c.BaseURL) {
		c.APIVersion = cmp.Or(c.APIVersion, azureVersion)
	}
	if isLocal(base) {
		c.ContextTokens = cmp.Or(c.ContextTokens, 4096)
	}
	c.ContextTokens, c.Timeout = cmp.Or(c.ContextTokens, 32768), cmp.Or(c.Timeout, 3*time.Minute)
	return base, nil
}

func isAzure(base *url.URL) bool { return strings.HasSuffix(base.Hostname(), ".azure.com") }

// isVersionless recognises Azure's newer API, which is called just like OpenAI's.
func isVersionless(baseURL string) bool { return strings.Contains(baseURL, "/openai/v1") }
