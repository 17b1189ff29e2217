package sentinel

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// search is one pass over a file for the callables in its language's table.
type search struct {
	language language.Parsed
	// file is as it was written. The tree that is searched may be its lowered form.
	file     *syntax.File
	findings []audit.Finding

	lists    map[*syntax.Symbol]heldList
	wordings map[syntax.Node]string
}

func callFindings(in language.Parsed, file *syntax.File) []audit.Finding {
	s := search{language: in, file: file, lists: map[*syntax.Symbol]heldList{}, wordings: map[syntax.Node]string{}}
	if lowered := file.Lowered(); lowered != nil {
		file = lowered.File
	}
	for n := range file.NodesOf(
		kind.Identifier, kind.ShorthandPropertyIdentifier, kind.Call, kind.CallExpression, kind.NewExpression,
		kind.Attribute, kind.MemberExpression, kind.SelectorExpression, kind.Subscript, kind.SubscriptExpression,
		kind.CompositeLiteral,
	) {
		switch n.Kind() {
		case kind.Identifier, kind.ShorthandPropertyIdentifier:
			if n.IsUse() {
				s.reference(n)
			}
		case kind.Call, kind.CallExpression, kind.NewExpression:
			call, _ := n.AsCall()
			s.call(call)
			s.reference(n)
		case kind.CompositeLiteral:
			if n.Field(field.Body).ChildCount() > 0 {
				s.call(syntax.Call{Node: n, Callee: n.Field(field.Type)})
			}
		default:
			s.reference(n)
		}
	}
	s.reexports(file)
	s.looseCalls(file)
	return s.findings
}

func (s *search) call(call syntax.Call) {
	var last *audit.Finding
	for _, name := range calledNames(call) {
		found, ok := dangerOf(s.language, name)
		if !ok || found.When != nil && !found.When(call) {
			continue
		}
		finding := found.called()
		s.identify(&finding, found, call)
		finding.Exposure = s.exposure(found, call, finding.Program)
		// One finding is enough, unless allowing it would let another meaning of the callee through.
		if last == nil || last.Rule != finding.Rule || last.Program != finding.Program {
			s.report(nameOf(call), finding)
			last = &s.findings[len(s.findings)-1]
		}
	}
}

// calledNames returns what a call may run: its callee, the method that a
// methodcaller names, or the constructor that a Python class inherits.
func calledNames(call syntax.Call) []string {
	names := call.Callee.Names()
	if slices.Contains(names, "operator.methodcaller()") {
		maker, _ := call.Callee.Maker()
		method, _ := maker.Arg(0).Constant()
		for _, owner := range call.Arg(0).Names() {
			names = append(names, owner+"."+method+".bind()")
		}
	}
	for _, class := range call.Callee.Definitions() {
		if base := class.Field(field.Superclasses).Child(0); base.Exists() {
			for _, name := range base.Names() {
				names = append(names, name+".bind()")
			}
		}
	}
	return names
}

// nameOf returns where to report a call: all of it, unless its name is on a later line than its start.
func nameOf(call syntax.Call) syntax.Node {
	if _, name := call.Callee.Member(); name.Exists() && name.Line() != call.Line() {
		return name
	}
	return call.Node
}

func (s *search) reference(n syntax.Node) {
	if role := n.Role(); role == field.Function || role == field.Object || role == field.Constructor {
		return // the call or the attribute around it is judged
	}
	if goesNoFurther(n) || n.Parent().Kind() == kind.Subscript {
		return // which spares working out what most expressions are
	}
	for _, name := range n.Names() {
		found, ok := dangerOf(s.language, name)
		// A wrapper's making was reported, and so are its calls.
		if ok && found.When == nil && found.name == name && isHandedOn(n, name) {
			s.report(n, found.handedOn())
			return
		}
	}
}

// reexports finds export { exec } from "child_process", which hands it to every importer.
func (s *search) reexports(file *syntax.File) {
	for _, imported := range file.Imports() {
		if imported.Node.Kind() != kind.ExportSpecifier || imported.TypeOnly {
			continue
		}
		if found, ok := dangerOf(s.language, imported.Target); ok {
			s.report(imported.Node, found.handedOn())
		}
	}
}

// looseCalls keeps a region that did not parse from hiding a call.
func (s *search) looseCalls(file *syntax.File) {
	if !file.Root().HasError() {
		return
	}
	reported := map[int]bool{} // lines
	for i := range s.findings {
		reported[s.findings[i].Line] = true
	}
	for start, names := range file.LooseCalls() {
		for _, name := range names {
			found, ok := dangerOf(s.language, name)
			if !ok || found.When != nil && found.name != "Function" || reported[s.lineOf(start)] {
				continue
			}
			finding := found.called()
			finding.Identity = unspaced(s.file.QuoteLine(s.lineOf(start)))
			s.report(start, finding)
			reported[s.lineOf(start)] = true
		}
	}
}

func (s *search) lineOf(n syntax.Node) int {
	if n.File() != s.file {
		return s.file.Lowered().OriginalLine(n)
	}
	return n.Line()
}

func (s *search) report(at syntax.Node, finding audit.Finding) {
	if finding.Line = s.lineOf(at); at.File() == s.file {
		finding.Evidence, finding.Span = at.Quote(), at.Span()
	} else {
		finding.Evidence = s.file.QuoteLine(finding.Line)
	}
	// Each copy of a long list is left behind, so it is given the room that the rest of the file seems to need.
	const long, mostGrowth = 1000, 16
	if found := len(s.findings); found == cap(s.findings) && found > long {
		expected := found * (at.File().NodeCount() - at.Index()) / (at.Index() + 1)
		s.findings = slices.Grow(s.findings, min(max(expected, found/4)+long, mostGrowth*found))
	}
	s.findings = append(s.findings, finding)
}
