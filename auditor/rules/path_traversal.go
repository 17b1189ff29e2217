package rules

import (
	"cmp"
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
	RunCall: func(p *Pass, call *shape.Call) {
		path := pathOpened(call)
		if !path.Exists() {
			return
		}
		note := Note{
			Message: "this name can lead outside its folder",
			Fix:     "resolve the path and check that it is inside the folder, or keep only its last part",
		}
		switch {
		case p.FromRequest(path):
		case joinsParameterToFolder(p, flow.Origin(path)):
			if !isTool(shape.FunctionOf(path)) {
				note.Severity = audit.Low
			}
		case isTool(shape.FunctionOf(path)) && isWholeArgument(p, flow.Origin(path)):
			// Reaching any file may be what the tool is for.
			note.Message, note.Severity = "the tool's caller can name any file", audit.Medium
		case isJoinedByHelper(p, shape.CallAt(flow.Origin(path))):
			note.Severity = audit.Medium
		default:
			return
		}
		if !confinesPaths(p, shape.FrameOf(call.Node)) {
			p.Report(call.Node, note)
		}
	},
}

// isTool reports whether a model calls the function, as an MCP tool or resource.
func isTool(function *syntax.Function) bool {
	return function != nil && shape.AnyChild(function.Whole, func(n Node) bool {
		return n.Is(kind.Decorator) &&
			words.OneOf(cmp.Or(shape.CallAt(n.Child(0)).Method, shape.LastName(n.Child(0))), "tool", "resource")
	})
}

// isJoinedByHelper reports whether, in an MCP server, a parameter goes to a
// function of the file that joins it to a folder and checks nothing.
func isJoinedByHelper(p *Pass, call shape.Call) bool {
	type servesTools struct{}
	if !isTextParameter(p, call.Arg(0)) || !memo(p, servesTools{}, func() bool {
		return words.ContainsAny(p.File.Source, "tools/call", "mcp.server", "FastMCP")
	}) {
		return false
	}
	type joins *syntax.Function
	helper := flow.CalledFunction(&call)
	return helper != nil && !confinesPaths(p, helper.Node) && memo(p, joins(helper), func() bool {
		joined := flow.Origin(helper.Body.LastChild().Child(0))
		_, operator, name := shape.Operation(joined)
		if flow.IsPathJoin(shape.CallAt(joined).Name) {
			operator, name = "/", shape.CallAt(joined).Arg(1)
		}
		return operator == "/" && isTextParameter(p, name)
	})
}

// isWholeArgument matches name and Path(name), for a parameter that is text.
func isWholeArgument(p *Pass, path Node) bool {
	if made := shape.CallAt(path); made.Name == "pathlib.Path" {
		path = made.Arg(0)
	}
	return isTextParameter(p, path)
}

func pathOpened(call *shape.Call) Node {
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
		if !call.Keyword("root").Exists() && flow.IsPathJoin(shape.CallAt(flow.Origin(call.Arg(0))).Name) {
			return call.Arg(0)
		}
	}
	return Node{}
}

// joinsParameterToFolder matches FOLDER / name, join(FOLDER, name) and f"folder/{name}".
func joinsParameterToFolder(p *Pass, path Node) bool {
	if resolved := shape.CallAt(path); resolved.Method == "resolve" && p.family == python {
		path = resolved.Receiver
	}
	folder, operator, name := shape.Operation(path)
	if join := shape.CallAt(path); flow.IsPathJoin(join.Name) && join.Arg(1).Exists() {
		folder, name = join.Arg(0), join.Field(field.Arguments).LastChild()
	} else if operator != "/" {
		built := flow.TemplateOf(cmp.Or(join.Arg(0), path))
		return slices.ContainsFunc(built.Holes, func(h flow.Hole) bool {
			return strings.HasSuffix(h.Before, "/") && isTextParameter(p, h.Value) &&
				!strings.Contains(h.Before, flow.HoleMark)
		})
	}
	made := shape.CallAt(flow.Origin(folder))
	if made.Name == "pathlib.Path" &&
		!words.IsConstantName(shape.LastName(folder)) {
		folder = made.Arg(0)
	}
	fixed := words.IsConstantName(shape.LastName(folder)) || shape.IsScalar(flow.Origin(folder))
	return (fixed || words.Has(name.Text(), "user", "requested", "upload", "uploaded", "untrusted")) &&
		slices.ContainsFunc(flow.TemplateOf(name).Holes, func(h flow.Hole) bool { return isTextParameter(p, h.Value) })
}

func isTextParameter(p *Pass, n Node) bool {
	return flow.IsParameter(n) && p.TypeOf(n) == flow.TextType
}

// confinesPaths reports whether a function has anything that looks like a check of a path.
func confinesPaths(p *Pass, function Node) bool {
	type confines Node
	return memo(p, confines(function), func() bool {
		return shape.Holds(cmp.Or(function.Field(field.Body), function), func(n Node) bool {
			_, operator, _ := shape.Operation(n)
			if words.OneOf(operator, "in", "not in") ||
				shape.LastName(n) == "parent" && flow.IsTested(n) {
				return true
			}
			call := shape.CallAt(n)
			method := call.Method
			if method == "startswith" &&
				flow.IsParameter(call.Receiver) { // not yet resolved, so .. may follow the prefix
				prefix, _ := shape.StringLiteral(flow.Origin(call.Arg(0)))
				return len(prefix) < len("/a/")
			}
			return words.OneOf(
				method,
				"is_relative_to", "relative_to", "commonpath", "startswith", "startsWith", "HasPrefix", "IsLocal",
				"Contains", "includes", "fullmatch", "match", "test", "MatchString", "isalnum", "isidentifier",
				"isdigit",
			) ||
				flow.IsValidator(method)
		})
	})
}
