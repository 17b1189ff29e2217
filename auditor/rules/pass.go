package rules

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Node is a place in the tree.
type Node = syntax.Node

// Pass is one run of the rules over one file.
type Pass struct {
	*flow.Facts
	Options

	family   languages
	rule     *Rule // the one that is running
	findings []audit.Finding
	noted    map[any]bool
	// hasAsync lets the rules about async code pass over most files at no cost.
	hasAsync bool
	standard standardValues
}

func newPass(file *syntax.File, options Options) *Pass {
	return &Pass{
		Facts:    flow.Of(file),
		Options:  options,
		family:   familyOf(file.Language),
		noted:    map[any]bool{},
		hasAsync: strings.Contains(file.Source, "ync"), // a rare first letter is found much faster
		standard: standardValues{
			map[*syntax.Binding]standardValue{},
			options.Fragment || len(file.Module().StarImports) > 0,
		},
	}
}

// Note is what a rule says about one place.
type Note struct {
	Message string // what is wrong
	Fix     string // what to do
	// Advice keeps a blocking rule's finding from blocking where it is not certain.
	Advice bool
	// Severity replaces the rule's, if set.
	Severity audit.Severity
}

// doubted returns the note as mild advice, for code that may well be meant.
func (n Note) doubted() Note {
	n.Advice, n.Severity = true, audit.Low
	return n
}

// Report adds a finding that quotes the node.
func (p *Pass) Report(at Node, note Note) { p.reportLine(at.Line(), at.Quote(), note) }

func (p *Pass) reportComment(comment syntax.Comment, note Note) {
	line := p.File.LineAt(comment.Start)
	p.reportLine(line, p.File.QuoteLine(line), note)
}

func (p *Pass) reportLine(line int, evidence string, note Note) {
	p.findings = append(p.findings, audit.Finding{
		Rule: p.rule.Name, Category: p.rule.Category, Source: audit.StageRules, CWE: p.rule.CWE,
		Severity: cmp.Or(note.Severity, p.rule.Severity), Blocking: p.rule.Blocking && !note.Advice,
		Line: line, Evidence: evidence, Message: note.Message, Fix: note.Fix,
	})
}

// memo computes a value once per file and key. Give each use a key type of its own.
func memo[K comparable, V any](p *Pass, key K, compute func() V) V {
	return flow.Memo(p.Facts, key, compute)
}

// firstTime is true once per file and key.
func firstTime[K comparable](p *Pass, key K) bool {
	seen := p.noted[key]
	p.noted[key] = true
	return !seen
}
