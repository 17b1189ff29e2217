package sentinel

import (
	"strings"

	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// The policy lifts findings by their program, so any doubt here gives "".

const (
	// maxHops is how many variables and joins are followed back to a command's first word.
	maxHops = 16
	// These bound what each call costs, however many share one long command.
	longestProgram, mostWords = 1024, 64
)

// programOf returns the program that a command names: a word, or the first of a list.
func (s *search) programOf(command syntax.Node) string {
	if program := s.word(command, maxHops); program != "" {
		return program
	}
	return s.firstWord(command, maxHops)
}

// word returns the program that one word names.
func (s *search) word(n syntax.Node, hops int) string {
	if n = n.Unwrap(); hops == 0 {
		return ""
	}
	if text, known := n.Constant(); known && len(text) <= longestProgram {
		return text
	}
	if own, _ := s.language.OwnProgram(); own != "" && n.Name() == own {
		return own
	}
	if n.Is(kind.Subscript, kind.SubscriptExpression, kind.IndexExpression) && n.LastChild().Text() == "0" {
		return s.firstWord(n.Child(0), hops-1)
	}
	if call, ok := language.SoleValue(n).AsCall(); ok && call.Field(field.Arguments).ChildCount() == 1 {
		switch call.Callee.Name() {
		case "shutil.which", "str":
			return s.word(call.Arg(0), hops-1)
		}
	}
	return ""
}

// firstWord returns the program at the head of a list.
func (s *search) firstWord(list syntax.Node, hops int) string {
	if hops--; hops < 0 {
		return ""
	}
	switch list = list.Unwrap(); list.Kind() {
	case kind.List, kind.Tuple, kind.Array, kind.ExpressionList:
		first := list.Child(0)
		if first.Is(kind.ListSplat, kind.SpreadElement) {
			return s.firstWord(first.Child(0), hops)
		}
		return s.word(first, hops)
	case kind.CompositeLiteral:
		return s.word(list.Field(field.Body).ChildOfKind(kind.LiteralElement).Child(0), hops)
	case kind.BinaryOperator:
		if list.HasToken("+") {
			return s.firstWord(list.Child(0), hops+1) // a longer sum is no further from its first term
		}
	case kind.ConditionalExpression:
		if first := s.firstWord(list.Child(0), hops); first == s.firstWord(list.Child(2), hops) {
			return first
		}
	case kind.Call, kind.CallExpression:
		call, _ := list.AsCall()
		return s.firstWordMade(call, hops)
	case kind.Identifier:
		return s.firstWordHeld(list, hops)
	}
	return ""
}

// firstWordMade reads a list that is copied, made longer, or split from a constant.
func (s *search) firstWordMade(call syntax.Call, hops int) string {
	var line syntax.Node
	switch object, method := call.Callee.Member(); {
	case call.Callee.Name() == "shlex.split":
		line = call.Arg(0)
	case method.Text() == "split" && call.Field(field.Arguments).ChildCount() == 0:
		line = object
	case method.Text() == "copy", method.Text() == "concat":
		return s.firstWord(object, hops)
	case call.Callee.Refers("list", "tuple", "append"):
		return s.firstWord(call.Field(field.Arguments).Child(0), hops)
	}
	text, _ := line.Constant()
	for first := range strings.FieldsSeq(text) {
		if !strings.ContainsAny(first, `"'\`) {
			return first
		}
		break
	}
	return ""
}

// firstWordHeld reads a variable. Every list that it is given must start alike, and nothing may change that.
func (s *search) firstWordHeld(variable syntax.Node, hops int) string {
	symbol := variable.Symbol()
	if symbol == nil {
		return ""
	}
	held, known := s.lists[symbol]
	if !known {
		s.lists[symbol] = held // what a cycle sees
		held.kept = s.keepsItsStart(symbol)
		held.first = s.commonFirstWord(symbol, hops)
		s.lists[symbol] = held
	}
	if held.first != "" && (held.kept || language.SoleValue(variable).Is(kind.Tuple, kind.ExpressionList)) {
		return held.first
	}
	// One name often serves for several commands in turn.
	if held.kept && len(symbol.Bindings) <= maxHops {
		if reaching := variable.Reaching(); len(reaching) == 1 && isPlainAssignment(reaching[0]) {
			return s.firstWord(valueOf(reaching[0]), hops/2)
		}
	}
	return ""
}

// heldList is what is known of a variable that may hold a command.
type heldList struct {
	first string
	kept  bool
}

func (s *search) commonFirstWord(symbol *syntax.Symbol, hops int) (common string) {
	for i := range symbol.Bindings {
		binding := &symbol.Bindings[i]
		if onlyLengthens(binding, symbol) {
			continue
		}
		first := s.firstWord(valueOf(binding), hops)
		if !isPlainAssignment(binding) || first == "" || common != "" && first != common {
			return ""
		}
		common = first
	}
	return common
}

// valueOf takes off the list in which Go wraps one value.
func valueOf(binding *syntax.Binding) syntax.Node {
	if value := binding.Value; value.Kind() == kind.ExpressionList && !value.HasToken(",") {
		return value.Child(0)
	}
	return binding.Value
}

// isPlainAssignment is false for a = b = [...], where another name shares the list.
func isPlainAssignment(binding *syntax.Binding) bool {
	return binding.Kind == syntax.BindAssignment && !binding.Unpacked() &&
		binding.Declaration.Parent().Kind() != kind.Assignment
}

// onlyLengthens knows list += more, list = list + more and list = append(list, more).
func onlyLengthens(binding *syntax.Binding, list *syntax.Symbol) bool {
	if binding.Kind == syntax.BindAugmented {
		return binding.Declaration.Field(field.Operator).Text() == "+="
	}
	value := valueOf(binding)
	if call, ok := value.AsCall(); ok && call.Callee.Text() == "append" {
		return call.Arg(0).Symbol() == list
	}
	return value.HasToken("+") && value.Child(0).Symbol() == list
}

func (s *search) keepsItsStart(list *syntax.Symbol) bool {
	for _, use := range list.Uses {
		if !s.leavesStart(use) {
			return false
		}
	}
	return true
}

// leavesStart holds for a use that reads a list, or adds to its end.
func (s *search) leavesStart(use syntax.Node) bool {
	switch parent := use.Parent(); parent.Kind() {
	case kind.Interpolation, kind.TemplateSubstitution, kind.BinaryOperator, kind.ComparisonOperator, kind.NotOperator,
		kind.ListSplat, kind.SpreadElement, kind.VariadicArgument, kind.SliceExpression,
		kind.ForStatement, kind.ForInStatement, kind.ForInClause, kind.RangeClause:
		return true
	case kind.AugmentedAssignment:
		return use.Role() == field.Right || parent.Field(field.Operator).Text() == "+="
	case kind.Subscript, kind.SubscriptExpression, kind.IndexExpression:
		return !isStoredTo(parent)
	case kind.Attribute, kind.MemberExpression:
		switch parent.LastChild().Text() {
		case "append", "extend", "push", "copy", "index", "count", "join", "slice", "concat", "includes", "map":
			return true
		case "length":
			return !isStoredTo(parent)
		}
	case kind.KeywordArgument:
		return s.onlyReads(parent.Parent().Parent())
	case kind.ArgumentList, kind.Arguments:
		return s.onlyReads(parent.Parent())
	case kind.Tuple: // "%s" % (command,)
		return parent.Parent().HasToken("%")
	}
	return use.Role() == field.Condition
}

// isStoredTo errs toward yes: it holds for anything within a target.
func isStoredTo(element syntax.Node) bool {
	for n := element; n.Exists(); n = n.Parent() {
		switch parent := n.Parent(); parent.Kind() {
		case kind.DeleteStatement, kind.UpdateExpression, kind.UnaryExpression, kind.AsPatternTarget,
			kind.PatternList, kind.TuplePattern, kind.ListPattern, kind.ArrayPattern, kind.PairPattern:
			return true
		case kind.ExpressionList, kind.ParenthesizedExpression, kind.Tuple, kind.List:
		default:
			return n.Role() == field.Left &&
				!parent.Is(kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator)
		}
	}
	return false
}

// onlyReads holds for a call that starts, shows or copies a list, and cannot change it.
func (s *search) onlyReads(n syntax.Node) bool {
	call, _ := n.AsCall()
	if found, ok := dangerOf(s.language, call.Callee.Name()); ok && found.Threat == language.StartsProcess {
		return true
	}
	switch call.Callee.Name() {
	case "print", "len", "str", "repr", "list", "tuple", "map", "append", "json.dumps", "JSON.stringify",
		"subprocess.list2cmdline", "subprocess.CalledProcessError", "subprocess.TimeoutExpired",
		"RuntimeError", "ValueError", "Exception":
		return true
	}
	switch _, method := call.Callee.Member(); method.Text() {
	case "join", "Join", "format", "log", "debug", "info", "warn", "warning", "error", "exception", "critical",
		"Printf", "Println", "Sprintf", "Errorf":
		return true
	}
	return false
}
