package taint

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// entry is a function that a run begins with, or with none, the top level of its file.
type entry struct {
	*site
	function *syntax.Function
	// readsInput is false where it is run only for what is unsafe with no request in sight.
	readsInput bool
}

func (e entry) line() int {
	if e.function == nil {
		return 1
	}
	return e.function.FirstLine()
}

// site is a file, with what its imports say of it.
type site struct {
	*flow.Unit
	library *library.Library
	// frameworks are the modules of web frameworks that it imports.
	frameworks []string
	hasSQL     bool
}

func siteOf(unit *flow.Unit) *site {
	s := &site{Unit: unit, library: library.Of(unit.File.Language)}
	for _, imported := range unit.File.Imports() {
		if s.library.IsFramework(imported.Module) || s.library.IsFramework(imported.Target) {
			s.frameworks = append(s.frameworks, imported.Module)
		}
	}
	return s
}

func (s *site) uses(frameworks ...string) bool {
	return slices.ContainsFunc(s.frameworks,
		func(module string) bool { return words.HasAnyPrefix(module, frameworks...) })
}

func (s *site) isPython() bool { return s.File.Language == audit.Python }

// entriesOf returns, in source order, the functions that are worth running.
func entriesOf(unit *flow.Unit, files *loader, alsoPlain bool) (entries []entry) {
	s := siteOf(unit)
	readsInput := map[*syntax.Function]bool{}
	if alsoPlain {
		for _, function := range s.unsafeWithoutInput() {
			readsInput[function] = false
		}
	}
	// Where the request is a global, any function may reach it through another.
	everyFunction := s.isPython() &&
		(s.uses("flask", "quart", "bottle", "werkzeug", "cgi") || s.importsRequestReader(files) && s.callsSink())
	for _, function := range unit.File.Functions() {
		if everyFunction && function.Name != "" || s.takesInput(function) || s.holdsRequest(function) {
			readsInput[function] = true
		}
	}
	if s.uses("cgi") {
		readsInput[nil] = true
	}
	for _, name := range unit.File.Unbound() {
		if text := name.Text(); text == "request" || text == "req" {
			readsInput[shape.FunctionOf(name)] = true
		}
	}
	if reads, wanted := readsInput[nil]; wanted {
		entries = append(entries, entry{s, nil, reads})
	}
	for _, function := range unit.File.Functions() {
		if reads, wanted := readsInput[function]; wanted {
			entries = append(entries, entry{s, function, reads})
		}
	}
	return entries
}

// takesInput reports whether a function's parameters, or the way that it is registered, make it a handler.
func (s *site) takesInput(function *syntax.Function) bool {
	for _, parameter := range function.Parameters {
		if s.File.Language == audit.Go {
			if isGoContext(parameter) || len(s.frameworks) > 0 && strings.Contains(parameter.Type.Text(), "Request") {
				return true
			}
		} else if s.isRequest(parameter.Target) || len(s.frameworks) > 0 && parameter.Type.Exists() {
			return true
		}
	}
	return s.handlerKind(function) != noHandler ||
		s.uses("next/headers") && function.Parent == nil
}

// isGoContext reports whether a parameter may be a web framework's context, or a project's own that embeds one.
func isGoContext(parameter syntax.Parameter) bool {
	t := parameter.Type.Text()
	return words.OneOf(t, "echo.Context", "fiber.Ctx") ||
		strings.HasPrefix(t, "*") && words.HasAnySuffix(t, "Context", "Ctx")
}

// holdsRequest reports whether a function of a Python framework's file may get the request from its instance.
func (s *site) holdsRequest(function *syntax.Function) bool {
	return s.isPython() && len(s.frameworks) > 0 && function.Name != "" &&
		(strings.Contains(function.Node.Text(), "request") ||
			words.Has(function.ClassNode.Field(field.Superclasses).Text(),
				"view", "handler", "resource", "mixin", "base"))
}

// isRequest wants more than the name in Python, where clients and queues have requests too.
func (s *site) isRequest(name Node) bool {
	if !isRequestName(name.Text()) {
		return false
	}
	return !s.isPython() || len(s.frameworks) > 0 || words.Has(s.Path, "views") ||
		slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool {
			_, attribute := use.Parent().Member()
			return s.library.Named(library.LikelyRequest+"."+attribute.Text()).Verb == library.Input
		})
}

func isRequestName(name string) bool { return words.OneOf(name, "req", "request", "_req", "_request") }

// importsRequestReader reports whether the file imports one of the project's that reads Flask's request.
func (s *site) importsRequestReader(files *loader) bool {
	type readsRequest string
	if files.tree.Project.Root == nil {
		return false
	}
	for _, imported := range s.File.Imports() {
		if stdlib.IsStandard(imported.Module) || s.library.Knows(imported.Module) {
			continue
		}
		paths := files.resolve(s.Unit, imported.Module)
		if len(paths) == 0 || strings.HasSuffix(paths[0], "__init__.py") {
			paths = slices.Concat(paths, files.resolve(s.Unit, imported.Target))
		}
		for _, file := range paths {
			tree := files.tree
			if tree.File(file) == tree.Base().File(file) {
				tree = tree.Base()
			}
			if project.Shared(tree, readsRequest(file), func() bool {
				text, _ := tree.File(file).Raw()
				return strings.Contains(text, "request") && words.ContainsAny(text, "flask", "quart", "bottle")
			}) {
				return true
			}
		}
	}
	return false
}

// callsSink reports whether some call has the last name of a sink.
func (s *site) callsSink() bool {
	for n := range s.File.NodesOf(kind.Call) {
		if s.library.Hazards(shape.LastName(n.Child(0))) != 0 {
			return true
		}
	}
	return false
}

// unsafeWithoutInput returns the functions that may build SQL or a path from a parameter, or load any object.
func (s *site) unsafeWithoutInput() (functions []*syntax.Function) {
	var wanted library.Safety
	texts := []kind.Kind{kind.String, kind.TemplateString, kind.InterpretedStringLiteral, kind.RawStringLiteral}
	for n := range s.File.NodesOf(texts...) {
		text := n.Text()
		if len(text) <= len(`"DROP x"`) || n.Parent().Is(kind.ExpressionStatement) ||
			!opensSQL(text[strings.IndexAny(text, "\"'`")+1:]) {
			continue
		}
		s.hasSQL, wanted = true, library.SQL
		if strings.Contains(text, "'") && shape.StatementOf(n).Is(kind.ReturnStatement) {
			functions = append(functions, shape.FunctionOf(n))
		}
	}
	if slices.ContainsFunc(s.File.Functions(), takesText) {
		wanted |= library.Path
	}
	for _, imported := range s.File.Imports() {
		wanted |= s.library.HazardsIn(imported.Module) & library.Deserialization
	}
	if wanted == 0 {
		return functions
	}
	for n := range s.File.NodesOf(kind.Call, kind.CallExpression) {
		if s.library.Hazards(shape.LastName(n.Child(0)))&wanted == 0 {
			continue
		}
		call, function := shape.CallAt(n), shape.FunctionOf(n)
		sinks := s.library.Named(call.Name).Sinks
		if len(sinks) == 0 {
			sinks = s.library.Method(call.Method).Sinks
		}
		if len(sinks) > 0 && sinks[0].Hazard&wanted != 0 &&
			(sinks[0].Hazard != library.Path || sinks[0].When == "" && takesText(function)) {
			functions = append(functions, function)
		}
	}
	return functions
}

func takesText(function *syntax.Function) bool {
	return function != nil && slices.ContainsFunc(function.Parameters, isTextParameter)
}

func isTextParameter(parameter syntax.Parameter) bool {
	return words.OneOf(strings.TrimLeft(parameter.Type.Text(), ": "), "str", "string")
}
