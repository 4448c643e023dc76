package shape

import "fmt"

// Excerpt cuts a text to what a recipe remembers of it.
func Excerpt(text string) string {
	const characters = 120
	return fmt.Sprintf("%.*s", characters, text)
}
