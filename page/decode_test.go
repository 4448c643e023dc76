package page_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cssleuth/cssleuth/page"
)

func encoded(t *testing.T, label, text string) string {
	t.Helper()
	encoding, err := htmlindex.Get(label)
	if err == nil {
		text, err = encoding.NewEncoder().String(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEncodings(t *testing.T) {
	const head = "<!doctype html><title>T</title>"
	tea := encoded(t, "koi8-r", "<p>Чай")
	long := strings.Repeat("茶", 600)
	for name, c := range map[string]struct{ source, contentType, want string }{
		"UTF-8 with a BOM":       {"\ufeff" + head + "<p>café", "", "café"},
		"stale meta":             {"<meta charset=shift_jis><p>café", "", "café"},
		"header beats UTF-8":     {encoded(t, "gbk", "<p>100 元"), "text/html; charset=gbk", "100 元"},
		"BOM beats header":       {"\ufeff<p>café", "text/html; charset=iso-8859-1", "café"},
		"UTF-8 by chance":        {encoded(t, "gbk", "<meta charset=gbk><p>100 元"), "", "100 元"},
		"converted from GBK":     {"<meta charset=gbk><p>100 元", "", "100 元"},
		"converted from Latin-2": {"<meta charset=iso-8859-2><p>100 zł", "", "100 zł"},
		"stray byte":             {"<meta charset=latin1><p>café \xff", "", "café \ufffd"},
		"cut in a character":     {"<p>café \xe2\x82", "", "café \ufffd"},
		"stray NUL":              {"\x00" + head + "<p>ca\x00fé", "", "café"},
		"NUL padding":            {"<p>café</p>" + strings.Repeat("\x00", 900), "", "café"},
		"BOM, then many NULs":    {"\ufeff<p>" + strings.Repeat("a\x00", 400), "", strings.Repeat("a", 400)},
		"UTF-16LE with a BOM":    {encoded(t, "utf-16le", "\ufeff"+head+"<p>café 🫖"), "", "café 🫖"},
		"UTF-16BE with a BOM":    {encoded(t, "utf-16be", "\ufeff"+head+"<p>café"), "", "café"},
		"UTF-16LE":               {encoded(t, "utf-16le", "\r\n"+head+"<p>café"), "", "café"},
		"UTF-16BE":               {encoded(t, "utf-16be", head+"<p>café"), "", "café"},
		"UTF-16, little ASCII":   {encoded(t, "utf-16le", "<p>"+long), "", long},
		"UTF-32":                 {"\xff\xfe\x00\x00<\x00\x00\x00p\x00\x00\x00>\x00\x00\x00\xe9\x00\x00\x00", "", "é"},
		"header beats meta":      {"<meta charset=windows-1251>" + tea, `text/html;Charset="KOI8-R"`, "Чай"},
		"wrong UTF-8 header":     {"<meta charset=koi8-r>" + tea, "text/html; charset=utf-8", "Чай"},
		"wrong UTF-8 meta":       {"<meta charset=utf-8><p>caf\xe9 noir", "", "café noir"},
		"http-equiv":             {`<META HTTP-EQUIV=Content-Type CONTENT="text/html; charset=koi8-r">` + tea, "", "Чай"},
		"late meta":              {"<!--" + strings.Repeat(" ", 5000) + "--><meta charset=koi8-r>" + tea, "", "Чай"},
		"meta in a comment":      {"<!-- <meta charset=big5> --><meta charset=koi8-r>" + tea, "", "Чай"},
		"XML declaration":        {`<?xml version="1.0" encoding="koi8-r"?>` + tea, "", "Чай"},
		"unknown label":          {"<meta charset=klingon><p>\x93caf\xe9\x94", "", "“café”"},
		"GB18030 labelled GBK":   {encoded(t, "gb18030", "<meta charset=gb2312><p>茶壶🫖"), "", "茶壶🫖"},
		"ISO-2022-JP":            {encoded(t, "iso-2022-jp", "<p>急須</p>"), "", "急須"},
		"text before the markup": {"Warning: on line 3\x00\n<p>café", "", "café"},
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, c.source, page.Origin{ContentType: c.contentType})
			wantTexts(t, p, "p", c.want)
			wantTexts(t, p, "body title")
		})
	}
}

func TestUndeclaredEncodings(t *testing.T) {
	for _, c := range [][2]string{
		{"shift_jis", "今日は良い天気ですね。鉄瓶とガラスの急須を販売しています。"},
		{"euc-jp", "今日は良い天気ですね。鉄瓶とガラスの急須を販売しています。"},
		{"gbk", "我们的商店出售不锈钢水壶和玻璃茶壶，价格非常便宜，欢迎大家选购。"},
		{"big5", "我們的商店出售不鏽鋼水壺和玻璃茶壺，價格非常便宜，歡迎大家選購。"},
		{"euc-kr", "우리 가게에서는 주전자와 유리 찻주전자를 판매하고 있습니다."},
		{"windows-1251", "В нашем магазине продаются стальные чайники и стеклянные заварники."},
		{"koi8-r", "В нашем магазине продаются стальные чайники и стеклянные заварники."},
		{"windows-1253", "Στο κατάστημά μας πωλούνται βραστήρες και γυάλινες τσαγιέρες."},
		{"windows-1255", "בחנות שלנו נמכרים קומקומים וקנקני תה מזכוכית"},
		{"windows-1256", "في متجرنا نبيع الغلايات وأباريق الشاي الزجاجية من أفضل الأنواع"},
		{"windows-1250", "V našem obchodě prodáváme ocelové konvice a skleněné čajníky, příliš žluťoučký kůň."},
		{"windows-1252", "Café crème"},
		{"windows-1252", "£5"},
		{"windows-1252", "Größe für Männer “neu” – 5 €"},
		{"windows-1252", "El niño comió más piña en España, ¿sí?"},
		{"windows-1252", "Informação não disponível à população"},
		{"windows-1252", "Þórður á Íslandi æði"},
		{"windows-1252", "Rødgrød med fløde på bordet"},
		{"windows-1252", "Città però più"},
		{"windows-1252", "It’s Bob’s kettle, and that’s Ann’s"},
	} {
		script := "<script>" + strings.Repeat("function the(thing) { return thing }\n", 100) + "</script>"
		wantTexts(t, load(t, script+encoded(t, c[0], "<p>"+c[1]+"</p>"), page.Origin{}), "p", c[1])
	}
}

func TestUTF8IsNotCopied(t *testing.T) {
	data := []byte("<!doctype html><p>café")
	var text []byte
	allocations := testing.AllocsPerRun(10, func() { text, _ = page.Decode(data, page.Origin{}) })
	if len(text) != len(data) || &text[0] != &data[0] || allocations > 0 {
		t.Errorf("Decode gave %q with %v allocations", text, allocations)
	}
}
