package cssleuth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

func recipeFor(css string) *recipe.Recipe {
	return &recipe.Recipe{Fields: []recipe.Field{{Name: DefaultField, Rule: recipe.Rule{Selector: css}}}}
}

func TestStatuses(t *testing.T) {
	const login = `<form><input name=user><input type=PASSWORD></form>`
	for _, test := range []struct {
		html   string
		status Status
		values []string
	}{
		{"<li>a<li>b<li>a", StatusOK, []string{"a", "b", "a"}},
		{"<p>Sold out", StatusMissing, nil},
		{"<li> <li>", StatusMissing, nil},
		{"<li>Loading…<li>Loading…", StatusMissing, nil},
		{"<li>LOADING", StatusMissing, nil},
		{"<li>Loading, please wait...", StatusMissing, nil},
		{"<li>{{ product.name }}", StatusMissing, nil},
		{"<li>Tin mug<li>Loading more…", StatusMissing, []string{"Tin mug"}},
		{"<li>Loading<li>Sailing", StatusOK, []string{"Loading", "Sailing"}},
		{"<li>Loading dock", StatusOK, []string{"Loading dock"}},
		{"<li>Loading a van without hurting your…", StatusOK, []string{"Loading a van without hurting your…"}},
		{"<li>1<li>…<li>9", StatusOK, []string{"1", "…", "9"}},
		{login, StatusBlocked, nil},
		{"<title>Just a moment...</title><p>Wait", StatusBlocked, nil},
		{"<div class=h-captcha></div>", StatusBlocked, nil},
		{login + "<li>a", StatusOK, []string{"a"}},
		{"<header>" + login + "</header><p>Sold out", StatusMissing, nil},
		{"<div hidden>" + login + "</div><p>Sold out", StatusMissing, nil},
		{login + strings.Repeat("<p>An article of some length.", 100), StatusMissing, nil},
	} {
		got, err := Extract(t.Context(), ExtractRequest{Recipe: recipeFor("li"), Source: Source{HTML: test.html}})
		if err != nil {
			t.Fatal(err)
		}
		values := got.Fields[DefaultField]
		if got.Status != test.status || values == nil || !slices.Equal(values, test.values) {
			t.Errorf("%.80s: got %s %#v, want %s %q", test.html, got.Status, values, test.status, test.values)
		}
	}
}

func TestDecodedSourceCannotReadAFile(t *testing.T) {
	for _, text := range []string{`{"name": "go.mod", "path": "go.mod"}`, `{"url": "go.mod"}`, `{"url": "file:///go.mod"}`} {
		request := ExtractRequest{Recipe: recipeFor("body")}
		if err := json.Unmarshal([]byte(text), &request.Source); err != nil {
			t.Fatal(err)
		}
		if got, err := Extract(t.Context(), request); !errors.Is(err, ErrInput) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestExtractAllKeepsOrderAndReadsLittleAhead(t *testing.T) {
	var started atomic.Int64
	endless := func(yield func(Source) bool) {
		for i := 0; ; i++ {
			started.Add(1)
			padding := strings.Repeat("<p>", i%3*2000) // so that pages finish out of order
			if !yield(Source{HTML: fmt.Sprint("<h1>", i, "</h1>", padding)}) {
				return
			}
		}
	}
	seen := 0
	for result, err := range ExtractAll(t.Context(), BatchRequest{Recipe: recipeFor("h1"), Sources: endless}) {
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Fields[DefaultField]; !slices.Equal(got, []string{fmt.Sprint(seen)}) {
			t.Fatalf("result %d is %q", seen, got)
		}
		if ahead := int(started.Load()) - seen; ahead > 10*runtime.GOMAXPROCS(0)+10 {
			t.Fatalf("%d sources were read ahead", ahead)
		}
		if seen++; seen == 300 {
			break
		}
	}
	if seen != 300 {
		t.Errorf("got %d results", seen)
	}
}

func TestCancellingEndsAWaitForInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sources := []Source{{HTML: "<h1>a"}, FromReader(silent)}
	var failures []error
	for _, err := range ExtractAll(ctx, BatchRequest{Recipe: recipeFor("h1"), Sources: slices.Values(sources)}) {
		failures = append(failures, err)
		cancel()
	}
	if want := []error{nil, context.Canceled}; !slices.Equal(failures, want) {
		t.Errorf("got %v, want %v", failures, want)
	}
}
