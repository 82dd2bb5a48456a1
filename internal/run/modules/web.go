package modules

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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

func (w web) get(ctx context.Context, location string, limit int64) (page, error) {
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
		return page{}, fmt.Errorf("asking %s: %w", host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return page{}, fmt.Errorf("%s answered %d %s", host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return page{}, fmt.Errorf("reading from %s: %w", host, err)
	}
	if int64(len(body)) > limit {
		return page{}, fmt.Errorf("%s sent more than %d MiB", host, limit>>20)
	}
	return page{response.Request.URL, response.Header, body}, nil
}
