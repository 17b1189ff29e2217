package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	RunCall: func(p *Pass, call *Call) {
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
		if name := assignedName(call.Node); name.Exists() {
			checkHandle(p, call, name, fix)
		} else if !isDiscarded(call.Node) && isOnlyBorrowed(p, call.Node) {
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
func checkDescriptor(p *Pass, call *Call) {
	targets, _ := namedValue(call.Parent())
	_, index := indexing(call.Parent())
	if isNumber(index, 1) ||
		targets.Is(kind.PatternList) && targets.Child(0).Is(kind.Identifier) &&
			len(usesOf(targets.Child(0).Symbol())) == 0 {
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
		usesOf(name.Symbol()),
		func(use Node) bool { return methodCalledOn(use).Method == "close" },
	)
}

func opensResource(call *Call) bool {
	if call.Method == "open" && call.Receiver.HasToken("/") { // on a pathlib.Path
		return true
	}
	switch call.Name {
	case "open",
		"io.open",
		"codecs.open",
		"gzip.open",
		"bz2.open",
		"lzma.open",
		"tarfile.open",
		"zipfile.ZipFile",
		"pathlib.Path().open",
		"socket.socket",
		"socket.create_connection",
		"sqlite3.connect",
		"psycopg2.connect",
		"psycopg.connect",
		"pymysql.connect",
		"urllib.request.urlopen",
		"smtplib.SMTP",
		"smtplib.SMTP_SSL",
		"http.client.HTTPConnection",
		"http.client.HTTPSConnection",
		"aiohttp.ClientSession",
		"tempfile.NamedTemporaryFile":
		// These hold no descriptor of their own, and nothing that is still to be written.
		borrows := call.Keyword("fileobj").Exists() || calls(origin(call.Arg(0)), "io.BytesIO")
		mode, _ := stringLiteral(call.Argument(1, "mode"))
		path, _ := stringLiteral(call.Arg(0))
		return !call.Keyword("closefd").Exists() && path != ":memory:" &&
			(!borrows || hasAnyPrefix(mode, "w", "a", "x"))
	case "os.Open",
		"os.Create",
		"os.OpenFile",
		"net.Dial",
		"net/http.Get",
		"net/http.Post",
		"net/http.DefaultClient.Do",
		"net/http.Client().Do",
		"net/http.Client().Get",
		"database/sql.DB().Query",
		"database/sql.DB().QueryContext":
		return true
	}
	return false
}

func checkHandle(p *Pass, opening *Call, name Node, fix string) {
	scope := name.Symbol().Scope
	// What a module or class opens lives as long as the process.
	if scope.Kind == syntax.ClassScope || scope.Kind == syntax.ModuleScope && opening.Name != "open" {
		return
	}
	held := holding{taken: opening.Node, handle: name}
	for _, use := range usesOf(name.Symbol()) {
		if _, member := use.Parent().Member(); member.Text() == "Body" {
			use = use.Parent()
		}
		switch method := methodCalledOn(use); {
		case frameOf(use) != frameOf(name), len(held.releases) > mostBindings:
			return
		case oneOf(method.Method, "close", "Close", "quit"):
			held.releases = append(held.releases, method.Node)
		case !isOnlyBorrowed(p, use):
			return
		}
	}
	if len(held.releases) == 0 {
		p.Report(
			opening.Node,
			Note{Message: name.Text() + " is never closed", Fix: fix, Advice: scope.Kind == syntax.ModuleScope},
		)
	} else if how, certain := held.leak(); how != "" {
		// A Go function that returns an error is often about to end the program.
		p.Report(
			opening.Node,
			Note{Message: name.Text() + " is left open " + how, Fix: fix, Advice: !certain || p.family == golang},
		)
	}
}

// isOnlyBorrowed reports whether a use of a handle is sure neither to close it nor to pass it to a new owner.
func isOnlyBorrowed(p *Pass, use Node) bool {
	if method := methodCalledOn(use); method.Exists() {
		if oneOf(method.Method, "cursor", "execute", "makefile", "getresponse") {
			return !outlivesFunction(method.Node)
		}
		return !oneOf(method.Method, "close", "Close", "__enter__", "__exit__", "fileno", "detach", "Fd", "Next")
	}
	if _, member := consumer(use).Member(); member.Exists() {
		return isDiscarded(consumer(use)) || !oneOf(member.Text(), "close", "Close", "buffer", "raw")
	}
	taker := callTaking(use)
	switch taker.Name {
	case "json.load",
		"json.dump",
		"pickle.load",
		"pickle.dump",
		"yaml.load",
		"yaml.safe_load",
		"yaml.dump",
		"yaml.safe_dump",
		"tomllib.load",
		"print",
		"list",
		"set",
		"sorted",
		"next",
		"shutil.copyfileobj",
		"io.ReadAll",
		"io/ioutil.ReadAll",
		"io.Copy",
		"fmt.Fprintf",
		"fmt.Fprintln":
		return true
	case "csv.reader",
		"csv.DictReader",
		"csv.writer",
		"csv.DictWriter",
		"enumerate",
		"bufio.NewScanner",
		"encoding/json.NewDecoder",
		"encoding/json.NewEncoder":
		return !outlivesFunction(taker.Node)
	}
	if isIterated(use) {
		comprehension := use.Parent().Parent()
		return !comprehension.Is(kind.GeneratorExpression) || callTaking(comprehension).Exists()
	}
	return taker.Method == "join" && taker.Receiver.IsText() ||
		taker.Arg(0) == use && onlyBorrowsFirst(p, p.calledFunction(&taker))
}

// onlyBorrowsFirst reports whether a plain function of this file only borrows its first argument.
func onlyBorrowsFirst(p *Pass, function *syntax.Function) bool {
	type borrows *syntax.Function
	return function != nil && len(function.Parameters) > 0 && function.Class == "" &&
		follow(p, borrows(function), func() bool {
			return !p.isGenerator(function) &&
				!slices.ContainsFunc(usesOf(function.Parameters[0].Target.Symbol()), func(use Node) bool {
					return frameOf(use) != function.Node || !isOnlyBorrowed(p, use)
				})
		})
}

// outlivesFunction reports whether something that reads from a handle may be returned or stored.
func outlivesFunction(wrapper Node) bool {
	usedUp := func(n Node) bool {
		return isDiscarded(n) || isIterated(n) || isDereferenced(n) || methodCalledOn(n).Exists() ||
			oneOf(callTaking(n).Name, "list", "next", "dict", "sorted")
	}
	name := assignedName(wrapper)
	if !name.Exists() {
		return !usedUp(wrapper)
	}
	return slices.ContainsFunc(usesOf(name.Symbol()), func(use Node) bool { return !usedUp(use) })
}
