package llm_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestTemperatureIsZero(t *testing.T) {
	inEachMode(t, "plain", func(t *testing.T, mode string) {
		const message = `{"temperature":-1}`
		client, server := connect(t, llm.Config{Mode: mode}, llmtest.Text("Cold."))
		if _, err := client.Complete(t.Context(), "", message); err != nil {
			t.Fatal(err)
		}
		if sent := server.Requests()[0]; gjson.Get(sent.Body, "temperature").Raw != "0" || sent.Last() != message {
			t.Errorf("sent %s", sent.Body)
		}
	})
}
