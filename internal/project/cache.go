package project

import (
	"crypto/sha256"
	"sync"
)

// cacheEntries bounds each of a cache's two generations.
const cacheEntries = 10_000

// Cache keeps, from one request to the next, what follows from a file's content
// alone. What has not been asked for in two generations is forgotten.
type Cache struct {
	mu           sync.Mutex
	young, older map[cacheKey]any
}

type cacheKey struct {
	kind   string
	digest [sha256.Size]byte
}

// Cached computes a value once for a kind and a content. The value must not hold
// on to the content or to a syntax tree, and callers must not change it.
func Cached[V any](p *Project, kind, content string, compute func() V) V {
	if p.Cache == nil {
		return compute()
	}
	key := cacheKey{kind, sha256.Sum256([]byte(content))}
	value, known := p.Cache.get(key).(V)
	if !known {
		value = compute()
	}
	p.Cache.put(key, value)
	return value
}

func (c *Cache) get(key cacheKey) any {
	c.mu.Lock()
	defer c.mu.Unlock()
	if value, ok := c.young[key]; ok {
		return value
	}
	return c.older[key]
}

func (c *Cache) put(key cacheKey, value any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || len(c.young) >= cacheEntries {
		c.young, c.older = map[cacheKey]any{}, c.young
	}
	c.young[key] = value
}
