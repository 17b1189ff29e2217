package uses

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Guarded lowers the certainty of a failure that the code around it expects, or keeps to another Python.
func Guarded(file *flow.Facts, at syntax.Node, exception string, certainty Certainty) Certainty {
	child := at
	for range shape.MostAncestors {
		switch guardBy(file, child.Parent(), child, exception) {
		case guardedOnPurpose:
			return Excused
		case guardedBroadly:
			certainty = min(certainty, Likely)
		}
		child = child.Parent()
	}
	return certainty
}

type guarding uint8

const (
	unguarded      guarding = iota
	guardedBroadly          // by a handler that catches much else too
	guardedOnPurpose
)

// guardBy tells how parent shields its child from an exception.
func guardBy(file *flow.Facts, parent, child syntax.Node, exception string) guarding {
	var test syntax.Node
	switch parent.Kind() {
	case kind.TryStatement:
		return guardByTry(file, parent, child, exception)
	case kind.WithStatement: // suppress(...), pytest.raises(...) and the like
		if clause := parent.ChildOfKind(kind.WithClause); child != clause &&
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
		"sys.version", "version_info", "hexversion", "python_version", "platform", "os.name", "implementation",
		"py2", "py3", "python2", "python3", "pypy", "jython", "ironpython", "hasattr(", " in dir(",
		" in locals(", " in vars(", "is bytes", "is not bytes", "str == bytes", "str != bytes", "bytes is str",
		"bytes is not str",
	}, func(sign string) bool { return strings.Contains(condition, sign) })
}

func guardByTry(file *flow.Facts, try, child syntax.Node, exception string) guarding {
	if child.Is(kind.ExceptClause) {
		// A handler for a missing name, or for a signature that does not fit, holds the spelling of another version.
		caught := guardText(child.Child(0))
		if caught, _, _ = strings.Cut(caught, " as "); caught == exception {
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
	return flow.Memo(file, key{try, exception}, func() (best guarding) {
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

// dependsOnVersion reports whether a place may run only with another release of an installed package.
func dependsOnVersion(at syntax.Node) bool {
	mentionsVersion := func(n syntax.Node) bool {
		return n.Is(kind.Identifier) && strings.Contains(strings.ToLower(n.Text()), "version")
	}
	isFlag := func(n syntax.Node) bool {
		return mentionsVersion(n) || n.Is(kind.Identifier) && words.IsConstantName(n.Text())
	}
	for above := range shape.Above(at) {
		test := above.Field(field.Condition)
		if above.Is(kind.ConditionalExpression) {
			test = above.Child(1)
		}
		if shape.Glance(test, isFlag).Exists() {
			return true
		}
	}
	frame := shape.FrameOf(at)
	return frame.IsFunction() && shape.Glance(frame.Field(field.Body), func(n syntax.Node) bool {
		return n.Is(kind.IfStatement) && shape.Glance(n.Field(field.Condition), mentionsVersion).Exists()
	}).Exists()
}

// isForTypeCheckers is true under `if TYPE_CHECKING`.
func isForTypeCheckers(at syntax.Node) bool {
	return shape.Nearest(at, func(n syntax.Node) bool {
		return n.Is(kind.IfStatement) && strings.Contains(guardText(n.Field(field.Condition)), "TYPE_CHECKING")
	}).Exists()
}

// IsUnevaluatedAnnotation is true in an annotation that no supported Python evaluates by itself.
func IsUnevaluatedAnnotation(file *flow.Facts, n syntax.Node) bool {
	type key struct{}
	postponed := flow.Memo(file, key{}, func() bool {
		return slices.ContainsFunc(file.File.Imports(),
			func(i *syntax.Import) bool { return i.Target == "__future__.annotations" })
	})
	annotation := AnnotationAround(n)
	return annotation.Exists() &&
		(postponed || annotation.Parent().Is(kind.Assignment) && n.Scope().Kind == syntax.FunctionScope)
}

// AnnotationAround returns the outermost annotation near above n, if there is one.
func AnnotationAround(n syntax.Node) (annotation syntax.Node) {
	for range 32 {
		if n = n.Parent(); n.Is(kind.Type) {
			annotation = n
		} else if n.Is(kind.Block, kind.None) {
			break
		}
	}
	return annotation
}
