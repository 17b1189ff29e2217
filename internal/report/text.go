package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// textWriter prints diagnostics for people. Among several inputs, one that is
// approved with nothing to say appears only in the closing count.
type textWriter struct {
	out                                     io.Writer
	last                                    audit.Result
	statuses                                map[audit.Status]int
	told                                    map[string]bool
	inputs                                  int
	findings, blocking, suppressed, omitted int
}

func (t *textWriter) Write(result audit.Result) error {
	if t.statuses == nil {
		t.statuses, t.told = map[audit.Status]int{}, map[string]bool{}
	}
	t.last = result
	t.inputs++
	t.statuses[result.Status]++
	t.findings += len(result.Findings)
	t.blocking += audit.CountBlocking(result.Findings)
	t.suppressed += result.Suppressed
	t.omitted += result.Omitted

	var out strings.Builder
	for _, finding := range result.Findings {
		out.WriteString(Diagnostic(finding))
	}
	if result.Plan != nil {
		out.WriteString(PlanMarkdown(result.Plan) + "\n")
	}
	switch reason := indented(shownReason(result)); {
	case reason != "" && result.Path == "": // a whole change, or standard input
		fmt.Fprintf(&out, "reason: %s\n\n", reason)
	case reason != "":
		fmt.Fprintf(&out, "%s: %s\n  %s\n\n", OneLine(result.Path), result.Status, reason)
	}
	for _, sentence := range Unchecked(result) {
		// Over a folder, many files can have the same thing to say.
		if !t.told[sentence] {
			t.told[sentence] = true
			fmt.Fprintf(&out, "not checked: %s\n\n", indented(sentence))
		}
	}
	_, err := io.WriteString(t.out, out.String())
	return err
}

func (t *textWriter) Close() error {
	if t.inputs == 0 {
		return nil
	}
	counts := fmt.Sprintf("%s, %d blocking", Count(t.findings, "finding"), t.blocking)
	if t.omitted > 0 {
		counts += fmt.Sprintf(", %d more not shown", t.omitted)
	}
	if t.suppressed > 0 {
		counts += fmt.Sprintf(", %d suppressed", t.suppressed)
	}
	_, err := fmt.Fprintf(t.out, "%s: %s\n", t.verdicts(), counts)
	return err
}

func (t *textWriter) verdicts() string {
	if t.inputs == 1 {
		return string(t.last.Status) + attemptOf(t.last) + checkedBy(t.last)
	}
	var parts []string
	for _, status := range []audit.Status{audit.Rejected, audit.Incomplete, audit.Planning, audit.Approved} {
		if count := t.statuses[status]; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, status))
		}
	}
	return strings.Join(parts, ", ")
}

func checkedBy(result audit.Result) string {
	if len(result.CheckedBy) == 0 {
		return ""
	}
	return " [" + commaList(result.CheckedBy) + "]"
}

// Diagnostic is one finding as a terminal shows it, with a blank line after.
func Diagnostic(finding audit.Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s %s [%s] %s\n", Place(finding), finding.Severity, finding.Category, finding.Rule,
		effect(finding.Blocking))
	fmt.Fprintf(&out, "  %s%s\n", OneLine(finding.Message), otherPlaces(finding))
	if quote, _, _ := strings.Cut(finding.Evidence, "\n"); quote != "" {
		fmt.Fprintf(&out, "\n  %d | %s\n", finding.Line, Shorten(Printable(quote), 160))
	}
	if finding.Fix != "" {
		fmt.Fprintf(&out, "  fix: %s\n", indented(finding.Fix))
	}
	return out.String() + "\n"
}

func indented(text string) string {
	return strings.ReplaceAll(Printable(text), "\n", "\n  ")
}
