package modules

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	maxReleases = 4096
	// rangeLifetime is how long a range of versions is taken to select the same release.
	rangeLifetime = 5 * time.Minute
)

// Releases remembers where registries said that modules are kept, so that a
// registry that is down or limits its callers is not needed again. The App sends
// registries no credentials, so all installations can share it. The zero value
// is empty, and it is safe for concurrent use.
type Releases struct {
	mu    sync.Mutex
	known *simplelru.LRU[address, release]
}

// release is where a registry keeps the version that a constraint selects.
type release struct {
	kept    address
	subdir  string
	exact   bool
	askedAt time.Time
}

func (r release) current() bool { return r.exact || time.Since(r.askedAt) < rangeLifetime }

func (r *Releases) get(at address) (release, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		return release{}, false
	}
	return r.known.Get(at)
}

func (r *Releases) put(at address, found release) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.known, _ = simplelru.NewLRU[address, release](maxReleases, nil) // fails only for a size below 1
	}
	r.known.Add(at, found)
}
