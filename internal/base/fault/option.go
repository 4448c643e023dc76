package fault

// An Option is a part of a request that a message points to as the next step. The
// message says the step in words that are true for every door, and the door's
// [Wording] adds what the option is called there.
type Option struct {
	name, value string
	dropped     bool
}

// With returns the option with the value that would help.
func (o Option) With(value string) Option { return Option{name: o.name, value: value} }

// Dropped returns the option as one that it would help to leave out.
func (o Option) Dropped() Option { return Option{name: o.name, dropped: true} }

// A new option also needs its flag in cmd/cssleuth/wording.go.
var (
	// What to learn.
	All         = Option{name: "all"}
	Avoid       = Option{name: "avoid"}
	Count       = Option{name: "count"}
	Example     = Option{name: "example"}
	Field       = Option{name: "field"}
	In          = Option{name: "in"}
	Next        = Option{name: "next"}
	Not         = Option{name: "not"}
	Optional    = Option{name: "optional"}
	Page        = Option{name: "page"}
	Follow      = Option{name: "follow"}
	Sample      = Option{name: "sample"}
	Selector    = Option{name: "selector"}
	StandardCSS = Option{name: "standard CSS"}
	Type        = Option{name: "type"}

	// How to load.
	AllowEnv     = Option{name: "allow env"}
	Browser      = Option{name: "browser"}
	BrowserURL   = Option{name: "browser URL"}
	IgnoreRobots = Option{name: "ignore robots"}
	Origin       = Option{name: "origin"}
	Pages        = Option{name: "pages"}
	Profile      = Option{name: "profile"}
	Proxy        = Option{name: "proxy"}
	ProxyAuthEnv = Option{name: "proxy auth env"}
	Render       = Option{name: "render"}
	Scroll       = Option{name: "scroll"}
	Screenshot   = Option{name: "screenshot"}
	ShowBrowser  = Option{name: "show browser"}
	Static       = Option{name: "static"}
	StepLimit    = Option{name: "step limit"}
	Tab          = Option{name: "tab"}

	// The model.
	BaseURL       = Option{name: "base URL"}
	ContextTokens = Option{name: "context tokens"}
	MaxTokens     = Option{name: "max tokens"}
	Model         = Option{name: "model"}
	Record        = Option{name: "record"}

	// What to write.
	ExportTo = Option{name: "export to"}
	Format   = Option{name: "format"}
	Key      = Option{name: "key"}
	Repair   = Option{name: "repair"}
	Update   = Option{name: "update"}

	// What a server's operator sets.
	Allow     = Option{name: "allow"}
	BodyLimit = Option{name: "body limit"}
	Host      = Option{name: "host"}
)

// Advise notes on an error the options that would help, and leaves its message alone.
func Advise(err error, options ...Option) error { return advised{err, options} }

type advised struct {
	error
	options []Option
}

func (a advised) Unwrap() error { return a.error }

// Advice returns the options of an error and of all that it wraps, innermost first.
func Advice(err error) (options []Option) {
	switch e := err.(type) { //nolint:errorlint // This is the walk that errors.As does, but it goes on.
	case advised:
		return append(Advice(e.error), e.options...)
	case interface{ Unwrap() error }:
		return Advice(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, cause := range e.Unwrap() {
			options = append(options, Advice(cause)...)
		}
	}
	return options
}
