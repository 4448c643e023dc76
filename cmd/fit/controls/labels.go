package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
	"github.com/cssleuth/cssleuth/internal/score/fit"
	"github.com/cssleuth/cssleuth/page"
)

// A label is a line of cases.jsonl: the role of one control, and the kind of its form.
type label struct {
	ID, Page, Role, Form string
	Expected             struct {
		Tag, Name string
		Nth       int
	}
	node *html.Node
}

type labelledPage struct {
	fold   int
	forms  []*purpose.Form
	labels []label
}

func load(folder string) (pages []*labelledPage, err error) {
	lines, err := os.ReadFile(filepath.Join(folder, "cases.jsonl"))
	if err != nil {
		return nil, fmt.Errorf("%w: name a folder of labelled controls", err)
	}
	byFile, parsed := map[string]*labelledPage{}, map[string]*page.Page{}
	for line := range strings.Lines(string(lines)) {
		var l label
		if err := json.Unmarshal([]byte(line), &l); err != nil {
			return nil, fmt.Errorf("cases.jsonl: %w", err)
		}
		if byFile[l.Page] == nil {
			data, err := os.ReadFile(filepath.Join(folder, l.Page))
			if err == nil {
				parsed[l.Page], err = page.Parse(data, page.Origin{})
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", l.ID, err)
			}
			site := filepath.Base(filepath.Dir(l.Page))
			byFile[l.Page] = &labelledPage{fold: fit.Fold(site), forms: purpose.Forms(parsed[l.Page])}
			pages = append(pages, byFile[l.Page])
		}
		namesakes, _ := parsed[l.Page].Select(l.Expected.Tag) // a bad tag finds none
		namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(n *html.Node) bool { return page.Attr(n, "name") != l.Expected.Name })
		if l.Expected.Nth < len(namesakes) {
			l.node = namesakes[l.Expected.Nth]
		}
		byFile[l.Page].labels = append(byFile[l.Page].labels, l)
	}
	return pages, nil
}

func (p *labelledPage) labelOf(c *purpose.Control) *label {
	if at := slices.IndexFunc(p.labels, func(l label) bool { return l.node == c.Node }); at >= 0 {
		return &p.labels[at]
	}
	return nil
}

// examples turns a page's labels into choices. A form or control that has a twin has
// no label, so one without a label counts only a little as having no known purpose.
func (p *labelledPage) examples() (examples []example) {
	const unlabelledForm, unlabelledControl, nameless = 0.1, 0.3, 0.3
	add := func(choice purpose.Choice, right string, weight float64) {
		if slices.ContainsFunc(choice, func(o purpose.Option) bool { return o.Name == right }) {
			examples = append(examples, example{p.fold, choice, right, weight})
		}
	}
	for _, f := range p.forms {
		at := slices.IndexFunc(f.Controls, func(c *purpose.Control) bool { return p.labelOf(c) != nil })
		if at < 0 {
			add(f.Kinds(), purpose.Other, unlabelledForm)
			continue
		}
		kind := p.labelOf(f.Controls[at]).Form
		add(f.Kinds(), kind, 1)
		for _, c := range f.Controls {
			if l := p.labelOf(c); l != nil {
				add(c.Roles(kind), l.Role, 1)
				if bare, ok := c.Nameless(); ok {
					add(bare.Roles(kind), l.Role, nameless)
				}
			} else if page.Attr(c.Node, "name") != "" || c.Node.Data == "a" { // labellers saw only controls with a name
				add(c.Roles(kind), purpose.Other, unlabelledControl)
			}
		}
	}
	return examples
}
