package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/watch"
)

func TestWatchFromBreakToRecovery(t *testing.T) {
	t.Parallel()
	alerts := make(chan watch.Alert, 10)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var alert watch.Alert
		if json.NewDecoder(r.Body).Decode(&alert) == nil {
			alerts <- alert
		}
		fmt.Fprint(w, `<title>Kettle</title><h1>Kettle</h1><p>Code: <b class="code">KT-102</b></p>`)
	}))
	t.Cleanup(site.Close)
	f := newFleet(t, fleettest.Shared(t))
	next := func() watch.Alert {
		f.until("no alert", func() bool { return len(alerts) > 0 })
		return <-alerts
	}
	folder, other := f.queue, filepath.Join("other", f.queue) // It names the watch.
	if err := os.Mkdir(filepath.Join(f.dir, folder), 0o700); err != nil {
		t.Fatal(err)
	}
	f.write(folder+"/offline.yaml", itemRecipe)
	f.expect(2, "offline.yaml is not watched: it has no url", "watch", folder, "--webhook-env", "HOOK")
	f.expect(2, "nothing is watched", "watch", folder, "--list")
	f.expect(2, "does not go with --list", "watch", folder, "--list", "--every", "2h")

	f.write(folder+"/shop.yaml", "version: 1\nurl: "+site.URL+"/shop\nfields:\n  sku:\n    selector: .sku\n"+
		"    remembered: {values: [KT-102], title: Kettle, path: 'p > b.sku', label: 'Code:'}\n")
	f.expect(0, "no worker answers", "watch", folder, "--webhook-env", "HOOK", "--static", "--every", "90m")
	f.expect(0, "pending: shop.yaml", "watch", folder, "--list")
	f.expect(2, "add --name", "watch", other, "--stop")

	f.env = []string{"HOOK=" + site.URL + "/hook"}
	f.worker()
	f.env = nil
	broken := next()
	f.expect(0, "every 1h30m", "watch", folder, "--list")
	f.expect(0, `"alert": "`+broken.ID, "watch", folder, "--list", "--json")
	f.expect(0, ".code", strings.Fields(broken.Accept)[1:]...)
	if recovery := next(); recovery.Status != watch.OK || !strings.Contains(f.read(folder+"/shop.yaml"), ".code") {
		t.Errorf("once accepted, the recipe is %s:\n%s", recovery.Status, f.read(folder+"/shop.yaml"))
	}
	if listed := f.expect(0, "shop.yaml", "watch", folder, "--list"); strings.Contains(listed.notes, "notice") {
		t.Errorf("got %s", listed.notes)
	}
	f.write(folder+"/shop.yaml", f.read(folder+"/shop.yaml")+"# edited\n")
	f.expect(0, "shop.yaml is not as the watch has it", "watch", folder, "--list")
	f.expect(0, "no longer hold: static", "watch", folder, "--timeout", "20s", "--webhook-env", "HOOK")
	f.expect(0, "stopped", "watch", folder, "--stop")
}
