package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"

	sarifreport "github.com/owenrumney/go-sarif/v3/pkg/report"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/auditgate/auditgate/internal/audit"
)

// sarifWriter gathers every result into one run, as GitHub code scanning reads it.
type sarifWriter struct {
	out        io.Writer
	known      map[string]audit.RuleInfo
	run        *sarif.Run
	invocation *sarif.Invocation
	ruleIndex  map[string]int
	repeats    map[string]int
}

func newSARIFWriter(out io.Writer, rules []audit.RuleInfo) *sarifWriter {
	s := &sarifWriter{
		out: out, known: map[string]audit.RuleInfo{}, ruleIndex: map[string]int{}, repeats: map[string]int{},
		run: sarif.NewRun(), invocation: sarif.NewInvocation().WithExecutionSuccessful(true),
	}
	s.run.WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("auditgate"))).
		AddInvocation(s.invocation).WithColumnKind("unicodeCodePoints")
	for _, rule := range rules {
		s.known[rule.Name] = rule
	}
	return s
}

func (s *sarifWriter) Write(result audit.Result) error {
	s.noteUnchecked(result)
	for _, f := range result.Findings {
		text := f.Message
		if f.Fix != "" {
			text += "\nFix: " + f.Fix
		}
		// GitHub computes primaryLocationLineHash itself, and warns of any other value.
		entry := sarif.NewResult().WithRuleID(f.Rule).WithRuleIndex(s.declare(f)).WithLevel(level(f)).
			WithMessage(sarif.NewTextMessage(text)).AddLocation(spanOf(f)).
			WithPartialFingerprints(map[string]string{"auditgate/v1": s.fingerprint(f)})
		for i, place := range f.Related {
			entry.AddRelatedLocation(placeOf(place).WithID(i + 1))
		}
		if len(f.Steps) > 0 {
			entry.AddCodeFlow(codeFlow(f.Steps))
		}
		s.run.AddResult(entry)
	}
	return nil
}

func codeFlow(steps []audit.Place) *sarif.CodeFlow {
	thread := sarif.NewThreadFlow()
	for _, step := range steps {
		thread.AddLocation(sarif.NewThreadFlowLocation().WithLocation(placeOf(step)))
	}
	return sarif.NewCodeFlow().AddThreadFlow(thread)
}

// noteUnchecked keeps an empty list of results from reading as a clean bill. The
// run still counts as successful, since GitHub drops every result of one that is not.
func (s *sarifWriter) noteUnchecked(result audit.Result) {
	note := func(level, text string) {
		notification := sarif.NewNotification().WithLevel(level).WithMessage(sarif.NewTextMessage(text))
		if result.Path != "" {
			notification.AddLocation(location(result.Path, 0))
		}
		s.invocation.AddToolExecutionNotification(notification)
	}
	switch reason := shownReason(result); {
	case result.Status == audit.Incomplete:
		note("error", reason)
	case reason != "":
		note("warning", reason)
	}
	for _, sentence := range Unchecked(result) {
		note("warning", sentence)
	}
}

func (s *sarifWriter) Close() error {
	log := sarifreport.NewV210Report()
	log.AddRun(s.run)
	return JSON(s.out, log)
}

// declare lists a finding's rule in the run, once, and returns its index.
func (s *sarifWriter) declare(f audit.Finding) int {
	if index, ok := s.ruleIndex[f.Rule]; ok {
		return index
	}
	rule := s.known[f.Rule]
	what := cmp.Or(rule.What, f.Rule)
	properties := sarif.NewPropertyBag().AddTag(string(f.Category))
	if rule.CWE != 0 {
		properties.AddTag(fmt.Sprintf("external/cwe/cwe-%d", rule.CWE))
	}
	if f.Category == audit.Security {
		properties.Add("security-severity", securitySeverity(cmp.Or(rule.Severity, f.Severity)))
	}
	text := func(s string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(Shorten(s, 1024))
	}
	s.run.Tool.Driver.AddRule(sarif.NewReportingDescriptor().WithID(f.Rule).WithShortDescription(text(what)).
		WithFullDescription(text(cmp.Or(rule.Why, what))).
		WithHelp(text(cmp.Or(rule.Instead, f.Fix, what))).WithProperties(properties))
	s.ruleIndex[f.Rule] = len(s.ruleIndex)
	return s.ruleIndex[f.Rule]
}

// fingerprint leaves the line's number out, so that an alert follows its code.
func (s *sarifWriter) fingerprint(f audit.Finding) string {
	sum := sha256.Sum256([]byte(f.Rule + "\x00" + f.Path + "\x00" + f.Evidence))
	hash := fmt.Sprintf("%x", sum[:8])
	s.repeats[hash]++
	return fmt.Sprintf("%s:%d", hash, s.repeats[hash])
}

func location(path string, line int) *sarif.Location {
	uri := (&url.URL{Path: cmp.Or(path, "stdin")}).String()
	line = max(line, 1)
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewArtifactLocation().WithURI(uri)).
		WithRegion(sarif.NewRegion().WithStartLine(line).WithEndLine(line)))
}

func spanOf(f audit.Finding) *sarif.Location {
	at := location(f.Path, f.Line)
	if f.Column > 0 && f.EndLine >= f.Line {
		at.PhysicalLocation.Region.WithStartColumn(f.Column).WithEndLine(f.EndLine).WithEndColumn(f.EndColumn)
	}
	return at
}

func placeOf(place audit.Place) *sarif.Location {
	return location(place.Path, place.Line).WithMessage(sarif.NewTextMessage(cmp.Or(place.Message, "related")))
}

func level(f audit.Finding) string {
	switch {
	case f.Blocking:
		return "error"
	case f.Severity.Rank() <= audit.Medium.Rank():
		return "warning"
	}
	return "note"
}

func securitySeverity(severity audit.Severity) string {
	return map[audit.Severity]string{
		audit.Critical: "9.5", audit.High: "8.0", audit.Medium: "5.5", audit.Low: "2.0", audit.Info: "0.1",
	}[severity]
}
