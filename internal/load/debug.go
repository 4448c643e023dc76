package load

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/page"
)

// withEvidence makes a document's request. If that fails, Debug gets what was shown instead.
func (l *Loader) withEvidence(ctx context.Context, d *Document, do func(browser.Request) error) error {
	request, err := l.Request(ctx, d)
	if err != nil {
		return err
	}
	saved := ""
	if l.Debug != "" {
		request.Failed = func(shown *page.Page, screenshot []byte) { saved = l.saveFailure(d, shown, screenshot) }
	}
	if err = l.explainTunnel(ctx, request.URL, do(request)); err != nil && saved != "" {
		err = fmt.Errorf("%w; %s", err, saved)
	}
	return l.RedactError(d.Source, l.blameProxy(err))
}

func (l *Loader) wantsScreenshot(d *Document) bool {
	first := l.firstSource.Load()
	return l.Screenshot != "" && first != nil && *first == d.Source.Label()
}

func (d *Document) matchesOn(p *page.Page) (nodes []*html.Node) {
	found, err := d.Recipe.Apply(p)
	if err != nil {
		return nil // The result says why.
	}
	for _, matches := range found.Fields {
		for _, match := range matches {
			nodes = append(nodes, match.Node)
		}
	}
	return nodes
}

// LeaveEvidence writes what Screenshot and Debug ask for of a loaded document, and
// returns notices about that.
func (l *Loader) LeaveEvidence(ctx context.Context, d *Document, failed func() bool) (notices []string) {
	if observe, ok := ctx.Value(observerKey{}).(Observer); ok {
		observe(l, d, failed)
	}
	if l.Begin(d.Source); l.wantsScreenshot(d) && !l.screenshotTaken.Swap(true) {
		if err := l.saveScreenshot(ctx, d); err != nil {
			notices = append(notices, fmt.Sprintf("no screenshot was saved: %v", err))
		}
	}
	if l.Debug != "" && failed() {
		var picture []byte
		if d.Tab != nil {
			picture, _ = d.Tab.Screenshot(ctx, nil) // The page is worth having without it.
		}
		notices = append(notices, l.saveFailure(d, d.Page, picture))
	}
	return notices
}

// saveScreenshot renders the page just for its picture, if it has no open tab.
func (l *Loader) saveScreenshot(ctx context.Context, d *Document) (err error) {
	var picture []byte
	take := func(tab *browser.Tab) { picture, err = tab.Screenshot(ctx, d.matchesOn(tab.Page())) }
	if d.Tab != nil {
		take(d.Tab)
	} else if unloaded := l.load(ctx, d, nil, take); unloaded != nil {
		return unloaded
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(l.Screenshot, picture)
}

// saveFailure writes a page in the form of a fixture, which any command takes as a
// source, and its picture if it has one. It returns a notice that says where.
func (l *Loader) saveFailure(d *Document, shown *page.Page, picture []byte) string {
	stem := filepath.Join(l.Debug, debugName(l.secrets.redact(d.Source.String()), l.Redact(shown.URL())))
	files := stem + ".html"
	if shown.Rendered() {
		files = stem + ".page"
	}
	saved, err := shown.Save(WithoutCredentials)
	if err = cmp.Or(err, os.MkdirAll(l.Debug, 0o700)); err == nil {
		err = atomicfile.Write(files, []byte(l.secrets.with(d.Source.URL).redact(string(saved))))
	}
	if err == nil && picture != nil {
		files, err = files+" and "+stem+".png", atomicfile.Write(stem+".png", picture)
	}
	if err != nil {
		return fmt.Sprintf("what was seen could not be saved: %v", err)
	}
	return "what was seen is saved in " + files
}

// debugName is readable, safe on every system, and different for each page.
func debugName(source, address string) string {
	words := strings.FieldsFunc(strings.TrimPrefix(strings.TrimPrefix(source, "https://"), "http://"),
		func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	sum := sha256.Sum256([]byte(source + "\n" + address))
	return fmt.Sprintf("%.60s-%x", strings.Join(words, "-"), sum[:4])
}
