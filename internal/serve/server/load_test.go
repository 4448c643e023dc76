package server

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth"
)

var loadTime = flag.Duration("load", time.Minute, "how long BenchmarkLoad's clients post, on each route")

const (
	loadClients  = 64
	loadPageSize = 100_000
	// loadRounds of HTTP alternate with the library's, so both meet the same machine.
	loadRounds = 6
)

// BenchmarkLoad compares the server, whose clients share its cores, with as many
// direct calls as it has workers. Any answer but 200 fails it.
func BenchmarkLoad(b *testing.B) {
	var page strings.Builder
	page.WriteString(`<!doctype html><title>Shop</title><h1>Kettles</h1><ul class="products">`)
	for i := 0; page.Len() < loadPageSize; i++ {
		fmt.Fprintf(&page, `<li class="product"><a href="/kettles/%d"><h2 class="name">Kettle no. %[1]d</h2></a>
<p class="details">Brushed steel, with a whistle and a handle that stays cool.</p><span class="price">£%[1]d.50</span></li>`, i)
	}
	source := cssleuth.Source{HTML: page.String()}
	discovery := cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{{Source: source, Examples: cssleuth.Examples{"name": {"Kettle no. 1", "Kettle no. 2"}}}}}
	found, err := cssleuth.Discover(b.Context(), discovery)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("extract", func(b *testing.B) {
		compare(b, "/v1/extract", cssleuth.ExtractRequest{Recipe: found.Recipe, Source: source}, cssleuth.Extract)
	})
	b.Run("discover", func(b *testing.B) { compare(b, "/v1/discover", discovery, cssleuth.Discover) })
}

func compare[Request, Result any](b *testing.B, path string, request Request, direct func(context.Context, Request) (Result, error)) {
	listening := httptest.NewServer(New(Config{Log: slog.New(slog.NewTextHandler(io.Discard, nil))}))
	defer listening.Close()
	caller, body := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: loadClients}}, encode(request)
	post := func() error {
		response, err := caller.Post(listening.URL+path, jsonType, bytes.NewReader(body))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("status %s", response.Status)
		}
		_, err = io.Copy(io.Discard, response.Body)
		return err
	}
	var served, called float64
	var heaps []float64
	for range loadRounds {
		rate, _ := drive(b, DefaultWorkers(), func() error {
			_, err := direct(b.Context(), request)
			return err
		})
		called += rate / loadRounds
		rate, heap := drive(b, loadClients, post)
		served, heaps = served+rate/loadRounds, append(heaps, heap)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(served, "http/s")
	b.ReportMetric(called, "library/s")
	b.ReportMetric(100*served/called, "%-of-library")
	b.ReportMetric(heaps[0], "first-heap-MB")
	b.ReportMetric(heaps[loadRounds-1], "last-heap-MB")
}

// drive keeps callers busy for one round, and returns their calls a second and the
// median live heap.
func drive(b *testing.B, callers int, call func() error) (rate, heapMB float64) {
	var calls atomic.Int64
	var running sync.WaitGroup
	start, length := time.Now(), *loadTime/loadRounds
	for range callers {
		running.Go(func() {
			for ; time.Since(start) < length; calls.Add(1) {
				if err := call(); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	var heaps []uint64
	for live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}; len(heaps) == 0 || time.Since(start) < length; {
		time.Sleep(length / 20)
		metrics.Read(live)
		heaps = append(heaps, live[0].Value.Uint64())
	}
	running.Wait()
	slices.Sort(heaps)
	return float64(calls.Load()) / time.Since(start).Seconds(), float64(heaps[len(heaps)/2]) / 1e6
}
