// Package workbench is the web page of "cssleuth ui", and the routes under /ui that it
// calls. The page holds each source and sends it along, and has a copy of its work saved.
package workbench

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/page"
)

// BodyLimit lets a request hold a few of the largest pages.
const BodyLimit = 4 * page.MaxSize

// policy allows inline styles and data: files since a picture's frame inherits it.
const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline' data:; " +
	"img-src 'self' data:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

//go:embed web
var web embed.FS

// Options are what the command line decides.
type Options struct {
	// Launch, if set, is the page to open first.
	Launch *cssleuth.Source
	// Folder, if set, is the folder of recipes to list first.
	Folder string
	// Model, if set, serves discovery.
	Model *llm.Client

	passwords *passwords
	// WorkFolder is where work is saved. Without it, work lasts as long as its tab.
	WorkFolder string
	// Topic stands for the page to open first. A launch takes up the latest work on its topic.
	Topic string
}

// Mount adds the workbench to a server. Its files need no token, and its routes do.
func Mount(s *server.Server, opts Options) {
	opts.passwords = new(passwords)
	files, _ := fs.Sub(web, "web") // The name is valid.
	static := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		http.FileServerFS(files).ServeHTTP(w, r)
	})
	s.Public("GET /{$}", static)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // Embedded files can be read.
		if err == nil && !entry.IsDir() {
			s.Public("GET /"+name, static)
		}
		return err
	})
	mountFolders(s, opts)
	server.Post(s, "/ui/open", "Load a page and draw it", opts.open)
	workStore{opts.WorkFolder, opts.Topic}.mount(s)
	server.Post(s, "/ui/learn", "Find a recipe on opened pages", opts.learn)
	server.Post(s, "/ui/next", "Find the control for the next page of an opened page", findNext)
	server.Post(s, "/ui/type", "Propose a type for a field, and find the format of one", tryType)
	server.Post(s, "/ui/control", "Find the locators of a control on an opened page", findControl)
	server.Post(s, "/ui/suggest", "Suggest records on an opened page", suggest)
	server.Post(s, "/ui/apply", "Apply a recipe to an opened page, and say which elements it reads", apply)
	server.Post(s, "/ui/step", "Say what step uses an element of an opened page", stepAt)
	server.Post(s, "/ui/passwords", "Keep a password in memory, and say which are lacking", opts.passwords.keep)
	server.Post(s, "/ui/document", "Write a recipe into the text of its file, or read it from that", rewrite)
	server.Post(s, "/ui/exclude", "Leave the rows of clicked elements out of a recipe", excludeRows)
	server.Post(s, "/ui/read", "Read a clicked element as a rule would", readClick)
	server.Post(s, "/ui/file", "Make a file of a recipe", file)
	opts.mountJobs(s)
	server.Post(s, "/ui/follow", "Open a page that a link field leads to", opts.follow)
}

// An inputError is a [cssleuth.ErrInput] with a message of its own.
type inputError struct{ error }

func (e inputError) Unwrap() []error { return []error{cssleuth.ErrInput, e.error} }

func badInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }
