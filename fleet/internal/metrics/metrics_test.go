package metrics

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAScrapeShowsWhatWasCounted(t *testing.T) {
	m := New()
	m.Page("shop", "ok")
	m.Page("shop", "ok")
	m.Page("caf\xe9", "missing")
	m.Records("shop", 7)
	m.Check("shop", "broken")
	m.Alert("shop", "sent")
	scrape := httptest.NewRecorder()
	m.Handler().ServeHTTP(scrape, httptest.NewRequest("GET", "/metrics", nil))
	for _, want := range []string{
		`cssleuth_pages_total{recipe="shop",status="ok"} 2`,
		"cssleuth_pages_total{recipe=\"caf\uFFFD\",status=\"missing\"} 1",
		`cssleuth_records_total{recipe="shop"} 7`,
		`cssleuth_checks_total{recipe="shop",status="broken"} 1`,
		`cssleuth_alerts_total{recipe="shop",status="sent"} 1`,
		`cssleuth_last_check_timestamp_seconds{recipe="shop",status="broken"} `,
	} {
		if !strings.Contains(scrape.Body.String(), want) {
			t.Errorf("the scrape lacks %s:\n%s", want, scrape.Body)
		}
	}
}
