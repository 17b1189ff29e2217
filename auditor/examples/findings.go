package examples

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/internal/audit"
)

// maxFindings is how many failing examples of one file are shown. More would tell an agent nothing new.
const maxFindings = 5

// account turns a file's verdicts into findings, and counts the examples that gave none.
func (t *target) account(found *audit.Report, all []example, verdicts []verdict) {
	var reasons []string
	left, shown := map[string][]string{}, map[audit.Proof]bool{}
	var findings []audit.Finding
	for i, e := range all {
		switch v := verdicts[i]; v.outcome {
		case passed:
			if e.Expects != reader.Runs {
				found.Examine(audit.StageRun)
			}
		case old:
			found.Suppressed++
		case skipped:
			if left[v.why] == nil {
				reasons = append(reasons, v.why)
			}
			left[v.why] = append(left[v.why], e.Text)
		case failed, doubted:
			found.Examine(audit.StageRun)
			finding := t.finding(e, v)
			if key := (audit.Proof{Input: e.Text, Expected: e.expectation()}); !shown[key] {
				shown[key], findings = true, append(findings, finding)
			}
		}
	}
	for _, why := range reasons[:min(len(reasons), maxFindings)] {
		found.Skip(t.file.Path, counted(left[why], why))
	}
	advice := slices.DeleteFunc(slices.Clone(findings), func(f audit.Finding) bool { return f.Blocking })
	findings = append(slices.DeleteFunc(findings, func(f audit.Finding) bool { return !f.Blocking }), advice...)
	if more := len(findings) - maxFindings; more > 0 {
		findings = findings[:maxFindings]
		findings[maxFindings-1].Message += fmt.Sprintf("; %d more fail", more)
	}
	found.Findings = findings
}

func (t *target) finding(e example, v verdict) audit.Finding {
	verb, actual := v.actual(e, t.program.Dialect())
	proof := &audit.Proof{Input: brief(e.Text), Expected: brief(t.expected(e)), Actual: brief(actual)}
	source := []string{inGoal: "the goal's example", inList: "the example", inCode: "its doctest"}[e.origin]
	if e.earlier {
		source = "an example from an earlier attempt"
	}
	message := fmt.Sprintf("%s %s%s, but %s expects %s", proof.Input, verb, proof.Actual, source, proof.Expected)
	fix := fmt.Sprintf("change the code so that %s gives %s", quoted(e.Text), quoted(proof.Expected))
	switch {
	case e.Expects == reader.Runs && v.result.Ended != call.Returned:
		message, fix = fmt.Sprintf("%s, a step of %s, %s", proof.Input, source, proof.Actual), "make this call succeed"
		proof.Expected = ""
	case v.outcome == doubted:
		fix = "if that is what the code should do, " + fix
	case e.origin == inCode:
		fix += ", or mend the doctest if the task changes this value"
	case e.earlier:
		fix += "; if the example was wrong, send it again with the right value"
	default:
		fix += "; if the example itself is wrong, tell the user"
	}
	finding := t.findingAt(cmp.Or(v.result.Line, e.line), message, fix)
	finding.Subject, finding.Proof, finding.Blocking = e.subject, proof, v.outcome == failed
	finding.Identity = proof.Input + "\n" + proof.Expected
	if v.result.Line != 0 && e.origin == inCode {
		finding.Related = []audit.Place{
			{Path: t.file.Path, Line: t.program.SubmittedLine(e.line), Message: "the doctest"},
		}
	}
	return finding
}

func (t *target) expected(e example) string {
	switch e.Expects {
	case reader.Runs, reader.Truthy:
		return t.program.Dialect().True
	case reader.Falsy:
		return t.program.Dialect().False
	}
	return cmp.Or(e.Written, e.expectation())
}

func (t *target) loadFinding(result call.Result, all []example) audit.Finding {
	first := all[max(slices.IndexFunc(all, func(e example) bool { return e.Expects != reader.Runs }), 0)]
	actual := brief(result.Describe())
	finding := t.findingAt(cmp.Or(result.Line, first.line), "before any example can run, the file "+actual,
		"make the file load, and move what only a script should do out of its top level")
	finding.Subject = first.subject
	finding.Proof = &audit.Proof{Input: brief(first.Text), Expected: brief(t.expected(first)), Actual: actual}
	return finding
}

func (t *target) findingAt(line int, message, fix string) audit.Finding {
	line = min(max(line, 1), t.program.Syntax.LineCount())
	finding := rule.Finding(t.program.SubmittedLine(line), t.program.Syntax.QuoteLine(line), message, fix)
	finding.Path = t.file.Path
	return finding
}
