package leftovers

import (
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestEachRulesExampleFires(t *testing.T) {
	everything := audit.LineSet{{First: 1, Last: 100}}
	for _, rule := range Rules() {
		bad, good := advise(audit.Python, rule.Example, everything), advise(audit.Python, rule.Instead, everything)
		if len(bad) != 1 || bad[0].Rule != rule.Name || len(good) != 0 {
			t.Errorf("%s: the example gives %v, the replacement %v", rule.Name, bad, good)
		}
	}
}
