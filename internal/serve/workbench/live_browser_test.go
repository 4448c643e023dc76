package workbench_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/serve/workbench"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestUsingThePageWritesTheSteps(t *testing.T) {
	site, _ := workbench.Club(t)
	u := visit(t)
	steps := func(want string) {
		t.Helper()
		u.expect(`document.querySelector("#loading").hidden && document.querySelectorAll("#steps li").length`, want)
	}
	const items = `[...` + picture + `.querySelectorAll(".item")].map(e => e.textContent).join("|")`
	u.enter("#address", site+"\r")
	u.expect(`document.querySelector("#use-page").hidden`, "false")
	u.press("#use-page")
	u.pick("#accept", 0)
	steps("1")
	u.pick("[name=user]", 0)
	u.enter(".ask input", "ann\r")
	steps("2")
	u.expect(picture+`.querySelector("[name=user]")?.value`, "ann")
	u.pick("[name=word]", 0)
	u.enter(".ask input", workbench.ClubPassword+"\t \t\r")
	steps("4")
	u.pick("[name=q]", 0)
	u.enter(".ask input", "kettle\t \t\r")
	u.expect(items, "Red kettle|Blue kettle")

	u.press("#undo")
	u.expect(items, "Red kettle|Blue kettle|Green pan")
	u.press("#redo")
	u.expect(items, "Red kettle|Blue kettle")
	u.enter(`[aria-label="Remove step 1"]`, "\r")
	u.expect(`document.querySelector("#live-note").textContent.includes("other steps")`, "true")
	u.press("#undo")
	steps("6")
	u.press("#use-page")
	u.pick(".item", 0)
	u.expect(lit, "Red kettle|Blue kettle")

	u.enter("#address", site+"/?other\r")
	u.expect(`document.querySelectorAll(".page-tab").length`, "2")
	u.expect(lit, "Red kettle|Blue kettle")

	_, err := chromedp.Run(u.tab, chromedp.Evaluate[string](
		`import("./document.js").then(m => window.work = JSON.stringify(m.snapshot())), ""`))
	if err != nil {
		t.Fatal(err)
	}
	u.expect(`window.work.includes("SITE_PASSWORD") && !window.work.includes("tr0ub4dor")`, "true")
	u.press("[data-download=recipe]")
	var saved *recipe.Recipe
	u.eventually(func() error {
		files, _ := os.ReadDir(u.downloads)
		if len(files) != 1 || !strings.HasSuffix(files[0].Name(), ".yaml") {
			return os.ErrNotExist
		}
		text, _ := os.ReadFile(u.downloaded(files[0].Name()))
		saved, err = recipe.Parse(text)
		return err
	})
	want := []recipe.Step{
		{Click: "Accept", Optional: true},
		{Fill: "User", Text: "ann"},
		{Fill: "Password", Secret: "SITE_PASSWORD"},
		{Press: "Enter"},
		{Fill: "Search", Text: "kettle"},
		{Press: "Enter"},
	}
	if !reflect.DeepEqual(saved.Steps, want) {
		t.Fatalf("got the steps %#v", saved.Steps)
	}
	t.Setenv("SITE_PASSWORD", workbench.ClubPassword)
	got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{
		Recipe: saved, Source: cssleuth.FromURL(saved.URL),
		LoadOptions: cssleuth.LoadOptions{Browser: browsertest.Path(t), AllowEnv: []string{"SITE_PASSWORD"}},
	})
	if err != nil || strings.Join(got.Fields["value"], "|") != "Red kettle|Blue kettle" {
		t.Errorf("got %+v, %v", got, err)
	}
}
