package snapshot

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"
)

// Cache keeps blobs and trees in memory, by repository and hash, up to a size.
// It is safe for concurrent use.
type Cache struct {
	limit   int64
	flights singleflight.Group

	mu      sync.Mutex
	size    int64
	objects *simplelru.LRU[string, object]
}

// object is a blob's content or a tree's entries.
type object struct {
	content []byte
	entries []entry
	size    int64
}

// objectOverhead is about what a key or a tree's entry takes, in bytes.
const objectOverhead = 200

func blob(content []byte) object {
	return object{content: content, size: int64(cap(content)) + objectOverhead}
}

// NewCache returns a cache of at most limit bytes.
func NewCache(limit int64) *Cache {
	c := &Cache{limit: limit}
	// It fails only for a size below 1.
	c.objects, _ = simplelru.NewLRU(math.MaxInt, func(_ string, o object) { c.size -= o.size })
	return c
}

func (c *Cache) get(key string) (object, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.objects.Get(key)
}

func (c *Cache) put(key string, o object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.size > c.limit/2 || c.objects.Contains(key) {
		return
	}
	c.objects.Add(key, o)
	for c.size += o.size; c.size > c.limit; {
		c.objects.RemoveOldest()
	}
}

// load returns an object, and fetches a missing one once for all who wait for
// it. Each waits for as long as its own context allows, whoever started the fetch.
func (c *Cache) load(ctx context.Context, key string, fetch func() (object, error)) (object, error) {
	for {
		if o, ok := c.get(key); ok {
			return o, nil
		}
		own := false
		flight := c.flights.DoChan(key, func() (any, error) {
			own = true
			if o, ok := c.get(key); ok {
				return o, nil
			}
			o, err := fetch()
			if err == nil {
				c.put(key, o)
			}
			return o, err
		})
		select {
		case <-ctx.Done():
			return object{}, ctx.Err()
		case result := <-flight:
			if own || !errors.Is(result.Err, context.Canceled) && !errors.Is(result.Err, context.DeadlineExceeded) {
				return result.Val.(object), result.Err
			}
		}
	}
}

// Forget drops all that is kept of some repositories, which are named OWNER/NAME.
func (c *Cache) Forget(repositories ...string) {
	if len(repositories) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range c.objects.Keys() {
		if repository, _, _ := strings.Cut(key, "@"); slices.Contains(repositories, repository) {
			c.objects.Remove(key)
		}
	}
}

// Keep returns the content that is kept under a key of the caller's own, and
// fetches it if there is none. The caller must not change it.
func (c *Cache) Keep(ctx context.Context, key string, fetch func() ([]byte, error)) ([]byte, error) {
	o, err := c.load(ctx, " "+key, func() (object, error) { // no repository's name starts with a space
		content, err := fetch()
		return blob(content), err
	})
	return o.content, err
}
