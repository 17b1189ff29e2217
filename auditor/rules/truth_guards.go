package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// reportFailure reports code that raises exception when it runs, unless the
// code around it expects that or keeps it to another Python.
func (p *Pass) reportFailure(at syntax.Node, exception string, note Note) {
	const farthest = 64 // keeps a long chain of faults linear
	child := at
	for range farthest {
		switch guardBy(p, child.Parent(), child, exception) {
		case guardedOnPurpose:
			return
		case guardedBroadly:
			note.Advice = true
		}
		child = child.Parent()
	}
	if note.Advice {
		note.Severity = cmp.Or(note.Severity, audit.Medium)
	}
	p.Report(at, note)
}

type guarding uint8

const (
	unguarded      guarding = iota
	guardedBroadly          // by a handler that catches much else too
	guardedOnPurpose
)

// guardBy tells how parent shields its child from an exception.
func guardBy(p *Pass, parent, child syntax.Node, exception string) guarding {
	var test syntax.Node
	switch parent.Kind() {
	case kind.TryStatement:
		return guardByTry(p, parent, child, exception)
	case kind.WithStatement: // suppress(...), pytest.raises(...) and the like
		if clause := parent.ChildOfKind(
			kind.WithClause,
		); child != clause &&
			expectsFailure(guardText(clause), exception) {
			return guardedOnPurpose
		}
	case kind.ArgumentList: // assertRaises(TypeError, lambda: ...)
		if child.Is(kind.Lambda) && expectsFailure(guardText(parent.Child(0)), exception) {
			return guardedOnPurpose
		}
	case kind.IfStatement, kind.ElifClause:
		test = parent.Field(field.Condition)
	case kind.ConditionalExpression:
		test = parent.Child(1)
	case kind.BooleanOperator:
		test = parent.Field(field.Left)
	}
	if test.Exists() && test != child && testsThePython(guardText(test)) {
		return guardedOnPurpose
	}
	return unguarded
}

// guardText is enough of a header to recognise a guard by.
func guardText(n syntax.Node) string { return n.Text()[:min(n.End()-n.Start(), 200)] }

func expectsFailure(header, exception string) bool {
	return strings.Contains(header, exception) || strings.Contains(header, "aises(")
}

// testsThePython reports whether a condition asks what this interpreter is or has.
func testsThePython(condition string) bool {
	condition = strings.ToLower(condition)
	return slices.ContainsFunc([]string{
		"sys.version",
		"version_info",
		"hexversion",
		"python_version",
		"platform",
		"os.name",
		"implementation",
		"py2",
		"py3",
		"python2",
		"python3",
		"pypy",
		"jython",
		"ironpython",
		"hasattr(",
		" in dir(",
		" in locals(",
		" in vars(",
		"is bytes",
		"is not bytes",
		"str == bytes",
		"str != bytes",
		"bytes is str",
		"bytes is not str",
	}, func(sign string) bool { return strings.Contains(condition, sign) })
}

func guardByTry(p *Pass, try, child syntax.Node, exception string) guarding {
	if child.Is(kind.ExceptClause) {
		// A handler for a missing name, or for a signature that does not fit, holds the spelling of another version.
		if caught := guardText(child.Child(0)); caught == exception {
			return guardedOnPurpose
		} else if caught == "ImportError" || caught == "AttributeError" {
			return guardedBroadly
		}
	}
	if child.Role() != field.Body {
		return unguarded
	}
	type key struct {
		try       syntax.Node
		exception string
	}
	return memo(p, key{try, exception}, func() (best guarding) {
		for handler := range try.Children() {
			if handler.Is(kind.ExceptClause) {
				best = max(best, guardByHandler(handler.Child(0), exception))
			}
		}
		return best
	})
}

func guardByHandler(caught syntax.Node, exception string) guarding {
	if caught.Is(kind.AsPattern) {
		caught = caught.Child(0)
	}
	switch text := guardText(caught); {
	case caught.Is(kind.Block), text == "Exception", text == "BaseException":
		if exception == "ImportError" {
			return guardedOnPurpose // an import is put in a try only to find out whether it works
		}
		return guardedBroadly
	case exception == "TypeError" && text != exception && strings.Contains(text, exception):
		return guardedBroadly // (TypeError, ValueError) is there for bad data
	case strings.Contains(text, exception), exception == "ImportError" && strings.Contains(text, "ModuleNotFoundError"):
		return guardedOnPurpose
	}
	return unguarded
}
