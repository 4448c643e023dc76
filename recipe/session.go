package recipe

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// largestViewport is the most CSS pixels that a viewport has on a side.
const largestViewport = 10_000

// A Session is how to present oneself to a site. It holds no secret: it only
// names environment variables, which whoever runs the recipe has to allow.
type Session struct {
	UserAgent string `yaml:"user_agent,omitempty"`
	// Viewport is a width and a height in CSS pixels, such as 1280x900.
	Viewport string `yaml:"viewport,omitempty"`
	// Locale is a language tag, such as de-CH.
	Locale string `yaml:"locale,omitempty"`
	// Origin is the only one that is sent the headers and the password.
	Origin  string   `yaml:"origin,omitempty"`
	Headers []Header `yaml:"headers,omitempty"`
	// BasicAuthEnv names the variable that holds USER:PASSWORD.
	BasicAuthEnv string `yaml:"basic_auth_env,omitempty"`
}

// A Header is an HTTP header whose value is in an environment variable.
type Header struct {
	Name string `yaml:"name"`
	Env  string `yaml:"env"`
}

// Size returns the viewport's width and height, or zeros if there is no valid one.
func (s *Session) Size() (width, height int) {
	across, down, _ := strings.Cut(s.Viewport, "x")
	width, _ = strconv.Atoi(across)
	height, _ = strconv.Atoi(down)
	if min(width, height) < 1 || max(width, height) > largestViewport {
		return 0, 0
	}
	return width, height
}

// Check reports what is wrong with the session, if anything. Nil is in order.
func (s *Session) Check() error {
	if s == nil {
		return nil
	}
	switch width, _ := s.Size(); {
	case s.Viewport != "" && width == 0:
		return fmt.Errorf("the viewport is %q: give WIDTHxHEIGHT, such as 1280x900, each at most %d", s.Viewport, largestViewport)
	case !httpguts.ValidHeaderFieldValue(s.UserAgent):
		return errors.New("the user agent has a line break or a control character: remove it")
	case s.Locale != "" && !isLanguageTag(s.Locale):
		return fmt.Errorf("the locale is %q: give a language tag, such as de-CH", s.Locale)
	case s.Origin != "" && !isOrigin(s.Origin):
		return errors.New("the origin is not just a scheme and a host: give one such as https://shop.example")
	case s.Origin == "" && (len(s.Headers) > 0 || s.BasicAuthEnv != ""):
		return errors.New("the session has credentials but no origin: add the one they are for, such as origin: https://shop.example")
	case s.BasicAuthEnv != "" && !isVariable(s.BasicAuthEnv):
		// What was given in a name's place may be the secret, so it is not repeated.
		return errors.New("basic auth takes the name of an environment variable that holds USER:PASSWORD, not the password itself")
	}
	for _, header := range s.Headers {
		if !httpguts.ValidHeaderFieldName(header.Name) || !isVariable(header.Env) {
			return errors.New("a header takes its name and the name of an environment variable, such as Authorization and SHOP_TOKEN")
		}
	}
	return nil
}

func isOrigin(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" &&
		strings.EqualFold(strings.TrimSuffix(text, "/"), u.Scheme+"://"+u.Host)
}

const lettersAndDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

func isVariable(name string) bool {
	return name != "" && strings.Trim(name, lettersAndDigits+"_") == ""
}

func isLanguageTag(tag string) bool {
	language, _, _ := strings.Cut(tag, "-")
	return len(language) >= 2 && len(language) <= 3 && strings.Trim(tag, lettersAndDigits+"-") == ""
}
