package typed

import (
	"errors"
	"strings"
)

// Words in lower case, each between bars.
const (
	nullWords = "|n/a|n.a|na|n/d|n.d|n/c|s/o|k.a|k. a|none|null|nil|nan|unknown|(none)|(null)|tba|tbd|tbc|not applicable|not available|no data|" +
		"unbekannt|keine angabe|inconnu|desconocido|desconhecido|sconosciuto|onbekend|n.v.t|b/d|brak|н/д|нет данных|неизвестно|不明|未知|暂无|"
	trueWords = "|true|yes|y|on|1|checked|enabled|active|✓|✔|☑|✅|ja|wahr|oui|vrai|sí|si|sì|verdadero|vero|sim|verdadeiro|waar|tak|ano|áno|da|igen|kyllä|jah|taip|jā|" +
		"evet|ya|có|да|так|ναι|כן|نعم|بله|हाँ|हां|ใช่|是|はい|有|あり|예|네|"
	falseWords = "|false|no|n|off|0|unchecked|disabled|inactive|✗|✘|✕|✖|☐|❌|nein|falsch|non|faux|falso|não|nee|onwaar|nej|nei|nie|ne|nem|nu|ei|nē|" +
		"hayır|hayir|tidak|không|нет|не|ні|όχι|לא|لا|خیر|नहीं|ไม่|ไม่ใช่|否|いいえ|無|无|なし|아니요|아니오|"
	freeWords = "|free|gratis|gratuit|gratuito|grátis|kostenlos|zdarma|бесплатно|免费|無料|무료|"
)

// word returns a text without case, final punctuation or the mark that makes a sign an emoji.
func word(text string) string {
	return strings.ToLower(strings.Trim(text, " \u00a0.!\ufe0e\ufe0f"))
}

func among(words, word string) bool {
	return !strings.Contains(word, "|") && strings.Contains(words, "|"+word+"|")
}

// IsNull reports whether a text says that there is no value.
func IsNull(text string) bool {
	return strings.Trim(text, " \u00a0-‐‑‒–—―−－_.…?/") == "" || among(nullWords, word(text))
}

// readBoolean reads a common word, or one of the format's two.
func readBoolean(text, format string) (any, error) {
	yes, no, given := strings.Cut(format, "/")
	switch text = word(text); {
	case given && (text == word(yes) || text == word(no)):
		return text == word(yes), nil
	case among(trueWords, text):
		return true, nil
	case among(falseWords, text):
		return false, nil
	}
	return nil, errors.New("it is no word for yes or no; give the field's own as its format, as in In stock/Sold out")
}

// powerOf returns the power of ten that a word after a number multiplies it by. It is
// unknown for a word that means different amounts in different languages.
func powerOf(word string) (power int, known bool) {
	for _, scale := range [...]struct {
		power int
		words string
	}{
		{3, "|thousand|tsd|tausend|tys|tis|тыс|тис|тысяч|ribu|rb|nghìn|ngàn|ألف|هزار|千|천|"},
		{4, "|万|萬|만|"},
		{5, "|lakh|lakhs|lac|lacs|"},
		{6, "|million|millions|millionen|mio|mln|mn|millones|millón|milioni|milione|milhões|milhão|miljoen|milyon|млн|juta|jt|triệu|مليون|میلیون|百万|"},
		{7, "|crore|crores|千万|"},
		{8, "|亿|億|억|"},
		{9, "|bn|mrd|mld|milliard|milliards|milliarde|milliarden|miljard|miliardi|млрд|tỷ|"},
	} {
		if among(scale.words, word) {
			return scale.power, true
		}
	}
	return 0, !among("|k|mil|mill|mille|bin|billion|billions|trillion|tn|cr|tr|兆|", word)
}
