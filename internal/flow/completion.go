package flow

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// FallsThrough reports whether control can reach the end of a statement. In doubt it cannot.
func FallsThrough(f *Facts, n Node) bool {
	falls := func(part Node) bool { return FallsThrough(f, part) }
	switch n.Kind() {
	case kind.Block:
		return !shape.AnyChild(n, func(statement Node) bool { return !falls(statement) })
	case kind.IfStatement:
		blocks, complete := Arms(n)
		return !complete && !comparesWithMembers(n) && !endsWithComplement(n) || slices.ContainsFunc(blocks, falls)
	case kind.WithStatement, kind.ElseClause, kind.ExceptClause, kind.ExceptGroupClause, kind.FinallyClause,
		kind.CaseClause:
		return falls(n.LastChild())
	case kind.TryStatement:
		return tryFallsThrough(n, falls)
	case kind.MatchStatement:
		return shape.AnyChild(n.Field(field.Body), falls) || !mayBeExhaustive(f, n)
	case kind.WhileStatement, kind.ForStatement:
		return !IsEndless(n) && falls(n.Field(field.Alternative)) || IsBrokenOutOf(n)
	case kind.AssertStatement:
		return !n.Child(0).Is(kind.False) && !shape.IsNumber(n.Child(0), 0)
	case kind.ExpressionStatement:
		return !neverReturns(f, n.Child(0))
	}
	return !IsExit(n)
}

func tryFallsThrough(try Node, falls func(Node) bool) bool {
	handled := shape.AnyChild(
		try,
		func(part Node) bool { return part.Is(kind.ExceptClause, kind.ExceptGroupClause) && falls(part) },
	)
	return (handled || falls(try.Field(field.Body)) && falls(try.ChildOfKind(kind.ElseClause))) &&
		falls(try.ChildOfKind(kind.FinallyClause))
}

// comparesWithMembers reports whether an if chain may list all the members of an enum, a Literal or a union.
func comparesWithMembers(chain Node) bool {
	condition := chain.Field(field.Condition)
	subject, operator, member := shape.Operation(condition)
	closed := shape.Calls(condition, "isinstance") ||
		words.OneOf(operator, "==", "is") && (member.Is(kind.Attribute) || IsClosedChoice(subject))
	return closed && (chain.Field(field.Alternative).Exists() || chain.Prev().Is(kind.IfStatement))
}

func IsClosedChoice(subject Node) bool {
	bindings := BindingsOf(subject)
	if len(bindings) == 0 {
		return false
	}
	head, _ := AnnotationParts(bindings[0].Type)
	return head == "bool" || head != "" && typeNamed(head) == UnknownType
}

// mayBeExhaustive is false only where the subject is an open type and no case takes the rest.
func mayBeExhaustive(f *Facts, match Node) bool {
	subject := match.Field(field.Subject)
	if known := f.TypeOf(subject); known != TextType && known != IntegerType || IsClosedChoice(subject) {
		return true
	}
	return shape.AnyChild(match.Field(field.Body), func(clause Node) bool {
		pattern := clause.Child(0).Child(0)
		return !clause.Field(field.Guard).Exists() && !shape.IsScalar(pattern) && !pattern.Is(kind.UnionPattern)
	})
}

// endsWithComplement reports whether an elif tests the exact opposite of its if.
func endsWithComplement(chain Node) bool {
	left, operator, right := shape.Operation(chain.Field(field.Condition))
	again, opposite, same := shape.Operation(chain.LastChild().Field(field.Condition))
	return shape.SamePath(left, again) && right.Text() == same.Text() &&
		words.OneOf(operator+" "+opposite, "< >=", ">= <", "> <=", "<= >", "== !=", "!= ==")
}

func neverReturns(f *Facts, n Node) bool {
	if n.Is(kind.Await) {
		n = n.Child(0)
	}
	call := shape.CallAt(n)
	if function := CalledFunction(&call); function != nil && function.Result.Exists() {
		return words.Has(function.Result.Text(), "Never") || strings.HasSuffix(function.Result.Text(), "NoReturn")
	}
	return EndsProcess(n) ||
		!IsLogging(call) && words.Has(call.Method, "raise", "reraise", "abort", "exit", "fail", "error", "die",
			"never", "throw", "unreachable") &&
			call.Method != "raise_for_status"
}
