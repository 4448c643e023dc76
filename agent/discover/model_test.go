package discover

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
	"github.com/cssleuth/cssleuth/recipe"
)

type args = map[string]any

func scripted(t *testing.T, replies ...llmtest.Reply) (*llm.Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, replies...)
	client, err := llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}

// proposing takes a selector through select, validate and result.
func proposing(css string) []llmtest.Reply {
	return []llmtest.Reply{llmtest.Action("select", args{"selector": css}), llmtest.Action("validate", nil), llmtest.Action("result", nil)}
}

func TestAModelLooksAtEveryPage(t *testing.T) {
	goal := recipe.Goal{Samples: []recipe.Sample{
		sampleOf(t, shop, "Kettles"), sampleOf(t, `<h1 class="only-here">Mugs</h1>`, "Mugs"),
	}}
	model, server := scripted(t, append([]llmtest.Reply{
		llmtest.Action("focus", args{"text": "Mugs", "document": 2}),
		llmtest.Action("select", args{"selector": ".only-here", "document": 2}),
		llmtest.Action("select", args{"selector": "h1", "document": 3}),
	}, proposing("h1")...)...)
	result, err := Run(t.Context(), goal, Options{Model: model, Policy: Model})
	if err != nil {
		t.Fatal(err)
	}
	if found := result.Found; result.Selector != "h1" || found.By != "scripted" || found.Steps != 6 || found.Tokens == 0 {
		t.Errorf("got %s, found %+v", result.Selector, found)
	}
	requests := server.Requests()
	for i, want := range []string{"only-here", "1 match", "no document 3"} {
		if got := requests[i+1].Last(); !strings.Contains(got, want) {
			t.Errorf("observation %d lacks %q: %s", i+1, want, got)
		}
	}
}

func TestAModelGetsNothingPastValidation(t *testing.T) {
	for name, replies := range map[string][]llmtest.Reply{
		"no selection":   {llmtest.Action("result", nil)},
		"wrong values":   proposing("nav a"),
		"XPath":          proposing("//h2"),
		"selected again": slices.Insert(proposing("h2"), 2, llmtest.Action("select", args{"selector": "a"})),
		"prose":          {llmtest.Text("It is h2.")},
	} {
		t.Run(name, func(t *testing.T) {
			model, _ := scripted(t, replies...)
			result, err := Run(t.Context(), goalOf(t, recipe.Goal{}, shop, "Steel kettle|Glass teapot"), Options{Model: model, Policy: Model})
			if result != nil || !errors.Is(err, ErrNoSelector) {
				t.Errorf("got %+v, %v; want ErrNoSelector", result, err)
			}
		})
	}
}

func TestAModelMayNotNameTbody(t *testing.T) {
	model, _ := scripted(t, append(proposing("table > tbody td"), proposing("table td")...)...)
	result, err := Run(t.Context(), goalOf(t, recipe.Goal{}, "<table><tr><td>Steel", "Steel"), Options{Model: model, Policy: Model})
	if err != nil || result.Selector != "table td" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRequestsFitASmallContext(t *testing.T) {
	row := `<li class="product"><h2 class="name">Kettle %d</h2><p>` + strings.Repeat("brushed steel ", 40) + `</p></li>`
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, row, i)
	}
	var replies []llmtest.Reply
	for i := range 8 {
		replies = append(replies, llmtest.Action("select", args{"selector": "li", "page": i + 1}), llmtest.Action("focus", args{"text": fmt.Sprint("Kettle ", i)}))
	}
	model, server := scripted(t, append(replies, proposing(".name")...)...)
	result, err := Run(t.Context(), goalOf(t, recipe.Goal{}, source.String(), "Kettle 1|Kettle 2"), Options{Model: model, MinConfidence: 1})
	if err != nil || result.Found.ModelSteps != 19 {
		t.Fatalf("got %+v, %v", result, err)
	}
	for i, request := range server.Requests() {
		if size := tokens.Count(request.Text()); size > 4096 {
			t.Errorf("request %d has %d tokens", i+1, size)
		}
	}
}

func TestHybridKeepsTheBuiltinRule(t *testing.T) {
	goal := goalOf(t, recipe.Goal{}, shop, "Kettles")
	own := mustRun(t, goal)
	for _, test := range []struct {
		name, why string
		replies   []llmtest.Reply
	}{
		{"a worse rule", "is no better", proposing("main > :first-child")},
		{"giving up", "too hard", []llmtest.Reply{llmtest.Action("give_up", args{"reason": "too hard"})}},
		{"a loop", "circles", []llmtest.Reply{llmtest.Action("focus", args{"text": "Mugs"})}},
		{"no such model", "404", []llmtest.Reply{llmtest.Status(http.StatusNotFound)}},
	} {
		t.Run(test.name, func(t *testing.T) {
			model, server := scripted(t, test.replies...)
			result, err := Run(t.Context(), goal, Options{Model: model, MinConfidence: 1})
			if err != nil {
				t.Fatal(err)
			}
			if found := result.Found; result.Rule != own.Rule || found.By != "builtin" || !found.Fallback || !strings.Contains(found.Why, test.why) {
				t.Errorf("got %s, found %+v", result.Selector, found)
			}
			if task := server.Requests()[0].Text(); !strings.Contains(task, `{"selector":"`+own.Selector+`"}`) {
				t.Errorf("the model was not shown the candidates: %s", task)
			}
		})
	}
}

// The synthesizer is handed poor candidates here, or none, to leave room for the model.
func TestHybridTakesABetterRule(t *testing.T) {
	for name, candidates := range map[string][]synth.Candidate{
		"no rule":        nil,
		"a brittle rule": {{Rule: recipe.Rule{Selector: "body > :nth-child(2) > :first-child"}, Cost: 9}},
	} {
		t.Run(name, func(t *testing.T) {
			model, _ := scripted(t, proposing("h1")...)
			s := search{Options: Options{Model: model}, goal: goalOf(t, recipe.Goal{}, shop, "Kettles"), candidates: candidates}
			result, err := s.hybrid(t.Context())
			if err != nil || result.Selector != "h1" || result.Found.By != "scripted" || s.origin.Fallback {
				t.Errorf("got %+v, %v, origin %+v", result, err, s.origin)
			}
		})
	}
}

func TestHybridAsksOnlyWhereAModelCanHelp(t *testing.T) {
	model, server := scripted(t, llmtest.Status(http.StatusUnauthorized))
	if _, err := Run(t.Context(), goalOf(t, recipe.Goal{}, shop, "Kettles"), Options{Model: model}); err != nil {
		t.Errorf("with high confidence: %v", err)
	}
	if _, err := Run(t.Context(), goalOf(t, recipe.Goal{}, shop, "Saucepans"), Options{Model: model}); !errors.Is(err, ErrNoSelector) {
		t.Errorf("with an example that is not there: %v", err)
	}
	_, err := Run(t.Context(), goalOf(t, recipe.Goal{}, shop, "Kettles"), Options{Model: model, MinConfidence: 1})
	if !errors.Is(err, ErrModel) || !errors.Is(err, llm.ErrAuth) || len(server.Requests()) != 1 {
		t.Errorf("with a wrong key: %v, and %d requests in all", err, len(server.Requests()))
	}
}

func TestDescribeTakesOnlyValuesOnThePage(t *testing.T) {
	model, server := scripted(t,
		llmtest.Action("name", args{"values": []string{"$24", "$777"}}),
		llmtest.Action("name", args{"values": []string{"$90"}}),
		llmtest.Action("name", args{"values": []string{" "}}),
		llmtest.Action("name", args{"values": []string{"$18"}, "list": true}))
	choice, err := Describe(t.Context(), sampleOf(t, shop).Page, []string{"$90"}, Options{Model: model, Description: "each {{ price }}"})
	if err != nil || !slices.Equal(choice.Examples, []string{"$18"}) || !choice.List || choice.ModelSteps != 4 {
		t.Fatalf("got %+v, %v", choice, err)
	}
	for i, want := range []string{"each {{ price }}", `"$777") is not on the page`, "is not wanted", "is empty"} {
		if got := server.Requests()[i].Text(); !strings.Contains(got, want) {
			t.Errorf("request %d lacks %q: %s", i+1, want, got)
		}
	}
}
