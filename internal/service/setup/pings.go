package setup

import (
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/google/go-github/v60/github"
)

// keptPings bounds what anybody can make the service hold.
const keptPings = 8

// earlyPings holds pings until their signatures can be checked: GitHub sends one
// as it makes the App, which is before it hands over the secret.
type earlyPings struct {
	mu   sync.Mutex
	last []ping
}

type ping struct {
	signature string
	body      []byte
}

// keep reports whether the request is a ping.
func (p *earlyPings) keep(r *http.Request) bool {
	if github.WebHookType(r) != "ping" {
		return false
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = append(p.last[max(0, len(p.last)-keptPings+1):], ping{r.Header.Get(github.SHA256SignatureHeader), body})
	return true
}

func (p *earlyPings) anySignedWith(secret string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.last, func(p ping) bool { return github.ValidateSignature(p.signature, p.body, []byte(secret)) == nil })
}
