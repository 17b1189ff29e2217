package llm

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// Cache keeps what the model has answered. It is used from several goroutines.
type Cache interface {
	CacheGet(ctx context.Context, key string) ([]byte, bool, error)
	CachePut(ctx context.Context, key string, value []byte) error
}

// Digest names an answer by all that it depends on.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Recall treats a damaged entry as absent, so that the next answer replaces it.
func Recall[T any](ctx context.Context, cache Cache, key string) (value T, found bool, err error) {
	if cache == nil {
		return value, false, nil
	}
	stored, found, err := cache.CacheGet(ctx, key)
	var decoded *T
	if err != nil || !found || json.Unmarshal(stored, &decoded) != nil || decoded == nil {
		return value, false, err
	}
	return *decoded, true, nil
}

// Memorize keeps an answer. The cache may be nil, here and in Recall.
func Memorize[T any](ctx context.Context, cache Cache, key string, value T) error {
	if cache == nil {
		return nil
	}
	stored, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return cache.CachePut(ctx, key, stored)
}
