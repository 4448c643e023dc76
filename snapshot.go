package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A SnapshotRequest asks for a page to be kept as a fixture of a recipe.
type SnapshotRequest struct {
	// Path is the recipe file. It has no JSON form, so a decoded request never
	// writes to the disk.
	Path   string `json:"-"`
	Source Source `json:"source"`
	// Name is what the fixture's files are called. The default comes from the source.
	Name string `json:"name,omitempty"`
	// Field, if set, is a rule written by hand. It is added to the recipe, which
	// then need not exist yet. Its name defaults to [DefaultField].
	Field *recipe.Field `json:"field,omitempty"`
	// Follow, if set, says that the page is one that this link field leads to. Otherwise
	// a live list is stored with one page for each link that it follows.
	Follow string `json:"follow,omitempty"`
	LoadOptions
}

// A SavedFixture is a page that [Snapshot] stored, and the values expected of it.
type SavedFixture struct {
	// Page and Expected are the two files, relative to the recipe's folder.
	Page     string `json:"page"`
	Expected string `json:"expected"`
	// Fields and Records are the values, as in an [Extraction].
	Fields  map[string][]string `json:"fields"`
	Records []recipe.Record     `json:"records,omitempty"`
	// Notices has doubts about the values, and anything unusual in how the page was loaded.
	Notices []string `json:"notices,omitempty"`
}

// Snapshot loads a page as [Extract] does, stores it and its values beside the
// recipe, and lists them in the recipe's file, whose comments stay. If a required
// field finds nothing, the error is [ErrNoSelector] and nothing is written.
func Snapshot(ctx context.Context, request SnapshotRequest) (*SavedFixture, error) {
	r, old, isNew, err := request.recipe()
	if err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	whole, unbound := r, request
	if request.Follow != "" {
		whole, _ = recipe.Parse(old) // it has just been read
		if request.Source.via, err = request.boundWhole(whole); err != nil {
			return nil, err
		}
	}
	bound, err := request.bind(r, nil, &request.Source)
	if err != nil {
		return nil, err
	}
	r = bound.recipe
	d, err := request.open(ctx, r, isNew, nil)
	if err != nil {
		return nil, err
	}
	var added []string
	if isNew {
		if added = []string{r.Fields[len(r.Fields)-1].Name}; learn.AddRows(ctx, r, d.Page) {
			d.Notices = append(d.Notices, "the fields share the rows "+r.Rows.Selector+", so they now make records")
		}
		if err := learnWritten(r, d, added); err != nil {
			return nil, fault.Wrap(ErrInput, err)
		}
	}
	f, expected, err := request.store(whole, bound.unbind(r), bound.values, old, d, added)
	if err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	return &SavedFixture{f.Page, f.Expected, expected.Fields, expected.Records, append(d.Notices, unbound.snapshotLinked(ctx, r, d)...)}, nil
}

// store saves a recipe over its old file, with the page as a fixture that expects the added fields too.
func (s SnapshotRequest) store(whole, r *recipe.Recipe, parameters map[string]string, old []byte, d *load.Document, added []string) (f recipe.Fixture, expected *fixtures.Expected, err error) {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o777); err != nil {
		return f, nil, err
	}
	name, defaults := cmp.Or(s.Name, fixtureName(d.Source)), r.Parameters
	r.Parameters = parameters // for the fixture to keep
	if len(added) == 0 {
		f, expected, err = fixtures.Add(s.Path, r, name, d.Page, load.WithoutCredentials)
	} else {
		var notices []string
		f, expected, notices, err = fixtures.AddFields(s.Path, r, added, name, d.Page, load.WithoutCredentials)
		d.Notices = append(d.Notices, notices...)
	}
	if r.Parameters = defaults; err != nil {
		return f, nil, err
	}
	return f, expected, saveOver(s.Path, old, crawl.WithPart(whole, s.Follow, r))
}

// recipe returns the recipe and its file's content, which is nil if there is no
// file. added is true if the request's field is new, and now the recipe's last.
func (s SnapshotRequest) recipe() (r *recipe.Recipe, file []byte, added bool, err error) {
	switch r, err = recipe.Load(s.Path); {
	case err == nil:
		file, err = os.ReadFile(s.Path)
	case errors.Is(err, fs.ErrNotExist) && s.Field != nil:
		r, err = new(recipe.Recipe), nil
	case errors.Is(err, fs.ErrNotExist):
		err = fault.Advise(fmt.Errorf("%w; to make a recipe of a selector, give the selector", err), fault.Selector)
	}
	if err == nil {
		r, err = crawl.Part(r, s.Follow)
	}
	if err != nil {
		return nil, nil, false, err
	}
	if s.Field != nil {
		field := *s.Field
		field.Name = cmp.Or(field.Name, DefaultField)
		at := slices.IndexFunc(r.Fields, func(f recipe.Field) bool { return f.Name == field.Name })
		if added = at < 0; added {
			r.Fields = append(r.Fields, field)
		} else if r.Fields[at].Rule != field.Rule {
			return nil, nil, false, fault.Advise(fmt.Errorf("%s has another rule for the field %q: edit it there, or name a new field", s.Path, field.Name), fault.Field)
		}
	}
	return r, file, added, checkExtraction(r, s.LoadOptions)
}

// open returns the page, if the recipe finds its values there. A new field may
// make the recipe need a browser. adapt, if set, first changes the recipe to suit the page.
func (s SnapshotRequest) open(ctx context.Context, r *recipe.Recipe, newField bool, adapt func(*page.Page) error) (*load.Document, error) {
	pages := load.New(s.internal()).Concealing()
	defer pages.Close()
	d := &load.Document{Source: s.Source.internal()}
	if err := d.Parse(ctx); err != nil {
		return nil, err
	}
	var found *extract.Result
	var unsuited error
	err := extract.Visit(ctx, pages, d, r, func(result *extract.Result) {
		if found = result; adapt != nil {
			if unsuited = adapt(d.Page); unsuited == nil {
				found, _, unsuited = extract.Apply(r, d.Page)
			}
		}
		r.Render = r.Render || newField && extract.NeedsBrowser(r, pages.Raw(ctx, d), d.Page)
	})
	if err := cmp.Or(err, unsuited); err != nil {
		return nil, err
	}
	if len(r.Fixtures) == 0 && r.URL == "" {
		pages.Remember(r)
		if len(s.Steps) > 0 {
			r.Steps = s.Steps
		}
	}
	lacking := found.Status != extract.OK
	found.Judge(r, d.Page)
	d.Notices = append(d.Notices, found.Notices...)
	wall := obstacle.On(d.Page)
	if wall != "" {
		lacking, d.Notices = found.Status != extract.OK, append(d.Notices, "the page is "+wall)
	}
	if lacking {
		err := fault.Errorf(ErrNoSelector, "%s is not stored: %s", d.Source.String(), strings.Join(d.Notices, "; "))
		if wall == "" && !newField {
			err = fault.Advise(fmt.Errorf("%w; if the site has changed, repair the recipe first", err), fault.Repair)
		}
		return nil, err
	}
	return d, nil
}

// learnWritten gives the added fields, which a person wrote, what discovery would have learned of them.
func learnWritten(r *recipe.Recipe, d *load.Document, added []string) error {
	if len(r.Fields) == len(added) && d.Source.Remote() {
		r.URL = load.WithoutCredentials(d.Source.URL)
	}
	return learn.Written(r, d.Page, added)
}

// saveOver writes a recipe in the layout of its old file, if it had one.
func saveOver(recipePath string, old []byte, r *recipe.Recipe) error {
	if old == nil {
		return r.Save(recipePath)
	}
	data, err := r.Rewrite(old)
	if err != nil {
		return err
	}
	return atomicfile.Write(recipePath, data)
}

// SaveWithFixtures saves the recipe to a file, and beside it each page that it was
// learned from, as it was seen, with its values. A page that lacks a required field
// would fail every check, so it is left out and named in Notices.
func (d *Discovery) SaveWithFixtures(recipePath string) error {
	if err := os.MkdirAll(filepath.Dir(recipePath), 0o777); err != nil {
		return fault.Wrap(ErrInput, err)
	}
	var failures []error
	for i, p := range d.pages {
		if err := d.addFixture(recipePath, d.sources[i], p); err != nil {
			failures = append(failures, fmt.Errorf("storing %s: %w", d.sources[i].String(), err))
		}
	}
	// The recipe is worth keeping even if a page could not be stored.
	if err := errors.Join(append(failures, d.Recipe.Save(recipePath))...); err != nil {
		return fault.Wrap(ErrInput, err)
	}
	return nil
}

func (d *Discovery) addFixture(recipePath string, source load.Source, p *page.Page) error {
	part, err := crawl.Part(d.Recipe, d.follow)
	if err != nil {
		return err
	}
	found, _, err := extract.Apply(part, p)
	switch {
	case err != nil:
	case found.Status != extract.OK:
		d.Notices = append(d.Notices, fmt.Sprintf("%s is not stored: %s", source.String(), strings.Join(found.Notices, "; ")))
	default:
		_, _, err = fixtures.Add(recipePath, part, fixtureName(source), p, load.WithoutCredentials)
		d.Recipe = crawl.WithPart(d.Recipe, d.follow, part)
	}
	return err
}

// fixtureName is the last part of a source's path, without its extensions.
func fixtureName(source load.Source) string {
	stem := func(slashed string) string {
		name := strings.TrimSuffix(path.Base(slashed), ".gz")
		return strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "/")
	}
	address, err := weburl.Parse(load.WithoutCredentials(source.URL))
	if source.URL == "" || err != nil {
		return stem(filepath.ToSlash(source.Path))
	}
	return cmp.Or(stem(address.Path), address.Hostname()) + " " + address.RawQuery
}
