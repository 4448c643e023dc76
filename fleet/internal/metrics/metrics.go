// Package metrics counts what a worker does, for Prometheus.
package metrics

import (
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics are one worker's. They are safe for concurrent use, and nil counts nothing.
type Metrics struct {
	registry                       *prometheus.Registry
	pages, records, checks, alerts *prometheus.CounterVec
	lastCheck                      *prometheus.GaugeVec
}

// New returns metrics at zero, together with those of the process and of Go's runtime.
func New() *Metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		pages:    counter("cssleuth_pages_total", "Pages that jobs extracted.", "recipe", "status"),
		records:  counter("cssleuth_records_total", "Records that jobs extracted.", "recipe"),
		checks:   counter("cssleuth_checks_total", "Live checks of watched recipes.", "recipe", "status"),
		alerts:   counter("cssleuth_alerts_total", "Attempts to post to a webhook.", "recipe", "status"),
		// Any worker may make the next check, so none knows the present status. The latest time tells it.
		lastCheck: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "cssleuth_last_check_timestamp_seconds", Help: "When a check last ended with this status.",
		}, []string{"recipe", "status"}),
	}
	m.registry.MustRegister(m.pages, m.records, m.checks, m.alerts, m.lastCheck,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Handler answers a scrape, on any path.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Page counts a page that a job extracted.
func (m *Metrics) Page(recipe, status string) {
	if m != nil {
		m.pages.WithLabelValues(label(recipe), status).Inc()
	}
}

// Records counts records that a job extracted.
func (m *Metrics) Records(recipe string, n int) {
	if m != nil {
		m.records.WithLabelValues(label(recipe)).Add(float64(n))
	}
}

// Check counts a live check that has just ended.
func (m *Metrics) Check(recipe, status string) {
	if m != nil {
		m.checks.WithLabelValues(label(recipe), status).Inc()
		m.lastCheck.WithLabelValues(label(recipe), status).SetToCurrentTime()
	}
}

// Alert counts an attempt to post to a webhook.
func (m *Metrics) Alert(recipe, status string) {
	if m != nil {
		m.alerts.WithLabelValues(label(recipe), status).Inc()
	}
}

// label makes a file's name fit for a label, which has to be UTF-8.
func label(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }
