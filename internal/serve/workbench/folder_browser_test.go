package workbench_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/internal/serve/workbench"
)

func TestARepairIsRejectedAndAcceptedSideBySide(t *testing.T) {
	const (
		row   = `[data-name="kettle.yaml"] `
		sides = `[...document.querySelectorAll("#folder iframe")].map(f => f.sandbox + " " + f.contentDocument.querySelector("[data-cssleuth-mark]")?.className).join("|")`
	)
	k := workbench.NewKettleFolder(t)
	old := k.Text(t)
	k.Write(t, "steps.yaml", old+"steps:\n  - click: h1\n")
	k.Write(t, "new.html", workbench.KettlePage(workbench.UnknownPrice))
	k.Price.Store(workbench.RenamedPrice)
	u := visit(t)
	u.press("#choose-folder")
	u.enter("#folder-path", k.Folder+"\r")
	u.expect(texts("#folder-summary"), "2 recipes, 0 failing")
	u.press("#folder-live")
	u.expect(texts("#folder-status"), "Left out 1 recipe with steps, which may save or delete. Check each by itself.")
	u.expect(texts("#folder-list .badge"), "fixtures: passed|live: missing|fixtures: passed")
	u.press(`[data-name="steps.yaml"] [data-action=live]`)
	u.expect("document.activeElement.textContent", "Cancel")

	u.press(row + "[data-action=saved]")
	u.do(chromedp.SetUploadFiles(chromedp.CSS("#folder-file"), []string{filepath.Join(k.Folder, "new.html")}))
	u.expect(texts("#folder-repair .badge"), "uncorroborated suggestion|uncorroborated")
	u.expect(sides, "allow-same-origin price|allow-same-origin x1")
	u.enter("#repair-reject", "\r")
	u.expect(texts("#folder-status"), "kettle.yaml is left as it was.")
	if k.Text(t) != old {
		t.Errorf("a rejected repair was written:\n%s", k.Text(t))
	}

	u.press(row + "[data-action=repair]")
	u.expect(sides, "allow-same-origin price|allow-same-origin amount")
	u.enter("#repair-accept", "\r")
	u.expect(texts("#folder-status"), "kettle.yaml is repaired and saved.")
	u.expect(texts(row+".badge"), "fixtures: passed")
	if got := k.Text(t); !strings.Contains(got, ".amount") || strings.Count(got, ".expected.json") != 2 || !strings.HasPrefix(got, "# Ask Ann first.\n") {
		t.Errorf("the accepted repair is\n%s", got)
	}

	u.press(row + "[data-action=edit]")
	u.expect(`document.querySelector("#folder").open + " " + document.querySelector("#field-name").value`, "false price")
	u.expect("document.activeElement.id", "address")
	u.upload("later.html", workbench.KettlePage(workbench.RenamedPrice))
	u.expect(texts(".page-tab .badge"), "ok")
	for _, optional := range []bool{true, false} {
		if optional {
			u.press("#optional")
		} else {
			u.press("#undo")
			u.expect(texts("#toast")+`.startsWith("Undone")`, "true")
		}
		u.press("#save-file")
		u.expect(texts("#toast"), "Saved kettle.yaml.")
		if got := k.Text(t); strings.Contains(got, "optional: true") != optional || !strings.HasPrefix(got, "# Ask Ann first.\n") {
			t.Errorf("with optional %v, the saved file is\n%s", optional, got)
		}
	}
}
