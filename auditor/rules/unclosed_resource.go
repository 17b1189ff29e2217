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

var unclosedResource = &Rule{
	Name:      "unclosed-resource",
	Category:  audit.Resources,
	Severity:  audit.Low,
	Blocking:  true,
	CWE:       772,
	Languages: everyLanguage,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a file, socket, connection or response that is not closed, or not on every path.",
		Why:     "Descriptors run out, and buffered writes may be lost.",
		Example: "settings = json.load(open(path))",
		Instead: "with open(path) as file:\n    settings = json.load(file)",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name == "tempfile.mkstemp" {
			checkDescriptor(p, call)
		}
		if strings.HasPrefix(call.Name, "context.With") {
			checkCancel(p, call)
		}
		if opensResource(call) {
			checkOpening(p, call)
		}
	},
}

func checkOpening(p *Pass, call *shape.Call) {
	opened, fix := call.Node, "open it in a with statement"
	switch {
	case p.family == golang:
		fix = "defer its Close once the error is checked"
	case p.family == script:
		if opened, fix = call.Parent(), "close it in a finally block"; !opened.Is(kind.AwaitExpression) ||
			strings.Contains(shape.StatementOf(opened).Quote(), "using ") {
			return
		}
	case strings.HasSuffix(call.Name, ".connect"):
		fix = "open it in a with statement, through contextlib.closing"
	}
	if name := flow.AssignedName(opened); name.Exists() {
		checkHandle(p, call, flow.Holding{Taken: opened, Handle: name}, fix)
	} else if !shape.IsDiscarded(opened) && p.IsOnlyBorrowed(opened) {
		p.Report(call.Node, Note{Message: "what " + shape.Brief(call.Callee) + " opens is never closed", Fix: fix})
	} else if call.Name == "sqlite3.connect" && call.Parent().Is(kind.AsPattern) &&
		!isClosedLater(call.Next().Child(0)) {
		p.Report(call.Node, Note{
			Message: "with only commits, so the connection is never closed",
			Fix:     fix,
			Advice:  true,
		})
	}
}

// checkCancel reports a context whose cancel function is thrown away.
func checkCancel(p *Pass, call *shape.Call) {
	if shape.Consumer(call.Node).Field(field.Left).Child(1).Text() == "_" {
		p.Report(call.Node, Note{
			Message: "this context is never cancelled, so it is kept until its parent or its timer ends",
			Fix:     "keep the cancel function, and defer it",
			Advice:  true,
		})
	}
}

// checkDescriptor reports the descriptor of mkstemp if nothing takes it.
func checkDescriptor(p *Pass, call *shape.Call) {
	targets, _ := shape.NamedValue(call.Parent())
	_, index := shape.Indexing(call.Parent())
	if shape.IsNumber(index, 1) ||
		targets.Is(kind.PatternList) && targets.Child(0).Is(kind.Identifier) &&
			len(flow.UsesOf(targets.Child(0).Symbol())) == 0 {
		p.Report(call.Node, Note{
			Message: "the descriptor that this opens is never closed",
			Fix:     "give it to os.fdopen or os.close",
			Advice:  true,
		})
	}
}

func isClosedLater(name Node) bool {
	return slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool {
		return shape.MethodCalledOn(use).Method == "close"
	})
}

func opensResource(call *shape.Call) bool {
	if call.Method == "open" && call.Receiver.HasToken("/") { // on a pathlib.Path
		return true
	}
	switch call.Name {
	case "open", "io.open", "codecs.open", "gzip.open", "bz2.open", "lzma.open", "tarfile.open", "zipfile.ZipFile",
		"pathlib.Path().open", "socket.socket", "socket.create_connection", "sqlite3.connect", "psycopg2.connect",
		"psycopg.connect", "pymysql.connect", "urllib.request.urlopen", "smtplib.SMTP", "smtplib.SMTP_SSL",
		"http.client.HTTPConnection", "http.client.HTTPSConnection", "aiohttp.ClientSession",
		"tempfile.NamedTemporaryFile":
		// These hold no descriptor of their own, and nothing that is still to be written.
		borrows := call.Keyword("fileobj").Exists() || shape.Calls(flow.Origin(call.Arg(0)), "io.BytesIO")
		mode, _ := shape.StringLiteral(call.Argument(1, "mode"))
		path, _ := shape.StringLiteral(call.Arg(0))
		return !call.Keyword("closefd").Exists() && path != ":memory:" &&
			(!borrows || words.HasAnyPrefix(mode, "w", "a", "x"))
	case "os.Open", "os.Create", "os.OpenFile", "net.Dial", "net/http.Get", "net/http.Post",
		"net/http.DefaultClient.Do", "net/http.Client().Do", "net/http.Client().Get", "database/sql.DB().Query",
		"database/sql.DB().QueryContext", "fs/promises.open", "fs.promises.open":
		return true
	}
	return false
}

func checkHandle(p *Pass, opening *shape.Call, held flow.Holding, fix string) {
	name := held.Handle
	scope, drained := name.Symbol().Scope, false
	// What a module or class opens lives as long as the process.
	if scope.Kind == syntax.ClassScope || scope.Kind == syntax.ModuleScope && opening.Name != "open" {
		return
	}
	for _, use := range flow.UsesOf(name.Symbol()) {
		if _, member := use.Parent().Member(); member.Text() == "Body" {
			use = use.Parent()
		}
		switch method := shape.MethodCalledOn(use); {
		case shape.FrameOf(use) != shape.FrameOf(name), len(held.Releases) > shape.MostBindings:
			return
		case words.OneOf(method.Method, "close", "Close", "quit"):
			held.Releases = append(held.Releases, method.Node)
		case method.Method == "Next": // rows close themselves after the last one
			if loop := method.Parent(); loop.Is(kind.ForStatement) {
				if drained = true; !p.HasWayOut(loop) {
					return
				}
			}
		case !p.IsOnlyBorrowed(use):
			return
		}
	}
	if len(held.Releases) == 0 {
		p.Report(opening.Node, Note{
			Message: name.Text() + " is never closed",
			Fix:     fix,
			Advice:  drained || scope.Kind == syntax.ModuleScope,
		})
	} else if release := held.Releases[0]; release.Parent().Is(kind.DeferStatement) &&
		flow.Repeater(release).Contains(name) && !p.LeavesLoopAfter(release, flow.Repeater(release)) {
		p.Report(release, Note{
			Message: name.Text() + " stays open until the function returns, for every round of the loop",
			Fix:     "move the loop's body to a function of its own",
			Advice:  true,
		})
	} else if how, certain := p.Leak(held); how != "" && !drained {
		// A Go function that returns an error is often about to end the program.
		p.Report(opening.Node, Note{
			Message: name.Text() + " is left open " + how,
			Fix:     fix,
			Advice:  !certain || p.family == golang,
		})
	}
}
