package project

import "sync"

// Shared computes a value once for a tree and a key, for every stage that asks. Give each use a key type of its own.
func Shared[K comparable, V any](t *Tree, key K, compute func() V) V {
	var tableType *sharedTable[K, V]
	table, known := t.shared.Load(tableType)
	if !known {
		table, _ = t.shared.LoadOrStore(tableType, &sharedTable[K, V]{values: map[K]*sharedValue[V]{}})
	}
	shared := table.(*sharedTable[K, V]).at(key)
	shared.once.Do(func() {
		defer func() { shared.panicked = recover() }()
		shared.value = compute()
	})
	if shared.panicked != nil {
		panic(shared.panicked)
	}
	return shared.value
}

// sharedTable has a map of the key's own type, which is much faster than one that takes any key.
type sharedTable[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]*sharedValue[V]
}

func (t *sharedTable[K, V]) at(key K) *sharedValue[V] {
	t.mu.RLock()
	value := t.values[key]
	t.mu.RUnlock()
	if value != nil {
		return value
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.values[key] == nil {
		t.values[key] = new(sharedValue[V])
	}
	return t.values[key]
}

// sharedValue is sync.OnceValue, but does not keep its function, which every caller would then have to allocate.
type sharedValue[V any] struct {
	once     sync.Once
	value    V
	panicked any
}
