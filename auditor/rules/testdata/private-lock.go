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

type Embedding struct{ sync.Mutex }
type Sharing struct{ *sync.Mutex }

func (e Embedding) Value() { e.Lock() } // want "copy of the mutex"
func (s Sharing) Value()   { s.Lock() }
