package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var pathTraversal = &Rule{
	Name:      "path-traversal",
	Category:  audit.Security,
	Severity:  audit.High,
	CWE:       22,
	Languages: everyLanguage,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a file opened under a name from a request or an MCP tool's caller, or a caller's name joined to a fixed folder, with no check.",
		Why:     "A name with .. or a leading slash reaches any file.",
		Example: `text = open(os.path.join("files", request.args["name"])).read()`,
		Instead: `text = open(os.path.join("files", os.path.basename(request.args["name"]))).read()`,
	},
	RunCall: func(p *Pass, call *Call) {
		path := pathOpened(call)
		if !path.Exists() {
			return
		}
		note := Note{
			Message: "this name can lead outside its folder",
			Fix:     "resolve the path and check that it is inside the folder, or keep only its last part",
		}
		switch {
		case p.fromRequest(path):
		case joinsParameterToFolder(p, origin(path)):
			if !isTool(p.functionOf(path)) {
				note.Severity = audit.Low
			}
		case isTool(p.functionOf(path)) && isWholeArgument(p, origin(path)):
			// Reaching any file may be what the tool is for.
			note.Message, note.Severity = "the tool's caller can name any file", audit.Medium
		case isJoinedByHelper(p, callAt(origin(path))):
			note.Severity = audit.Medium
		default:
			return
		}
		if !confinesPaths(p, frameOf(call.Node)) {
			p.Report(call.Node, note)
		}
	},
}

// isTool reports whether a model calls the function, as an MCP tool or resource.
func isTool(function *syntax.Function) bool {
	return function != nil && anyChild(function.Whole, func(n Node) bool {
		return n.Is(kind.Decorator) &&
			oneOf(cmp.Or(callAt(n.Child(0)).Method, lastName(n.Child(0))), "tool", "resource")
	})
}

// isJoinedByHelper reports whether, in an MCP server, a parameter goes to a
// function of the file that joins it to a folder and checks nothing.
func isJoinedByHelper(p *Pass, call Call) bool {
	type servesTools struct{}
	if !isTextParameter(p, call.Arg(0)) || !memo(p, servesTools{}, func() bool {
		return containsAny(p.File.Source, "tools/call", "mcp.server", "FastMCP")
	}) {
		return false
	}
	type joins *syntax.Function
	helper := p.calledFunction(&call)
	return helper != nil && !confinesPaths(p, helper.Node) && memo(p, joins(helper), func() bool {
		joined := origin(helper.Body.LastChild().Child(0))
		_, operator, name := operation(joined)
		if isPathJoin(callAt(joined).Name) {
			operator, name = "/", callAt(joined).Arg(1)
		}
		return operator == "/" && isTextParameter(p, name)
	})
}

// isWholeArgument matches name and Path(name), for a parameter that is text.
func isWholeArgument(p *Pass, path Node) bool {
	if made := callAt(path); made.Name == "pathlib.Path" {
		path = made.Arg(0)
	}
	return isTextParameter(p, path)
}

func pathOpened(call *Call) Node {
	switch call.Name {
	case "open", "os.remove", "os.unlink", "shutil.rmtree", "flask.send_file", "fastapi.responses.FileResponse",
		"starlette.responses.FileResponse",
		"fs.readFile", "fs.readFileSync", "fs.writeFile", "fs.writeFileSync", "fs.createReadStream", "fs.createWriteStream", "fs.unlink",
		"fs.unlinkSync",
		"fs/promises.readFile", "fs/promises.writeFile", "fs.promises.readFile", "fs.promises.writeFile",
		"os.Open", "os.ReadFile", "os.WriteFile", "os.Create", "os.Remove", "os.RemoveAll":
		return call.Arg(0)
	}
	switch call.Method {
	case "read_text", "read_bytes", "write_text", "write_bytes", "unlink", "open":
		return call.Receiver
	case "save", "sendFile":
		if !call.Keyword("root").Exists() && isPathJoin(callAt(origin(call.Arg(0))).Name) {
			return call.Arg(0)
		}
	}
	return Node{}
}

// joinsParameterToFolder matches FOLDER / name, join(FOLDER, name) and f"folder/{name}".
func joinsParameterToFolder(p *Pass, path Node) bool {
	if resolved := callAt(path); resolved.Method == "resolve" && p.family == python {
		path = resolved.Receiver
	}
	folder, operator, name := operation(path)
	if join := callAt(path); isPathJoin(join.Name) && join.Arg(1).Exists() {
		folder, name = join.Arg(0), join.Field(field.Arguments).LastChild()
	} else if operator != "/" {
		built := templateOf(cmp.Or(join.Arg(0), path))
		return slices.ContainsFunc(built.holes, func(h hole) bool {
			return strings.HasSuffix(h.before, "/") && isTextParameter(p, h.value) &&
				!strings.Contains(h.before, holeMark)
		})
	}
	if made := callAt(origin(folder)); made.Name == "pathlib.Path" && !isConstantName(lastName(folder)) {
		folder = made.Arg(0)
	}
	fixed := isConstantName(lastName(folder)) || isScalar(origin(folder))
	return (fixed || hasWord(name.Text(), "user", "requested", "upload", "uploaded", "untrusted")) &&
		slices.ContainsFunc(templateOf(name).holes, func(h hole) bool { return isTextParameter(p, h.value) })
}

func isTextParameter(p *Pass, n Node) bool { return isParameter(n) && p.typeOf(n) == textType }

// confinesPaths reports whether a function has anything that looks like a check of a path.
func confinesPaths(p *Pass, function Node) bool {
	type confines Node
	return memo(p, confines(function), func() bool {
		return holds(cmp.Or(function.Field(field.Body), function), func(n Node) bool {
			if _, operator, _ := operation(
				n,
			); oneOf(operator, "in", "not in") ||
				lastName(n) == "parent" && isTested(n) {
				return true
			}
			call := callAt(n)
			method := call.Method
			if method == "startswith" && isParameter(call.Receiver) { // not yet resolved, so .. may follow the prefix
				prefix, _ := stringLiteral(origin(call.Arg(0)))
				return len(prefix) < len("/a/")
			}
			return oneOf(
				method,
				"is_relative_to",
				"relative_to",
				"commonpath",
				"startswith",
				"startsWith",
				"HasPrefix",
				"IsLocal",
				"Contains",
				"includes",
				"fullmatch",
				"match",
				"test",
				"MatchString",
				"isalnum",
				"isidentifier",
				"isdigit",
			) ||
				isValidator(method)
		})
	})
}
