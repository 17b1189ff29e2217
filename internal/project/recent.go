package project

import (
	"sync"
	"sync/atomic"
)

// How much source stays parsed. Its trees take some twenty times as much.
const (
	// Each stage goes through all the files of a change, so they are parsed again unless all fit.
	changeBytes = 8 << 20
	// A sweep is done with one file before it takes the next, and only imports lead back.
	sweepBytes = 256 << 10
)

// recent keeps the latest contents alive. A File holds its own only weakly, so
// an ordinary change is parsed once, and a huge one is never all in memory.
type recent struct {
	mu       sync.Mutex
	contents []*Content
	bytes    int
	sweeping atomic.Bool
}

func (r *recent) keep(content *Content) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.contents, r.bytes = append(r.contents, content), r.bytes+len(content.Raw)
	room := changeBytes
	if r.sweeping.Load() {
		room = sweepBytes
	}
	for r.bytes > room && len(r.contents) > 2 {
		r.bytes -= len(r.contents[0].Raw)
		r.contents[0], r.contents = nil, r.contents[1:]
	}
}
