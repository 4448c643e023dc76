package extract

import (
	"slices"
	"strings"
)

// splitPlaceholders separates real values from those that stand in for content
// still to come. "Loading…" is always one. A bare "Loading", an ellipsis or an
// unfilled {{template}} can be data, and counts only if no value is anything else.
func splitPlaceholders(values []string) (kept []string, placeholder string) {
	if len(values) > 0 && !slices.ContainsFunc(values, func(v string) bool { return !mayBePlaceholder(v) }) {
		return []string{}, values[0]
	}
	at := slices.IndexFunc(values, isPlaceholder)
	if at < 0 {
		return values, ""
	}
	return slices.DeleteFunc(slices.Clone(values), isPlaceholder), values[at]
}

func isPlaceholder(value string) bool {
	if !strings.HasSuffix(value, "…") && !strings.HasSuffix(value, "..") {
		return false
	}
	words := strings.Fields(waitingText(value))
	for lead := 1; lead <= len(words); lead++ {
		const objectWords = 2 // as in "Loading more results…"
		if len(words)-lead <= objectWords && meansWait(strings.Join(words[:lead], " ")) {
			return true
		}
	}
	return false
}

func mayBePlaceholder(value string) bool {
	text := waitingText(value)
	return text == "" || meansWait(text) || isPlaceholder(value) ||
		strings.HasPrefix(value, "{{") && strings.HasSuffix(value, "}}")
}

func waitingText(value string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Trim(value, ".… \u00a0"), ",", ""))
}

func meansWait(text string) bool {
	switch text {
	case "loading", "please wait", "loading please wait", "fetching",
		"cargando", "caricamento", "carregando", "chargement", "laden", "lädt", "wird geladen",
		"загрузка", "加载中", "載入中", "読み込み中", "로딩 중":
		return true
	}
	return false
}
