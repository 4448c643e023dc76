package synth_test

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestRuleReadsWhatIsSeen(t *testing.T) {
	const blank = `src="data:image/gif;base64,R0lGODlhAQABAAAAACw="`
	const lazy = `<ul><li><img src=/a.jpg><li><img src=/b.jpg><li><img class=lazy ` + blank + ` data-src=/c.jpg><li><img class=lazy ` + blank + ` data-src=/d.jpg></ul>`
	radios := func(first, second string) string {
		return `<input type=radio name=post id=a ` + first + `><label for=a>Standard</label><input type=radio name=post id=b ` + second + `><label for=b>Express</label>`
	}
	for _, test := range []struct{ name, first, examples, second, want string }{
		{"a default option", "<select name=size><option>Small<option>Large</select>", "Small", "<select name=size><option>Small<option selected>Large</select>", "Large"},
		{"a chosen option", "<select name=size><option>Small<option selected value=Large>Large</select>", "Large", "<select name=size><option>Small<option>Large</select>", "Small"},
		{"an option's code", "<select name=size><option value=sz-s>Small<option value=sz-l>Large</select>", "sz-s", "<select name=size><option value=sz-s>Small<option value=sz-l selected>Large</select>", "sz-l"},
		{"several options", "<select name=with multiple><option selected>Tea<option selected>Milk<option>Jam</select>", "Tea|Milk", "<select name=with multiple><option>Tea<option>Milk<option selected>Jam</select>", "Jam"},
		{"every option", "<select name=size><option>Small<option>Large<option>Huge</select>", "Small|Large", "<select name=size><option>Tall<option selected>Wide</select>", "Tall|Wide"},
		{"a radio's label", radios("checked", ""), "Standard", radios("", "checked"), "Express"},
		{"a label around a radio", "<label><input type=radio name=c checked> Red</label><label><input type=radio name=c> Blue</label>", "Red", "<label><input type=radio name=c> Red</label><label><input type=radio name=c checked> Blue</label>", "Blue"},
		{"a variant in ARIA", "<p class=woods><button aria-pressed=true>Oak</button><button aria-pressed=false>Ash</button>", "Oak", "<p class=woods><button aria-pressed=false>Oak</button><button aria-pressed=true>Ash</button>", "Ash"},
		{"a variant by class", "<ul class=sizes><li class='size selected'>Small<li class=size>Large<li class=size>Huge</ul>", "Small", "<ul class=sizes><li class=size>Small<li class='size selected'>Large</ul>", "Large"},
		{"a box", "<input type=checkbox name=gift checked><input type=checkbox name=news>", "true", "<input type=checkbox name=gift><input type=checkbox name=news checked>", "false"},
		{"a field", "<input name=city value=Oslo>", "Oslo", "<input name=city value=Oslo cssleuth:value=Lima>", "Lima"},
		{"a text area", "<textarea name=note>Ring twice</textarea>", "Ring twice", "<textarea name=note cssleuth:value=Knock>Ring twice</textarea>", "Knock"},
		{"loaded images", lazy, "/a.jpg|/b.jpg", lazy, "/a.jpg|/b.jpg|/c.jpg|/d.jpg"},
		{"lazy images", lazy, "/c.jpg|/d.jpg", lazy, "/a.jpg|/b.jpg|/c.jpg|/d.jpg"},
		{"one image of each", lazy, "/a.jpg|/d.jpg", lazy, "/a.jpg|/b.jpg|/c.jpg|/d.jpg"},
		{"images that turn lazy", "<ul><li><img src=/x.jpg><li><img src=/y.jpg></ul>", "/x.jpg|/y.jpg", lazy, "/a.jpg|/b.jpg|/c.jpg|/d.jpg"},
		{"the widest of a placeholder", "<img class=hero src=/blank.gif srcset='/a-4.jpg 400w, /a-8.jpg 800w'>", "/a-8.jpg", "<img class=hero src=/b-4.jpg srcset='/b-9.jpg 900w, /b-4.jpg 400w'>", "/b-9.jpg"},
		{"images named by number", "<ul><li><img src=801><li><img src=802></ul>", "801|802", lazy, "/a.jpg|/b.jpg|/c.jpg|/d.jpg"},
		{"a background named by number", "<p class=hero style='background:url(801)'>", "801", "<p class=hero style='background:url(802)'>", "802"},
		{"a box partly ticked", "<p class=all role=checkbox aria-checked=mixed>", "mixed", "<p class=all role=checkbox aria-checked=true>", "true"},
		{"a sale starts", "<p class=price>£24.00</p>", "£24.00", "<p class=price><s>£24.00</s> £19.00</p>", "£19.00"},
		{"a sale starts, without the currency", "<p class=price>£24</p>", "24", "<p class=price><span style='text-decoration:line-through'>£24</span> £19</p>", "19"},
		{"a sale ends", "<p class=price><del>£24.00</del> <ins>£19.00</ins></p>", "£19.00", "<p class=price>£24.00</p>", "£24.00"},
		{"the old price", "<p class=price><del class=was>£24.00</del> £19.00</p>", "£24.00", "<p class=price><del class=was>£8.00</del> £6.00</p>", "£8.00"},
		{"cents after a comma", "<p class=price>12<sup>99</sup> €</p>", "12,99 €", "<p class=price><s>9<sup>00</sup> €</s> 7<sup>50</sup> €</p>", "7,50 €"},
		{"cents without the currency", "<p class=price>$<b>12</b><span>99</span></p>", "12.99", "<p class=price>$<b>7</b><span>50</span></p>", "7.50"},
		{"ruby", "<h1><ruby>東京<rt>とうきょう</rt></ruby></h1>", "東京", "<h1><ruby>中央<rt>ちゅうおう</rt></ruby><ruby>公園<rt>こうえん</rt></ruby></h1>", "中央公園"},
		{"ruby elsewhere", "<h1>さくら</h1><p><ruby>駅<rt>えき</rt></ruby>", "さくら", "<h1><ruby>東京<rt>とうきょう</rt></ruby></h1>", "東京"},
	} {
		t.Run(test.name, func(t *testing.T) {
			found, err := synth.Rank(t.Context(), goalOf(t, test.first, test.examples))
			if err != nil || len(found) == 0 {
				t.Fatalf("no candidates: %v", err)
			}
			matches, err := found[0].Rule.Apply(goalOf(t, test.second, "").Samples[0].Page)
			if got := strings.Join(recipe.Values(matches), "|"); err != nil || got != test.want {
				t.Errorf("%+v gives %q, %v; want %q", found[0].Rule, got, err, test.want)
			}
		})
	}
}

func TestAllOfOneOption(t *testing.T) {
	const menu = "<label for=kind>Kind:</label><select name=kind id=kind><option value=''>---<option value=Kitchen>Kitchen<option value=Garden selected>Garden<option value=Toys>Toys</select>"
	for source, want := range map[string]string{
		menu: "---|Kitchen|Garden|Toys",
		"<ul><li><select class=kind name=kind1><option selected>Garden<option>Toys</select><li><select class=kind name=kind2><option>Garden<option selected>Toys</select></ul>": "Garden|Toys",
	} {
		goal := goalOf(t, source, "Garden")
		goal.All = true
		found, err := synth.Rank(t.Context(), goal)
		if err != nil || len(found) == 0 {
			t.Fatalf("no candidates: %v", err)
		}
		matches, err := found[0].Rule.Apply(goal.Samples[0].Page)
		if got := strings.Join(recipe.Values(matches), "|"); err != nil || got != want {
			t.Errorf("%+v gives %q, %v; want %q", found[0].Rule, got, err, want)
		}
	}
}
