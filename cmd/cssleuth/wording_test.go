package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

var flagLike = regexp.MustCompile(`(?:^|[\s("'` + "`" + `])(--[a-z][a-z-]*|-[a-z]\b)`)

// flagsIn returns the words of a text that are flags of any command.
func flagsIn() func(text string) []string {
	known := map[string]bool{}
	var collect func(*cobra.Command)
	collect = func(cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { known["--"+f.Name], known["-"+f.Shorthand] = true, true })
		for _, sub := range cmd.Commands() {
			collect(sub)
		}
	}
	collect(newRootCommand())
	return func(text string) (flags []string) {
		for _, match := range flagLike.FindAllStringSubmatch(text, -1) {
			if known[match[1]] {
				flags = append(flags, match[1])
			}
		}
		return flags
	}
}

func TestOnlyTheCommandNamesFlags(t *testing.T) {
	flags, files := flagsIn(), token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && slices.Contains([]string{"cmd", "cli", "fleet", "testdata", "examples"}, name) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				for _, flag := range flags(text) {
					t.Errorf("%s names %s: say the step in words, and add fault.Advise or fault.Cite", files.Position(node.Pos()), flag)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if files.Base() == 1 {
		t.Error("no file was read")
	}
}

func TestEachOptionHasItsFlag(t *testing.T) {
	flags := flagsIn()
	for option, name := range cli.FlagWording {
		if len(flags(name)) != 1 {
			t.Errorf("%v is called %q, which is no flag", option, name)
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), "../../internal/base/fault/option.go", nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	declared := 0
	for node := range ast.Preorder(file) {
		if _, ok := node.(*ast.ValueSpec); ok {
			declared++
		}
	}
	if declared != len(cli.FlagWording) {
		t.Errorf("fault declares %d options, and flagWording has %d", declared, len(cli.FlagWording))
	}
}
