package watch

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
)

var recordTo = flag.String("record", "", "write the histories of TestRecipesFailApart to testdata, under names that begin so")

func TestABreakIsToldOnceAndAccepted(t *testing.T) {
	r := newRig(t)
	file := r.site.learn(t, r.Folder, "shop")
	original := append([]byte("# Ours.\n"), must(os.ReadFile(file))...)
	write(t, file, string(original))
	must(r.Start(r.ctx, r.Folder, r.settings))
	r.expect("at first")

	r.site.show("/shop", shop("name", "cost", 20))
	before := r.site.requests("/shop")
	first := r.tick().expect("after a break", Broken)[0]
	if loads := r.site.requests("/shop") - before; loads != 1 || !slices.Equal(first.Fields, []string{"price"}) {
		t.Errorf("%d loads found %q broken, want one and the price", loads, first.Fields)
	}
	wantIn(t, "the diff", first.Diff, "\n-", "\n+", ".cost")
	wantIn(t, "the text", first.Text, "shop.yaml", ".cost", "cssleuth-fleet watch 'my recipes' --accept shop.yaml --alert "+first.ID)
	wantIn(t, "the proposal", string(must(os.ReadFile(first.Proposal))), "# Ours.", ".cost")
	if page := string(must(os.ReadFile(first.Page))); !strings.Contains(page, `class="cost"`) || strings.Contains(page, pageToken) {
		t.Errorf("the stored page should be the broken one, without its token:\n%s", page)
	}

	r.site.show("/shop", shop("name", "cost", 30))
	r.tick().expect("with other prices")
	r.site.show("/shop", shop("name", "amount", 20))
	second := r.tick().expect("with another repair", Broken)[0]
	if !bytes.Equal(must(os.ReadFile(file)), original) {
		t.Fatal("the recipe changed without a person")
	}

	_, err := r.Accept(r.ctx, r.Folder, "shop", first.ID)
	wantIn(t, "the refusal of an old alert", fmt.Sprint(err), "is now that of the alert "+second.ID)
	write(t, file, string(original)+"# Edited.\n")
	_, err = r.Accept(r.ctx, r.Folder, "shop", "")
	wantIn(t, "the refusal of an edited file", fmt.Sprint(err), "has changed")
	write(t, file, string(original))
	must(r.Accept(r.ctx, r.Folder, file, second.ID))
	wantIn(t, "the recipe", string(must(os.ReadFile(file))), "# Ours.", ".amount")
	if recovery := r.expect("once accepted", OK)[0]; recovery.Previous != Broken || !strings.Contains(recovery.Text, "works again") {
		t.Errorf("the recovery is %+v", recovery)
	}
	r.tick().expect("after the recovery")

	scrape := httptest.NewRecorder()
	r.machine.Metrics.Handler().ServeHTTP(scrape, httptest.NewRequest("GET", "/", nil))
	wantIn(t, "the scrape", scrape.Body.String(), `cssleuth_checks_total{recipe="shop.yaml",status="broken"} 3`, `cssleuth_alerts_total{recipe="shop.yaml",status="sent"} 3`)
	r.wantCleanHistories("Steel kettle", ".price", r.site.URL)

	if err := r.Stop(r.ctx); err != nil {
		t.Fatal(err)
	}
	_, err = Find(r.ctx, r.client, r.Name)
	if _, stored := os.Stat(first.Page); !errors.Is(err, ErrNoWatch) || stored == nil {
		t.Errorf("after the stop, the watch gives %v and its page %v", err, stored)
	}
}

func TestAlertsOutlastAWebhookThatIsDown(t *testing.T) {
	r := newRig(t)
	r.site.learn(t, r.Folder, "shop")
	r.site.show("/shop", shop("name", "cost", 20))
	r.hook.setDown(true)
	must(r.Start(r.ctx, r.Folder, r.settings))
	_, err := r.await()
	_, refused := r.hook.news()
	if err == nil || len(refused) < 2 {
		t.Fatalf("the round gave %v after %d posts, want a failure after several", err, len(refused))
	}
	wantIn(t, "the state", must(r.States(r.ctx))[0].DeliveryError, "502")
	r.until("the failure is told", func() bool {
		return strings.Contains(must(Find(r.ctx, r.client, r.Name)).Failure, "wait for the next run")
	})

	r.hook.setDown(false)
	r.site.show("/shop", shop("name", "price", 20))
	if late := r.tick().expect("once the webhook is back", Broken, OK); late[0].ID != refused[0].ID || late[1].ID == late[0].ID {
		t.Errorf("the ids are %s and %s, and the one refused was %s", late[0].ID, late[1].ID, refused[0].ID)
	}
	r.wantCleanHistories()
}

func TestRecipesFailApart(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"down", "fine", "gone", "private", "renamed"} {
		r.site.learn(t, r.Folder, name)
	}
	write(t, filepath.Join(r.Folder, "bad.yaml"), "version: 1\nfields:\n  a:\n    selector: '[['\n")
	write(t, filepath.Join(r.Folder, "offline.yaml"), "version: 1\nfields:\n  a:\n    selector: h1\n")
	r.site.show("/down", "")
	r.site.show("/gone", "<h1>Closed</h1><p>We have moved.</p>")
	r.site.show("/renamed", shop("title", "cost", 20))
	started := must(r.Start(r.ctx, r.Folder, r.settings))
	wantIn(t, "the notices", strings.Join(started.Notices, "\n"), "bad.yaml is not watched", "offline.yaml is not watched: it has no url")
	result, err := r.await()
	if want := (map[Status]int{OK: 1, Broken: 2, Blocked: 1, Unreachable: 1, Unreadable: 1, Skipped: 1}); err != nil || !maps.Equal(result.Statuses, want) {
		t.Fatalf("the round gave %v and %v, want %v", result, err, want)
	}
	alerts, _ := r.hook.news()
	var got []string
	for _, a := range alerts {
		got = append(got, fmt.Sprint(a.Recipe, " ", a.Status, " ", a.Page != "", a.Proposal != ""))
	}
	slices.Sort(got)
	if want := []string{"down.yaml unreachable false false", "gone.yaml broken true false", "private.yaml blocked false false", "renamed.yaml broken true true"}; !slices.Equal(got, want) {
		t.Errorf("the alerts, with whether they have a page and a proposal, are %q, want %q", got, want)
	}
	// Each was loaded once to learn it.
	if down, private := r.site.requests("/down")-1, r.site.requests("/private")-1; down != 2 || private != 0 {
		t.Errorf("the site that is down was tried %d times and the disallowed page %d, want 2 and 0", down, private)
	}
	histories := r.histories()
	if len(histories) != 3 {
		t.Errorf("seven recipes in batches of three made %d histories", len(histories))
	}
	for i, h := range histories {
		if *recordTo != "" {
			write(t, fmt.Sprintf("testdata/%s-%d.json", *recordTo, i+1), string(must(temporalproto.CustomJSONMarshalOptions{}.Marshal(h))))
		}
	}

	// Stating it again updates the same schedule, keeps the webhook, and repeats no alert.
	r.site.show("/down", shop("name", "price", 20))
	if err := os.Remove(filepath.Join(r.Folder, "gone.yaml")); err != nil {
		t.Fatal(err)
	}
	r.settings.Webhook, r.Every = Webhook{}, 2*time.Hour
	wantIn(t, "the notices", strings.Join(must(r.Start(r.ctx, r.Folder, r.settings)).Notices, "\n"), "gone.yaml is gone")
	r.expect("after the update", OK)
	found := must(Find(r.ctx, r.client, r.Name))
	overlap := must(r.handle(r.ctx).Describe(r.ctx)).Schedule.Policy.Overlap
	checked := func(ago time.Duration) []string {
		return found.Doubts(r.ctx, "", []State{{Recipe: "a.yaml", Checked: time.Now().Add(-ago)}})
	}
	if recent, late := checked(3*time.Hour), checked(7*time.Hour); len(recent) != 0 || len(late) != 1 {
		t.Errorf("of overdue checks, got %q and %q", recent, late)
	}
	if states := must(found.States(r.ctx)); len(states) != 6 || found.Every != 2*time.Hour || overlap != enums.SCHEDULE_OVERLAP_POLICY_SKIP {
		t.Errorf("the watch has %d recipes, every %v, with the overlap %v", len(states), found.Every, overlap)
	}
}

func TestAWebhookThatWorkersCannotUseIsRefusedAtOnce(t *testing.T) {
	r := newRig(t)
	r.site.learn(t, r.Folder, "shop")
	unallowed := newReceiver(t)
	for hook, want := range map[Webhook]string{
		{URL: unallowed.URL + webhookPath}: "--allow",
		{URL: "ftp://host" + webhookPath}:  "not an http or https address",
		{Env: "WATCH_TEST_UNSET"}:          "WATCH_TEST_UNSET",
		{}:                                 "--webhook",
	} {
		r.settings.Webhook = hook
		if _, err := r.Start(r.ctx, r.Folder, r.settings); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), webhookPath) {
			t.Errorf("%v gives %v, want a mention of %q and none of the address", hook, err, want)
		}
	}
	if _, err := Find(r.ctx, r.client, r.Name); !errors.Is(err, ErrNoWatch) {
		t.Errorf("a schedule was made: %v", err)
	}
	_, err := Webhook{URL: unallowed.URL + webhookPath}.post(r.ctx, r.machine, Alert{})
	if taken, _ := unallowed.news(); !errors.Is(err, errWebhookForbidden) || len(taken) > 0 {
		t.Errorf("a post past the guard gives %v, and %d arrived", err, len(taken))
	}
}

func TestStoredHistoriesReplay(t *testing.T) {
	files := must(filepath.Glob("testdata/*.json"))
	if len(files) == 0 {
		t.Fatal("testdata has no history")
	}
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflowWithOptions(runRound, workflow.RegisterOptions{Name: roundWorkflow})
	for _, file := range files {
		if err := replayer.ReplayWorkflowHistory(nil, must(client.HistoryFromJSON(bytes.NewReader(must(os.ReadFile(file))), client.HistoryJSONOptions{}))); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

// histories returns those of every run of every round so far.
func (r *rig) histories() (all []*history.History) {
	for _, round := range r.rounds {
		for run := round.FirstExecutionRunID; run != ""; {
			h := fleettest.History(r.t, r.client, round.WorkflowID, run)
			all, run = append(all, h), h.Events[len(h.Events)-1].GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId()
		}
	}
	return all
}

func (r *rig) wantCleanHistories(private ...string) {
	r.t.Helper()
	for _, h := range r.histories() {
		raw := string(must(h.Marshal()))
		wantIn(r.t, "the history", raw, `"revision"`) // Payloads can be read here.
		for _, text := range append(private, webhookPath, r.hook.URL) {
			if strings.Contains(raw, text) {
				r.t.Errorf("a history holds %q", text)
			}
		}
	}
}

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}
