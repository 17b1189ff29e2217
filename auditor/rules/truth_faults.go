package rules

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// view is the file seen alone. The project stage asks the same questions of it among the project's other modules.
func (p *Pass) view() *pymodules.View {
	if p.alone == nil {
		p.alone = pymodules.Alone(p.File)
		p.alone.Fragment = p.Fragment
	}
	return p.alone
}

func (p *Pass) faults() []uses.Fault {
	type key struct{}
	return memo(p, key{}, func() []uses.Fault { return uses.Check(p.view(), nil) })
}

func (p *Pass) reportStandardFaults(kind uses.Kind) {
	for _, fault := range p.faults() {
		top := fault.Owner.Standard.Package()
		if fault.Kind == kind && fault.Standard && !p.projectAdds(top, fault.Name) && !p.projectShadows(top) {
			p.reportWith(fault.Certainty, fault.At, Note{Message: fault.Message, Fix: fault.Fix})
		}
	}
}

func (p *Pass) reportOwnFaults(kind uses.Kind) {
	for _, fault := range p.faults() {
		if fault.Kind == kind && !fault.Standard && !p.mayBeBoundUnread(fault.Name) && !p.subclassSupplies(fault) {
			p.reportWith(fault.Certainty, fault.At, Note{Message: fault.Message, Fix: fault.Fix})
		}
	}
}

// reportFailure reports code that raises exception when it runs, unless the code around it expects that.
func (p *Pass) reportFailure(at Node, exception string, note Note) {
	p.reportWith(uses.Guarded(p.Facts, at, exception, uses.Certain), at, note)
}

func (p *Pass) reportWith(certainty uses.Certainty, at Node, note Note) {
	switch {
	case certainty == uses.Excused:
		return
	case certainty == uses.Doubtful, isForOlderPython(at):
		note = note.doubted()
	case certainty == uses.Likely, note.Advice:
		note.Advice, note.Severity = true, cmp.Or(note.Severity, audit.Medium)
	}
	p.Report(at, note)
}

// isForOlderPython reports whether code is in a method that only Python 2 calls, or imports in place of an import
// that has failed.
func isForOlderPython(at Node) bool {
	if function := shape.FunctionOf(at); function != nil && function.Class != "" && words.OneOf(function.Name,
		"__div__", "__rdiv__", "__idiv__", "__cmp__", "__long__", "__unicode__", "__nonzero__", "__getslice__") {
		return true
	}
	statement := shape.StatementOf(at)
	handler := statement.Parent().Parent()
	isImport := shape.OfKind(kind.ImportStatement, kind.ImportFromStatement)
	return isImport(statement) && handler.Is(kind.ExceptClause) && isImport(handler.Parent().Child(0).Child(0))
}

// projectAdds reports whether another file gives a standard package a name that it lacks.
func (p *Pass) projectAdds(top, name string) bool {
	return p.Project != nil && top != "" && name != "" && p.worthSearching() && p.Project().AddsToStandard(top, name)
}

// subclassSupplies reports whether a class in another file extends the one that lacks a member, and has it.
func (p *Pass) subclassSupplies(fault uses.Fault) bool {
	if p.Project == nil || fault.Kind != uses.MissingAttribute || fault.Certainty != uses.Likely ||
		!p.worthSearching() {
		return false
	}
	type among struct{}
	view := memo(p, among{}, func() *pymodules.View { return p.Project().View(p.Path, p.File) })
	return slices.ContainsFunc(view.Subclasses(view.Value(fault.At.Prev())), func(subclass pymodules.Object) bool {
		_, presence := view.Member(subclass, fault.Name)
		return presence <= pymodules.Present
	})
}

// projectShadows reports whether the file's import of a standard name leads to the project's own module.
func (p *Pass) projectShadows(top string) bool {
	if p.Project == nil || top == "" || !uses.MayBeShadowed(top) {
		return false
	}
	_, own := p.Project().Resolve(p.Path, top)
	return own
}

// mayBeBoundUnread is true of a name that stands in a line which the grammar could not read.
func (p *Pass) mayBeBoundUnread(name string) bool {
	type key struct{}
	return memo(p, key{}, func() map[string]bool {
		unread := map[string]bool{}
		for _, lines := range p.File.Unread() {
			for line := lines.First; line <= lines.Last; line++ {
				for word := range strings.FieldsFuncSeq(p.File.LineText(line), isNoPartOfName) {
					unread[word] = true
				}
			}
		}
		return unread
	})[name]
}

func isNoPartOfName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (p *Pass) worthSearching() bool { return len(p.findings) <= uses.MostFaults }

// didYouMean returns the candidate that a wrong name most likely stands for, or "".
func (p *Pass) didYouMean(wrong string, candidates iter.Seq[string]) string {
	if !p.worthSearching() {
		return ""
	}
	return spelling.Nearest(wrong, candidates)
}
