package load

import "context"

// An Observer sees each page that a recipe is applied to. failed reports whether the recipe
// disappoints there. It is called on many goroutines, and must not keep the document.
type Observer func(l *Loader, d *Document, failed func() bool)

type observerKey struct{}

// WithObserver lets a caller keep the very page on which a result was found.
func WithObserver(ctx context.Context, observe Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observe)
}

// Copy returns a document's page in the form of a fixture. It is for saving unasked, and so
// lacks the page's own tokens as well as the session's secrets.
func (l *Loader) Copy(d *Document) ([]byte, error) {
	known := l.secrets.with(d.Source.URL)
	known.addPage(d.Page)
	shown, err := known.redactPage(d.Page)
	if err != nil {
		return nil, err
	}
	return shown.Save(WithoutCredentials)
}
