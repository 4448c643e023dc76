package solver

import (
	"encoding/json"
	"time"
)

// childFlag, as the only argument, makes [ServeIfChild] serve.
const childFlag = "--cssleuth-solver-child"

const (
	maxSource = 256 << 10
	maxResult = 1 << 20
	maxDepth  = 2000
)

// limits apply to the top level and to each call; Memory to the whole child.
type limits struct {
	Steps  uint64
	Time   time.Duration
	Memory uint64
}

var usualLimits = limits{Steps: 20_000_000, Time: 10 * time.Second, Memory: 256 << 20}

// A request goes to the child's standard input, as JSON. The first has Source
// and Limits, and each later one is a call.
type request struct {
	Source   string     `json:",omitempty"`
	Limits   *limits    `json:",omitempty"`
	Function string     `json:",omitempty"`
	Args     []argument `json:",omitempty"`
	Forget   bool       `json:",omitempty"`
}

type argument struct {
	Value  json.RawMessage `json:",omitempty"`
	Memory bool            `json:",omitempty"`
}

// A response answers one request, on the child's standard output.
type response struct {
	Value json.RawMessage `json:",omitempty"`
	Fault string          `json:",omitempty"`
}
