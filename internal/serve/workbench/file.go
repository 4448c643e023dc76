package workbench

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"unicode"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/format/export"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/internal/serve/result"
	"github.com/cssleuth/cssleuth/recipe"
)

type fileRequest struct {
	Recipe  *recipe.Recipe    `json:"recipe"`
	Sources []cssleuth.Source `json:"sources,omitempty"`
	// Linked has, for a fixture, the pages that each link field led to.
	Linked map[string][]cssleuth.Source `json:"linked,omitempty"`
	// YAML, if set, is the text of the recipe's file, whose comments and fixtures are kept.
	YAML string `json:"yaml,omitempty"`
	// Name, if set, is the name of that file.
	Name string `json:"name,omitempty"`
	// As is recipe, csv, fixture or a target of export.
	As string `json:"as"`
}

type download struct {
	Name  string   `json:"name"`
	Type  string   `json:"type"`
	Data  []byte   `json:"data"`
	Notes []string `json:"notes"`
}

func file(ctx context.Context, request fileRequest) (*download, error) {
	if request.Recipe == nil {
		return nil, badInput("the request has no recipe")
	}
	if request.YAML == "" || request.As != "recipe" {
		for _, part := range partsOf(request.Recipe) {
			part.Fixtures = nil // They name files beside the recipe's old place.
		}
	}
	d := &download{Name: "recipe", Notes: []string{}}
	name := path.Base(filepath.ToSlash(request.Name))
	if request.Name != "" {
		d.Name = stem(cssleuth.Source{Name: name})
	} else if len(request.Sources) > 0 {
		d.Name = stem(request.Sources[0])
	}
	var err error
	switch request.As {
	case "recipe":
		d.Name, d.Type = d.Name+".yaml", "application/yaml"
		if extension := strings.ToLower(path.Ext(name)); extension == ".yaml" || extension == ".yml" {
			d.Name = name
		}
		d.Data, err = request.text()
	case "csv":
		d.Name, d.Type = d.Name+".csv", "text/csv"
		err = d.table(ctx, request)
	case "fixture":
		err = d.archive(ctx, request)
	default:
		err = d.program(request)
	}
	return d, err
}

// text is the recipe's file, byte for byte if it says what the recipe does.
func (r fileRequest) text() ([]byte, error) {
	if old, err := recipe.Parse([]byte(r.YAML)); err == nil && reflect.DeepEqual(old, r.Recipe) {
		return []byte(r.YAML), nil
	}
	return rewritten(*r.Recipe, []byte(r.YAML))
}

func (d *download) program(request fileRequest) error {
	program, err := export.Write(request.Recipe, request.As)
	if err != nil {
		return inputError{err}
	}
	d.Name += map[string]string{"playwright": "_playwright.py", "scrapy": "_spider.py", "js": ".js", "xpath": ".xpath.txt"}[request.As]
	d.Type, d.Data, d.Notes = "text/plain", []byte(program.Code), append(d.Notes, program.Notices...)
	return nil
}

// each calls visit with what the recipe finds on each page.
func (r fileRequest) each(ctx context.Context, visit func(cssleuth.Source, *cssleuth.Extraction) error) error {
	if len(r.Sources) == 0 {
		return badInput("a %s file needs a page: open one first", r.As)
	}
	for _, source := range r.Sources {
		found, err := extract(ctx, *r.Recipe, source)
		if err == nil {
			err = visit(source, found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *download) table(ctx context.Context, request fileRequest) error {
	var out bytes.Buffer
	list := *request.Recipe
	if list.Follow = nil; len(request.Recipe.Follow) > 0 {
		d.Notes = append(d.Notes, "It has the list's fields alone: run the recipe for those of the linked pages.")
	}
	table, err := output.New(&out, "csv", output.OptionsFor(&list))
	if err != nil {
		return inputError{err}
	}
	err = request.each(ctx, func(source cssleuth.Source, found *cssleuth.Extraction) error {
		if found.Status != cssleuth.StatusOK || len(found.Notices) > 0 {
			d.Notes = append(d.Notes, fmt.Sprintf("%s is %s: %s", source.String(), found.Status, strings.Join(found.Notices, "; ")))
		}
		return table.Write(result.Page(found))
	})
	err = errors.Join(err, table.Close())
	d.Data = out.Bytes()
	return err
}

// archive packs the recipe with each page that has its values.
func (d *download) archive(ctx context.Context, request fileRequest) error {
	folder, err := os.MkdirTemp("", "cssleuth-fixture-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	recipePath := filepath.Join(folder, d.Name+".yaml")
	for _, part := range partsOf(request.Recipe) {
		if err := d.store(ctx, recipePath, request, part); err != nil {
			return err
		}
	}
	text, err := request.text()
	if err == nil {
		err = os.WriteFile(recipePath, text, 0o600)
	}
	if err != nil {
		return err
	}
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	err = errors.Join(packed.AddFS(os.DirFS(folder)), packed.Close())
	d.Name, d.Type, d.Data = d.Name+".zip", "application/zip", out.Bytes()
	return err
}

// store adds a part's pages to its fixtures.
func (d *download) store(ctx context.Context, recipePath string, request fileRequest, part recipePart) (err error) {
	if part.link != "" {
		request.Sources = request.Linked[part.link]
	}
	if request.Recipe, err = crawl.Part(request.Recipe, part.link); err != nil {
		return err
	}
	if part.link == "" || len(request.Sources) > 0 {
		err = request.each(ctx, func(source cssleuth.Source, found *cssleuth.Extraction) error {
			if found.Status != cssleuth.StatusOK && found.Status != cssleuth.StatusSuspect {
				d.Notes = append(d.Notes, fmt.Sprintf("%s is not stored: %s", source.String(), strings.Join(found.Notices, "; ")))
				return nil
			}
			source.HTML = sent.Detach(source.HTML)
			p, err := read(source)
			if err == nil {
				_, _, err = fixtures.Add(recipePath, request.Recipe, stem(source), p, nil) // Opening took the secrets out.
			}
			return err
		})
	}
	switch part.Fixtures = request.Recipe.Fixtures; {
	case err != nil, len(part.Fixtures) > 0:
	case part.link == "":
		err = badInput("no page has the recipe's values: %s", strings.Join(d.Notes, "; "))
	default:
		d.Notes = append(d.Notes, fmt.Sprintf("No page that %s leads to is stored, so its fields are not checked: open one, and download again.", part.link))
	}
	return err
}

// stem is a name for a page's files that is safe on every system.
func stem(source cssleuth.Source) string {
	name := path.Base(filepath.ToSlash(source.Name))
	if address, err := weburl.Parse(source.URL); err == nil && address.Host != "" {
		if name = path.Base(address.Path); name == "/" || name == "." {
			name = strings.ReplaceAll(address.Hostname(), ".", "-")
		}
	}
	name, _, _ = strings.Cut(name, ".")
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "page"
	}
	return fmt.Sprintf("%.60s", strings.Join(words, "-"))
}
