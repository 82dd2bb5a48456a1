// Package metrics defines the service's Prometheus metrics. No name or label
// tells of a repository or an account.
package metrics

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics is safe for concurrent use.
type Metrics struct {
	registry     *prometheus.Registry
	deliveries   *prometheus.CounterVec
	jobs         *prometheus.CounterVec
	checks       *prometheus.CounterVec
	latency      prometheus.Histogram
	redeliveries prometheus.Counter
	archives     prometheus.Counter
	indexed      prometheus.Counter
}

// New returns metrics in a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, label, help string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	m := &Metrics{
		registry:   registry,
		deliveries: counter("tfsteady_deliveries_total", "result", "Webhook deliveries, by what became of them."),
		jobs:       counter("tfsteady_job_attempts_total", "outcome", "Attempts at jobs, by how they ended."),
		checks:     counter("tfsteady_checks_total", "conclusion", "Check runs concluded. Neutral is a fault of the service or of GitHub. Partial is neutral for code that could not be read."),
		latency: add.NewHistogram(prometheus.HistogramOpts{
			Name:    "tfsteady_delivery_to_check_seconds",
			Help:    "Time from acknowledging a delivery to concluding its check run.",
			Buckets: []float64{0.5, 1, 2, 5, 10, 30, 60, 120, 300, 900, 3600},
		}),
		redeliveries: add.NewCounter(prometheus.CounterOpts{
			Name: "tfsteady_redeliveries_requested_total", Help: "Failed deliveries that GitHub was asked to send again.",
		}),
		archives: add.NewCounter(prometheus.CounterOpts{
			Name: "tfsteady_archive_failures_total", Help: "Archives of commits that could not be downloaded, so that each file cost a call.",
		}),
		indexed: add.NewCounter(prometheus.CounterOpts{
			Name: "tfsteady_indexed_commits_total", Help: "Commits of default branches that were searched for calls of modules.",
		}),
	}
	m.checks.WithLabelValues("neutral") // an alert on its increase needs it to start at 0
	return m
}

// Handler serves the metrics. One that cannot be read is left out.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

// Delivery counts a webhook delivery.
func (m *Metrics) Delivery(result string) { m.deliveries.WithLabelValues(result).Inc() }

// Attempt counts an attempt at a job.
func (m *Metrics) Attempt(outcome string) { m.jobs.WithLabelValues(outcome).Inc() }

// Redeliveries counts requests to send a delivery again.
func (m *Metrics) Redeliveries(n int) { m.redeliveries.Add(float64(n)) }

// ArchiveFailed counts an archive that could not be downloaded.
func (m *Metrics) ArchiveFailed() { m.archives.Inc() }

// Indexed counts a commit that is searched for calls of modules.
func (m *Metrics) Indexed() { m.indexed.Inc() }

// Check counts a check run that was just concluded for a delivery.
func (m *Metrics) Check(conclusion string, received time.Time) {
	m.checks.WithLabelValues(conclusion).Inc()
	m.latency.Observe(time.Since(received).Seconds())
}

// WatchQueue has the queue's depth and age read at each scrape.
func (m *Metrics) WatchQueue(backlog func(context.Context) (depth int, oldest time.Time, err error)) {
	depthGauge := prometheus.NewDesc("tfsteady_queue_depth", "Deliveries that are waiting or being worked on, on all replicas.", nil, nil)
	ageGauge := prometheus.NewDesc("tfsteady_queue_oldest_age_seconds", "Age of the oldest unfinished delivery, or 0.", nil, nil)
	m.registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		depth, oldest, err := backlog(ctx)
		if err != nil {
			out <- prometheus.NewInvalidMetric(depthGauge, err)
			out <- prometheus.NewInvalidMetric(ageGauge, err)
			return
		}
		var age time.Duration
		if depth > 0 {
			age = time.Since(oldest)
		}
		out <- prometheus.MustNewConstMetric(depthGauge, prometheus.GaugeValue, float64(depth))
		out <- prometheus.MustNewConstMetric(ageGauge, prometheus.GaugeValue, age.Seconds())
	}))
}

// WatchRateLimit has what is left of GitHub's rate limit read at each scrape.
func (m *Metrics) WatchRateLimit(lowest func() (remaining int, known bool)) {
	gauge := prometheus.NewDesc("tfsteady_github_rate_limit_remaining", "REST calls left this hour, for the installation with the fewest.", nil, nil)
	m.registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		if remaining, known := lowest(); known {
			out <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, float64(remaining))
		}
	}))
}
