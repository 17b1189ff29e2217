package process

import (
	"bytes"
	"strings"
)

// Tail is a writer that keeps the end of what it is given.
type Tail struct {
	size    int
	kept    []byte
	written int
}

// NewTail returns a Tail that keeps up to size bytes.
func NewTail(size int) *Tail { return &Tail{size: size} }

func (t *Tail) Write(data []byte) (int, error) {
	t.written += len(data)
	if t.kept = append(t.kept, data...); len(t.kept) > 2*t.size {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.size:]...)
	}
	return len(data), nil
}

// Cut reports whether the start was dropped.
func (t *Tail) Cut() bool { return t.written > t.size }

// String returns the text as valid UTF-8. A line that lost its start is left
// out whole, since half a secret would not be recognised and masked.
func (t *Tail) String() string {
	text := t.kept
	if t.Cut() {
		_, text, _ = bytes.Cut(text[len(text)-t.size:], []byte("\n"))
	}
	return strings.ToValidUTF8(string(text), "?")
}
