package script

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// guards are the ways in which a file allows for something not being there.
type guards struct {
	// mocked holds the modules that a test replaces.
	mocked map[string]bool
	// probed holds the members that are tested for, stored or named by a string. It is filled when first needed.
	probed map[string]bool
	// probedGlobals holds the same of the global object, and the names whose typeof is asked.
	probedGlobals map[string]bool
	// narrowed holds the expressions whose type a test may narrow.
	narrowed map[string]bool
}

func (p *pass) guarded() *guards {
	if p.guards != nil {
		return p.guards
	}
	p.guards = &guards{mocked: map[string]bool{}}
	if !words.ContainsAny(p.code.Source, "mock", "Mock") {
		return p.guards
	}
	for call := range p.code.Calls() {
		_, name := call.Callee.Member()
		if words.OneOf(name.Text(), "mock", "doMock", "module", "unstable_mockModule") {
			specifier := call.Arg(0)
			if specifier.Is(kind.CallExpression) { // mock(import("module"))
				specifier = jsmodules.SourceOf(specifier)
			}
			p.guards.mocked[strings.TrimPrefix(jsmodules.KeyOf(specifier), "node:")] = true
		}
	}
	return p.guards
}

func (p *pass) probes() *guards {
	g := p.guarded()
	if g.probed != nil {
		return g
	}
	g.probed, g.probedGlobals, g.narrowed = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for n := range p.code.Nodes() {
		switch object, name := n.Member(); {
		case name.Exists() && (isTested(n) || shape.IsStoredTo(n)):
			g.probe(object, name.Text())
		case n.Is(kind.String) &&
			(isTested(n) || n.Parent().Is(kind.Arguments, kind.SubscriptExpression) && n.Prev().Exists()):
			g.probe(cmp.Or(n.Prev(), n.Next()), jsmodules.KeyOf(n))
		case n.Is(kind.Identifier) && n.Parent().HasToken("typeof"):
			g.probedGlobals[n.Text()] = true
		case n.Role() == field.Function && isTested(n.Parent()):
			g.narrow(object)
		}
		if call := shape.CallTaking(n); call.Exists() && (isTested(call.Node) || isAssertion(call)) ||
			n.Parent().Is(kind.BinaryExpression) && (n.Parent().HasToken("instanceof") || n.Parent().HasToken("in")) {
			g.narrow(n)
		}
	}
	return g
}

func (g *guards) probe(object syntax.Node, name string) {
	g.probed[name] = true
	if words.OneOf(object.Unwrap().Text(), "window", "self", "global", "globalThis") {
		g.probedGlobals[name] = true
	}
}

func (g *guards) narrow(n syntax.Node) {
	if n.Is(kind.Identifier, kind.This, kind.MemberExpression) {
		g.narrowed[n.Text()] = true
	}
}

// isTested reports whether the code asks if an expression has a value, or has another ready.
func isTested(n syntax.Node) bool {
	n = shape.Wrapped(n)
	switch parent := n.Parent(); parent.Kind() {
	case kind.UnaryExpression:
		return parent.HasToken("!") || parent.HasToken("typeof") || parent.HasToken("delete")
	case kind.BinaryExpression:
		switch parent.Field(field.Operator).Text() {
		case "&&", "||", "??":
			return n.Role() == field.Left || isTested(parent)
		case "in":
			return true
		case "==", "===", "!=", "!==":
			return parent.ChildOfKind(kind.Undefined, kind.Null).Exists()
		}
		return false
	case kind.MemberExpression, kind.CallExpression, kind.SubscriptExpression:
		return parent.Child(0) == n && (parent.ChildOfKind(kind.OptionalChain).Exists() || parent.HasToken("?."))
	}
	return n.Role() == field.Condition
}

// throwsIfMissing reports whether using an undefined value in this place is an error.
func throwsIfMissing(n syntax.Node) bool {
	return n.Role() == field.Function || n.Role() == field.Constructor || n.Role() == field.Object ||
		n.Parent().Is(kind.ClassHeritage, kind.JsxOpeningElement, kind.JsxSelfClosingElement)
}

// mayFail reports whether the code around a node is ready for it to throw.
func mayFail(n syntax.Node) bool {
	for at := n; at.Exists(); at = at.Parent() {
		parent := at.Parent()
		if _, name := parent.Member(); name.Text() == "catch" && at.Role() == field.Object ||
			parent.Is(kind.TryStatement) && at.Role() == field.Body && parent.Field(field.Handler).Exists() {
			return true
		}
	}
	return isExpectedToFail(n)
}

// isExpectedToFail is true inside assert.throws(...) and expect(...).toThrow().
func isExpectedToFail(n syntax.Node) bool {
	for call := n.Enclosing(kind.CallExpression); call.Exists(); call = call.Enclosing(kind.CallExpression) {
		if callee := call.Field(field.Function); words.Has(shape.LastName(callee), "throw", "throws", "rejects") ||
			callee.Text() == "expect" && words.ContainsAny(shape.StatementOf(call).Text(), "hrow", "reject") {
			return true
		}
	}
	return false
}

// conditionOver returns the nearest condition that a node runs under.
func conditionOver(n syntax.Node) syntax.Node {
	return n.Enclosing(kind.IfStatement, kind.TernaryExpression, kind.SwitchStatement, kind.BinaryExpression).Child(0)
}

// isInUMDBranch is true in the part of a wrapper that only Node runs. A copy that is served to browsers never does.
func (p *pass) isInUMDBranch(n syntax.Node) bool {
	condition := conditionOver(n).Text()
	return strings.Contains(condition, "typeof ") && words.ContainsAny(condition, "exports", "module", "require") &&
		!jsmodules.IsModule(p.code)
}

// isWaived reports whether TypeScript was told that the line does not meet its
// types. Code that compiles may then be right, as when it tests a wrong call.
func (p *pass) isWaived(n syntax.Node) bool {
	if !p.typed {
		return false
	}
	from := min(n.Line(), shape.StatementOf(n).Line()) - 1
	for from > 1 && words.HasAnyPrefix(strings.TrimSpace(p.code.LineText(from-1)), "//") {
		from--
	}
	above := p.code.Source[p.code.LineStart(max(from, 1)):n.End()]
	header := p.code.Source[:p.code.Root().Child(0).Start()]
	return words.ContainsAny(above, "@ts-expect-error", "@ts-ignore") || strings.Contains(header, "@ts-nocheck")
}

// isAssertion reports whether a call is made only to stop the program when its argument is not as expected.
func isAssertion(call shape.Call) bool {
	return shape.IsDiscarded(call.Node) &&
		words.Has(shape.LastName(call.Callee), "assert", "asserts", "invariant", "ensure", "check", "expect", "ok")
}

// isInType reports whether a name stands where only the type checker reads it.
func isInType(n syntax.Node) bool {
	return n.Is(kind.TypeIdentifier, kind.NestedTypeIdentifier) || n.Enclosing(
		kind.TypeAnnotation, kind.TypeArguments, kind.TypeParameters, kind.TypeAliasDeclaration, kind.TypeQuery,
		kind.InterfaceDeclaration, kind.NestedTypeIdentifier, kind.ImplementsClause, kind.AmbientDeclaration,
		kind.TypePredicateAnnotation, kind.AssertsAnnotation, kind.TupleType, kind.FunctionType, kind.ObjectType,
		kind.IndexSignature, kind.ImportAlias, kind.ExportClause,
	).Exists()
}

// isInGap reports whether a node is in a statement that the grammar may have misread.
func isInGap(n syntax.Node) bool {
	return n.File().Root().HasError() && (shape.StatementOf(n).HasError() || n.Enclosing(kind.Error).Exists())
}
