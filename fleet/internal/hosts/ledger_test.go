package hosts

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

const testTerm = 15 * time.Second

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 1, time.UTC)

// The model is what workers have been told, and when each began to wait.
func TestTheLedgerLeasesAHostToOneWorkerInTurn(t *testing.T) {
	type place struct{ worker, origin string }
	workers, origins := []string{"v", "w", "x"}, []string{"c", "a", "b"}
	property.Check(t, func(t *rapid.T) {
		var l, restored ledger
		now, came := epoch, map[place]int{}
		expires, free := map[string]time.Time{}, map[string]time.Time{}
		var past []report
		for number := range rapid.IntRange(1, 80).Draw(t, "reports") {
			now = now.Add(time.Duration(rapid.IntRange(0, 6).Draw(t, "seconds")) * time.Second)
			for p := range came {
				if !expires[p.worker].After(now) {
					delete(came, p)
				}
			}
			if len(past) > 0 {
				if late := rapid.SampledFrom(past).Draw(t, "late"); expires[late.Worker].After(now) && l.apply(now, late) != nil {
					t.Fatal("a late report was granted a host")
				}
			}
			r := report{Worker: rapid.SampledFrom(workers).Draw(t, "worker"), Number: number, Term: testTerm}
			for _, origin := range origins {
				own, p := place{r.Worker, origin}, pace{origin, rapid.SampledFrom([]time.Duration{0, 0, time.Second, time.Minute}).Draw(t, "pause")}
				action := rapid.SampledFrom([]string{"want", "hold", "give", "give want", "omit"}).Draw(t, "action")
				if action == "omit" {
					delete(came, own)
					continue
				}
				if now.Add(p.Pause).After(free[origin]) {
					free[origin] = now.Add(p.Pause)
				}
				if action == "hold" {
					r.Hold = append(r.Hold, p)
				}
				if strings.Contains(action, "give") {
					r.GiveBack = append(r.GiveBack, p)
					delete(came, own)
				}
				if strings.Contains(action, "want") {
					if r.Want = append(r.Want, p); came[own] == 0 {
						came[own] = number + 1
					}
				}
			}
			past, expires[r.Worker] = append(past, r), now.Add(testTerm)

			var want []grant
			for _, p := range slices.Concat(r.Hold, r.Want) {
				own := came[place{r.Worker, p.Origin}]
				ahead := slices.ContainsFunc(workers, func(w string) bool { n := came[place{w, p.Origin}]; return 0 < n && n < own })
				behind := slices.ContainsFunc(workers, func(w string) bool { return came[place{w, p.Origin}] > own })
				if own > 0 && !ahead {
					want = append(want, grant{pace{p.Origin, max(free[p.Origin].Sub(now), 0)}, behind})
				}
			}
			if got := l.apply(now, r); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			// This one gets no late reports, and continues as new each time.
			restored.apply(now, r)
			if restored = viaJSON(t, restored); !reflect.DeepEqual(restored, viaJSON(t, l)) {
				t.Fatalf("%v is not %v", restored, l)
			}
			for _, a := range l.Hosts {
				if len(a.Queue) == 0 && !a.Free.After(now) {
					t.Fatalf("%v is kept for nothing", a)
				}
			}
		}
		now = now.Add(l.lasts(now))
		if l.apply(now, report{Worker: "last"}); len(l.Hosts) > 0 || len(l.Workers) > 1 {
			t.Fatalf("%v outlasts its time", l)
		}
	})
}

func viaJSON(t rapid.TB, l ledger) (read ledger) {
	data, err := json.Marshal(l)
	if err == nil {
		err = json.Unmarshal(data, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestAFullLedgerFitsAPayload(t *testing.T) {
	var l ledger
	var grants []grant
	const fit = mostPlaces / mostNamed
	for worker := range 2*fit + 1 {
		r := report{Worker: fmt.Sprintf("%012d", worker), Term: testTerm}
		for i := range mostNamed {
			r.Want = append(r.Want, pace{fmt.Sprintf("%032d%032d", worker, i), time.Hour})
		}
		if worker < fit {
			r.GiveBack, r.Want = r.Want, nil
		}
		if grants = l.apply(epoch, r); worker == 2*fit-1 && (len(grants) != mostNamed || !grants[0].Wanted) {
			t.Errorf("%d hosts were granted: pauses must make room, and then leases", len(grants))
		}
	}
	if data, err := json.Marshal(l); err != nil || len(data) > 1500<<10 || len(grants) > 0 {
		t.Errorf("%d bytes, %d grants beyond the bound, %v", len(data), len(grants), err)
	}
	for _, origin := range []string{"http://" + strings.Repeat("a", 9000), "http://" + strings.Repeat("&", 50)} {
		if data, err := json.Marshal(keyOf(origin)); err != nil || len(data) != 66 {
			t.Errorf("the key of %.20s is %s, %v", origin, data, err)
		}
	}
}
