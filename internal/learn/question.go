package learn

import (
	"context"
	"maps"
	"slices"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
)

// mostQuestions is how often one request may ask, second tries included.
const mostQuestions = 5

// A Question asks for a field's values on a sample, as in the root package.
type Question struct {
	Field string
	discover.Question
	Problem string
}

// learnAsking learns, and then again from each answer, on the pages that are already loaded.
func (s *search) learnAsking(ctx context.Context) error {
	if err := s.learn(ctx); err != nil || s.OnQuestion == nil {
		return err
	}
	open, problem := s.fields(), ""
	for range mostQuestions {
		at := slices.IndexFunc(open, func(name string) bool { return s.found.Fields[name].Ask != nil })
		if at < 0 {
			break
		}
		question := Question{open[at], *s.found.Fields[open[at]].Ask, problem}
		var values []string
		var answered bool
		s.reachOut(ctx, func() { values, answered = s.OnQuestion(ctx, question) })
		if problem = ""; !answered {
			open = slices.Delete(open, at, at+1)
		} else if err := s.learnFromAnswer(ctx, question, values); err != nil {
			problem = fault.Explain(ctx, err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if problem != "" {
		s.notice("the last answer was not used: " + problem)
	}
	return nil
}

// learnFromAnswer makes a sample a training page of one field. If no recipe fits the
// answer, the search stays as it was.
func (s *search) learnFromAnswer(ctx context.Context, question Question, values []string) error {
	at := slices.IndexFunc(s.unlabelled, func(d *load.Document) bool { return sampleName(d.Source) == question.Source })
	answered, d := *s, s.unlabelled[at]
	answered.Pages, answered.documents = slices.Clone(s.Pages), slices.Clone(s.documents)
	if at = slices.Index(s.documents, d); at < 0 {
		at = len(s.documents)
		answered.Pages, answered.documents = append(answered.Pages, TrainingPage{Source: d.Source}), append(answered.documents, d)
	}
	examples := Examples{question.Field: values}
	if err := (Request{Not: s.Not}).checkExamples(examples); err != nil {
		return err
	}
	maps.Copy(examples, answered.Pages[at].Examples)
	answered.Pages[at].Examples = examples
	answered.declined = maps.Clone(s.declined)
	answered.declined[question.Field] = slices.Concat(s.declined[question.Field], s.surplus(question, values))
	if err := answered.learn(ctx); err != nil {
		return err
	}
	*s = answered
	return nil
}

// surplus returns what the other choices have beyond a chosen list. Examples alone would
// not rule it out, since they stand for the whole list that they belong to.
func (s *search) surplus(question Question, chosen []string) (texts []string) {
	goal := s.goal(question.Field)
	if len(chosen) == 0 || !goal.Many() || !slices.ContainsFunc(question.Choices, func(c []string) bool { return slices.Equal(c, chosen) }) {
		return nil
	}
	wanted := slices.Clone(chosen)
	for _, sample := range goal.Samples {
		wanted = append(wanted, ValuesOn(sample.Page, s.found.Fields[question.Field].Rule)...)
	}
	return slices.DeleteFunc(slices.Concat(question.Choices...), func(text string) bool { return slices.Contains(wanted, text) })
}
