// Package catalog knows every rule that any job can report.
package catalog

import (
	"fmt"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/scan"
)

// Rules describes the gate's rules, then the scan's. Callers share the list,
// and must not change it.
func Rules() []audit.RuleInfo { return rules() }

var rules = sync.OnceValue(scan.Rules)

// Find returns the rule with a name, in any letter case.
func Find(name string) (audit.RuleInfo, error) {
	for _, rule := range Rules() {
		if strings.EqualFold(rule.Name, name) {
			return rule, nil
		}
	}
	return audit.RuleInfo{}, fmt.Errorf("there is no rule %q; `auditgate rules` lists them", name)
}

// LoadPolicy reads the policy at a project's root, and refuses one that is not valid.
func LoadPolicy(root string) (config.Policy, error) { return config.LoadPolicy(root, Rules) }

// ParsePolicy is LoadPolicy for a file's content.
func ParsePolicy(data []byte) (config.Policy, error) { return config.ParsePolicy(data, Rules) }
