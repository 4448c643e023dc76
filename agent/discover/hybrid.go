package discover

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// trusted is the confidence from which a rule is promised to hold.
const trusted = 0.8

// hybrid asks the model only where the synthesizer fails or is unsure, and takes
// the model's rule only if it is assessed as better.
func (s *search) hybrid(ctx context.Context) (*Result, error) {
	own, ownErr := s.byBuiltin(ctx, 0)
	switch {
	case ownErr == nil && own.Confidence >= max(trusted, s.MinConfidence):
		s.origin.Why = "its confidence is high, so the model was not asked"
		return own, nil
	case ownErr == nil:
		return s.improve(ctx, own)
	case !errors.Is(ownErr, ErrNoSelector), missingExamples(s.goal) != "":
		return nil, ownErr // no rule can give a text that is not there
	}
	proposed, err := s.byModel(ctx, ownErr.Error())
	switch {
	case err == nil:
		s.origin.Why = "the built-in search found no rule"
		return proposed, nil
	case isFatal(ctx, err):
		return nil, err
	}
	return nil, fmt.Errorf("%w\nthe model did not help: %s", ownErr, fault.Explain(ctx, err))
}

func (s *search) improve(ctx context.Context, own *Result) (*Result, error) {
	doubt := fmt.Sprintf("%s passes with a confidence of only %.2f: %s.", own.Selector, own.Confidence, strings.Join(own.Reasons, "; "))
	proposed, err := s.byModel(ctx, doubt)
	switch {
	case isFatal(ctx, err):
		return nil, err
	case err != nil:
		s.origin.Why = "the model was asked for a better rule: " + fault.Explain(ctx, err)
	case proposed.Confidence > own.Confidence:
		s.origin.Why = fmt.Sprintf("its rule has confidence %.2f, and the built-in %s only %.2f", proposed.Confidence, own.Selector, own.Confidence)
		return proposed, nil
	case proposed.Rule == own.Rule:
		s.origin.Why = "the model was asked for a better rule, and chose the same"
		return own, nil
	default:
		s.origin.Why = fmt.Sprintf("the model's %s is no better, with confidence %.2f", proposed.Selector, proposed.Confidence)
	}
	s.origin.Fallback = true
	return own, nil
}

// isFatal picks out what the user must put right, which a fallback would hide.
func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, llm.ErrAuth) || errors.Is(err, ErrPrompt))
}
