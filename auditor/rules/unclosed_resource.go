package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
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
	Languages: python | golang,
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
		if !opensResource(call) {
			return
		}
		fix := "open it in a with statement"
		if p.family == golang {
			fix = "defer its Close once the error is checked"
		} else if strings.HasSuffix(call.Name, ".connect") {
			fix = "open it in a with statement, through contextlib.closing"
		}
		if name := flow.AssignedName(call.Node); name.Exists() {
			checkHandle(p, call, name, fix)
		} else if !shape.IsDiscarded(call.Node) && isOnlyBorrowed(p, call.Node) {
			p.Report(call.Node, Note{Message: "what this opens is never closed", Fix: fix})
		} else if call.Name == "sqlite3.connect" && call.Parent().Is(kind.AsPattern) && !isClosedLater(call.Next().Child(0)) {
			p.Report(
				call.Node,
				Note{Message: "with only commits, so the connection is never closed", Fix: fix, Advice: true},
			)
		}
	},
}

// checkDescriptor reports the descriptor of mkstemp if nothing takes it.
func checkDescriptor(p *Pass, call *shape.Call) {
	targets, _ := shape.NamedValue(call.Parent())
	_, index := shape.Indexing(call.Parent())
	if shape.IsNumber(index, 1) ||
		targets.Is(kind.PatternList) && targets.Child(0).Is(kind.Identifier) &&
			len(flow.UsesOf(targets.Child(0).Symbol())) == 0 {
		p.Report(
			call.Node,
			Note{
				Message: "the descriptor that this opens is never closed",
				Fix:     "give it to os.fdopen or os.close",
				Advice:  true,
			},
		)
	}
}

func isClosedLater(name Node) bool {
	return slices.ContainsFunc(
		flow.UsesOf(name.Symbol()),
		func(use Node) bool { return shape.MethodCalledOn(use).Method == "close" },
	)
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
		"database/sql.DB().QueryContext":
		return true
	}
	return false
}

func checkHandle(p *Pass, opening *shape.Call, name Node, fix string) {
	scope := name.Symbol().Scope
	// What a module or class opens lives as long as the process.
	if scope.Kind == syntax.ClassScope || scope.Kind == syntax.ModuleScope && opening.Name != "open" {
		return
	}
	held := flow.Holding{Taken: opening.Node, Handle: name}
	for _, use := range flow.UsesOf(name.Symbol()) {
		if _, member := use.Parent().Member(); member.Text() == "Body" {
			use = use.Parent()
		}
		switch method := shape.MethodCalledOn(use); {
		case shape.FrameOf(use) != shape.FrameOf(name), len(held.Releases) > shape.MostBindings:
			return
		case words.OneOf(method.Method, "close", "Close", "quit"):
			held.Releases = append(held.Releases, method.Node)
		case !isOnlyBorrowed(p, use):
			return
		}
	}
	if len(held.Releases) == 0 {
		p.Report(
			opening.Node,
			Note{Message: name.Text() + " is never closed", Fix: fix, Advice: scope.Kind == syntax.ModuleScope},
		)
	} else if how, certain := held.Leak(); how != "" {
		// A Go function that returns an error is often about to end the program.
		p.Report(
			opening.Node,
			Note{Message: name.Text() + " is left open " + how, Fix: fix, Advice: !certain || p.family == golang},
		)
	}
}

// isOnlyBorrowed reports whether a use of a handle is sure neither to close it nor to pass it to a new owner.
func isOnlyBorrowed(p *Pass, use Node) bool {
	if method := shape.MethodCalledOn(use); method.Exists() {
		if words.OneOf(method.Method, "cursor", "execute", "makefile", "getresponse") {
			return !outlivesFunction(method.Node)
		}
		return !words.OneOf(method.Method, "close", "Close", "__enter__", "__exit__", "fileno", "detach", "Fd", "Next")
	}
	if _, member := shape.Consumer(use).Member(); member.Exists() {
		return shape.IsDiscarded(shape.Consumer(use)) || !words.OneOf(member.Text(), "close", "Close", "buffer", "raw")
	}
	taker := shape.CallTaking(use)
	switch taker.Name {
	case "json.load", "json.dump", "pickle.load", "pickle.dump", "yaml.load", "yaml.safe_load", "yaml.dump",
		"yaml.safe_dump", "tomllib.load", "print", "list", "set", "sorted", "next", "shutil.copyfileobj",
		"io.ReadAll", "io/ioutil.ReadAll", "io.Copy", "fmt.Fprintf", "fmt.Fprintln":
		return true
	case "csv.reader", "csv.DictReader", "csv.writer", "csv.DictWriter", "enumerate", "bufio.NewScanner",
		"encoding/json.NewDecoder", "encoding/json.NewEncoder":
		return !outlivesFunction(taker.Node)
	}
	if shape.IsIterated(use) {
		comprehension := use.Parent().Parent()
		return !comprehension.Is(kind.GeneratorExpression) || shape.CallTaking(comprehension).Exists()
	}
	return taker.Method == "join" && taker.Receiver.IsText() ||
		taker.Arg(0) == use && onlyBorrowsFirst(p, flow.CalledFunction(&taker))
}

// onlyBorrowsFirst reports whether a plain function of this file only borrows its first argument.
func onlyBorrowsFirst(p *Pass, function *syntax.Function) bool {
	type borrows *syntax.Function
	return function != nil && len(function.Parameters) > 0 && function.Class == "" &&
		flow.Follow(p.Facts, borrows(function), func() bool {
			return !p.IsGenerator(function) &&
				!slices.ContainsFunc(flow.UsesOf(function.Parameters[0].Target.Symbol()), func(use Node) bool {
					return shape.FrameOf(use) != function.Node || !isOnlyBorrowed(p, use)
				})
		})
}

// outlivesFunction reports whether something that reads from a handle may be returned or stored.
func outlivesFunction(wrapper Node) bool {
	usedUp := func(n Node) bool {
		return shape.IsDiscarded(n) || shape.IsIterated(n) || shape.IsDereferenced(n) ||
			shape.MethodCalledOn(n).Exists() ||
			words.OneOf(shape.CallTaking(n).Name, "list", "next", "dict", "sorted")
	}
	name := flow.AssignedName(wrapper)
	if !name.Exists() {
		return !usedUp(wrapper)
	}
	return slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool { return !usedUp(use) })
}
