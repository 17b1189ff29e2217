package rules

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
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
	firsts   map[any]first
	alone    *pymodules.View
	// hasAsync lets the rules about async code pass over most files at no cost.
	hasAsync bool
}

func newPass(file *syntax.File, options Options) *Pass {
	return &Pass{
		Facts:    flow.Of(file),
		Options:  options,
		family:   familyOf(file.Language),
		noted:    map[any]bool{},
		firsts:   map[any]first{},
		hasAsync: words.Contains(file.Source, "async"),
	}
}

// Note is what a rule says about one place.
type Note struct {
	Message string // what is wrong
	Fix     string // what to do
	// Advice keeps a blocking rule's finding from blocking where it is not certain.
	Advice bool
	// Severity and CWE replace the rule's, if set.
	Severity audit.Severity
	CWE      int
}

// doubted returns the note as mild advice, for code that may well be meant.
func (n Note) doubted() Note {
	n.Advice, n.Severity = true, audit.Low
	return n
}

// Report adds a finding that quotes the node.
func (p *Pass) Report(at Node, note Note) {
	found := p.add(at.Line(), at.Quote(), shape.Identity(at), note)
	found.Span, found.Subject = at.Span(), shape.Subject(at)
}

// first is the earliest node that was reported for a key, with the place of its finding.
type first struct {
	at    Node
	place int
}

// reportFirst keeps, of all the reports with one key, the one that comes first in the file.
func reportFirst[K comparable](p *Pass, key K, at Node, note Note) {
	if isReportedBefore(p, key, at) {
		return
	}
	p.Report(at, note)
	place := len(p.findings) - 1
	if later, replaced := p.firsts[key]; replaced {
		p.findings[later.place] = p.findings[place]
		p.findings, place = p.findings[:place], later.place
	}
	p.firsts[key] = first{at, place}
}

func isReportedBefore[K comparable](p *Pass, key K, n Node) bool {
	known, reported := p.firsts[key]
	return reported && known.at.Index() <= n.Index()
}

func (p *Pass) reportComment(comment syntax.Comment, note Note) {
	line := p.File.LineAt(comment.Start)
	identity := strings.Join(strings.Fields(strings.Trim(comment.Text, "#/*")), " ")
	p.add(line, p.File.QuoteLine(line), identity, note).Span = p.File.SpanOf(comment.Start, comment.End)
}

func (p *Pass) add(line int, evidence, identity string, note Note) *audit.Finding {
	blocking := p.rule.Blocking && !note.Advice && !p.isSample()
	if blocking { // a doubt that becomes certain is a new fault
		identity = "!" + identity
	}
	p.findings = append(p.findings, audit.Finding{
		Rule: p.rule.Name, Category: p.rule.Category, Source: audit.StageRules, CWE: cmp.Or(note.CWE, p.rule.CWE),
		Severity: cmp.Or(note.Severity, p.rule.Severity), Blocking: blocking,
		Line: line, Evidence: evidence, Message: note.Message, Fix: note.Fix, Identity: p.rule.Name + " " + identity,
	})
	return &p.findings[len(p.findings)-1]
}

// isSample reports whether the file is Go in a testdata folder, which no build takes in and may be faulty on purpose.
func (p *Pass) isSample() bool {
	return p.family == golang && p.isTest() && strings.Contains("/"+filepath.ToSlash(p.Path), "/testdata/")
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
