package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var discardedResult = &Rule{
	Name:      "discarded-result",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       1164,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a statement that only computes a value: text.strip(), a == b, or an exception with no raise.",
		Why:     "Nothing changes, though the code reads as if it did.",
		Example: "def clean(name: str):\n    name.strip()\n    return name",
		Instead: "def clean(name: str):\n    return name.strip()",
	},
	On: []kind.Kind{kind.ExpressionStatement},
	Run: func(p *Pass, statement Node) {
		n := statement.Child(0)
		if p.family != python {
			reportIdleStatement(p, n)
			return
		}
		// A notebook shows the value of a line at the top level.
		if !n.Is(kind.Call, kind.ComparisonOperator, kind.BinaryOperator) || statement.Parent().Is(kind.Module) {
			return
		}
		call := shape.CallAt(n)
		_, operator, _ := shape.Operation(n)
		switch {
		case call.Name == "Exception" || call.Name == "NotImplementedError" || exceptionBase(call.Name) != "",
			makesOwnException(&call) && flow.IsConditional(n):
			p.Report(n, Note{Message: "this exception is made and never raised", Fix: "put raise before it"})
		case statement.Parent().Parent().Is(kind.TryStatement, kind.WithStatement): // it may be there to raise
		case isPureMethod(p, &call) && p.TypeOf(call.Receiver) != flow.TextType,
			words.OneOf(operator, "+", "-", "*") && shape.IsScalar(n.LastChild()):
			p.Report(n, discardedNote.doubted())
		case operator == "==", words.OneOf(call.Name, "sorted", "reversed", "round", "abs"),
			flow.IsTextTransform(call.Method) && p.TypeOf(call.Receiver) == flow.TextType:
			// A formatted docstring does no harm.
			if statement.Prev().Exists() || !strings.HasPrefix(call.Receiver.Text(), `"""`) {
				reportDiscarded(p, n)
			}
		}
	},
}

// reportDiscarded passes over a benchmark, which computes a value only to time it.
func reportDiscarded(p *Pass, n Node) {
	function := shape.FunctionOf(n)
	if function == nil || !words.HasAnyPrefix(strings.ToLower(function.Name), "timeit", "bench") {
		p.Report(n, discardedNote)
	}
}

var discardedNote = Note{Message: "the result is discarded, and nothing is changed", Fix: "assign or return the result"}

// isPureMethod goes by a method's name and arguments, where its owner's type is not known.
func isPureMethod(p *Pass, call *shape.Call) bool {
	if !call.Receiver.Exists() || shape.LastName(call.Receiver) == "self" {
		return false
	}
	switch call.Method {
	case "strip", "upper", "casefold", "removeprefix", "removesuffix", "quantize", "astimezone",
		"with_suffix":
		return true
	case "union", "intersection", "difference":
		return p.TypeOf(call.Receiver) == flow.SetType
	case "dropna", "fillna", "drop_duplicates", "sort_values", "reset_index", "set_index", "astype":
		return !call.Keyword("inplace").Exists() && !call.Spreads() && words.Contains(p.File.Source, "import pandas")
	case "replace":
		isText := shape.IsString(call.Arg(0)) && shape.IsString(call.Arg(1))
		isTime := call.Keyword("tzinfo").Exists() || call.Keyword("hour").Exists()
		return isTime || call.Name == "dataclasses.replace" ||
			isText && call.Name != "os.replace" && !call.Keyword("inplace").Exists()
	}
	return words.OneOf(call.Name, "os.path.join", "numpy.append", "pandas.concat", "math.floor", "math.ceil") ||
		call.Name == "re.sub" && shape.IsString(call.Arg(1))
}

// reportIdleStatement is for JavaScript and Go.
func reportIdleStatement(p *Pass, n Node) {
	call := shape.CallAt(n)
	_, operator, _ := shape.Operation(n)
	switch {
	case p.family == golang:
		if isPureGoFunction(call.Name) {
			reportDiscarded(p, n)
		}
	case n.Parent().Role() == field.Condition: // of a for loop, which the grammar makes a statement
	case n.Is(kind.NewExpression) && words.OneOf(call.Name, "Error", "TypeError", "RangeError"):
		p.Report(n, Note{Message: "this error is made and never thrown", Fix: "put throw before it"})
	case n.Parent().Parent().Parent().Is(kind.TryStatement): // the point may be to see whether it throws
	case operator == "==" && shape.PathRoot(n.Child(0)).Exists():
		reportDiscarded(p, n)
	case isPureScriptMethod(&call):
		p.Report(n, discardedNote.doubted())
	}
}

func isPureGoFunction(name string) bool {
	return words.HasAnyPrefix(name, "strings.Trim", "strings.To", "fmt.Sprint") ||
		words.OneOf(name, "strings.Replace", "strings.ReplaceAll", "fmt.Errorf", "errors.New")
}

func isPureScriptMethod(call *shape.Call) bool {
	switch call.Method {
	case "trim", "toUpperCase", "toLowerCase":
		return !call.Arg(0).Exists() && shape.PathRoot(call.Receiver).Exists()
	case "toSorted", "toReversed", "padStart", "padEnd", "toFixed":
		return call.Receiver.Exists()
	case "replace", "replaceAll":
		isPattern := call.Arg(0).Is(kind.Regex) || shape.IsString(call.Arg(0))
		return isPattern && shape.IsString(call.Arg(1)) && call.Receiver.Is(kind.Identifier)
	case "concat", "filter", "slice":
		return builtinKindOf(call.Receiver) == "Array"
	}
	return false
}

// makesOwnException reports whether a call builds an exception class of the file that does nothing when it is built.
func makesOwnException(call *shape.Call) bool {
	return words.HasAnySuffix(call.Method, "Error", "Exception") &&
		slices.ContainsFunc(call.Callee.Definitions(), func(class Node) bool {
			base := class.Field(field.Superclasses).Child(0).Text()
			return exceptionBase(base) != "" &&
				!shape.AnyChild(class.Field(field.Body), func(n Node) bool { return !isFiller(n) })
		})
}
