package sqlite

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/recipe"
)

// BenchmarkAMillionRecords reports the most memory that the process has held so far.
func BenchmarkAMillionRecords(b *testing.B) {
	opts := output.Options{Fields: []string{"sku", "name", "price", "added"}, Types: map[string]string{"price": typed.Money, "added": typed.Date}}
	folder := b.TempDir()
	keyed := func() (output.File, error) { return Open(filepath.Join(folder, "a.db"), opts, []string{"sku"}) }
	for run, format := range []struct {
		name string
		open func() (output.File, error)
	}{
		{"xlsx", func() (output.File, error) { return output.CreateXLSX(filepath.Join(folder, "a.xlsx"), opts) }},
		{"sqlite", keyed}, {"update", keyed},
	} {
		b.Run(format.name, func(b *testing.B) {
			for b.Loop() {
				file, err := format.open()
				for n := 0; n < 1_000_000 && err == nil; {
					page := output.Page{Source: fmt.Sprint("https://shop.example/mugs?page=", n/100), Status: "ok"}
					for range 100 {
						n++
						page.Records = append(page.Records, recipe.Record{"sku": new(fmt.Sprint("K", n)), "name": new(fmt.Sprint("Tin mug ", n))})
						page.TypedRecords = append(page.TypedRecords, map[string]any{"price": typed.Amount{Amount: float64(n + n%10/9*run), Currency: "EUR"}, "added": "2024-05-03"})
					}
					err = file.Write(page)
				}
				if err == nil {
					err = file.Close()
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			var usage syscall.Rusage
			if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil || usage.Maxrss > 300<<10 {
				b.Errorf("the peak is %d KB: %v", usage.Maxrss, err)
			}
			b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
		})
	}
}
