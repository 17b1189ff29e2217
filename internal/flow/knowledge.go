package flow

import (
	"strings"

	"github.com/auditgate/auditgate/internal/flow/graph"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// knowledge tells the graph which ways values rule out.
type knowledge struct{ *Facts }

// Truth asks the evaluator, but only of a condition that is made of constants: it runs the whole function.
func (k knowledge) Truth(condition Node) (truth, known bool) {
	if shape.LastName(condition) == "TYPE_CHECKING" {
		return false, true
	}
	left, _, right := shape.Operation(condition)
	if !isConstant(condition) && (!isConstant(left) || !isConstant(right)) {
		return false, false
	}
	return k.ValueOf(condition).Truth()
}

// isConstant reports whether an expression is a literal, or a name that is given one and nothing else.
func isConstant(n Node) bool {
	if bindings := BindingsOf(n); len(bindings) == 1 && bindings[0].Kind == syntax.BindAssignment {
		n = bindings[0].Value
	}
	return n.Is(kind.True, kind.False) || shape.IsScalar(n)
}

func (k knowledge) NeverReturns(n Node) graph.Answer {
	call := shape.CallAt(n)
	if EndsProcess(n) {
		return graph.Yes
	}
	doubted := soundsFinal(call.Method) && !IsLogging(call) ||
		words.HasAnyPrefix(call.Method, "fatal", "Fatal", "panic", "Panic", "DPanic", "Exit") ||
		call.Method == "Crit" || call.Method == "Log" && words.Has(call.Arg(0).Quote(), "fatal", "panic")
	if function := CalledFunction(&call); function != nil {
		result, last := function.Result.Text(), function.Body.LastChild()
		doubted = doubted && result == "" || words.Has(result, "Never") || strings.HasSuffix(result, "NoReturn") ||
			last.Is(kind.RaiseStatement, kind.ThrowStatement) || EndsProcess(last.Child(0))
	}
	if doubted {
		return graph.Maybe
	}
	return graph.No
}

func soundsFinal(name string) bool {
	return name != "raise_for_status" && words.Has(name, "raise", "reraise", "abort", "exit", "fail", "panic",
		"error", "die", "never", "throw", "unreachable", "skip", "usage")
}

func (k knowledge) MayListAll(choice Node) bool {
	switch choice.Kind() {
	case kind.IfStatement:
		return comparesWithMembers(choice) || endsWithComplement(choice)
	case kind.MatchStatement:
		subject := choice.Field(field.Subject)
		known := k.TypeOf(subject)
		return known != TextType && known != IntegerType || isClosedChoice(subject)
	}
	return true
}

func (knowledge) NeverRunsOut(iterated Node) bool { return neverRunsOut(iterated) }

// comparesWithMembers reports whether an if chain may list all the members of an enum, a Literal or a union.
func comparesWithMembers(chain Node) bool {
	if !chain.Field(field.Alternative).Exists() && !chain.Prev().Is(kind.IfStatement) &&
		!chain.Parent().Is(kind.ElseClause, kind.IfStatement) {
		return false
	}
	condition := chain.Field(field.Condition).Unwrap()
	subject, operator, member := shape.Operation(condition)
	return shape.Calls(condition, "isinstance") ||
		words.OneOf(operator, "==", "is") &&
			(member.Is(kind.Attribute, kind.MemberExpression, kind.SelectorExpression) || isClosedChoice(subject))
}

func isClosedChoice(subject Node) bool {
	bindings := BindingsOf(subject)
	if len(bindings) == 0 {
		return false
	}
	head, _ := AnnotationParts(bindings[0].Type)
	return head == "bool" || head != "" && typeNamed(head) == UnknownType
}

// endsWithComplement reports whether an elif tests the exact opposite of its if.
func endsWithComplement(chain Node) bool {
	left, operator, right := shape.Operation(chain.Field(field.Condition))
	again, opposite, same := shape.Operation(chain.LastChild().Field(field.Condition))
	return again.Exists() && shape.SamePath(left, again) && right.Text() == same.Text() &&
		words.OneOf(operator+" "+opposite, "< >=", ">= <", "> <=", "<= >", "== !=", "!= ==")
}
