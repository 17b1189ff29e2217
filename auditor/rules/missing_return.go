package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var missingReturn = &Rule{
	Name: "missing-return", Category: audit.Logic, Severity: audit.Low, CWE: 394, Languages: python, WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a function that is declared to return a value and has a path that returns none.",
		Why:     "The caller gets None and fails somewhere else.",
		Example: "def sign(n: int) -> str:\n    if n > 0:\n        return \"+\"",
		Instead: "def sign(n: int) -> str:\n    if n > 0:\n        return \"+\"\n    return \"-\"",
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		if !promisesValue(function) || placeholderOf(function) != noPlaceholder {
			return
		}
		place := find(function.Body, func(n Node) bool { return n.Is(kind.ReturnStatement) && !n.Child(0).Exists() })
		if !place.Exists() && fallsThrough(p, function.Body) {
			place = function.Node
		}
		if place.Exists() && !p.isGenerator(function) {
			p.Report(place, Note{
				Message: function.Name + " is declared to return " + brief(
					function.Result,
				) + ", but one path returns None",
				Fix: "return a value or raise on every path",
			})
		}
	},
}

// promisesValue reports whether the declared result rules None out. An alias or a type variable may not.
func promisesValue(function *syntax.Function) bool {
	head, arguments := annotationParts(function.Result)
	switch head {
	case "", "None", "Optional", "Any", "object", "NoReturn", "Never", "Annotated":
		return false
	case "Union":
		return !hasWord(arguments, "None", "Any", "Optional")
	}
	bindings := bindingsOf(function.Result.Child(0))
	return len(bindings) == 0 || bindings[0].Kind == syntax.BindClass || bindings[0].Kind == syntax.BindImport
}

// fallsThrough reports whether control can reach the end of a statement. In doubt it cannot.
func fallsThrough(p *Pass, n Node) bool {
	falls := func(part Node) bool { return fallsThrough(p, part) }
	switch n.Kind() {
	case kind.Block:
		return !anyChild(n, func(statement Node) bool { return !falls(statement) })
	case kind.IfStatement:
		blocks, complete := arms(n)
		return !complete && !comparesWithMembers(n) && !endsWithComplement(n) || slices.ContainsFunc(blocks, falls)
	case kind.WithStatement,
		kind.ElseClause,
		kind.ExceptClause,
		kind.ExceptGroupClause,
		kind.FinallyClause,
		kind.CaseClause:
		return falls(n.LastChild())
	case kind.TryStatement:
		return tryFallsThrough(n, falls)
	case kind.MatchStatement:
		return anyChild(n.Field(field.Body), falls) || !mayBeExhaustive(p, n)
	case kind.WhileStatement, kind.ForStatement:
		return !isEndless(n) && falls(n.Field(field.Alternative)) || isBrokenOutOf(n)
	case kind.AssertStatement:
		return !n.Child(0).Is(kind.False) && !isNumber(n.Child(0), 0)
	case kind.ExpressionStatement:
		return !neverReturns(p, n.Child(0))
	}
	return !isExit(n)
}

func tryFallsThrough(try Node, falls func(Node) bool) bool {
	handled := anyChild(
		try,
		func(part Node) bool { return part.Is(kind.ExceptClause, kind.ExceptGroupClause) && falls(part) },
	)
	return (handled || falls(try.Field(field.Body)) && falls(try.ChildOfKind(kind.ElseClause))) &&
		falls(try.ChildOfKind(kind.FinallyClause))
}

// comparesWithMembers reports whether an if chain may list all the members of an enum, a Literal or a union.
func comparesWithMembers(chain Node) bool {
	condition := chain.Field(field.Condition)
	subject, operator, member := operation(condition)
	closed := calls(condition, "isinstance") ||
		oneOf(operator, "==", "is") && (member.Is(kind.Attribute) || isClosedChoice(subject))
	return closed && (chain.Field(field.Alternative).Exists() || chain.Prev().Is(kind.IfStatement))
}

func isClosedChoice(subject Node) bool {
	bindings := bindingsOf(subject)
	if len(bindings) == 0 {
		return false
	}
	head, _ := annotationParts(bindings[0].Type)
	return head == "bool" || head != "" && typeNamed(head) == unknownType
}

// mayBeExhaustive is false only where the subject is an open type and no case takes the rest.
func mayBeExhaustive(p *Pass, match Node) bool {
	subject := match.Field(field.Subject)
	if known := p.typeOf(subject); known != textType && known != integerType || isClosedChoice(subject) {
		return true
	}
	return anyChild(match.Field(field.Body), func(clause Node) bool {
		pattern := clause.Child(0).Child(0)
		return !clause.Field(field.Guard).Exists() && !isScalar(pattern) && !pattern.Is(kind.UnionPattern)
	})
}

// endsWithComplement reports whether an elif tests the exact opposite of its if.
func endsWithComplement(chain Node) bool {
	left, operator, right := operation(chain.Field(field.Condition))
	again, opposite, same := operation(chain.LastChild().Field(field.Condition))
	return samePath(left, again) && right.Text() == same.Text() &&
		oneOf(operator+" "+opposite, "< >=", ">= <", "> <=", "<= >", "== !=", "!= ==")
}

func neverReturns(p *Pass, n Node) bool {
	if n.Is(kind.Await) {
		n = n.Child(0)
	}
	call := callAt(n)
	if function := p.calledFunction(&call); function != nil && function.Result.Exists() {
		return hasWord(function.Result.Text(), "Never") || strings.HasSuffix(function.Result.Text(), "NoReturn")
	}
	return endsProcess(n) ||
		!isLogging(call) && hasWord(call.Method, "raise", "reraise", "abort", "exit", "fail", "error", "die",
			"never", "throw", "unreachable") &&
			call.Method != "raise_for_status"
}
