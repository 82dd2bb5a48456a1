package modules

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"syscall"
	"time"
)

// web is an HTTP client that shows each request, redirects included, to a gate.
type web struct {
	transport http.RoundTripper
	// gate refuses a request with an error, and may add headers to it.
	gate func(*http.Request) error
}

func (w web) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if err := w.gate(request); err != nil {
		return nil, err
	}
	if w.transport == nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	return w.transport.RoundTrip(request)
}

// page is a successful answer, from the URL that redirects led to.
type page struct {
	url    *url.URL
	header http.Header
	body   []byte
}

const (
	retries = 2
	backoff = 250 * time.Millisecond
	// longestPause is the most of a Retry-After that is waited out on the spot.
	longestPause = 5 * time.Second
)

// outage is a failure that another request may not meet.
type outage struct {
	error
	// answered is false where the host could not be reached, which may be for good.
	answered bool
	pause    time.Duration
}

func isOutage(err error) bool {
	_, is := errors.AsType[*outage](err)
	return is
}

func (w web) get(ctx context.Context, location string, limit int64) (page, error) {
	for retried := 0; ; retried++ {
		answer, err := w.getOnce(ctx, location, limit)
		failure, passes := errors.AsType[*outage](err)
		if !passes || !failure.answered || retried == retries || failure.pause > longestPause {
			return answer, err
		}
		select {
		case <-ctx.Done():
			return page{}, err
		case <-time.After(max(failure.pause, backoff<<retried)):
		}
	}
}

func (w web) getOnce(ctx context.Context, location string, limit int64) (page, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return page{}, errors.New("the address is not a valid URL")
	}
	host := request.URL.Host
	response, err := (&http.Client{Transport: w}).Do(request)
	if err != nil {
		// The outer error quotes the URL, which may be signed.
		if err = fmt.Errorf("asking %s: %w", host, errors.Unwrap(err)); !errors.Is(err, errRegistry) {
			err = &outage{error: err, answered: errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)}
		}
		return page{}, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return page{}, refusal(host, response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return page{}, &outage{error: fmt.Errorf("reading from %s: %w", host, err), answered: true}
	}
	if int64(len(body)) > limit {
		return page{}, fmt.Errorf("%s sent more than %d MiB", host, limit>>20)
	}
	return page{response.Request.URL, response.Header, body}, nil
}

func refusal(host string, response *http.Response) error {
	err := fmt.Errorf("%s answered %d %s", host, response.StatusCode, http.StatusText(response.StatusCode))
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return err
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return &outage{error: err, answered: true, pause: time.Duration(seconds) * time.Second}
}
