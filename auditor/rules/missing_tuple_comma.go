package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var missingTupleComma = &Rule{
	Name:      "missing-tuple-comma",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       704,
	Languages: python,
	Doc: audit.Doc{
		What: "Finds (x) where a tuple is meant: as a query's parameters, a thread's args, a value declared a tuple, " +
			"or after in. It is advice where the bare value might do.",
		Why:     "Only a comma makes a tuple. Without it a string is taken letter by letter, and a number fails.",
		Example: `worker = threading.Thread(target=load, args=("prices"))`,
		Instead: `worker = threading.Thread(target=load, args=("prices",))`,
	},
	On: []kind.Kind{kind.ParenthesizedExpression},
	Run: func(p *Pass, n Node) {
		if meant, certain := wantsTuple(p, n); meant {
			p.Report(n, Note{
				Message: "without a comma, these parentheses make no tuple",
				Fix:     "write (" + shape.Brief(n.Child(0)) + ",)", Advice: !certain,
			})
		}
	},
}

func wantsTuple(p *Pass, n Node) (meant, certain bool) {
	parent, value := n.Parent(), n.Child(0)
	switch parent.Kind() {
	case kind.ArgumentList:
		call := shape.CallTaking(n)
		if call.Method == "execute" && call.Arg(1) == n {
			return wantsParameters(p, call, value)
		}
	case kind.KeywordArgument:
		if parent.Child(0).Text() == "args" && shape.Calls(parent.Parent().Parent(),
			"threading.Thread", "threading.Timer", "multiprocessing.Process") {
			certain = isOneValue(p, value)
			return certain || mayBeOneValue(p, value), certain
		}
	case kind.ComparisonOperator, kind.ForStatement, kind.ForInClause:
		if strings.HasSuffix(n.PrevPart().Text(), "in") {
			return wantsChoices(parent.Child(0), value)
		}
	case kind.ReturnStatement:
		function := shape.FunctionOf(n)
		return function != nil && declaresTuple(function.Result) && isOneValue(p, value), true
	case kind.Assignment:
		for _, use := range flow.UsesOf(flow.AssignedName(value).Symbol()) {
			if call := shape.CallTaking(use); call.Method == "execute" && call.Arg(1) == use {
				return wantsParameters(p, call, value)
			}
		}
		return wantsTupleAssigned(p, parent, value)
	}
	return false, false
}

func wantsParameters(p *Pass, call shape.Call, value Node) (meant, certain bool) {
	query, _ := call.Arg(0).Constant()
	query, name := strings.ReplaceAll(query, " ", ""), shape.LastName(value)
	if marks := strings.Count(query, "?") + strings.Count(query, "%s"); marks != 1 {
		return false, false
	}
	single := isOneValue(p, value) ||
		mayBeOneValue(p, value) && (words.Has(name, "id") || words.ContainsAny(query, name+"=?", name+"=%s"))
	// Some other drivers take a bare value.
	strict := importsAny(p, "sqlite3", "aiosqlite", "psycopg", "psycopg2")
	return (single || mayBeOneValue(p, value)) &&
			(strict || !importsAny(p, "pymysql", "pyodbc", "pymssql")), single &&
			strict
}

// wantsChoices tells a word from a string that is there as a set of letters.
func wantsChoices(item, value Node) (meant, certain bool) {
	if _, number := shape.NumberLiteral(value); number {
		return true, true
	}
	text, _ := shape.StringLiteral(value)
	name := shape.LastName(item)
	if call := shape.CallAt(item); flow.IsTextTransform(call.Method) {
		name = shape.LastName(call.Receiver)
	}
	meant = len(text) > 2 && len(name) > 2 && !value.Is(kind.ConcatenatedString) &&
		value.Line() == value.Parent().Line() &&
		!words.Has(name, "char", "character", "letter", "digit", "vowel", "symbol", "byte")
	return meant, !strings.ContainsAny(text, " ,|") &&
		words.Has(name, "role", "status", "state", "method", "name", "username", "user", "env", "ext", "extension",
			"suffix")
}

func wantsTupleAssigned(p *Pass, assignment, value Node) (meant, certain bool) {
	name := assignment.Child(0)
	if declaresTuple(assignment.Field(field.Type)) {
		return isOneValue(p, value), true
	}
	text, _ := shape.StringLiteral(value)
	switch {
	case len(text) < 2 || text == "__all__":
		return false, false
	case name.Text() == "__all__":
		return true, true
	case assignment.Scope().Kind == syntax.ClassScope && words.OneOf(name.Text(), "fields", "exclude", "list_display",
		"list_filter", "search_fields", "readonly_fields", "read_only_fields"):
		return importsAny(p, "django", "rest_framework"), true
	}
	return assignment.Line() == assignment.EndLine() && strings.HasSuffix(strings.ToLower(name.Text()), "s") &&
		!words.Has(name.Text(), "chars", "characters", "letters", "digits", "vowels", "symbols") &&
		slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool {
			return use.PrevPart().Text() == "in" || use.PrevPart().Text() == "not in"
		}), false
}

func declaresTuple(annotation Node) bool {
	head, _ := flow.AnnotationParts(annotation)
	return (head == "tuple" || head == "Tuple") && !strings.Contains(annotation.Text(), "|")
}

// isOneValue is true of a number, and of text that is not known to be a single letter.
func isOneValue(p *Pass, value Node) bool {
	if text, written := shape.StringLiteral(value); written {
		return len(text) != 1
	}
	known := p.TypeOf(value)
	return !value.Is(kind.BinaryOperator) &&
		(known == flow.TextType || known == flow.IntegerType || known == flow.FloatType)
}

// mayBeOneValue is true of a variable that neither its name nor its value shows to hold several.
func mayBeOneValue(p *Pass, value Node) bool {
	name := shape.LastName(value)
	return shape.PathRoot(value).Exists() && p.TypeOf(value) == flow.UnknownType &&
		!flow.Origin(value).Is(kind.Tuple, kind.ExpressionList) &&
		(!strings.HasSuffix(name, "s") || words.Has(name, "status", "address")) &&
		!words.Has(name, "row", "tuple", "list", "data", "record", "param", "arg") &&
		!slices.ContainsFunc(flow.BindingsOf(value), func(b syntax.Binding) bool {
			return b.Kind == syntax.BindLoop || b.Type.Exists()
		})
}

func importsAny(p *Pass, packages ...string) bool {
	return slices.ContainsFunc(p.File.Imports(), func(each *syntax.Import) bool {
		top, _, _ := strings.Cut(each.Module, ".")
		return slices.Contains(packages, top)
	})
}
