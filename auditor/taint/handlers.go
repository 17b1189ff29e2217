package taint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// handlerKind says how a framework calls a function.
type handlerKind uint8

const (
	noHandler        handlerKind = iota
	routeHandler                 // under a decorator with a path: its parameters are input
	viewHandler                  // a Django view, or a method named for an HTTP verb
	toolHandler                  // an MCP tool, resource or prompt
	callbackHandler              // takes a request and a response
	contextHandler               // takes a context
	fetchHandler                 // takes a Request, and the route's parameters
	pageHandler                  // takes one object, with a request or the route's parameters in it
	actionHandler                // a server action, all of whose parameters are input
	annotatedHandler             // a decorator says which parameters are input
)

func (s *site) handlerKind(function *syntax.Function) handlerKind {
	switch {
	case function == nil:
		return noHandler
	case s.File.Language == audit.Go:
		return goKind(function)
	case s.isPython():
		return s.pythonKind(function)
	}
	return s.scriptKind(function)
}

// A tool in Go takes a context, the call and, if it is typed, the call's decoded arguments.
const (
	toolCallAt      = 1
	toolArgumentsAt = 2
)

// goKind knows only tools, since the types of a web handler's parameters say all.
func goKind(function *syntax.Function) handlerKind {
	if given := function.Parameters; len(given) > toolCallAt && len(given) <= toolArgumentsAt+1 &&
		strings.HasSuffix(given[toolCallAt].Type.Text(), ".CallToolRequest") &&
		strings.Contains(function.Result.Text(), "CallToolResult") {
		return toolHandler
	}
	return noHandler
}

func (s *site) pythonKind(function *syntax.Function) handlerKind {
	for decorator := range function.Whole.Children() {
		if !decorator.Is(kind.Decorator) {
			break
		}
		if _, isRoute := shape.RouteOf(decorator); isRoute {
			return routeHandler
		}
		callee := cmp.Or(shape.CallAt(decorator.Child(0)).Callee, decorator.Child(0))
		owner, name := callee.Member()
		if words.OneOf(name.Text(), "tool", "resource", "prompt", "call_tool", "read_resource", "get_prompt") &&
			(s.uses("mcp", "fastmcp") || words.Has(owner.Text(), "mcp", "server")) {
			return toolHandler
		}
	}
	name := function.Node.Field(field.Name)
	switch {
	case len(s.frameworks) == 0:
	case function.Class != "" && words.OneOf(function.Name, "get", "post", "put", "patch", "delete") &&
		function.ClassNode.Field(field.Superclasses).Exists() &&
		words.Has(function.ClassNode.Field(field.Superclasses).Text(), "view", "resource", "handler"):
		return viewHandler
	case function.Class == "" && len(function.Parameters) > 0 && function.Parameters[0].Target.Text() == "request" &&
		s.uses("django", "rest_framework") && words.Has(s.Path, "views", "view") &&
		!strings.HasPrefix(function.Name, "_") &&
		!slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool { return use.Role() == field.Function }):
		return viewHandler
	case s.uses("mcp", "fastmcp") && slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool {
		return words.OneOf(shape.CallTaking(use).Method, "add_tool", "tool")
	}):
		return toolHandler
	}
	return noHandler
}

func (s *site) scriptKind(function *syntax.Function) handlerKind {
	parameters := function.Parameters
	if len(parameters) == 0 {
		return noHandler
	}
	first, registered := parameters[0].Target, registration(function)
	isExported := function.Whole.Is(kind.ExportStatement)
	stem, _, _ := strings.Cut(path.Base(s.Path), ".")
	switch {
	case words.OneOf(registered.Method, "tool", "prompt", "resource", "registerTool", "registerPrompt",
		"registerResource", "setRequestHandler") &&
		(s.uses("@modelcontextprotocol", "fastmcp") || words.Has(registered.Receiver.Text(), "mcp", "server")),
		function.Name == "execute" && s.uses("fastmcp"):
		return toolHandler
	case isExported && words.OneOf(function.Name, "GET", "POST", "PUT", "PATCH", "DELETE", "middleware", "proxy") &&
		(words.IsConstantName(function.Name) || s.uses("next")):
		if first.Is(kind.ObjectPattern) {
			return pageHandler
		}
		return fetchHandler
	case isExported && words.OneOf(function.Name, "getServerSideProps", "loader", "action", "generateMetadata"),
		isExported && function.Whole.HasToken("default") && stem == "page":
		return pageHandler
	case isExported && function.Async && isServerDirective(s.File.Root().Child(0)),
		isServerDirective(function.Body.Child(0)):
		return actionHandler
	case s.uses("@nestjs") && function.Class != "":
		return annotatedHandler
	case len(parameters) > 1 && isRequestName(first.Text()) && isResponseName(parameters[1].Target.Text()),
		len(parameters) > 1 && first.Is(kind.ObjectPattern) && parameters[1].Target.Text() == "res",
		len(parameters) > 1 && isRoute(registered) && first.Text() != "ctx" &&
			!words.Has(first.Text(), "c", "err", "error"):
		return callbackHandler
	case words.OneOf(first.Text(), "ctx", "c") && (isRoute(registered) || s.uses("koa", "@koa", "hono")):
		return contextHandler
	case isRequestName(first.Text()) && isRoute(registered):
		return callbackHandler
	}
	return noHandler
}

func isResponseName(name string) bool {
	return words.OneOf(strings.TrimPrefix(name, "_"), "res", "response", "reply", "resp")
}

func isServerDirective(statement Node) bool {
	text, _ := shape.StringLiteral(statement.Child(0))
	return text == "use server" && statement.Is(kind.ExpressionStatement)
}

// registration returns the call that is given the function, in place, in a wrapper or by name.
func registration(function *syntax.Function) shape.Call {
	call := shape.CallTaking(function.Node)
	if call.Exists() && !call.Receiver.Exists() {
		return shape.CallTaking(call.Node)
	}
	return call
}

// isRoute matches app.get("/path", ...), on what is named as a server and not as a client.
func isRoute(call shape.Call) bool {
	route, _ := shape.StringLiteral(call.Arg(0))
	return strings.HasPrefix(route, "/") &&
		words.OneOf(call.Method, "get", "post", "put", "patch", "delete", "all", "use") &&
		words.Has(shape.LastName(call.Receiver), "app", "router", "routes", "server", "fastify", "api", "r")
}

// arguments gives the values of the entry's parameters.
func (w *watcher) arguments() []*flow.Value {
	return w.argumentsOf(w.entry.function, w.entry.handlerKind(w.entry.function))
}

func (w *watcher) argumentsOf(function *syntax.Function, called handlerKind) []*flow.Value {
	values := make([]*flow.Value, len(function.Parameters))
	for i, parameter := range function.Parameters {
		name := cmp.Or(parameter.Target, parameter.Node).Text()
		switch {
		case w.entry.isPython():
			values[i] = w.pythonArgument(function, called, parameter)
		case w.entry.File.Language != audit.Go:
			values[i] = w.scriptArgument(function, called, i)
		case called == toolHandler && i == toolArgumentsAt && parameter.Type.Text() != "string":
			values[i] = w.input(parameter)
		}
		if values[i] == nil {
			values[i] = w.Typed(parameter.Type, flow.Argument(name))
		}
	}
	return values
}

func (w *watcher) input(parameter syntax.Parameter) *flow.Value {
	name := parameter.Target.Text()
	if !parameter.Target.Is(kind.Identifier) {
		name = "arguments"
	}
	if parameter.Type.Text() == "bytes" { // a file's content, and not its name
		return w.Input(name, parameter.Node).Escaped(library.Path)
	}
	return w.Constrained(parameter.Node, w.Typed(parameter.Type, w.Input(name, parameter.Node)))
}

func (w *watcher) pythonArgument(
	function *syntax.Function, called handlerKind, parameter syntax.Parameter,
) *flow.Value {
	name := parameter.Target.Text()
	if isRequestName(name) && !parameter.Type.Exists() {
		if len(w.entry.frameworks) > 0 || called != noHandler {
			return w.Library(library.Request)
		}
		return w.Library(library.LikelyRequest)
	}
	switch called {
	case toolHandler:
		return w.input(parameter)
	case viewHandler:
		// The pattern of the address mostly keeps these to digits and letters.
		if !parameter.Default.Exists() && !parameter.Variadic && name != "request" &&
			!words.Has(name, "id", "pk", "slug", "uuid", "year", "month", "day", "page", "token", "uidb", "format") {
			return w.viewArgument(function, parameter)
		}
	case routeHandler:
		return w.routeArgument(function, parameter)
	}
	return nil
}

func (w *watcher) routeArgument(function *syntax.Function, parameter syntax.Parameter) *flow.Value {
	name, routes := parameter.Target.Text(), ""
	for decorator := range function.Whole.Children() {
		route, _ := shape.RouteOf(decorator)
		routes += route
	}
	dependency := shape.CallAt(shape.Glance(parameter.Node, func(n Node) bool {
		return words.OneOf(shape.CallAt(n).Method, "Depends", "Security")
	}))
	switch {
	case dependency.Exists():
		return w.CallWith(w.Eval(dependency.Arg(0)), dependency.Node, func(provider *syntax.Function) []*flow.Value {
			return w.argumentsOf(provider, routeHandler)
		})
	case words.ContainsAny(routes, "int:"+name+">", "uuid:"+name+">", "float:"+name+">", "):"+name+">", name+":int"):
		return w.Input(name, parameter.Node).Escaped(library.Harmless)
	case words.ContainsAny(routes, "path:"+name+">", "{"+name+":path}"):
		return flow.AsText(w.input(parameter))
	case words.ContainsAny(routes, "<"+name+">", "<string:"+name+">", "<str:"+name+">", "{"+name+"}"):
		return flow.AsText(w.input(parameter).Escaped(library.Segment))
	case strings.Contains(routes, ":"+name+">"): // a converter of the project's own
		return w.input(parameter).Escaped(library.Doubted)
	case w.entry.uses("flask", "quart", "bottle") && !w.entry.uses("fastapi"): // a decorator supplies it
		return nil
	}
	return w.input(parameter)
}

func (w *watcher) scriptArgument(function *syntax.Function, called handlerKind, i int) *flow.Value {
	parameter := function.Parameters[i]
	withInput := func() *flow.Value {
		keys := []string{"params", "searchParams", "query", "request", "req", "res", "url"}
		var items []*flow.Value
		for _, key := range keys[:3] {
			items = append(items, w.Input(key, parameter.Node))
		}
		if strings.HasPrefix(path.Base(w.entry.Path), "page.") && !strings.Contains(w.entry.Path, "[...") {
			items[0] = items[0].Escaped(library.Segment) // Next.js does not decode a page's own
		}
		request := w.Library(library.Request)
		return w.NewMap(keys, append(items, request, request, w.Library(library.Response),
			w.Input("url", parameter.Node).Escaped(library.Host|library.Redirect)), flow.Unknown())
	}
	switch {
	case called == toolHandler && i == 0:
		return w.toolArguments(registration(function), parameter)
	case called == actionHandler,
		called == toolHandler && i == 1 && words.Has(registration(function).Method, "resource") &&
			parameter.Target.Text() != "extra": // a template's variables
		return w.input(parameter)
	case (called == callbackHandler || called == fetchHandler) && i == 0:
		return w.Library(library.Request)
	case called == callbackHandler && i == 1:
		return w.Library(library.Response)
	case called == fetchHandler && i == 1, called == pageHandler && i == 0:
		return withInput()
	case called == contextHandler && i == 0:
		return w.Library(library.Context)
	case called == annotatedHandler:
		return w.annotatedArgument(parameter)
	}
	switch name, typed := parameter.Target.Text(), w.Typed(parameter.Type, flow.Unknown()).Name(); {
	case typed == library.Request || typed == library.Response || typed == library.Context:
		return w.Library(typed)
	case isRequestName(name) && len(function.Parameters) > i+1 &&
		isResponseName(function.Parameters[i+1].Target.Text()):
		return w.Library(library.Request)
	case isRequestName(name) && (name != "request" && !parameter.Type.Exists() || typed == "Request()"):
		return w.Library(library.LikelyRequest)
	case isResponseName(name) && i > 0 && isRequestName(function.Parameters[i-1].Target.Text()):
		return w.Library(library.Response)
	}
	return nil
}

// annotatedArgument reads Nest's @Query(), @Req() and their like.
func (w *watcher) annotatedArgument(parameter syntax.Parameter) *flow.Value {
	decorator := shape.CallAt(parameter.Node.ChildOfKind(kind.Decorator).Child(0))
	switch decorator.Method {
	case "Req", "Request":
		return w.Library(library.Request)
	case "Res", "Response":
		return w.Library(library.Response)
	case "Query", "Param", "Body", "Headers":
		if strings.Contains(decorator.Text(), "Pipe") {
			return nil
		}
		if !isTextParameter(parameter) && parameter.Type.Exists() { // a class's own decorators may validate it
			return w.input(parameter).Escaped(library.Doubted)
		}
		return w.input(parameter)
	}
	return nil
}

// toolArguments returns a tool's input, less what its schema keeps to numbers, fixed choices or a pattern.
func (w *watcher) toolArguments(registered shape.Call, parameter syntax.Parameter) *flow.Value {
	input := w.input(parameter)
	var keys []string
	var items []*flow.Value
	for argument := range registered.Args() {
		flow.Origin(argument).Walk(func(n Node) bool {
			name, schema := shape.NamedValue(n)
			if n.Is(kind.Pair) && strings.HasPrefix(schema.Text(), "z") &&
				!strings.Contains(schema.Text(), "object(") &&
				words.ContainsAny(schema.Text(), "enum(", "Enum(", "number(", "boolean(", "literal(", "uuid(",
					"regex(") {
				keys, items = append(keys, name.Text()), append(items, input.Escaped(library.Harmless))
			}
			return !n.IsFunction()
		})
	}
	return w.NewMap(keys, items, input)
}

// viewArgument returns nil if the nearest urls.py shows that a function is no view, or holds its parameter to a
// pattern.
func (w *watcher) viewArgument(view *syntax.Function, parameter syntax.Parameter) *flow.Value {
	name := parameter.Target.Text()
	for folder := range project.FoldersAbove(w.entry.Path) {
		switch routes := w.tree.File(path.Join(folder, "urls.py")).Text(); {
		case routes == "":
		case !strings.Contains(routes, cmp.Or(view.Class, view.Name)):
			return nil
		case words.ContainsAny(routes, "path:"+name+">", "<"+name+">.*", "<"+name+">.+"):
			return w.input(parameter)
		case words.ContainsAny(routes, "<"+name+">/", "<"+name+`>"`, "<"+name+">'", "str:"+name+">"):
			return w.input(parameter).Escaped(library.Segment)
		default:
			return nil
		}
	}
	return w.input(parameter)
}
