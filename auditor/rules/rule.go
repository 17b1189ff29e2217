// Package rules finds the faults that a syntax tree can decide, with no model.
//
// It never runs its input and does no I/O. The same file and options always
// yield the same findings, sorted by line and then by rule. A finding blocks
// only where the one file proves the fault; the rest is advice.
//
// No findings means that no rule matched, not that the code is right.
package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Rule is one check, with its documentation.
type Rule struct {
	Name     string
	Category audit.Category
	Severity audit.Severity
	// Blocking is set if the rule can be certain. A Note may still be advice.
	Blocking  bool
	CWE       int
	Languages languages
	// Doc's Example and Instead are in the first of Languages.
	Doc audit.Doc

	// WholeFile rules argue from what the file lacks, so a fragment skips them.
	WholeFile bool
	// SkipTests is for what is proper in a test, such as a made-up password.
	SkipTests bool
	// DeclarationFiles lets the rule read .pyi and .d.ts files, which never run.
	DeclarationFiles bool

	// Run is called for each node of a kind in On: one kind after another, each in source order.
	On  []kind.Kind
	Run func(p *Pass, n Node)
	// RunCall is called for each call, RunFunction for each function, and
	// RunFile once, after the rest. A rule sets whichever it needs.
	RunCall     func(p *Pass, call *shape.Call)
	RunFunction func(p *Pass, function *syntax.Function)
	RunFile     func(p *Pass)
	// Callees, if set, spares RunCall all other calls. Each is a callee's last name, as written or as imported,
	// or else a module's first name and a dot.
	Callees []string
}

// languages is a set of language families.
type languages uint8

const (
	python languages = 1 << iota
	script           // JavaScript and TypeScript
	golang

	everyLanguage = python | script | golang
)

func familyOf(language audit.Language) languages {
	switch language {
	case audit.Python:
		return python
	case audit.JavaScript, audit.TypeScript, audit.TSX:
		return script
	case audit.Go:
		return golang
	}
	return 0
}

func (r *Rule) info() audit.RuleInfo {
	info := audit.RuleInfo{
		Name: r.Name, Stage: audit.StageRules, Category: r.Category, Severity: r.Severity,
		Blocking: r.Blocking, CWE: r.CWE, Doc: r.Doc,
	}
	for _, language := range []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go} {
		if r.Languages&familyOf(language) != 0 {
			info.Languages = append(info.Languages, language)
		}
	}
	return info
}

// All describes every rule, sorted by name.
func All() []audit.RuleInfo {
	var infos []audit.RuleInfo
	for _, rule := range allRules() {
		infos = append(infos, rule.info())
	}
	slices.SortFunc(infos, func(a, b audit.RuleInfo) int { return strings.Compare(a.Name, b.Name) })
	return infos
}
