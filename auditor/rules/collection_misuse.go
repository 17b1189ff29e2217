package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var collectionMisuse = &Rule{
	Name:      "collection-misuse",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	CWE:       670,
	Languages: script | golang,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds array and slice code that does not do what it reads as: indexOf or filter as a condition, " +
			"a result returned to forEach, map(parseInt), append after make, a change to range's copy.",
		Why:     "It runs with no error, and gives the wrong answer.",
		Example: "if (roles.indexOf(role)) allow();",
		Instead: "if (roles.includes(role)) allow();",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		switch callback := call.Arg(0); {
		case call.Name == "make" && p.family == golang:
			reportAppendAfterZeros(p, call)
		case call.Method == "indexOf" && isPlainCondition(call.Node) && !shape.IsString(callback):
			p.Report(call.Node, Note{
				Message: "indexOf gives -1, which is true, where it finds nothing",
				Fix:     "use includes",
			})
		case call.Method == "filter" && callback.IsFunction() && isPlainCondition(call.Node):
			p.Report(call.Node, Note{Message: "filter gives an array, which is true even when empty", Fix: "use some"})
		case call.Method == "map" && callback.Text() == "parseInt" &&
			(shape.PathRoot(call.Receiver).Exists() || builtinKindOf(call.Receiver) == "Array"):
			p.Report(call.Node, Note{Message: "parseInt takes each index as its radix", Fix: "use map(Number)"})
		case call.Method == "map" && callback.IsFunction() && !callback.HasToken("async") &&
			onlyNamesValue(callback.Field(field.Body)):
			p.Report(call.Node, Note{
				Message: "this callback returns nothing",
				Fix:     "return the value, or drop the braces",
			})
		case call.Method == "forEach" && callback.Is(kind.ArrowFunction) &&
			call.Parent().Next().Is(kind.ReturnStatement):
			reportLostAnswer(p, callback, call.Parent().Next().Child(0))
		}
	},
	On:  []kind.Kind{kind.RangeClause},
	Run: reportChangedCopy,
}

func isPlainCondition(n Node) bool { return shape.Wrapped(n).Role() == field.Condition }

func onlyNamesValue(body Node) bool {
	value := body.Child(0).Child(0)
	return shape.IsBlock(body) && body.ChildCount() == 1 && body.Child(0).Is(kind.ExpressionStatement) &&
		(shape.PathRoot(value).Exists() || value.Is(kind.BinaryExpression) && !value.HasToken("&&") &&
			!value.HasToken("||"))
}

// reportLostAnswer finds a search whose callback returns what it finds, followed by the answer for finding nothing.
func reportLostAnswer(p *Pass, callback, otherwise Node) {
	answer := shape.Find(callback.Field(field.Body), func(n Node) bool {
		return n.Is(kind.ReturnStatement) &&
			n.Child(0).Is(kind.Identifier, kind.MemberExpression, kind.True, kind.False)
	})
	if answer.Exists() && otherwise.Is(kind.Null, kind.Undefined, kind.True, kind.False) {
		p.Report(answer, Note{
			Message: "forEach ignores what its callback returns",
			Fix:     "use find, some or a for loop",
		})
	}
}

// reportAppendAfterZeros wants a slice that is made with len(x) elements, and first used by an append in a loop over x.
func reportAppendAfterZeros(p *Pass, made *shape.Call) {
	source := shape.Measured(made.Arg(1))
	name, _ := shape.NamedValue(shape.Consumer(made.Node))
	if !source.Exists() || made.Arg(2).Exists() || name.Symbol() == nil {
		return
	}
	for _, use := range flow.UsesOf(name.Symbol()) {
		if use.Start() < made.End() || shape.IsStoredTo(use) {
			continue
		}
		if grown := shape.CallTaking(use); grown.Name == "append" && grown.Arg(0) == use &&
			shape.SamePath(flow.Iterated(flow.Repeater(use)), source) {
			p.Report(made.Node, Note{
				Message: "append adds after these zero values",
				Fix:     "make it with length 0 and this capacity",
			})
		}
		return
	}
}

// reportChangedCopy finds a range over structs that sets a field of its copy, and then never reads the copy.
func reportChangedCopy(p *Pass, clause Node) {
	item, source := clause.Field(field.Left).Child(1), flow.SoleBinding(clause.Field(field.Right))
	if source == nil || !source.Type.Is(kind.SliceType) || !source.Type.Child(0).Is(kind.TypeIdentifier) {
		return
	}
	declared, uses := p.File.Module().Own(source.Type.Child(0).Text()), flow.UsesOf(item.Symbol())
	if declared == nil || len(uses) == 0 || !declared.Bindings[0].Name.Parent().Field(field.Type).Is(kind.StructType) {
		return
	}
	if last := uses[len(uses)-1].Parent(); last.Is(kind.SelectorExpression) && shape.IsStoredTo(last) &&
		flow.Repeater(last) == clause.Parent() {
		p.Report(last, Note{Message: item.Text() + " is a copy, so this change is lost", Fix: "index the slice"})
	}
}
