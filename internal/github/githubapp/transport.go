package githubapp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"tfsteady/internal/github/job"
)

const (
	// callTimeout bounds a call with its answer. GitHub itself gives up after 10 seconds of work.
	callTimeout = time.Minute
	readRetries = 2
	readBackoff = 250 * time.Millisecond
)

var network = func() http.RoundTripper {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConnsPerHost = 32
	t.ResponseHeaderTimeout = 30 * time.Second
	return t
}()

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// transport keeps to rate limits and deadlines, and retries reads. It never
// repeats a write: one that got no answer may have taken effect.
type transport struct {
	next   http.RoundTripper
	limits *limits
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	for retries := 0; ; retries++ {
		response, err := t.once(request)
		if request.Method != http.MethodGet || retries == readRetries || !transient(response, err) {
			return response, err
		}
		if err == nil {
			response.Body.Close()
		}
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(readBackoff << retries):
		}
	}
}

func transient(response *http.Response, err error) bool {
	if err == nil {
		return response.StatusCode >= 500 || response.StatusCode == http.StatusUnauthorized
	}
	_, postponed := errors.AsType[*job.Postponed](err)
	return !postponed && !errors.Is(err, ErrUninstalled)
}

func (t *transport) once(request *http.Request) (*http.Response, error) {
	route := routeOf(request)
	if postponed := t.limits.spend(route, time.Now()); postponed != nil {
		return nil, postponed
	}
	ctx, cancel := context.WithTimeout(request.Context(), callTimeout)
	response, err := t.next.RoundTrip(request.Clone(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	response.Body = cancelOnClose{response.Body, cancel}
	if postponed := t.limits.observe(response, route); postponed != nil {
		response.Body.Close()
		return nil, postponed
	}
	// go-github would refuse the next call by itself, with an error of its own.
	response.Header.Del(resetHeader)
	return response, nil
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (c cancelOnClose) Close() error {
	defer c.cancel()
	return c.ReadCloser.Close()
}
