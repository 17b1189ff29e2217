package sentinel

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// search is one pass over a file for the callables in its language's table.
type search struct {
	table    table
	locate   func(syntax.Node) (line int, evidence string)
	findings []audit.Finding
	reported map[int]bool // lines
}

func callFindings(file *syntax.File, locate func(syntax.Node) (line int, evidence string)) []audit.Finding {
	s := search{table: tableOf(file.Language), locate: locate, reported: map[int]bool{}}
	for n := range file.Nodes() {
		switch n.Kind() {
		case kind.Identifier, kind.ShorthandPropertyIdentifier:
			if n.IsUse() {
				s.reference(n)
			}
		case kind.Attribute, kind.MemberExpression, kind.SelectorExpression, kind.Subscript, kind.SubscriptExpression:
			s.reference(n)
		case kind.Call, kind.CallExpression, kind.NewExpression:
			call, _ := n.AsCall()
			s.call(call)
			s.reference(n)
		case kind.AssignmentStatement:
			s.programSetting(n)
		case kind.CompositeLiteral:
			if n.Field(field.Body).ChildCount() > 0 {
				s.call(syntax.Call{Node: n, Callee: n.Field(field.Type)})
			}
		}
	}
	s.reexports(file)
	s.looseCalls(file)
	return s.findings
}

func (s *search) call(call syntax.Call) {
	reported := false
	for _, name := range calledNames(call) {
		found, name := s.table.find(name)
		if found.rule == nil || found.when != nil && !found.when(call) {
			continue
		}
		// One finding is enough, unless allowing it would let another meaning of the callee through.
		program := found.program(call)
		if !reported || s.last().Rule != found.rule.Name || s.last().Program != program {
			s.report(nameOf(call), found, found.message(name, true), program)
			reported = true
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

// programSetting finds command.Path = ..., by which Go code chooses the program
// of an exec.Cmd without a call, or replaces one that the policy allows.
func (s *search) programSetting(assignment syntax.Node) {
	for target := range assignment.Field(field.Left).Children() {
		if object, name := target.Member(); name.Text() == "Path" &&
			object.Refers("os/exec.Cmd()", "os/exec.Command()", "os/exec.CommandContext()") {
			s.report(
				target,
				goDanger("os/exec.Cmd"),
				"setting the Path of an os/exec.Cmd chooses a program to start",
				"",
			)
		}
	}
}

func (s *search) last() *audit.Finding { return &s.findings[len(s.findings)-1] }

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
	if goesNoFurther(n) {
		return // which spares working out what most expressions are
	}
	for _, name := range n.Names() {
		found, inner := s.table.find(name)
		// A wrapper's making was reported, and so are its calls.
		if found.rule != nil && found.when == nil && inner == name && isHandedOn(n, name) {
			s.report(n, found, found.message(inner, false), "")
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
		if found := s.table(imported.Target); found.rule != nil {
			s.report(imported.Node, found, found.message(imported.Target, false), "")
		}
	}
}

// looseCalls keeps a region that did not parse from hiding a call.
func (s *search) looseCalls(file *syntax.File) {
	for start, names := range file.LooseCalls() {
		for _, name := range names {
			line, _ := s.locate(start)
			if found, name := s.table.find(
				name,
			); found.rule != nil && (found.when == nil || name == "Function") &&
				!s.reported[line] {
				s.report(start, found, found.message(name, true), "")
			}
		}
	}
}

func (s *search) report(n syntax.Node, found danger, message, program string) {
	line, evidence := s.locate(n)
	finding := found.rule.Finding(line, evidence, message, found.fix())
	finding.Program = program
	if len(
		s.findings,
	) == cap(
		s.findings,
	) { // append grows a long list in small steps, which leave four times its size behind
		s.findings = slices.Grow(s.findings, len(s.findings)+1)
	}
	s.findings = append(s.findings, finding)
	s.reported[line] = true
}
