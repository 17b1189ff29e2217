// Package testfile reads a file of tests: which tests it holds, which of them run, and what each one checks.
//
// It knows pytest, unittest, node:test, jest, vitest, mocha, chai, Go's testing and testify by their shapes. It reads
// one file, and runs nothing.
package testfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// File is a file of tests, or of their helpers.
type File struct {
	Path   string
	Syntax *syntax.File
	// Units start with the one that is Outside.
	Units []*Unit
	// Focus are the marks, such as .only, that keep every other test from running.
	Focus []syntax.Node
	// IsSupport marks a file with no tests, whose functions are there for other files to call.
	IsSupport bool

	units   map[syntax.Node]*Unit
	helpers map[string]*Unit
	mocks   []mock
	// branches are the nodes that could be a check, a mock or a skip.
	branches []syntax.Node
}

// Kind tells what a unit is.
type Kind int

// The kinds of unit.
const (
	Outside Kind = iota // what is in no test or helper, such as a shared table
	Test
	Helper
)

// Unit is a part of a file that holds checks.
type Unit struct {
	File *File
	Kind Kind
	// Title is the unit's own name. Name adds its class or the groups around it.
	Title, Name string
	Node, Body  syntax.Node
	// Parent is the test that this one is a subtest of.
	Parent      *Unit
	HasSubtests bool
	Checks      []*Check
	// Skip is nil for a test that runs, or that is skipped only where it cannot run.
	Skip *Skip
}

// Read finds the tests and the checks in a file.
func Read(name string, tree *syntax.File) *File {
	f := Outline(name, tree)
	f.ReadBut(nil)
	return f
}

// Outline finds only the tests, and not what they check or whether they run.
func Outline(name string, tree *syntax.File) *File {
	f := &File{Path: name, Syntax: tree, units: map[syntax.Node]*Unit{}, helpers: map[string]*Unit{}}
	f.add(Outside, "", path.Base(name), tree.Root(), tree.Root())
	switch tree.Language {
	case audit.Python:
		f.findPythonTests()
	case audit.Go:
		f.findGoTests()
	case audit.JavaScript, audit.TypeScript, audit.TSX:
		f.findScriptTests()
	}
	f.IsSupport = !f.HasTests()
	return f
}

// ReadBut completes an outline, as if some of its tests were not there.
func (f *File) ReadBut(tests []*Unit) {
	f.findHelpers()
	left := map[syntax.Node]bool{}
	for _, test := range tests {
		left[test.Node] = true
	}
	f.Units = slices.DeleteFunc(f.Units, func(u *Unit) bool {
		for u.Parent != nil {
			u = u.Parent
		}
		return left[u.Node]
	})
	f.Syntax.Root().Walk(func(n syntax.Node) bool {
		isBranch := n.Is(kind.ReturnStatement) || n.Child(0).Exists() && !left[n]
		if isBranch {
			f.branches = append(f.branches, n)
		}
		return isBranch
	})
	f.findMocks()
	f.findChecks()
	f.findSkips()
}

// Statement is the statement or the declaration that the unit is.
func (u *Unit) Statement() syntax.Node {
	if u.Node.Parent().Is(kind.ExpressionStatement) {
		return u.Node.Parent()
	}
	return u.Node
}

// Helper returns the function of that name which is not a test, or nil.
func (f *File) Helper(name string) *Unit { return f.helpers[name] }

// HasTests reports whether the file holds a test.
func (f *File) HasTests() bool {
	return slices.ContainsFunc(f.Units, func(u *Unit) bool { return u.Kind == Test })
}

func (f *File) add(of Kind, group, title string, whole, body syntax.Node) *Unit {
	unit := &Unit{File: f, Kind: of, Title: title, Name: group + title, Node: whole, Body: body}
	if outer := f.unitAt(whole); outer != nil && outer.Kind == Test {
		unit.Parent, outer.HasSubtests = outer, true
	}
	f.Units, f.units[whole] = append(f.Units, unit), unit
	return unit
}

func (f *File) unitAt(n syntax.Node) *Unit {
	for ; n.Exists(); n = n.Parent() {
		if unit := f.units[n]; unit != nil {
			return unit
		}
	}
	return nil
}

func (f *File) findHelpers() {
	for _, function := range f.Syntax.Functions() {
		if function.Name == "" || function.Whole.Is(kind.Pair) || f.unitAt(function.Node).Kind != Outside {
			continue
		}
		group := ""
		if function.Class != "" {
			group = function.Class + "."
		}
		f.helpers[function.Name] = f.add(Helper, group, function.Name, function.Whole, function.Body)
	}
}

// Runs reports whether the unit's checks count in a run of the tests.
func (u *Unit) Runs() bool {
	if u.Kind != Helper {
		return u.Skip == nil || !u.Skip.Certain
	}
	return isSetUp(u) || u.File.IsSupport || strings.Count(u.File.Syntax.Source, u.Title) > 1
}

// Strength is that of the unit's strongest check.
func (u *Unit) Strength() Strength { return u.strength(3) }

func (u *Unit) strength(depth int) (best Strength) {
	for _, check := range u.Checks {
		switch {
		case check.Dead != "", check.Form == Row:
		case check.Helper == nil:
			best = max(best, check.Strength)
		case depth > 0:
			best = max(best, check.Helper.strength(depth-1))
		}
	}
	return best
}

// Head is the node on whose line the unit is named.
func (u *Unit) Head() syntax.Node {
	if parent := u.Body.Parent(); u.File.Syntax.Language == audit.Python {
		return cmp.Or(parent, u.Node)
	}
	return u.Node
}

// IsCollected reports whether a test runner, as it comes, looks for tests in a file of this name.
func IsCollected(file string) bool {
	name, folders := path.Base(file), strings.Split(path.Dir(file), "/")
	stem := strings.TrimSuffix(name, path.Ext(name))
	isHidden := func(part string) bool { return part != "." && strings.HasPrefix(part, ".") }
	switch path.Ext(name) {
	case ".py":
		return !slices.ContainsFunc(folders, isHidden) &&
			(strings.HasPrefix(stem, "test") || strings.HasSuffix(stem, "_test"))
	case ".go":
		return strings.HasSuffix(stem, "_test") && !slices.ContainsFunc(append(folders, name), func(part string) bool {
			return isHidden(part) || part == "testdata" || strings.HasPrefix(part, "_")
		})
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return words.HasAnySuffix(stem, ".test", ".spec", "_test", "-test", "-spec") ||
			words.HasAnyPrefix(stem, "test-") ||
			stem == "test" ||
			slices.Contains(folders, "test") ||
			slices.Contains(folders, "__tests__")
	}
	return false
}
