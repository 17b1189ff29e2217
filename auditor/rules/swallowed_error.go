package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var swallowedError = &Rule{
	Name:      "swallowed-error",
	Category:  audit.Defensive,
	Severity:  audit.Low,
	CWE:       390,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds a handler that catches every error and does nothing with it, and a Go call whose error is " +
			"ignored.",
		Why:     "A failure, or a plain bug, then looks like success.",
		Example: "try:\n    save(order)\nexcept Exception:\n    pass",
		Instead: "try:\n    save(order)\nexcept OSError:\n    logger.exception(\"not saved\")",
	},
	On: []kind.Kind{kind.ExceptClause, kind.CatchClause, kind.IfStatement},
	Run: func(p *Pass, n Node) {
		switch {
		case n.Is(kind.ExceptClause):
			checkExcept(p, n)
		case n.Is(kind.CatchClause) && (isUnexplainedAndEmpty(p, n.Field(field.Body)) || answersWithNothing(p, n)):
			p.Report(n, swallowedNote)
		case p.family == golang && dropsGoError(p, n):
			p.Report(n, Note{Message: "the error is checked and then dropped", Fix: "return it, or handle it"})
		}
	},
	Callees: []string{"suppress", "catch", "os.", "encoding/json.", "net/http.", "database/sql."},
	RunCall: func(p *Pass, call *shape.Call) {
		if p.family == golang && ignoresGoError(p, call) {
			p.Report(call.Node, Note{
				Message: "the error of " + shape.Brief(call.Callee) + " is ignored",
				Fix:     "check it",
			})
		}
		suppressesAll := call.Name == "contextlib.suppress" &&
			words.OneOf(call.Arg(0).Text(), "Exception", "BaseException")
		if suppressesAll ||
			call.Method == "catch" && call.Arg(0).IsFunction() &&
				isUnexplainedAndEmpty(p, call.Arg(0).Field(field.Body)) {
			p.Report(call.Node, swallowedNote)
		}
	},
}

var swallowedNote = Note{
	Message: "every error is dropped without a trace",
	Fix:     "catch only the errors that are expected, or log or raise it",
}

func checkExcept(p *Pass, clause Node) {
	body := clause.LastChild()
	if shape.Holds(body, func(n Node) bool {
		return n.Is(kind.Call) && !printsFixedText(n) && !isSleep(n) && !flow.IsFreshContainer(n) ||
			n.Is(kind.RaiseStatement) ||
			n.IsUse() && flow.BoundIn(n, clause.Child(0))
	}) {
		return
	}
	empty := !shape.AnyChild(body, func(statement Node) bool {
		return !isFiller(statement) && !statement.Is(kind.ContinueStatement)
	})
	if flow.Catches(clause, "Exception", "BaseException") {
		p.Report(clause, swallowedNote)
	} else if empty && hidesFailedWrite(p, clause) { // otherwise, naming the error shows that it is expected
		p.Report(clause, Note{Message: "a failed write is dropped without a trace", Fix: "log it, or let it raise"})
	}
}

func hidesFailedWrite(p *Pass, clause Node) bool {
	return flow.Catches(clause, "OSError", "IOError", "sqlite3.Error") && clause.Prev().Role() == field.Body &&
		!isBestEffort(p, clause.Parent()) &&
		len(shape.CommentsIn(p.File, clause.Start(), p.File.LineStart(clause.EndLine()+1))) == 0 &&
		shape.Holds(clause.Prev(), func(n Node) bool {
			return words.OneOf(shape.CallAt(n).Method, "write", "write_text", "write_bytes", "dump", "commit")
		})
}

// isBestEffort reports whether a try tidies up, probes, or tries one way before another.
func isBestEffort(p *Pass, try Node) bool {
	tidies := func(name string) bool {
		return words.Has(name, "close", "aclose", "del", "exit", "aexit", "cleanup", "shutdown", "disconnect", "unlink",
			"rmtree", "kill", "terminate", "cancel", "rollback", "flush", "release", "repr")
	}
	if function := shape.FunctionOf(try); function != nil && tidies(function.Name) {
		return true
	}
	type probes Node
	return memo(p, probes(try), func() bool {
		return try.ChildOfKind(kind.ElseClause).Exists() ||
			shape.Nearest(try, shape.OfKind(kind.ExceptClause, kind.FinallyClause)).Exists() ||
			shape.Holds(try.Field(field.Body), func(n Node) bool {
				return n.Is(kind.ImportStatement, kind.ImportFromStatement) ||
					n.Is(kind.ReturnStatement) && try.Next().Exists() ||
					tidies(shape.CallAt(n).Method)
			})
	})
}

// isUnexplainedAndEmpty is for languages that cannot name the error they expect, other than in a comment.
func isUnexplainedAndEmpty(p *Pass, block Node) bool {
	return shape.IsBlock(block) && !block.Child(0).Exists() &&
		len(shape.CommentsIn(p.File, block.Start(), block.End())) == 0
}

func dropsGoError(p *Pass, check Node) bool {
	left, operator, right := shape.Operation(check.Field(field.Condition))
	if left.Text() != "err" || operator != "!=" || !right.Is(kind.Nil) || check.Field(field.Alternative).Exists() {
		return false
	}
	block, function := check.Field(field.Consequence), shape.FunctionOf(check)
	if !block.Child(0).Exists() {
		return isUnexplainedAndEmpty(p, block)
	}
	return block.Child(0).Text() == "return nil" && function != nil && function.Result.Text() == "error" &&
		function.Name != "" &&
		len(shape.CommentsIn(p.File, block.Start(), block.End())) == 0
}

// ignoresGoError is for the calls whose failure leaves data unread or unsaved. Writing _ = before one says that it
// is meant.
func ignoresGoError(p *Pass, call *shape.Call) bool {
	switch call.Name {
	case "encoding/json.Unmarshal", "encoding/json.NewDecoder().Decode", "os.WriteFile", "os.Rename", "os.MkdirAll":
		return shape.IsDiscarded(call.Node)
	case "os.ReadFile", "os.Open", "os.Create", "net/http.Get", "net/http.Post", "database/sql.Open":
		return shape.Consumer(call.Node).Field(field.Left).LastChild().Text() == "_" &&
			len(shape.CommentsIn(p.File, call.End(), p.File.LineStart(call.EndLine()+1))) == 0
	}
	return false
}

func printsFixedText(n Node) bool {
	call := shape.CallAt(n)
	return call.Name == "print" && shape.IsScalar(call.Arg(0)) && !call.Arg(1).Exists()
}

// answersWithNothing reports whether a catch names the error, and then only returns an empty result.
// One that names none is most often a test of whether some text parses.
func answersWithNothing(p *Pass, clause Node) bool {
	body := clause.Field(field.Body)
	result := body.Child(0).Child(0)
	return clause.Field(field.Parameter).Exists() && !strings.HasPrefix(clause.Field(field.Parameter).Text(), "_") &&
		body.Child(0).Is(kind.ReturnStatement) && words.OneOf(result.Text(), "null", "undefined", "[]", "{}") &&
		len(shape.CommentsIn(p.File, body.Start(), body.End())) == 0
}
