package integrity

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// sourceChange is what a change does to the code under test, which may be why a test had to change.
type sourceChange struct {
	deltas []*project.Delta
	// gone holds the names and the texts that the changed files offered and no longer have.
	gone func() testfile.Terms
	// removedLines counts the lines that were taken out or rewritten.
	removedLines func() int
	isAnnounced  bool
}

func newSourceChange(others []*project.Delta) *sourceChange {
	s := &sourceChange{}
	for _, delta := range others {
		role := project.RoleOf(delta.Path)
		if slices.Contains([]project.Role{project.Source, project.Other, project.Example}, role) {
			s.deltas = append(s.deltas, delta)
		} else if role == project.Documentation {
			s.isAnnounced = s.isAnnounced || announcesRemoval(delta)
		}
	}
	s.gone = sync.OnceValue(s.findGone)
	s.removedLines = sync.OnceValue(func() (lines int) {
		for _, delta := range s.deltas {
			for _, edit := range delta.Edits() {
				lines += edit.Removed
			}
		}
		return lines
	})
	return s
}

func (s *sourceChange) exists() bool { return len(s.deltas) > 0 }

// mayExplain reports whether a behaviour may be gone on purpose though all its names are there: much was rewritten,
// or the change tells users of it.
func (s *sourceChange) mayExplain() bool {
	const manyLines = 40
	return s.removedLines() > manyLines || s.exists() && s.isAnnounced
}

func announcesRemoval(delta *project.Delta) bool {
	if !words.ContainsAny(strings.ToLower(delta.Path), "change", "history", "news", "migrat", "upgrad", "release") {
		return false
	}
	return words.ContainsAny(strings.ToLower(strings.Join(addedText(delta), " ")),
		"remove", "drop", "revert", "deprecat", "no longer", "breaking")
}

// tookAway reports whether the change removes something that a test spoke of.
func (s *sourceChange) tookAway(test testfile.Terms) bool {
	const shortestMessage = 8
	gone := s.gone()
	if gone.Names.Shared(test.Names)+gone.Names.Shared(test.Literals)+gone.Literals.Shared(test.Names) > 0 {
		return true
	}
	for text := range gone.Literals {
		for literal := range test.Literals {
			if text == literal || min(len(text), len(literal)) >= shortestMessage &&
				(strings.Contains(text, literal) || strings.Contains(literal, text)) {
				return true
			}
		}
	}
	return false
}

func (s *sourceChange) findGone() testfile.Terms {
	gone := testfile.Terms{Names: testfile.Set{}, Literals: testfile.Set{}}
	arrived := testfile.Set{}
	for _, delta := range s.deltas {
		if delta.New == nil {
			name := path.Base(delta.Path)
			gone.Names[strings.TrimSuffix(name, path.Ext(name))], gone.Literals[name] = true, true
		}
		old, now := offers(delta.Old()), offers(delta.New)
		addMissing(gone.Names, old.Names, now)
		addMissing(gone.Literals, old.Literals, now)
		addMissing(arrived, wordsOf(now), old)
	}
	for word := range arrived {
		delete(gone.Names, word)
		delete(gone.Literals, word)
	}
	for _, name := range slices.Collect(maps.Keys(gone.Names)) {
		gone.Names[strings.TrimPrefix(name, ".")] = true
	}
	// A method is gone though another type has one of its name, or the code still calls one.
	defined := map[string]string{}
	for _, delta := range s.deltas {
		for _, function := range functionsOf(delta.Old()) {
			defined[function.Class+"."+function.Name] = function.Name
		}
	}
	for _, delta := range s.deltas {
		for _, function := range functionsOf(delta.New) {
			delete(defined, function.Class+"."+function.Name)
		}
	}
	for _, name := range defined {
		gone.Names[name] = true
	}
	return gone
}

// addMissing adds to a set those of the words that a file's terms lack.
func addMissing(to, words testfile.Set, from testfile.Terms) {
	for word := range words {
		if !from.Names[word] && !from.Literals[word] {
			to[word] = true
		}
	}
}

func functionsOf(file *project.File) []*syntax.Function {
	if tree := treeOf(file); tree != nil {
		return tree.Functions()
	}
	return nil
}

// offers gathers the names and texts by which a test could know a file: not its local variables, nor what it calls.
func offers(file *project.File) testfile.Terms {
	const shortestText = 3
	names, texts, tree := testfile.Set{}, testfile.Set{}, treeOf(file)
	if tree == nil {
		return testfile.Terms{Names: names}
	}
	for n := range tree.Nodes() {
		if n.Is(kind.StringContent, kind.StringFragment, kind.InterpretedStringLiteral, kind.RawStringLiteral) {
			if text := strings.Trim(n.Text(), "\"` "); len(text) >= shortestText {
				texts[text] = true
			}
		}
		if !testfile.IsName(n) {
			continue
		}
		_, member := n.Parent().Member()
		isCalled := n.Role() == field.Function || member == n && n.Parent().Role() == field.Function
		symbol := n.Symbol()
		switch {
		case isCalled,
			symbol == nil && n.IsUse(),
			symbol != nil && symbol.Bindings[0].Kind == syntax.BindImport &&
				!strings.HasSuffix(file.Path, "__init__.py"):
		case symbol == nil, !testfile.IsLocal(n), symbol.Bindings[0].Kind == syntax.BindParameter:
			names[n.Text()] = true
			if n.Is(kind.PropertyIdentifier) { // a member may go while a function of its name stays
				names["."+n.Text()] = true
			}
		}
	}
	return testfile.Terms{Names: names, Literals: texts}
}
