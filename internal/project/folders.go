package project

import (
	"iter"
	"path"
	"path/filepath"
	"strings"
)

// FoldersAbove yields the folder of a file, then each one above it, up to the root. It yields none outside the root.
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(file); !IsOutside(dir) && yield(dir) && dir != "."; {
			dir = path.Dir(dir)
		}
	}
}

// IsOutside reports whether a clean, slash-separated path leads out of the root.
func IsOutside(name string) bool {
	return name == ".." || strings.HasPrefix(name, "../") || path.IsAbs(name) || filepath.IsAbs(name)
}
