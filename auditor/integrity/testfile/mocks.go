package testfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// mock is a function, or a whole module, that a test replaces.
type mock struct {
	at, scope syntax.Node
	// owner is the last name of the module, class or object that has the function.
	owner, name string
	module      string
}

func (f *File) findMocks() {
	for _, n := range f.branches {
		m, found := mockAt(n)
		if !found {
			continue
		}
		unit := f.unitAt(n)
		m.at, m.scope = n, unit.Node
		if n.Enclosing(kind.WithClause).Exists() {
			m.scope = n.Enclosing(kind.WithStatement)
		} else if unit.Kind == Outside || isSetUp(unit) {
			m.scope = groupAround(n)
		}
		f.mocks = append(f.mocks, m)
	}
}

func mockAt(n syntax.Node) (mock, bool) {
	if n.Is(kind.Assignment, kind.AssignmentExpression, kind.AssignmentStatement) {
		target, value := Bare(n.Field(field.Left)), Bare(n.Field(field.Right))
		maker, _ := value.AsCall()
		object, _ := target.Member()
		isFake := value.IsFunction() || words.ContainsAny(maker.Callee.Text(), "Mock", "jest.fn", "vi.fn", "mock.fn")
		return mock{owner: LastName(object), name: LastName(target)},
			isFake && !IsLocal(target) && (value.ChildCount() > 0 && IsConstant(resultOf(value)) || maker.Exists())
	}
	call, isCall := n.AsCall()
	if !isCall {
		return mock{}, false
	}
	name := LastName(call.Callee)
	if !words.OneOf(name, "patch", "object", "setattr", "mock", "doMock", "spyOn", "stub", "method", "replace") ||
		words.ContainsAny(call.Text(), "wraps=", "importActual", "requireActual", "importOriginal", "spy: true") {
		return mock{}, false
	}
	isLibrary := words.ContainsAny(call.Callee.Text(), "patch", "jest.", "vi.", "sinon.", "mock.")
	first, isNamed := Literal(call.Arg(0))
	second, _ := Literal(call.Arg(1))
	switch {
	case !isLibrary, name == "spyOn" && !strings.HasPrefix(LastName(n.Parent()), "mock"),
		name == "method" && !call.Arg(2).Exists():
		return mock{}, false
	case words.OneOf(name, "mock", "doMock"):
		return mock{module: first}, isNamed
	case isNamed:
		parts := strings.Split("."+first, ".")
		return mock{owner: parts[len(parts)-2], name: parts[len(parts)-1]}, true
	}
	owner := call.Arg(0)
	if LastName(owner) == "prototype" {
		owner = owner.Child(0)
	}
	return mock{owner: LastName(owner), name: second}, second != ""
}

// resultOf returns what a function of one expression, or of one return statement, gives.
func resultOf(function syntax.Node) syntax.Node {
	body := function.Field(field.Body)
	if body.Is(kind.Block, kind.StatementBlock) && body.ChildCount() == 1 {
		return body.Child(0).Child(0)
	}
	return body
}

// Subject returns the call whose result a check looks at.
func (c *Check) Subject() (syntax.Call, bool) {
	n := c.Actual
	for range 6 {
		n = Bare(cmp.Or(lengthOf(n), n))
		if call, isCall := n.AsCall(); isCall {
			return call, true
		}
		if n.Is(kind.Attribute, kind.MemberExpression, kind.Subscript, kind.SubscriptExpression) {
			n = n.Child(0)
		} else {
			n = ValueOf(n)
		}
	}
	return syntax.Call{}, false
}

func (f *File) isOfMock(check *Check) bool {
	if len(f.mocks) == 0 {
		return false
	}
	call, found := check.Subject()
	if !found || call.Is(kind.NewExpression) ||
		words.ContainsAny(check.Node.Text(), "Called", "called", "call_", ".mock.") {
		return false
	}
	object, _ := call.Callee.Member()
	maker, _ := object.Maker()
	var module string
	if symbol := cmp.Or(object, call.Callee).Symbol(); symbol != nil && symbol.Bindings[0].Import != nil {
		module = symbol.Bindings[0].Import.Module
	}
	return slices.ContainsFunc(f.mocks, func(m mock) bool {
		if m.module != "" {
			return m.module == module && strings.HasPrefix(module, ".")
		}
		return m.name == LastName(call.Callee) && m.scope.Contains(call.Node) && m.at.Start() < call.Start() &&
			(m.owner == LastName(object) || m.owner != "" && m.owner == LastName(maker.Callee) ||
				!object.Exists() && (m.owner == "__name__" || strings.HasPrefix(m.owner, "test_")))
	})
}
