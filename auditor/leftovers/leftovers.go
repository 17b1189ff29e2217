// Package leftovers finds what a change's author forgot to take out: debugging
// calls, markers of unfinished work, and the marks of a merge conflict.
package leftovers

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// RuleMarker names the rule for TODO and its kind.
const RuleMarker = "leftover-marker"

var debugPrint = audit.RuleInfo{
	Name: "debug-print", Stage: audit.StageRules, Category: audit.Maintainability, Severity: audit.Low, CWE: 489,
	Doc: audit.Doc{
		What:    "Finds print statements on the lines that a change adds.",
		Why:     "They are often left over from debugging, and put noise or private data in the output.",
		Example: `print("got here", user)`,
		Instead: `logger.debug("loaded user %s", user.id)`,
	},
}

var leftoverMarker = audit.RuleInfo{
	Name: RuleMarker, Stage: audit.StageRules, Category: audit.Stubs, Severity: audit.Low, CWE: 546,
	Doc: audit.Doc{
		What:    "Finds TODO, FIXME, XXX, HACK and DO NOT MERGE in the comments that a change adds.",
		Why:     "The change says of itself that it is not finished.",
		Example: "total = price  # FIXME: add tax",
		Instead: "total = price + tax",
	},
}

// Rules describes the rules that only a change gets.
func Rules() []audit.RuleInfo {
	return []audit.RuleInfo{breakpoint, conflictMarker, debugPrint, leftoverMarker}
}

// Check looks at the lines that a change adds to each file. A text that is handed in gets no advice on its prints and
// comments, and so costs no look at its history unless it holds a breakpoint or a conflict.
func Check(_ context.Context, change *project.Change) (report audit.Report) {
	for _, delta := range change.Files {
		if change.Standing || delta.New == nil {
			continue
		}
		findings, stops := breakpoints(delta), map[int]bool{}
		for _, finding := range findings {
			stops[finding.Line] = true
		}
		findings = append(findings, conflicts(delta)...)
		if !delta.New.Submitted {
			findings = append(findings, advise(delta.New.Language(), delta.New.Text(), delta.AddedLines())...)
		}
		for _, finding := range findings {
			if finding.Path = delta.Path; finding.Rule != debugPrint.Name || !stops[finding.Line] {
				report.Findings = append(report.Findings, finding)
			}
		}
	}
	return report
}

// isSample reports whether a file may show such things on purpose, or is not written by the project's people.
func isSample(file *project.File) bool {
	role := file.Role()
	return role.IsForeign() || role == project.Test && (file.Language() == "" ||
		project.PathHasWord(file.Path, "testdata", "fixture", "fixtures"))
}

var markerWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(TODO|FIXME|XXX|HACK|DO NOT (MERGE|COMMIT|SUBMIT))\b|(#|//|/\*|--) *(?i:todo|fixme)\b`)
})

// advise looks at the added lines of a masked text. language is empty for a
// file that is not source code.
func advise(language audit.Language, text string, added audit.LineSet) []audit.Finding {
	lines := workspace.SplitLines(text)
	var code, comments []string
	if language != "" && language != audit.Notebook {
		codeText, commentText := languages.Of(language).Marks().Separate(text)
		code, comments = workspace.SplitLines(codeText), workspace.SplitLines(commentText)
	}
	var findings []audit.Finding
	debugCalls := languages.Of(language).DebugCalls()
	for _, span := range added {
		for i := span.First - 1; i < min(span.Last, len(lines)); i++ {
			report := func(rule *audit.RuleInfo, message, fix string) {
				findings = append(findings, rule.Finding(i+1, quote(lines[i]), message, fix))
			}
			if i >= len(code) {
				continue
			}
			if call := debugCall(debugCalls, code[i]); call != "" {
				report(&debugPrint, call+" may be left over from debugging",
					"remove it, or use a logger if the output is wanted")
			}
			if comment := strings.TrimSpace(comments[i]); comment != "" && markerWord().MatchString(comment) {
				report(&leftoverMarker, "a comment marks unfinished work",
					"finish the work, or track it elsewhere and remove the marker")
			}
		}
	}
	return findings
}

// debugCall returns the debugging call that starts a statement of the line, if one does.
func debugCall(calls []string, code string) string {
	// A print that names its stream is output on purpose.
	if strings.Contains(code, "file=") {
		return ""
	}
	for statement := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == ';' || r == '{' || r == ':' }) {
		statement = strings.TrimSpace(statement)
		for _, call := range calls {
			if statement == call || strings.HasSuffix(call, "(") && strings.HasPrefix(statement, call) {
				return strings.TrimSuffix(call, "(")
			}
		}
	}
	return ""
}

func quote(line string) string {
	const maxQuoteBytes = 160
	line = strings.TrimSpace(line)
	return strings.ToValidUTF8(line[:min(len(line), maxQuoteBytes)], "")
}
