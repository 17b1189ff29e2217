// Package flow knows how control moves through a function, what each value
// can be, and where it came from.
//
// It never runs its input and does no I/O. Every answer takes time in
// proportion to the code that it is about, and is the cautious one where a
// budget runs out.
package flow

import (
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Node is a place in the tree.
type Node = syntax.Node

// Facts answers questions about one file, and remembers its answers. It is not safe for concurrent use.
type Facts struct {
	File *syntax.File

	memos     map[any]any
	graphs    []framed
	following int // how many calls of Follow are open
}

// Of returns the facts of a file, which are worked out as they are asked for.
func Of(file *syntax.File) *Facts { return &Facts{File: file, memos: map[any]any{}} }

// Memo computes a value once per file and key. Give each use a key type of its own.
func Memo[K comparable, V any](f *Facts, key K, compute func() V) V {
	if known, ok := f.memos[key]; ok {
		return known.(V)
	}
	value := compute()
	f.memos[key] = value
	return value
}

// Follow is Memo for a question that leads from one variable to the next. A
// cycle, or a chain too long to follow, gets the zero value.
func Follow[K comparable, V any](f *Facts, key K, compute func() V) (value V) {
	if known, ok := f.memos[key]; ok {
		return known.(V)
	}
	if f.following >= shape.MostBindings {
		return value
	}
	f.memos[key] = value
	f.following++
	value = compute()
	f.following--
	f.memos[key] = value
	return value
}
