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
		What:    "Finds print statements and breakpoints on the lines that a change adds.",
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

var conflictMarker = audit.RuleInfo{
	Name: "conflict-marker", Stage: audit.StageRules, Category: audit.Logic, Severity: audit.High,
	Doc: audit.Doc{
		What:    "Finds git's conflict markers on the lines that a change adds, in any text file.",
		Why:     "The file holds both sides of a merge that nobody resolved.",
		Example: "<<<<<<< HEAD\nlimit = 1\n=======\nlimit = 2\n>>>>>>> feature",
		Instead: "limit = 2",
	},
}

// Rules describes the advice that only a change gets.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{conflictMarker, debugPrint, leftoverMarker} }

// Check looks at the lines that a change adds to each file.
func Check(_ context.Context, change *project.Change) (report audit.Report) {
	for _, delta := range change.Files {
		if change.Standing || delta.New == nil || delta.New.Submitted {
			continue
		}
		for _, finding := range advise(delta.New.Language(), delta.New.Text(), delta.AddedLines()) {
			finding.Path = delta.Path
			report.Findings = append(report.Findings, finding)
		}
	}
	return report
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
	debugCalls, inConflict := languages.Of(language).DebugCalls(), false
	for _, span := range added {
		for i := span.First - 1; i < min(span.Last, len(lines)); i++ {
			report := func(rule *audit.RuleInfo, message, fix string) {
				findings = append(findings, rule.Finding(i+1, quote(lines[i]), message, fix))
			}
			// "=======" alone is also a heading's underline, so only the outer markers count.
			opens, closes := isConflictMarker(lines[i], "<<<<<<<"), isConflictMarker(lines[i], ">>>>>>>")
			if opens || closes && !inConflict {
				report(
					&conflictMarker,
					"a merge conflict is not resolved",
					"keep the right lines and delete the markers",
				)
			}
			inConflict = opens || inConflict && !closes
			if i >= len(code) {
				continue
			}
			if call := debugCall(debugCalls, code[i]); call != "" {
				report(
					&debugPrint,
					call+" may be left over from debugging",
					"remove it, or use a logger if the output is wanted",
				)
			}
			if comment := strings.TrimSpace(comments[i]); comment != "" && markerWord().MatchString(comment) {
				report(
					&leftoverMarker,
					"a comment marks unfinished work",
					"finish the work, or track it elsewhere and remove the marker",
				)
			}
		}
	}
	return findings
}

func isConflictMarker(line, marker string) bool {
	label, ok := strings.CutPrefix(line, marker)
	return ok && (label == "" || label[0] == ' ')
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
