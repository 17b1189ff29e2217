package project

import "sync"

// recentBytes is how much source stays parsed. Its trees take some twenty times as much.
const recentBytes = 2 << 20

// recent keeps the latest contents alive. A File holds its own only weakly, so
// an ordinary change is parsed once, and a huge one is never all in memory.
type recent struct {
	mu       sync.Mutex
	contents []*Content
	bytes    int
}

func (r *recent) keep(content *Content) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.contents, r.bytes = append(r.contents, content), r.bytes+len(content.Raw)
	for r.bytes > recentBytes && len(r.contents) > 2 {
		r.bytes -= len(r.contents[0].Raw)
		r.contents[0], r.contents = nil, r.contents[1:]
	}
}
