package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// fromRequest reports whether an expression carries text that a web client chose.
// A call of anything but a known pass-through is taken to have cleaned it.
func (p *Pass) fromRequest(n Node) bool { return p.carriesRequest(n, 2*longestPath) }

func (p *Pass) carriesRequest(n Node, depth int) bool {
	n = n.Unwrap()
	carries := func(part Node) bool { return p.carriesRequest(part, depth-1) }
	object, name := n.Member()
	switch {
	case depth == 0:
		return false
	case name.Exists():
		return isRequestField(object, name.Text()) || carries(object)
	case n.Is(kind.Identifier):
		return p.symbolFromRequest(n)
	case isCall(n):
		call := callAt(n)
		if passesThrough(call.Name) || call.Method == "format" || call.Method == "joinpath" {
			return carries(call.Receiver) || anyChild(n.Field(field.Arguments), carries)
		}
		return carries(call.Callee)
	case n.Is(indexKinds...), n.Is(kind.Await, kind.AwaitExpression, kind.Interpolation, kind.TemplateSubstitution):
		return carries(n.Child(0))
	case isString(n), n.Is(kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator, kind.Tuple):
		return anyChild(n, carries)
	}
	return false
}

func anyChild(n Node, matches func(Node) bool) bool {
	for child := range n.Children() {
		if matches(child) {
			return true
		}
	}
	return false
}

func passesThrough(function string) bool {
	return isPathJoin(function) ||
		oneOf(
			function,
			"str",
			"String",
			"os.path.abspath",
			"os.path.normpath",
			"os.path.realpath",
			"base64.b64decode",
			"base64.urlsafe_b64decode",
			"bytes.fromhex",
			"urllib.parse.unquote",
			"decodeURIComponent",
			"fmt.Sprintf",
		)
}

func isPathJoin(function string) bool {
	return oneOf(
		function,
		"os.path.join",
		"pathlib.Path",
		"path.join",
		"path.resolve",
		"path/filepath.Join",
		"path.Join",
	)
}

func isRequestField(object Node, name string) bool {
	if object.Refers("net/http.Request()") {
		return oneOf(name, "URL", "FormValue", "PostFormValue", "PathValue", "Form", "PostForm", "Header")
	}
	return oneOf(lastName(object), "request", "req") &&
		oneOf(name, "args", "form", "values", "json", "get_json", "data",
			"get_data", "files", "cookies", "headers", "body", "GET", "POST", "FILES", "COOKIES", "query", "params",
			"query_params", "path_params", "match_info")
}

func (p *Pass) symbolFromRequest(name Node) bool {
	type requested *syntax.Symbol
	return name.Symbol() != nil && follow(p, requested(name.Symbol()), func() bool {
		// Every binding must carry it: one that does not may be the cleaning.
		return !slices.ContainsFunc(bindingsOf(name), func(b syntax.Binding) bool {
			if b.Kind == syntax.BindParameter {
				return !p.isRouteArgument(&b)
			}
			return !p.fromRequest(b.Value)
		})
	})
}

func (p *Pass) isRouteArgument(parameter *syntax.Binding) bool {
	function := p.functionAt(parameter.Name.Symbol().Scope.Node)
	if function == nil || !oneOf(parameter.Type.Text(), "", "str", "bytes", "UploadFile") ||
		calls(parameter.Value, "fastapi.Depends") {
		return false
	}
	name := parameter.Name.Text()
	return anyChild(function.Whole, func(decorator Node) bool {
		converted := containsAny(decorator.Text(), "int:"+name, "uuid:"+name, "float:"+name)
		return isRoute(decorator) && !converted && !oneOf(name, "self", "request")
	})
}

func isRoute(decorator Node) bool {
	if !decorator.Is(kind.Decorator) {
		return false
	}
	call := callAt(decorator.Child(0))
	path, _ := stringLiteral(call.Arg(0))
	return (call.Method == "route" || isHTTPVerb(call.Method)) && strings.HasPrefix(path, "/")
}

// isVetted reports whether its function checks a value against a list or a pattern, or has it validated.
func (p *Pass) isVetted(value Node) bool {
	return slices.ContainsFunc(p.occurrencesAround(value), func(use Node) bool {
		if isIterated(use) { // its items may be checked one by one
			return slices.ContainsFunc(p.occurrencesAround(use.Parent().Field(field.Left)), isVetting)
		}
		return isVetting(use)
	})
}

func isVetting(use Node) bool {
	if _, operator, other := operation(
		consumer(use),
	); oneOf(operator, "in", "not in") ||
		operator == "!=" && isTruthyLiteral(other) {
		return true
	}
	if keys := methodCalledOn(use); keys.Method == "keys" { // compared as a set
		_, operator, _ := operation(consumer(keys.Node))
		return oneOf(operator, "-", "<=", "&") || isVetting(keys.Node)
	}
	if oneOf(
		methodCalledOn(use).Method,
		"issubset",
		"difference",
		"isidentifier",
		"isalnum",
		"isalpha",
		"isdigit",
		"isdecimal",
		"match",
	) {
		return true
	}
	checker := callTaking(use).Method
	return oneOf(
		checker,
		"set",
		"issuperset",
		"match",
		"fullmatch",
		"test",
		"includes",
		"has",
		"MatchString",
		"Contains",
	) ||
		isValidator(checker)
}
