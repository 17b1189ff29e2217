package golang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// surface is a package cut down to what its users can see.
type surface struct {
	files []*ast.File
	// tags are the custom ones that any of its files mentions.
	tags []string
	cgo  bool
}

// surfaceIn has no files if the folder holds no package that parses.
func (l *loader) surfaceIn(folder string) surface {
	if !isOwn(folder) {
		return l.storedSurfaceIn(folder)
	}
	return l.readSurfaceIn(folder)
}

func (l *loader) readSurfaceIn(folder string) surface {
	files, tags, whole := l.parse(slices.DeleteFunc(slices.Clone(l.list(folder)), isTest), withoutBodies)
	if !whole {
		return surface{tags: tags}
	}
	prune(files)
	return surface{files, tags, slices.ContainsFunc(files, usesCgo)}
}

// stub is a surface as text.
type stub struct {
	Sources, Tags []string
	Cgo           bool
}

// storedSurfaceIn is for a package of Go's own or of the module cache, which does not change. Its stub is
// a small part of its source, and is kept for later requests.
func (l *loader) storedSurfaceIn(folder string) (s surface) {
	info, err := os.Stat(folder)
	if err != nil {
		return s
	}
	key := fmt.Sprintln(folder, info.ModTime().UnixNano(), l.on, l.on.noCgo, l.module.release)
	isFresh := false
	kept := project.Stored(l.tree.Project, "go stub", key, func() stub {
		s, isFresh = l.readSurfaceIn(folder), true
		return stubOf(s)
	})
	if isFresh {
		return s
	}
	s.tags, s.cgo = kept.Tags, kept.Cgo
	for _, source := range kept.Sources {
		file, err := parser.ParseFile(l.files, folder, source, parser.SkipObjectResolution)
		if err != nil {
			return l.readSurfaceIn(folder)
		}
		s.files = append(s.files, file)
	}
	return s
}

func stubOf(s surface) stub {
	kept := stub{Tags: s.tags, Cgo: s.cgo}
	for i, file := range s.files {
		if len(file.Decls) > 0 || i == 0 {
			var source strings.Builder
			raw := printer.Config{Mode: printer.RawFormat}
			_ = raw.Fprint(&source, token.NewFileSet(), file) // a builder does not fail
			kept.Sources = append(kept.Sources, source.String())
		}
	}
	return kept
}
