package audit

// RuleInfo describes a rule to people, to SARIF readers and to the scan.
type RuleInfo struct {
	Name     string   `json:"name"`
	Stage    Stage    `json:"stage"`
	Category Category `json:"category"`
	Severity Severity `json:"severity"`
	// Blocking is set if the rule blocks under the standard profile.
	Blocking bool `json:"blocking"`
	// Languages is empty for a rule that reads any text.
	Languages []Language `json:"languages,omitempty"`
	CWE       int        `json:"cwe,omitempty"`
	Doc
}

// Doc is the outline that every rule's documentation shares.
type Doc struct {
	What    string `json:"what"`
	Why     string `json:"why"`
	Example string `json:"example"`
	Instead string `json:"instead"`
}

// Finding starts a finding of this rule.
func (r *RuleInfo) Finding(line int, evidence, message, fix string) Finding {
	return Finding{
		Rule: r.Name, Category: r.Category, Severity: r.Severity, Blocking: r.Blocking, Source: r.Stage,
		CWE: r.CWE, Line: line, Evidence: evidence, Message: message, Fix: fix,
	}
}
