package flow

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// FromRequest reports whether an expression carries text that a web client chose.
// A call of anything but a known pass-through is taken to have cleaned it.
func (f *Facts) FromRequest(n Node) bool { return f.carriesRequest(n, 2*shape.LongestPath) }

func (f *Facts) carriesRequest(n Node, depth int) bool {
	n = n.Unwrap()
	carries := func(part Node) bool { return f.carriesRequest(part, depth-1) }
	object, name := n.Member()
	switch {
	case depth == 0:
		return false
	case name.Exists():
		return isRequestField(object, name.Text()) || carries(object)
	case n.Is(kind.Identifier):
		return f.symbolFromRequest(n)
	case shape.IsCall(n):
		call := shape.CallAt(n)
		if passesThrough(call.Name) || call.Method == "format" || call.Method == "joinpath" {
			return carries(call.Receiver) || shape.AnyChild(n.Field(field.Arguments), carries)
		}
		return carries(call.Callee)
	case n.Is(shape.IndexKinds...),
		n.Is(kind.Await, kind.AwaitExpression, kind.Interpolation, kind.TemplateSubstitution):
		return carries(n.Child(0))
	case shape.IsString(n), n.Is(kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator, kind.Tuple):
		return shape.AnyChild(n, carries)
	}
	return false
}

func passesThrough(function string) bool {
	return IsPathJoin(function) ||
		words.OneOf(
			function,
			"str", "String", "os.path.abspath", "os.path.normpath", "os.path.realpath", "base64.b64decode",
			"base64.urlsafe_b64decode", "bytes.fromhex", "urllib.parse.unquote", "decodeURIComponent", "fmt.Sprintf",
		)
}

func IsPathJoin(function string) bool {
	return words.OneOf(
		function,
		"os.path.join", "pathlib.Path", "path.join", "path.resolve", "path/filepath.Join", "path.Join",
	)
}

func isRequestField(object Node, name string) bool {
	if object.Refers("net/http.Request()") {
		return words.OneOf(name, "URL", "FormValue", "PostFormValue", "PathValue", "Form", "PostForm", "Header")
	}
	return words.OneOf(shape.LastName(object), "request", "req") &&
		words.OneOf(name, "args", "form", "values", "json", "get_json", "data",
			"get_data", "files", "cookies", "headers", "body", "GET", "POST", "FILES", "COOKIES", "query", "params",
			"query_params", "path_params", "match_info")
}

func (f *Facts) symbolFromRequest(name Node) bool {
	type requested *syntax.Symbol
	return name.Symbol() != nil && Follow(f, requested(name.Symbol()), func() bool {
		// Every binding must carry it: one that does not may be the cleaning.
		return !slices.ContainsFunc(BindingsOf(name), func(b syntax.Binding) bool {
			if b.Kind == syntax.BindParameter {
				return !f.isRouteArgument(&b)
			}
			return !f.FromRequest(b.Value)
		})
	})
}

func (f *Facts) isRouteArgument(parameter *syntax.Binding) bool {
	function := shape.FunctionAt(parameter.Name.Symbol().Scope.Node)
	if function == nil || !words.OneOf(parameter.Type.Text(), "", "str", "bytes", "UploadFile") ||
		shape.Calls(parameter.Value, "fastapi.Depends") {
		return false
	}
	name := parameter.Name.Text()
	return shape.AnyChild(function.Whole, func(decorator Node) bool {
		converted := words.ContainsAny(decorator.Text(), "int:"+name, "uuid:"+name, "float:"+name)
		return IsRoute(decorator) && !converted && !words.OneOf(name, "self", "request")
	})
}

func IsRoute(decorator Node) bool {
	if !decorator.Is(kind.Decorator) {
		return false
	}
	call := shape.CallAt(decorator.Child(0))
	path, _ := shape.StringLiteral(call.Arg(0))
	return (call.Method == "route" || IsHTTPVerb(call.Method)) && strings.HasPrefix(path, "/")
}

// IsVetted reports whether its function checks a value against a list or a pattern, or has it validated.
func (f *Facts) IsVetted(value Node) bool {
	return slices.ContainsFunc(f.OccurrencesAround(value), func(use Node) bool {
		if shape.IsIterated(use) { // its items may be checked one by one
			return slices.ContainsFunc(f.OccurrencesAround(use.Parent().Field(field.Left)), isVetting)
		}
		return isVetting(use)
	})
}

func isVetting(use Node) bool {
	_, operator, other := shape.Operation(shape.Consumer(use))
	if words.OneOf(operator, "in", "not in") ||
		operator == "!=" && shape.IsTruthyLiteral(other) {
		return true
	}
	if keys := shape.MethodCalledOn(use); keys.Method == "keys" { // compared as a set
		_, operator, _ := shape.Operation(shape.Consumer(keys.Node))
		return words.OneOf(operator, "-", "<=", "&") || isVetting(keys.Node)
	}
	if words.OneOf(
		shape.MethodCalledOn(use).Method,
		"issubset", "difference", "isidentifier", "isalnum", "isalpha", "isdigit", "isdecimal", "match",
	) {
		return true
	}
	checker := shape.CallTaking(use).Method
	return words.OneOf(
		checker,
		"set", "issuperset", "match", "fullmatch", "test", "includes", "has", "MatchString", "Contains",
	) ||
		IsValidator(checker)
}
