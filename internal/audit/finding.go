package audit

import (
	"cmp"
	"slices"
)

// Category groups findings by the question that they answer.
type Category string

// The ten rule categories, and the three that only a scan reports.
const (
	Logic           Category = "logic"
	Resources       Category = "resources"
	Security        Category = "security"
	Maintainability Category = "maintainability"
	Truthfulness    Category = "truthfulness"
	Precision       Category = "precision"
	Completeness    Category = "completeness"
	Stubs           Category = "stubs"
	Concurrency     Category = "concurrency"
	Defensive       Category = "defensive"

	DeadCode     Category = "dead-code"
	Dependencies Category = "dependencies"
	TestCoverage Category = "coverage"
)

// Severity is the harm that a finding does if it is true.
type Severity string

// The severities, worst first.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
	Info     Severity = "info"
)

// Rank orders severities: 0 is critical, and a larger number is milder.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Critical, High, Medium, Low, Info}, s)
}

// Stage names a part of the pipeline.
type Stage string

// The stages. StageSecrets stands in for the sentinel in a language with no
// parser, where the secret scan is all of it that can run.
const (
	StageSentinel  Stage = "sentinel"
	StageSecrets   Stage = "secrets"
	StageRules     Stage = "rules"
	StageProject   Stage = "project"
	StageRun       Stage = "run"
	StageTests     Stage = "tests"
	StageReview    Stage = "review"
	StageArchitect Stage = "architect"
)

// The sentinel's rules.
const (
	RuleSyntax      = "syntax"
	RuleDynamicCode = "dynamic-code"
	RuleProcess     = "process"
	RuleSecret      = "secret"
)

// Finding is one fault, with its proof and its fix.
type Finding struct {
	Rule     string   `json:"rule"`
	Category Category `json:"category"`
	Severity Severity `json:"severity"`
	// Blocking is set only where the fault is certain.
	Blocking bool   `json:"blocking"`
	Source   Stage  `json:"source"`
	CWE      int    `json:"cwe,omitempty"`
	Path     string `json:"path,omitempty"`
	// Line counts from 1 in the text as submitted. 0 means the whole of it.
	Line int `json:"line"`
	Span
	// Subject is the callee, name or test that the finding is about.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Evidence is a quote from the masked source that starts on Line.
	Evidence string `json:"evidence"`
	// Program is set on a process finding whose program is named by a literal
	// and started with no shell.
	Program string `json:"program,omitempty"`
	// Exposure is set on the sentinel's findings of a call.
	Exposure Exposure `json:"-"`
	// Related are the other places that prove it, such as the definition that a call no longer fits.
	Related []Place `json:"related,omitempty"`
	// Steps are the way that a value takes to this place, in order.
	Steps []Place `json:"steps,omitempty"`
	// Proof is what running the code showed.
	Proof *Proof `json:"proof,omitempty"`
	// Old marks advice about what was there before the change.
	Old bool `json:"old,omitempty"`
	// Identity tells this fault from others of its rule, across versions of a
	// file. For a secret it is a digest of the value, so it is never written out.
	Identity string `json:"-"`
	// Milder, if set, is the Identity that this fault has once it is made less dangerous.
	Milder string `json:"-"`
}

// Span is the rest of a finding's extent, where that is known. Columns count
// characters from 1, and EndColumn follows the last one.
type Span struct {
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
}

// Place is a line of a file, and what it has to do with a finding.
type Place struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message,omitempty"`
}

// Proof is an input, with the result that was wanted and the one that came.
type Proof struct {
	Input    string `json:"input"`
	Expected string `json:"expected,omitempty"`
	Actual   string `json:"actual"`
}

// SortFindings orders findings by path, line and rule.
func SortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
	})
}

// CountBlocking returns how many of the findings block.
func CountBlocking(findings []Finding) int {
	count := 0
	for i := range findings {
		if findings[i].Blocking {
			count++
		}
	}
	return count
}
