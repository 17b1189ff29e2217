package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/scan/bandit"
	"github.com/auditgate/auditgate/internal/scan/health"
)

func TestVerify(t *testing.T) {
	const quote = "return lookup(user_id)"
	s := &scanner{report: &health.Report{}}
	claim := func(rule string, source audit.Stage, line int, evidence string) health.Finding {
		finding := audit.Finding{Rule: rule, Source: source, Severity: audit.High, Line: line, Evidence: evidence}
		return classify(finding)
	}
	s.verify("def show(user_id):\n    "+quote+"\n"+strings.Repeat("x = 1\n", 30), []health.Finding{
		claim("right", audit.StageReview, 2, quote),
		claim("near", audit.StageReview, 9, quote),
		claim("far", audit.StageReview, 30, quote),
		claim("invented", audit.StageReview, 2, "os.system(command)"),
		claim("unquoted", audit.StageReview, 2, ""),
		claim("placeless", audit.StageReview, 0, ""),
		claim("tool", bandit.Stage, 1, ""),
		claim("stale", bandit.Stage, 99, ""),
	})
	s.settle()
	got := map[string]string{}
	for _, finding := range s.report.Findings {
		got[finding.Rule] = fmt.Sprint(finding.Match, " ", finding.Line)
	}
	want := map[string]string{"right": "exact 2", "near": "near 2", "far": "elsewhere 2", "tool": "exact 1"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if v := s.report.Verification; v.Exact != 2 || v.Moved != 2 || v.Dropped != 4 || len(v.Trail) != 6 {
		t.Errorf("%+v", v)
	}
}
