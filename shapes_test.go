//go:build unix

package cssleuth_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
	"github.com/cssleuth/cssleuth/recipe"
)

// A job is a command on a page, ready to be run again and again.
type job func(context.Context) error

// A command prepares its job for a shape of some size.
type command struct {
	name    string
	prepare func(tb testing.TB, shape corpus.Shape, items int) job
}

func kettle(item int) recipe.Record {
	return recipe.Record{"name": new(fmt.Sprint("Kettle ", item)), "price": new(corpus.Price(item))}
}

func recordsOn(data []byte) cssleuth.DiscoverRequest {
	return cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{{Source: cssleuth.FromBytes(data), Records: []recipe.Record{kettle(2), kettle(17)}}}}
}

func commands() []command {
	discover := func(name string, request func(data []byte) cssleuth.DiscoverRequest) command {
		return command{name, func(_ testing.TB, shape corpus.Shape, items int) job {
			asked := request(shape.Page(items))
			return func(ctx context.Context) error { _, err := cssleuth.Discover(ctx, asked); return err }
		}}
	}
	from := func(data []byte, examples ...string) cssleuth.DiscoverRequest {
		return cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{{Source: cssleuth.FromBytes(data), Examples: cssleuth.Examples{"name": examples}}}}
	}
	apply := func(name string, run func(ctx context.Context, r *recipe.Recipe, same, redesigned cssleuth.Source) error) command {
		return command{name, func(tb testing.TB, shape corpus.Shape, items int) job {
			found, err := cssleuth.Discover(tb.Context(), recordsOn(shape.Page(items)))
			must(tb, err)
			same, redesigned := cssleuth.FromBytes(shape.Page(items)), cssleuth.FromBytes(shape.Redesigned(items))
			return func(ctx context.Context) error { return run(ctx, found.Recipe, same, redesigned) }
		}}
	}
	return []command{
		discover("one", func(data []byte) cssleuth.DiscoverRequest { return from(data, "Kettle 17") }),
		discover("list", func(data []byte) cssleuth.DiscoverRequest { return from(data, "Kettle 2", "Kettle 17") }),
		discover("records", recordsOn),
		discover("samples", func(data []byte) cssleuth.DiscoverRequest {
			request := from(data, "Kettle 2", "Kettle 17")
			request.Samples = []cssleuth.Source{cssleuth.FromBytes(append([]byte("<!---->"), data...))}
			return request
		}),
		discover("target", func(data []byte) cssleuth.DiscoverRequest {
			request := from(append(data, "<button>Buy</button>"...), "Buy")
			request.Target = true
			return request
		}),
		{"suggest", func(_ testing.TB, shape corpus.Shape, items int) job {
			request := cssleuth.SuggestRequest{Source: cssleuth.FromBytes(shape.Page(items))}
			return func(ctx context.Context) error {
				if _, err := cssleuth.Suggest(ctx, request); !errors.Is(err, cssleuth.ErrNoSelector) {
					return err
				}
				return nil // to find no list is an answer too
			}
		}},
		apply("extract", func(ctx context.Context, r *recipe.Recipe, same, _ cssleuth.Source) error {
			_, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: r, Source: same})
			return err
		}),
		apply("check", func(ctx context.Context, r *recipe.Recipe, same, redesigned cssleuth.Source) error {
			_, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Recipe: r, Pages: []cssleuth.CheckPage{{Source: same}, {Source: redesigned}}})
			return err
		}),
		apply("repair", func(ctx context.Context, r *recipe.Recipe, _, redesigned cssleuth.Source) error {
			_, err := cssleuth.Repair(ctx, cssleuth.RepairRequest{Recipe: r, Source: redesigned})
			return err
		}),
	}
}

// BenchmarkShapes reports, for each shape of page and each command, what ten times the
// input costs as a multiple, from the page's bytes to the answer.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range corpus.Shapes() {
		for _, c := range commands() {
			b.Run(shape.Name+"/"+c.name, func(b *testing.B) {
				small, large := c.prepare(b, shape, shape.Items), c.prepare(b, shape, 10*shape.Items)
				reportGrowth(b, func() error { return small(b.Context()) }, func() error { return large(b.Context()) })
			})
		}
	}
}

// reportGrowth reports what some work on ten times the input costs, as a multiple.
func reportGrowth(b *testing.B, small, large func() error) {
	must(b, small()) // loads the tokenizer
	var ten, one cost
	for b.Loop() {
		// Ten small runs last as long as one large, so other programs disturb both alike.
		runtime.GC()
		ten.measure(func() {
			for range 10 {
				must(b, small())
			}
		})
		runtime.GC()
		one.measure(func() { must(b, large()) })
	}
	b.ReportMetric(10*one.seconds/ten.seconds, "x-time")
	b.ReportMetric(10*one.bytes/ten.bytes, "x-memory")
	b.ReportMetric(1000*one.seconds, "large-ms")
	b.ReportMetric(one.bytes/1e6, "large-MB")
}
