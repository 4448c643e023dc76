package main

import "testing"

func TestMCPQueriesATable(t *testing.T) {
	a := newAssistant(t, "--no-files")
	const table = `{"source":"a.html","status":"ok","records":[{"maker":"Acme"},{"maker":"Bolt"}]}`
	a.call("maker", "query", `{"content": %q}`, table)
	a.call(`"count":2,"values":["maker=Bolt"]`, "query", `{"content": %q, "query": "SELECT maker FROM records", "offset": 1}`, table)
	a.try(true, "only be read", "query", `{"content": %q, "query": "DELETE FROM records"}`, table)
	a.try(true, "reads no files", "query", `{"file": "mcp.go"}`)
}
