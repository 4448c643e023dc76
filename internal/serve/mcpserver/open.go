package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/views"
)

const openHelp = `Load a page from a url, a file or html. Gives a handle for the other tools, and an outline: the page's lists, each with a selector and samples, and its skeleton. The handle is a snapshot.`

type openInput struct {
	URL     string   `json:"url,omitempty" jsonschema:"rendered in Chromium; beside file or html, only the base of links"`
	File    string   `json:"file,omitempty" jsonschema:"path of a saved page"`
	HTML    string   `json:"html,omitempty"`
	WaitFor []string `json:"wait_for,omitempty" jsonschema:"texts that the page's scripts bring"`
	Static  bool     `json:"static,omitempty" jsonschema:"run no scripts"`
	budgeted
}

type opened struct {
	Page    string   `json:"page"`
	Outline string   `json:"outline"`
	Notices []string `json:"notices,omitempty"`
}

func (o opened) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "page: %s\n", o.Page)
	for _, notice := range o.Notices {
		fmt.Fprintf(&text, "notice: %s\n", notice)
	}
	return text.String() + o.Outline
}

func (s *server) open(ctx context.Context, in openInput) (opened, error) {
	source, err := s.source(in)
	if err := errors.Join(err, in.check()); err != nil {
		return opened{}, err
	}
	request := cssleuth.OpenRequest{Source: source, Examples: in.WaitFor, LoadOptions: s.Load}
	request.Static = request.Static || in.Static
	loaded, err := cssleuth.Open(ctx, request)
	if err != nil {
		return opened{}, err
	}
	return opened{s.pages.put(loaded.Page), views.Outline(loaded.Page, in.Budget), loaded.Notices}, nil
}

func (s *server) source(in openInput) (cssleuth.Source, error) {
	switch {
	case in.URL+in.File+in.HTML == "", in.File != "" && in.HTML != "":
		return cssleuth.Source{}, nextMove(errors.New("open takes one page"), "give url, file or html")
	case in.File != "":
		source := cssleuth.FromFile(in.File)
		source.URL = in.URL
		return source, s.checkFile(in.File)
	}
	return cssleuth.Source{URL: in.URL, HTML: in.HTML}, nil
}

// checkFile also keeps out pipes and devices, such as the one that the client speaks on.
func (s *server) checkFile(path string) error {
	if s.NoFiles {
		return nextMove(errors.New("this server reads no files"), "give a page as url or html, and a recipe as a handle or a rule")
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a plain file", path)
	}
	if err != nil {
		return nextMove(err, "give the absolute path of a file")
	}
	return nil
}

// snapshot returns an open page as a source, so that every tool sees the same one.
func (s *server) snapshot(handle string) (cssleuth.Source, error) {
	p, err := s.pages.get(handle)
	if err != nil {
		return cssleuth.Source{}, err
	}
	saved, err := p.Save(nil)
	source := cssleuth.FromBytes(saved)
	source.Name = handle
	return source, err
}

// address returns the URL of an open page as a source.
func (s *server) address(handle string) (cssleuth.Source, error) {
	p, err := s.pages.get(handle)
	if err != nil {
		return cssleuth.Source{}, err
	}
	if p.URL() == "" {
		return cssleuth.Source{}, nextMove(errors.New("the page has no address"), "open the list by its url")
	}
	return s.source(openInput{URL: p.URL()})
}
