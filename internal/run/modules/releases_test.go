package modules_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"tfsteady/internal/github/snapshot"
	"tfsteady/internal/run/modules"
	"tfsteady/internal/run/modules/moduletest"
)

// faulty answers so many requests with a status, and passes on the rest.
type faulty struct {
	next   http.RoundTripper
	status int
	left   atomic.Int32
}

func (f *faulty) RoundTrip(request *http.Request) (*http.Response, error) {
	if f.left.Add(-1) >= 0 {
		return &http.Response{StatusCode: f.status, Body: http.NoBody, Request: request}, nil
	}
	return f.next.RoundTrip(request)
}

func faultyRegistry(t *testing.T, status int) (*moduletest.Registry, *faulty) {
	t.Parallel()
	registry := moduletest.NewRegistry(t)
	registry.ReleaseFiles(t, "1.0.0", files{"main.tf": "one"})
	return registry, &faulty{next: registry.Client().Transport, status: status}
}

func TestRegistryIsAskedAgainOnlyForWhatMayPass(t *testing.T) {
	for name, c := range map[string]struct {
		status, faults int
		want           string
		outage         bool
	}{
		"busy once":      {http.StatusTooManyRequests, 1, "one pinned=true", false},
		"at fault twice": {http.StatusBadGateway, 2, "one pinned=true", false},
		"down":           {http.StatusServiceUnavailable, 99, "answered 503", true},
		"gone":           {http.StatusNotFound, 1, "answered 404", false},
	} {
		t.Run(name, func(t *testing.T) {
			registry, transport := faultyRegistry(t, c.status)
			transport.left.Store(int32(c.faults))
			app := modules.ForApp(modules.AppOptions{Registries: []string{registry.Host}, Transport: transport})
			expect(t, app, registry.Source, "1.0.0", c.want)
			if (app.Outage() != nil) != c.outage {
				t.Errorf("outage: %v", app.Outage())
			}
		})
	}
}

func TestAppKeepsWhatARegistryGave(t *testing.T) {
	registry, transport := faultyRegistry(t, http.StatusTooManyRequests)
	options := modules.AppOptions{
		Registries: []string{registry.Host}, Transport: transport, Releases: &modules.Releases{}, Cache: snapshot.NewCache(1 << 20),
	}
	for range 2 {
		expect(t, modules.ForApp(options), registry.Source, "1.0.0", "one pinned=true")
		expect(t, modules.ForApp(options), registry.Source, "~> 1.0", "one pinned=false")
		transport.left.Store(99)
	}
}

func TestCommandUsesItsCacheWhileARegistryIsDown(t *testing.T) {
	registry, transport := faultyRegistry(t, http.StatusBadGateway)
	options := modules.CommandOptions{CacheDir: t.TempDir(), Fetch: true, Transport: transport}
	for range 2 {
		expect(t, modules.ForCommand(options), registry.Source, "~> 1.0", "one pinned=false")
		transport.left.Store(99)
	}
}
