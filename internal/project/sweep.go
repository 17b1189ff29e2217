package project

import (
	"runtime"
	"sync"
)

// waitingBytes is how much source may stay parsed while it waits for its visit.
const waitingBytes = 1 << 20

// Sweep visits many files of the disk, each once. A file that is parsed for the sake of
// another is visited next, while its tree is at hand, and so is not parsed again in its turn.
type Sweep struct {
	mu sync.Mutex
	// places gives the place of each file in the list.
	places  map[string]int
	visited []bool
	waiting []waitingFile
	bytes   int
}

type waitingFile struct {
	place   int
	content *Content
}

// NewSweep starts a sweep over the files at these paths.
func (p *Project) NewSweep(paths []string) *Sweep {
	s := &Sweep{places: make(map[string]int, len(paths)), visited: make([]bool, len(paths))}
	for place, path := range paths {
		s.places[path] = place
	}
	p.sweep.Store(s)
	return s
}

// IsSwept reports whether the request goes through many of the project's files, one after another.
func (p *Project) IsSwept() bool { return p.sweep.Load() != nil }

// Visit calls visit for the file at a place in the list, unless that has been done, and then for any that wait.
func (s *Sweep) Visit(place int, visit func(place int)) {
	if s.claim(place) {
		visit(place)
	}
	for next, ok := s.next(); ok; next, ok = s.next() {
		if s.claim(next.place) {
			visit(next.place)
		}
		runtime.KeepAlive(next.content)
	}
}

func (s *Sweep) claim(place int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := !s.visited[place]
	s.visited[place] = true
	return first
}

func (s *Sweep) next() (file waitingFile, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		return file, false
	}
	// The latest lies deepest among the imports, and so brings the fewest others.
	last := len(s.waiting) - 1
	file, s.waiting[last], s.waiting = s.waiting[last], waitingFile{}, s.waiting[:last]
	s.bytes -= len(file.content.Raw)
	return file, true
}

// offer keeps a file that is being parsed, if it has yet to be visited and there is room.
func (s *Sweep) offer(path string, content *Content) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if place, listed := s.places[path]; listed && !s.visited[place] && s.bytes < waitingBytes {
		s.waiting, s.bytes = append(s.waiting, waitingFile{place, content}), s.bytes+len(content.Raw)
	}
}
