package ask

import "context"

// An Answer is a policy's reply, with the evidence for it.
type Answer struct {
	Question string `json:"question"`
	// Text is in the policy's words. Nothing proves it right.
	Text string `json:"answer"`
	// By says who answered.
	By string `json:"by"`
	// Language is that of the queries.
	Language string `json:"language,omitempty"`
	// Backed is true if a query found values in the data before the answer was given.
	Backed bool `json:"backed"`
	// Queries are all that were run for this question, in order.
	Queries []Query `json:"queries"`
	// Warnings are reasons to doubt the text.
	Warnings []string `json:"warnings"`
}

// A Query is a query that was run, and what the source returned.
type Query struct {
	Query  string   `json:"query"`
	Values []string `json:"values"`
	// Error says why the source refused the query.
	Error string `json:"error,omitempty"`
	// Curl is the request to an API as a shell command, with a variable for each secret.
	Curl string `json:"curl,omitempty"`
	// Partial says why the values are only a part of those that the query asks for.
	Partial string `json:"partial,omitempty"`
	// Void says why the values tell nothing about the data, and so back no answer.
	Void string `json:"void,omitempty"`
}

func (q Query) backs() bool { return len(q.Values) > 0 && q.Void == "" }

// A reporter is a source that has more to say of a query than its values.
type reporter interface {
	Report(ctx context.Context, query string) (Query, error)
}

// Run runs one query. If that fails, the result says so too.
func Run(ctx context.Context, source Source, query string) (q Query, err error) {
	if r, ok := source.(reporter); ok {
		q, err = r.Report(ctx, query)
	} else {
		q.Values, err = source.Query(ctx, query)
	}
	if q.Query = query; err != nil {
		q.Error = err.Error()
	}
	if err != nil || q.Values == nil {
		q.Values = []string{}
	}
	return q, err
}

// Doubts returns what a source with a Warnings method has to say against its own data.
func Doubts(source Source) []string {
	if doubter, ok := source.(interface{ Warnings() []string }); ok {
		return doubter.Warnings()
	}
	return nil
}
