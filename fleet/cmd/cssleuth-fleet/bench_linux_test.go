package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// benchFleet has a server of its own with a database on disk, and a list of items to extract.
func benchFleet(b *testing.B, s *shop, items int) (f *fleet, extract []string) {
	f = newFleet(b, fleettest.Temporal(b))
	f.patience = time.Hour
	f.write("item.yaml", itemRecipe)
	f.write("items.txt", s.items(items))
	return f, []string{"extract", "item.yaml", "--from", "items.txt", "-o", "items.csv"}
}

// seconds times a run, and checks its output.
func (f *fleet) seconds(s *shop, items int, program string, args ...string) float64 {
	began := time.Now()
	got := f.run(program, args...)
	took := time.Since(began)
	if got.code != 0 {
		f.Fatalf("exit %d: %.2000s", got.code, got.notes)
	}
	s.expectItems(f, f.read("items.csv"), items)
	return took.Seconds()
}

// BenchmarkKills kills a worker, the client and the server, each after another fifth of the pages.
func BenchmarkKills(b *testing.B) {
	const items = 10_000
	for b.Loop() {
		s := newShop(b, 20, func(*http.Request) { time.Sleep(20 * time.Millisecond) })
		f, extract := benchFleet(b, s, items)
		extract = append(extract, "--static", "--resume")
		first, _, client := f.worker(), f.worker(), f.start(extract...)
		restartClient := func() {
			client.Kill()
			client = f.start(extract...)
			f.hear(client, "attached to the job")
		}
		for i, kill := range []func(){first.Kill, restartClient, f.server.Restart} {
			f.until("the job stands still", func() bool { return s.served() >= (i+1)*items/5 })
			if s.served() >= items {
				b.Fatal("the job ended before all were killed")
			}
			kill()
		}
		if <-client.Done(); !client.cmd.ProcessState.Success() {
			b.Fatal(client.Err())
		}
		s.expectItems(b, f.read("items.csv"), items)
		b.ReportMetric(float64(s.served()-items), "pages-loaded-again")
	}
}

func BenchmarkFourWorkers(b *testing.B) {
	const items = 1024
	s := newShop(b, 32, func(*http.Request) { time.Sleep(500 * time.Millisecond) })
	for b.Loop() {
		f, extract := benchFleet(b, s, items)
		extract = append(extract, "--static")
		f.worker()
		one := f.seconds(s, items, "fleet", extract...)
		for range 3 {
			f.worker()
		}
		four := f.seconds(s, items, "fleet", extract...)
		b.ReportMetric(items/one, "pages/s-of-one")
		b.ReportMetric(one/four, "times-one")
	}
}

func BenchmarkRendered(b *testing.B) {
	const items = 300
	browsertest.Path(b)
	s := newShop(b, 2, nil)
	for b.Loop() {
		f, extract := benchFleet(b, s, items)
		extract = append(extract, "--render")
		plain := f.seconds(s, items, "plain", extract...)
		f.worker()
		worker := f.seconds(s, items, "fleet", extract...)
		b.ReportMetric(items/worker, "pages/s")
		b.ReportMetric(plain/worker, "times-extract")
	}
}

// BenchmarkGrowth reports the longest history of any run, and the peak memory of a worker and the client.
func BenchmarkGrowth(b *testing.B) {
	for _, items := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			for b.Loop() {
				s := newShop(b, 8, nil)
				f, extract := benchFleet(b, s, items)
				worker, began := f.worker(), time.Now()
				client := f.start(append(extract, "--static")...)
				var clientPeak float64
				f.until("the client does not end", func() bool {
					clientPeak = max(clientPeak, peakMB(client))
					return client.cmd.Process.Signal(syscall.Signal(0)) != nil
				})
				<-client.Done()
				b.ReportMetric(float64(items)/time.Since(began).Seconds(), "pages/s")
				b.ReportMetric(clientPeak, "client-MB")
				b.ReportMetric(peakMB(worker), "worker-MB")
				s.expectItems(b, f.read("items.csv"), items)
				var events, size, all int
				for _, h := range f.histories() {
					events, size, all = max(events, len(h.GetEvents())), max(size, proto.Size(h)), all+len(h.GetEvents())
				}
				b.ReportMetric(float64(events), "most-events")
				b.ReportMetric(float64(size)/1e3, "most-kB")
				b.ReportMetric(float64(all)/float64(items), "events/page")
			}
		})
	}
}

// peakMB is 0 once the process has ended. Its rusage would count the memory of the test that forked it.
func peakMB(p process) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kB float64
	_, _ = fmt.Sscan(rest, &kB)
	return kB / 1e3
}
