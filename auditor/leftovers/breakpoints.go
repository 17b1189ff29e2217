package leftovers

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

var breakpoint = audit.RuleInfo{
	Name: "breakpoint", Stage: audit.StageRules, Category: audit.Maintainability, Severity: audit.High, CWE: 489,
	Blocking: true,
	Doc: audit.Doc{
		What: "Finds breakpoint(), pdb.set_trace(), debugger and binding.pry on the lines that a change adds. " +
			"One behind a debugging switch, or in a function that is named for it, is advice.",
		Why:     "The program stops there and waits for a person.",
		Example: "total = 1\nbreakpoint()",
		Instead: "total = 1",
	},
}

// A stop is a statement that starts a debugger.
type stop struct {
	line    int
	isMeant bool
}

func breakpoints(delta *project.Delta) (findings []audit.Finding) {
	stops := stopsIn(delta.New)
	if len(stops) == 0 {
		return nil
	}
	lines, added := workspace.SplitLines(delta.New.Text()), delta.AddedLines()
	// As many as before have only moved.
	blocks := countForgotten(stops) > countForgotten(stopsIn(delta.Old())) && !isSample(delta.New)
	for _, s := range stops {
		if s.line <= len(lines) && added.Touches(s.line, s.line) {
			finding := breakpoint.Finding(s.line, quote(lines[s.line-1]), "a breakpoint is left in the code",
				"remove it")
			finding.Blocking = blocks && !s.isMeant
			findings = append(findings, finding)
		}
	}
	return findings
}

func countForgotten(stops []stop) (count int) {
	for _, s := range stops {
		if !s.isMeant {
			count++
		}
	}
	return count
}

func stopsIn(file *project.File) (stops []stop) {
	if !words.ContainsAny(file.Text(), "breakpoint", "set_trace", "debugger", "binding.", "byebug") {
		return nil
	}
	if file.Language() == "ruby" {
		code, _ := languages.Of(file.Language()).Marks().Separate(file.Text())
		for i, line := range workspace.SplitLines(code) {
			// A bare `debugger` may be a variable.
			if words.OneOf(strings.TrimSpace(line), "binding.pry", "binding.irb", "binding.break", "byebug") {
				stops = append(stops, stop{line: i + 1})
			}
		}
	}
	for _, piece := range file.Pieces() {
		if piece.File == nil || piece.Language == audit.Shell {
			continue
		}
		for n := range piece.File.Nodes() {
			if n.Is(kind.DebuggerStatement) || piece.Language == audit.Python && startsDebugger(n) {
				stops = append(stops, stop{piece.SubmittedLine(n.Line()), isMeant(n)})
			}
		}
	}
	return stops
}

func startsDebugger(n syntax.Node) bool {
	call, isCall := n.AsCall()
	if !isCall {
		return false
	}
	module, member, _ := strings.Cut(strings.TrimPrefix(call.Callee.Name(), "builtins."), ".")
	return module == "breakpoint" && member == "" ||
		member == "set_trace" && words.OneOf(module, "pdb", "ipdb", "pudb", "pdbp", "web_pdb", "pytest")
}

// isMeant knows a debugger that is a feature: behind a switch, or in a function that says so.
func isMeant(n syntax.Node) bool {
	says := func(text string) bool {
		return words.ContainsAny(strings.ToLower(text),
			"debug", "pdb", "breakpoint", "set_trace", "interactive", "mortem", "excepthook")
	}
	for above := range shape.Above(n) {
		if above.Is(kind.IfStatement, kind.ElifClause) && says(above.Field(field.Condition).Text()) {
			return true
		}
	}
	function := shape.FunctionOf(n)
	return function != nil && says(function.Name) && !words.Has(function.Name, "test")
}
