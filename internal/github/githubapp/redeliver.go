package githubapp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/go-github/v60/github"
)

const (
	// maxRedeliveries ends the asking for a delivery that can never arrive: each
	// attempt is a new failure, which the next sweep would find.
	maxRedeliveries      = 15
	rememberedDeliveries = 50_000
)

// Redeliver asks GitHub to send again the wanted deliveries that have failed
// since a time and never got through. It returns how many it asked for.
func (a *App) Redeliver(ctx context.Context, since time.Time, wanted func(event, action string) bool) (int, error) {
	failed, err := a.failedDeliveries(ctx, since)
	if err != nil {
		return 0, fmt.Errorf("listing deliveries: %w", err)
	}
	asked := 0
	for _, delivery := range slices.Backward(failed) {
		before, _ := a.redelivered.Get(delivery.GetGUID())
		if before >= maxRedeliveries || !wanted(delivery.GetEvent(), delivery.GetAction()) {
			continue
		}
		_, _, err := a.client.Apps.RedeliverHookDelivery(ctx, delivery.GetID())
		switch _, accepted := errors.AsType[*github.AcceptedError](err); {
		case accepted || err == nil:
			asked++
			a.redelivered.Add(delivery.GetGUID(), before+1)
		case !Refused(err): // one that is too old must not hold up the rest
			return asked, fmt.Errorf("asking for delivery %s: %w", delivery.GetGUID(), err)
		}
	}
	return asked, nil
}

// failedDeliveries returns the newest attempt of each, newest first. GitHub's
// own filter would miss those that got no answer at all.
func (a *App) failedDeliveries(ctx context.Context, since time.Time) ([]*github.HookDelivery, error) {
	var newest []*github.HookDelivery
	settled := map[string]bool{}
	options := &github.ListCursorOptions{PerPage: 100}
	for more := true; more; {
		page, response, err := a.client.Apps.ListHookDeliveries(ctx, options)
		if err != nil {
			return nil, err
		}
		options.Cursor, more = response.Cursor, response.Cursor != ""
		for _, attempt := range page {
			if attempt.GetDeliveredAt().Before(since) {
				more = false
				continue
			}
			done, seen := settled[attempt.GetGUID()]
			settled[attempt.GetGUID()] = done || isFinal(attempt.GetStatusCode())
			if !seen && !isFinal(attempt.GetStatusCode()) {
				newest = append(newest, attempt)
			}
		}
	}
	return slices.DeleteFunc(newest, func(d *github.HookDelivery) bool { return settled[d.GetGUID()] }), nil
}

// isFinal reports whether another attempt would get the same answer.
func isFinal(status int) bool {
	return status/100 == 2 || status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge
}
