package llm_test

import (
	"regexp"
	"testing"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestChooseHoldsAModelToItsChoices(t *testing.T) {
	inEachMode(t, "choose", func(t *testing.T, mode string) {
		client, server := connect(t, llm.Config{Mode: mode}, llmtest.Call(`{"answer":"<b>"}`))
		got, err := client.Choose(t.Context(), "", "Which?", []string{"a", "<b>"})
		schema := server.Requests()[0].Schema
		if got != "<b>" || err != nil || !allows(t, schema, `{"answer":"<b>"}`) || allows(t, schema, `{"answer":"c"}`) {
			t.Errorf("got %q, %v by %s", got, err, schema)
		}
	})
}

func TestAnActionsSchemaHasNoListOfTypes(t *testing.T) {
	inEachMode(t, "run", func(t *testing.T, mode string) {
		client, server := connect(t, llm.Config{Mode: mode}, solve()...)
		mustRun(t, client)
		if schema := server.Requests()[0].Schema; regexp.MustCompile(`"type":\s*\[`).MatchString(schema) || !regexp.MustCompile(`"type":"null"`).MatchString(schema) {
			t.Errorf("got %s", schema)
		}
	})
}
