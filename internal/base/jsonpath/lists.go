package jsonpath

import (
	"strings"

	"github.com/tidwall/gjson"
)

// The keys by which JSON-LD writes any list, whatever it is a list of.
const (
	itemsKey = "itemListElement"
	textKey  = "text"
	nameKey  = "name"
)

// ListOf returns the path of the list that a path to its items' texts leads into.
// Any other path is returned as it is.
func ListOf(path string) string {
	list := strings.TrimSuffix(path, "."+textKey)
	for strings.HasSuffix(list, "."+itemsKey) {
		list = strings.TrimSuffix(list, "."+itemsKey)
	}
	if !strings.Contains(list, ".") {
		return path // the subject itself is no list
	}
	return list
}

// Texts is [Get] for JSON-LD, where a site writes one list in several ways. An object
// gives its text or else its name, and a list within the list its name and items.
func Texts(text, path string) []string { return textsOf(nil, Find(text, ListOf(path)), 0) }

func textsOf(texts []string, items []gjson.Result, depth int) []string {
	for _, item := range items {
		if !item.IsObject() {
			texts = append(texts, scalar(item))
			continue
		}
		member := func(key string) []gjson.Result { return follow(nil, item, []string{key}, depth+1) }
		own := scalars(member(textKey))
		if len(own) == 0 {
			own = scalars(member(nameKey))
		}
		texts = textsOf(append(texts, own...), member(itemsKey), depth+1)
	}
	return texts
}
