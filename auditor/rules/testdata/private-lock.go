package fixture

import "sync"

type Counter struct {
	mu     sync.Mutex
	shared *sync.Mutex
}

func (c Counter) Value() {
	c.mu.Lock() // want "copy of the mutex"
	c.shared.Lock()
}

func (c *Counter) Add() { c.mu.Lock() }
