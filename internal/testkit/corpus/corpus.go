// Package corpus reads folders of labelled pages, for tests that measure accuracy.
package corpus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Variable names the environment variable that points at a folder of suites.
const Variable = "CSSLEUTH_CORPUS"

// A Case is some pages to learn from, and others to try the result on.
type Case struct {
	ID    string `json:"id"`
	Train []Page `json:"train"`
	Test  []Page `json:"test"`
	// TextChanged is set if the test pages do not have the training page's values.
	TextChanged bool `json:"text_changed"`
}

// A Page is a saved page and its labels.
type Page struct {
	Path     string   `json:"page"`
	Examples []string `json:"examples"`
	Expected []string `json:"expected"`
}

// Load reads the cases.jsonl of a suite's folder.
func Load(folder string) ([]Case, error) {
	file, err := os.Open(filepath.Join(folder, "cases.jsonl"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var cases []Case
	for lines := json.NewDecoder(file); lines.More(); {
		var c Case
		if err := lines.Decode(&c); err != nil {
			return nil, fmt.Errorf("%s, case %d: %w", file.Name(), len(cases)+1, err)
		}
		for _, pages := range [][]Page{c.Train, c.Test} {
			for i := range pages {
				pages[i].Path = filepath.Join(folder, pages[i].Path)
			}
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// Right reports whether values are the expected ones, by the suite's rules.
func Right(suite string, values, expected []string) bool {
	return slices.Equal(canonical(suite, values), canonical(suite, expected))
}

// Ordered reports whether a suite's values count in their order, with repeats. Its
// examples are then only the start of a list.
func Ordered(suite string) bool { return suite == "traps" || suite == "lists" || suite == "listings" }

// Site returns the name of the case's site.
func (c Case) Site() string { return strings.Split(c.ID+"/", "/")[1] }

// canonical evens out what public labels do not agree on: spacing, Unicode
// form and, except in lists, order and repeats.
func canonical(suite string, values []string) []string {
	var evened []string
	for _, value := range values {
		if suite == "traps" {
			evened = append(evened, strings.Join(strings.Fields(value), " "))
		} else if value = strings.Map(dropInvisible, norm.NFKC.String(value)); value != "" {
			evened = append(evened, value)
		}
	}
	if Ordered(suite) {
		return evened
	}
	slices.Sort(evened)
	return slices.Compact(evened)
}

func dropInvisible(r rune) rune {
	if unicode.IsSpace(r) || r == '\u00ad' || r == '\u200b' || r == '\ufeff' {
		return -1
	}
	return r
}
