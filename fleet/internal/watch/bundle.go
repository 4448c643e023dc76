package watch

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/recipe"
)

// A bundle is a recipe's file, and its fixtures by their paths from the recipe's folder.
type bundle struct {
	Recipe   []byte            `json:"recipe"`
	Fixtures map[string][]byte `json:"fixtures"`
}

// pack reads a recipe's files. Only what loads as a fixture leaves this computer.
func pack(file fixtures.File) (b *bundle, notices []string, err error) {
	b = &bundle{Fixtures: map[string][]byte{}}
	if b.Recipe, err = os.ReadFile(file.Path); err != nil {
		return nil, nil, err
	}
	for _, fixture := range allFixtures(file.Recipe) {
		if _, _, err := fixtures.Load(file.Path, fixture); err != nil {
			notices = append(notices, fmt.Sprintf("a fixture is left out: %v", err))
			continue
		}
		for _, name := range []string{fixture.Page, fixture.Expected} {
			if b.Fixtures[path.Clean(name)], err = os.ReadFile(filepath.Join(filepath.Dir(file.Path), filepath.FromSlash(name))); err != nil {
				return nil, nil, err
			}
		}
	}
	return b, notices, nil
}

func allFixtures(r *recipe.Recipe) (all []recipe.Fixture) {
	all = append(all, r.Fixtures...)
	for _, follow := range r.Follow {
		all = append(all, allFixtures(&follow.Recipe)...)
	}
	return all
}

// unpack writes the files into an empty folder, and returns the path of the recipe. That lies
// deep enough for fixtures whose paths begin with "..", and nothing is written outside.
func (b *bundle) unpack(folder, name string) (string, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	depth := 0
	for name := range b.Fixtures {
		depth = max(depth, strings.Count(name, "../"))
	}
	home := strings.Repeat("_/", depth)
	write := func(name string, data []byte) error {
		name = filepath.FromSlash(path.Join(home, name))
		return errors.Join(root.MkdirAll(filepath.Dir(name), 0o700), root.WriteFile(name, data, 0o600))
	}
	for name, data := range b.Fixtures {
		if err := write(name, data); err != nil {
			return "", err
		}
	}
	name = path.Base(name)
	return filepath.Join(folder, filepath.FromSlash(home), name), write(name, b.Recipe)
}
