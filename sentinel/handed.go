package sentinel

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// isHandedOn reports whether a reference to the callable name lets other code
// call it. One that is only inspected, compared or used as a type does not.
func isHandedOn(n syntax.Node, name string) bool {
	if n.Kind() == kind.Subscript && n.Child(0).Refers(name) { // Popen[bytes] is a type
		return false
	}
	listed := false // n is now a container that holds the callable
	for range syntax.MaxBrackets {
		parent := n.Parent()
		switch parent.Kind() {
		case kind.Tuple, kind.List, kind.Set, kind.Array, kind.ExpressionList:
			listed = true
		case kind.ParenthesizedExpression, kind.AsExpression, kind.SatisfiesExpression, kind.NonNullExpression,
			kind.TypeAssertion, kind.SequenceExpression, kind.BooleanOperator, kind.InstantiationExpression:
		case kind.ConditionalExpression, kind.TernaryExpression:
			if n.Role() == field.Condition || n.PrevPart().IsToken("if") {
				return false
			}
		case kind.BinaryExpression:
			if !slices.Contains([]string{"||", "&&", "??"}, parent.Field(field.Operator).Text()) ||
				n.NextPart().IsToken("&&") {
				return false
			}
		default:
			return escapesFrom(n, name, listed)
		}
		n = parent
	}
	return true
}

// goesNoFurther holds where a value is only looked at.
func goesNoFurther(n syntax.Node) bool {
	switch n.Parent().Kind() {
	case kind.Type, kind.GenericType, kind.TypeQuery, kind.MemberType, kind.ComparisonOperator, kind.NotOperator,
		kind.UnaryExpression, kind.BinaryOperator, kind.ExpressionStatement, kind.AssertStatement,
		kind.DeleteStatement, kind.DottedName, kind.Interpolation, kind.TemplateSubstitution:
		return true
	case kind.Assignment, kind.AugmentedAssignment, kind.AssignmentExpression:
		return n.Role() == field.Left
	}
	return n.Role() == field.Condition
}

func escapesFrom(n syntax.Node, name string, listed bool) bool {
	switch role := n.Role(); {
	case role == field.Object || role == field.Operand:
		return listed
	case role == field.Function || role == field.Constructor || role == field.Left || goesNoFurther(n):
		return false
	}
	switch parent := n.Parent(); parent.Kind() {
	case kind.Subscript: // Optional[Popen], or a key
		return listed && n.Role() == field.Value
	case kind.Pair:
		return n.Role() != field.Key
	case kind.KeywordArgument:
		keyword := parent.Field(field.Name).Text()
		return !slices.Contains([]string{"spec", "spec_set", "autospec", "bound"}, keyword) &&
			!onlyInspects(parent.Parent().Parent(), n)
	case kind.ArgumentList, kind.Arguments:
		return !onlyInspects(parent.Parent(), n)
	case kind.Assignment, kind.AssignmentExpression, kind.VariableDeclarator, kind.NamedExpression,
		kind.ShortVarDeclaration, kind.AssignmentStatement, kind.VarSpec:
		return !isFollowed(parent, n, name, listed)
	}
	return true
}

// onlyInspects holds for a call that looks at its argument and never calls it or passes it on.
func onlyInspects(n, argument syntax.Node) bool {
	call, ok := n.AsCall()
	if !ok {
		return false
	}
	first := call.Arg(0) == argument
	for _, name := range call.Callee.Names() {
		switch name {
		case "isinstance", "issubclass", "callable", "bool", "Boolean", "hasattr", "getattr", "type", "id", "repr",
			"str", "print", "help", "dir", "typing.cast", "typing.TypeVar", "typing.NewType", "functools.wraps",
			"console.log", "inspect.signature":
			return true
		}
		if strings.HasPrefix(name, "inspect.is") || strings.HasPrefix(name, "inspect.get") {
			return true
		}
	}
	_, method := call.Callee.Member()
	if !method.Exists() {
		method = call.Callee
	}
	switch name := method.Text(); name {
	case "expect", "mocked", "spyOn", "create_autospec", "setattr", "object", "Mock", "MagicMock":
		return first // what a test replaces or examines
	default:
		return strings.HasPrefix(name, "assertIs") || name == "assertEqual" || name == "assertNotEqual"
	}
}

// isFollowed holds for an assignment that only makes an alias, whose own uses are judged in its place.
func isFollowed(assignment, value syntax.Node, name string, listed bool) bool {
	target := assignment.Child(0)
	if assignment.Parent().Parent().Kind() == kind.ExportStatement || assignment.Scope().Kind == syntax.ClassScope {
		return false
	}
	if target.Refers(name) { // a test puts the original back
		return true
	}
	if strings.HasSuffix(assignment.Field(field.Type).Text(), "TypeAlias") {
		return true
	}
	if value.Kind() == kind.ExpressionList && value.ChildCount() == 1 { // Go's form of one value
		listed = false
		if target.Kind() == kind.ExpressionList {
			target = target.Child(0)
		}
	}
	symbol := target.Symbol()
	if symbol == nil || listed {
		return false
	}
	// A name in __all__ is listed after every true use.
	return len(symbol.Uses) > 0 && symbol.Uses[0].IsUse() ||
		len(symbol.Bindings) > 1 && symbol.Bindings[len(symbol.Bindings)-1].Name != target
}
