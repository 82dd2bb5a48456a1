// Package memo computes the value of each key once, however many goroutines ask.
package memo

import "sync"

// Map is ready to use as its zero value, and must not be copied.
type Map[K comparable, V any] struct {
	mutex sync.Mutex
	cells map[K]*cell[V]
}

type cell[V any] struct {
	once  sync.Once
	value V
}

// Get returns the key's value. The first caller computes it and the others
// wait, so compute must not come back to the same key.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	c := m.cells[key]
	if c == nil {
		if m.cells == nil {
			m.cells = map[K]*cell[V]{}
		}
		c = &cell[V]{}
		m.cells[key] = c
	}
	m.mutex.Unlock()
	c.once.Do(func() { c.value = compute() })
	return c.value
}
