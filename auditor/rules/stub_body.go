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

var stubBody = &Rule{
	Name:      "stub-body",
	Category:  audit.Stubs,
	Severity:  audit.Low,
	Blocking:  true,
	CWE:       1071,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    `Finds a function whose whole body is pass, ..., or a "not implemented" error.`,
		Why:     "It looks finished to its callers and does nothing.",
		Example: "def save(order):\n    pass",
		Instead: "def save(order):\n    store.put(order.id, order)",
	},
	On: []kind.Kind{kind.RaiseStatement, kind.ThrowStatement},
	Run: func(p *Pass, n Node) {
		if text := n.Quote(); !words.ContainsAny(text, "mplement", "MPLEMENT", "odo", "ODO", "oDo") {
			return
		}
		function := shape.FunctionOf(n)
		if failureOf(n) == unfinishedError && function != nil &&
			placeholderOf(function) == noPlaceholder {
			p.Report(n, Note{Message: "this branch is a stub", Fix: "write it", Advice: true})
		}
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		body := placeholderOf(function)
		if body == noPlaceholder && onlySaysUnwritten(function) {
			p.Report(function.Node, Note{
				Message: function.Name + " only says that it is not written",
				Fix:     "write its body, or remove it",
				Advice:  true,
			})
		}
		if body == noPlaceholder || function.Name == "" || function.Parent != nil && !flow.PromisesValue(function) ||
			isMeantToBeEmpty(p, function) {
			return
		}
		var stub, certain bool
		switch {
		case p.family != python:
			stub = isStubOutsidePython(p, function, body) && !isMarkedAbstract(p, function)
			certain = body == unfinishedError ||
				body != emptyBody && function.Class == "" && !function.Node.Is(kind.FunctionExpression)
		case function.ClassNode.Exists():
			stub, certain = isStubMethod(p, function, body)
		default:
			// With nothing to take or give, doing nothing may be right. A fragment's function may be a method.
			stub, certain = true, !p.Fragment &&
				(body != emptyBody || len(function.Parameters) > 0 || flow.PromisesValue(function))
			// A function that has been retired says what to use in its place.
			if body == notImplementedError &&
				words.Has(function.Body.LastChild().Text(), "use", "instead", "removed", "deprecated") {
				return
			}
		}
		if stub {
			p.Report(function.Node, Note{
				Message: function.Name + " is a stub",
				Fix:     "write its body, or remove it",
				Advice:  !certain,
			})
		}
	},
}

// placeholderKind tells what stands in for a function's body.
type placeholderKind uint8

const (
	noPlaceholder placeholderKind = iota
	emptyBody
	notImplementedError // which is also how a base class asks for an override
	unfinishedError     // says that the work is still to do
)

// isFiller reports whether a statement is pass, ... or a docstring.
func isFiller(statement Node) bool {
	return statement.Is(kind.PassStatement) || statement.Is(kind.ExpressionStatement) &&
		(statement.Child(0).Is(kind.Ellipsis) || shape.IsString(statement.Child(0)))
}

func placeholderOf(function *syntax.Function) placeholderKind {
	if !shape.IsBlock(function.Body) {
		return noPlaceholder
	}
	statement := function.Body.Child(0)
	for isFiller(statement) {
		statement = statement.Next()
	}
	if !statement.Exists() {
		return emptyBody
	}
	if statement.Text() == "return NotImplemented" && function.Class == "" && flow.PromisesValue(function) &&
		!strings.HasPrefix(function.Name, "_") {
		return notImplementedError
	}
	fails := statement.Is(kind.RaiseStatement, kind.ThrowStatement) ||
		statement.File().Language == audit.Go && !statement.Next().Exists() &&
			shape.Glance(statement, func(n Node) bool { return shape.Calls(n, "panic", "errors.New", "fmt.Errorf") }).
				Exists()
	if !fails ||
		!statement.Is(kind.RaiseStatement, kind.ThrowStatement, kind.ReturnStatement, kind.ExpressionStatement) {
		return noPlaceholder
	}
	return failureOf(statement)
}

// failureOf reads what a statement that fails gives as its reason.
func failureOf(statement Node) placeholderKind {
	switch text := strings.ToLower(statement.Quote()); {
	case words.Has(text, "todo", "fixme", "tbd", "later") &&
		words.ContainsAny(text, "implement", `"todo`, `'todo`),
		words.ContainsAny(text, "implemented yet", "yet implemented", "implement me"):
		return unfinishedError
	case words.ContainsAny(text, "support", "subclass", "overrid", "abstract", "platform", "available"):
		return noPlaceholder
	case words.ContainsAny(text, "notimplemented", "not implemented", "unimplemented"):
		return notImplementedError
	}
	return noPlaceholder
}

func isMeantToBeEmpty(p *Pass, function *syntax.Function) bool {
	// Most decorators supply the behaviour or mark a declaration: overload, abstractmethod, click.group.
	decorated := shape.AnyChild(function.Whole, func(n Node) bool {
		_, isRoute := shape.RouteOf(n)
		return n.Is(kind.Decorator) && !isRoute &&
			!words.OneOf(n.Child(0).Text(), "staticmethod", "classmethod", "property") &&
			!words.Has(n.Quote(), "cache")
	})
	doc := function.Body.Child(0).Child(0)
	explained := shape.IsString(doc) && explainsEmptiness(doc.Text())
	fallback := shape.Nearest(function.Whole, shape.OfKind(kind.IfStatement, kind.TryStatement)).Exists()
	return decorated || explained || fallback || words.Has(p.Path, "dummy", "noop") ||
		words.Has(function.Name, "noop", "nop", "op", "nothing", "dummy", "ignore", "null",
			"empty", "hook", "unsupported", "implemented", "unimplemented") ||
		isOnlyPassedAround(p, function)
}

func explainsEmptiness(text string) bool {
	return words.ContainsAny(strings.ToLower(text), "subclass", "overrid", "no-op", "nothing", "hook", "intentional",
		"deliberate", "abstract", "compatib", "support") ||
		words.Has(text, "no", "not") && words.Has(text, "necessary", "needed") ||
		words.Has(text, "implemented") && words.Has(text, "because")
}

// isOnlyPassedAround reports whether a function serves as a default callback, a sentinel or a first definition.
func isOnlyPassedAround(p *Pass, function *syntax.Function) bool {
	name := function.Node.Field(field.Name)
	uses := flow.UsesOf(name.Symbol())
	return p.family != golang && (len(flow.BindingsOf(name)) > 1 ||
		!flow.PromisesValue(function) && len(uses) > 0 &&
			!slices.ContainsFunc(uses, func(use Node) bool { return use.Role() == field.Function }))
}

func isStubOutsidePython(p *Pass, function *syntax.Function, body placeholderKind) bool {
	// A marker method, a constructor or a default handler, unless it is a function that takes something.
	if body == emptyBody {
		return p.family == script && function.Node.Is(kind.FunctionDeclaration) && len(function.Parameters) > 0 &&
			isUnexplainedAndEmpty(p, function.Body)
	}
	if isForOnePlatform(p) { // the real one is in another platform's file
		return false
	}
	return body == unfinishedError || !function.ClassNode.Exists() || !isBaseClass(p, function.ClassNode)
}

// isMarkedAbstract reads the JSDoc comment just above a function.
func isMarkedAbstract(p *Pass, function *syntax.Function) bool {
	above := shape.CommentsIn(p.File, 0, function.Whole.Start())
	if len(above) == 0 {
		return false
	}
	doc := above[len(above)-1]
	return p.File.LineAt(doc.End) >= function.FirstLine()-1 && words.ContainsAny(doc.Text, "@abstract", "@virtual")
}

func isStubMethod(p *Pass, method *syntax.Function, body placeholderKind) (stub, certain bool) {
	bases := method.ClassNode.Field(field.Superclasses)
	switch {
	case body == unfinishedError: // a subclass may be refusing what it inherits
		return true, !bases.Child(0).Exists()
	case isBaseClass(p, method.ClassNode),
		body == emptyBody && words.HasAnyPrefix(method.Name, "__", "on_", "before_", "after_", "visit_"):
		return false, false
	case body == emptyBody && !flow.PromisesValue(method) && (strings.HasPrefix(method.Name, "_") ||
		slices.ContainsFunc(shape.CommentsIn(p.File, method.Node.Start(), p.File.LineStart(method.LastLine()+1)),
			func(c syntax.Comment) bool { return explainsEmptiness(c.Text) })):
		return false, false
	case bases.Child(0).Exists():
		// An override may switch a behaviour off, but not one that has a result to give.
		return flow.PromisesValue(method) && body == emptyBody || isOwedToBase(method, bases.Child(0)), false
	}
	return true, body == emptyBody && flow.PromisesValue(method)
}

// isOwedToBase reports whether a base class in this file declares the method abstract, and it takes or gives something.
func isOwedToBase(method *syntax.Function, base Node) bool {
	return (len(method.Parameters) > 1 || flow.PromisesValue(method)) &&
		slices.ContainsFunc(base.Definitions(), func(class Node) bool {
			declared := class.Field(field.Body).Scope()
			if declared == nil || declared.Own(method.Name) == nil {
				return false
			}
			return strings.Contains(declared.Own(method.Name).Bindings[0].Declaration.Prev().Quote(), "abstractmethod")
		})
}

// isBaseClass reports whether a class is there to be extended, or to do nothing.
func isBaseClass(p *Pass, class Node) bool {
	type base Node
	return memo(p, base(class), func() bool {
		name := class.Field(field.Name)
		if words.Has(name.Text(), "base", "abstract", "mixin", "interface", "protocol", "null", "noop", "dummy", "fake",
			"mock", "stub") ||
			words.Has(class.Field(field.Superclasses).Text(), "Protocol", "ABC", "Interface") ||
			class.Is(kind.AbstractClassDeclaration) {
			return true
		}
		doc := class.Field(field.Body).Child(0).Child(0)
		return shape.IsString(doc) &&
			words.Has(doc.Text(), "base", "abstract", "subclass", "subclasses", "interface", "override") ||
			slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool {
				return use.Parent().Role() == field.Superclasses ||
					use.Parent().Is(kind.ClassHeritage, kind.ExtendsClause)
			})
	})
}

// isForOnePlatform reports whether a Go file's name or build constraint limits where it is built.
func isForOnePlatform(p *Pass) bool {
	if p.family != golang {
		return false
	}
	platform := strings.TrimSuffix(p.Path[strings.LastIndexByte(p.Path, '_')+1:], ".go")
	return words.OneOf(platform, "windows", "linux", "darwin", "plan9", "js", "wasm", "arm", "arm64", "amd64", "386",
		"s390x") ||
		slices.ContainsFunc(shape.CommentsIn(p.File, 0, p.File.Root().Child(0).Start()), func(c syntax.Comment) bool {
			return strings.HasPrefix(c.Text, "//go:build")
		})
}

// onlySaysUnwritten reports whether a function's one statement prints that it is not implemented.
func onlySaysUnwritten(function *syntax.Function) bool {
	last := function.Body.LastChild()
	if function.Name == "" || strings.Contains(function.Name, "mplemented") || !last.Is(kind.ExpressionStatement) ||
		last.Prev().Exists() && !isFiller(last.Prev()) ||
		!strings.Contains(last.Quote(), "mplement") {
		return false
	}
	return flow.IsLogging(shape.CallAt(last.Child(0))) && failureOf(last) != noPlaceholder
}
