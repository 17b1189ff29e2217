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

var todoStub = &Rule{
	Name:      "todo-stub",
	Category:  audit.Stubs,
	Severity:  audit.Low,
	Blocking:  true,
	CWE:       546,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a TODO or a placeholder remark that stands in for code. Notes on finished code are left alone.",
		Why:     "The work that it describes is not done.",
		Example: "def tax(order):\n    # TODO: look up the rate\n    return 0",
		Instead: "def tax(order):\n    return order.net * RATES[order.country]",
	},
	RunFile: func(p *Pass) {
		var open *syntax.Function // the innermost function around the comment
		functions := p.File.Functions()
		for _, comment := range p.File.Comments {
			for ; len(functions) > 0 && functions[0].Node.Start() < comment.Start; functions = functions[1:] {
				open = functions[0]
			}
			task, isTodo := todoText(comment.Text)
			unfinished := isTodo || admitsPlaceholder(comment.Text)
			if !unfinished && !soundsProvisional(comment.Text) {
				continue
			}
			line := p.File.LineAt(comment.Start)
			for open != nil && open.LastLine() < line {
				open = open.Parent
			}
			if unfinished {
				checkTodo(p, comment, open, task, isTodo)
			} else if open != nil && (hasTrivialBody(open) || returnsCanned(open)) &&
				placeholderOf(open) == noPlaceholder {
				p.reportComment(comment, fixedResultNote)
			}
		}
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		doc := function.Body.Child(0).Child(0)
		if !doc.Is(kind.String) || p.family != python {
			return
		}
		task, isTodo := todoText(doc.Child(1).Text())
		if (isTodo && !isTracked(task) || admitsPlaceholder(doc.Child(1).Text())) && hasTrivialBody(function) &&
			placeholderOf(function) == noPlaceholder {
			p.Report(doc, fixedResultNote)
		}
	},
}

var fixedResultNote = Note{
	Message: "a fixed result stands in place of the code",
	Fix:     "write the code that computes it",
	Advice:  true,
}

// soundsProvisional is true of remarks that mean a stub only in a function that does no work.
func soundsProvisional(comment string) bool {
	first, rest, _ := strings.Cut(withoutMarks(comment), " ")
	marked := words.Has(first, "placeholder", "stub", "stubbed", "dummy", "mock", "temporary") &&
		(strings.ContainsAny(first, ":,;") || words.HasAnyPrefix(rest, "-", "value", "result", "return", "data",
			"implementation", "response", "logic", "until"))
	return marked ||
		words.ContainsAny(comment, "for now", "For now") &&
			words.Has(comment, "return", "just", "always", "assume", "hardcoded")
}

// namesMissingWork tells a task that the function needs from a wish or a note for later.
func namesMissingWork(task string) bool {
	verb, _, _ := strings.Cut(strings.ToLower(task), " ")
	return words.OneOf(verb, "add", "handle", "validate", "apply", "calculate", "compute", "send", "save") ||
		strings.HasPrefix(task, "replace with") ||
		words.OneOf(verb, "call", "charge", "check", "create", "delete", "encrypt", "fetch", "hash", "insert",
			"load", "notify", "parse", "persist",
			"process", "query", "store", "verify") &&
			!words.Has(task, "once", "when", "if", "whether", "after", "later", "instead")
}

func checkTodo(p *Pass, comment syntax.Comment, function *syntax.Function, task string, isTodo bool) {
	code := shape.CodeBefore(p.File, comment)
	tracked := isTracked(task)
	asks := !isTodo ||
		words.HasAnyPrefix(strings.ToLower(task), "implement", "fill in", "finish", "complete", "write ", "actually")
	switch {
	case function != nil && (shape.HasDecorator(function, "abstractmethod") ||
		shape.HasDecorator(function, "overload")):
	case function != nil && hasTrivialBody(function) || code == "pass" || code == "..." ||
		p.precedesLoneFiller(comment):
		// A method may have nothing to do for its interface, whatever else is noted in it.
		doubtful := tracked || function != nil && function.Class != "" && !asks && task != "" || isForOnePlatform(p) ||
			words.HasAnyPrefix(strings.ToLower(task), "deprecate", "refactor", "remove this", "remove once")
		p.reportComment(comment, Note{
			Message: "this remark stands in place of the code",
			Fix:     "write the code that it describes", Advice: doubtful,
		})
	case !tracked && (asks || function != nil && namesMissingWork(task)):
		p.reportComment(comment, Note{
			Message: "this describes work that is still unwritten",
			Fix:     "write it, or remove the remark", Advice: true,
		})
	}
}

// isTracked is true of a task with an owner or a ticket: work that someone has chosen to put off.
func isTracked(task string) bool {
	return strings.HasPrefix(task, "(") || words.ContainsAny(task, "#", "://")
}

func withoutMarks(comment string) string {
	return strings.TrimLeftFunc(comment, func(r rune) bool { return r == '#' || r == '/' || r == '*' || r <= ' ' })
}

// todoText returns what follows a TODO or FIXME that starts a comment.
func todoText(comment string) (task string, ok bool) {
	text := withoutMarks(comment)
	for _, marker := range [...]string{"TODO", "FIXME", "todo:", "Todo:"} {
		task, ok = strings.CutPrefix(text, marker)
		if ok && (task == "" || !words.IsLower(task[0]) && !words.IsUpper(task[0]) && task[0] != '_') {
			return strings.TrimLeft(task, ":- "), true
		}
	}
	return "", false
}

func admitsPlaceholder(comment string) bool {
	const enough = 40
	text := withoutMarks(comment)
	first, _, _ := strings.Cut(text[:min(len(text), enough)], " ")
	isFirst := func(word string) bool { return len(word) == len(first) && strings.EqualFold(word, first) }
	if !slices.ContainsFunc([]string{"placeholder", "stub", "not", "to", "in", "dummy", "here", "this"}, isFirst) {
		return false // which spares most comments a copy
	}
	text = strings.ToLower(text[:min(len(text), enough)])
	return words.OneOf(text, "placeholder", "stub", "not implemented", "not implemented yet", "to be implemented") ||
		words.HasAnyPrefix(text, "in a real implementation", "in a real app", "in a real system",
			"placeholder implementation", "placeholder for now", "dummy implementation", "here you would",
			"this is where you would", "this is where you'd", "in real implementation", "in production, this would",
			"in production this would", "in production, you would")
}

// hasTrivialBody reports whether a function does nothing, or only returns a fixed value.
func hasTrivialBody(function *syntax.Function) bool {
	statement := function.Body.Child(0)
	for isFiller(statement) {
		statement = statement.Next()
	}
	if !shape.IsBlock(function.Body) || statement.Next().Exists() {
		return false
	}
	return !statement.Exists() || statement.Is(kind.ReturnStatement) &&
		!shape.Glance(statement, func(n Node) bool { return n.IsUse() || n.Is(kind.This) }).Exists()
}

// returnsCanned reports whether a function only returns a record that is written out, with at most its arguments
// echoed.
func returnsCanned(function *syntax.Function) bool {
	statement := function.Body.LastChild()
	return statement.Is(kind.ReturnStatement) && (!statement.Prev().Exists() || isFiller(statement.Prev())) &&
		statement.Child(0).Is(kind.Dictionary, kind.Object, kind.List, kind.Array) &&
		!shape.Glance(statement, func(n Node) bool { return shape.IsCall(n) || n.IsUse() && !flow.IsParameter(n) }).
			Exists()
}

// precedesLoneFiller reports whether a comment and a pass are all of a Python block.
func (p *Pass) precedesLoneFiller(comment syntax.Comment) bool {
	line := p.File.LineAt(comment.Start)
	header := p.File.QuoteLine(line - 1)
	return line < p.File.LineCount() && words.OneOf(p.File.QuoteLine(line+1), "pass", "...") &&
		strings.HasSuffix(header, ":") &&
		!words.HasAnyPrefix(header, "except", "class ")
}
