package cssleuth

import (
	"os"
	"slices"
	"sync"
)

// secrets are values that were read from the environment or a cookie file.
type secrets struct {
	mu     sync.Mutex
	values []string
}

func (s *secrets) add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
	}
}

// secret reads an environment variable, and keeps its value out of what is written
// from then on. A recipe reads only the variables that its user allows.
func (l *loader) secret(name string, fromRecipe bool) (string, error) {
	if fromRecipe && !slices.Contains(l.AllowEnv, name) {
		return "", failf(ErrInput, "the recipe wants the environment variable %q: if you trust it with that, add --allow-env %s", name, name)
	}
	value := os.Getenv(name)
	if value == "" {
		return "", failf(ErrInput, "the environment variable %q is empty or not set: export it first", name)
	}
	l.secrets.add(value)
	return value, nil
}
