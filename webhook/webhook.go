// Package webhook receives GitHub's deliveries. It checks their signature, and
// acknowledges one that asks for work only once the job is stored.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"

	"tfsteady/internal/github/job"
	"tfsteady/internal/service/metrics"
)

const (
	// maxBodyBytes is the most that GitHub sends.
	maxBodyBytes = 25 << 20
	// storeTimeout leaves time to answer within GitHub's 10 seconds.
	storeTimeout = 8 * time.Second
)

// Handler serves the App's webhook address.
type Handler struct {
	AppID  int64
	Secret string
	// AllowedOwners are the accounts that are served. None means all.
	AllowedOwners []string
	// Enqueue stores a job durably.
	Enqueue func(context.Context, job.Job) error
	// Verified, if set, is called for each delivery whose signature holds.
	Verified func()
	Metrics  *metrics.Metrics
	Log      *slog.Logger
}

// answer is what became of a delivery.
type answer struct {
	status int
	result string
}

var (
	queued       = answer{http.StatusAccepted, "queued"}
	ignored      = answer{http.StatusOK, "ignored"}
	notAllowed   = answer{http.StatusOK, "owner not allowed"}
	badSignature = answer{http.StatusUnauthorized, "bad signature"}
	malformed    = answer{http.StatusBadRequest, "malformed"}
	tooLarge     = answer{http.StatusRequestEntityTooLarge, "too large"}
	cutShort     = answer{http.StatusRequestTimeout, "cut short"}
	notStored    = answer{http.StatusServiceUnavailable, "not stored"}
)

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	a, err := h.receive(r)
	h.Metrics.Delivery(a.result)

	// Until the signature is checked, the headers are anybody's.
	log := h.Log.With("delivery", clip(github.DeliveryID(r)), "event", clip(github.WebHookType(r)), "result", a.result)
	switch {
	case err != nil:
		log.Warn("delivery refused", "error", err)
	case a.status >= http.StatusBadRequest:
		log.Warn("delivery refused")
	case a != ignored:
		log.Info("delivery received")
	}
	http.Error(w, a.result, a.status)
}

func (h *Handler) receive(r *http.Request) (answer, error) {
	body, a := h.verifiedBody(r)
	if body == nil {
		return a, nil
	}
	if h.Verified != nil {
		h.Verified()
	}
	j, err := jobOf(github.WebHookType(r), github.DeliveryID(r), body, h.AppID)
	switch {
	case err != nil:
		return malformed, err
	case j == nil:
		return ignored, nil
	case !h.serves(j.Repo.Owner):
		return notAllowed, nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), storeTimeout)
	defer cancel()
	if err := h.Enqueue(ctx, *j); err != nil {
		return notStored, err
	}
	return queued, nil
}

// verifiedBody returns the body, or nil and the refusal. go-github's own check
// would take SHA-1, and an unsigned body where the secret is empty.
func (h *Handler) verifiedBody(r *http.Request) ([]byte, answer) {
	digits, isSHA256 := strings.CutPrefix(r.Header.Get(github.SHA256SignatureHeader), "sha256=")
	claimed, err := hex.DecodeString(digits)
	switch {
	case r.ContentLength > maxBodyBytes:
		return nil, tooLarge
	case h.Secret == "" || !isSHA256 || err != nil || len(claimed) != sha256.Size:
		return nil, badSignature
	}
	mac := hmac.New(sha256.New, []byte(h.Secret))
	body, err := io.ReadAll(io.TeeReader(r.Body, mac))
	switch _, overflows := errors.AsType[*http.MaxBytesError](err); {
	case overflows:
		return nil, tooLarge
	case err != nil:
		return nil, cutShort
	case !hmac.Equal(claimed, mac.Sum(nil)):
		return nil, badSignature
	}
	return body, answer{}
}

func (h *Handler) serves(owner string) bool {
	return len(h.AllowedOwners) == 0 ||
		slices.ContainsFunc(h.AllowedOwners, func(allowed string) bool { return strings.EqualFold(allowed, owner) })
}

func clip(header string) string { return header[:min(len(header), 64)] }
