package syntax

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"

	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// judgeGo accepts a whole file, or a snippet with no package clause that holds
// declarations, statements or both.
func (f *File) judgeGo() {
	furthest, faulty := goError("", f.Source, "")
	if !faulty {
		return
	}
	if !f.Root().ChildOfKind(kind.PackageClause).Exists() {
		for _, fault := range [...]func() (Error, bool){
			func() (Error, bool) { return goError("package p;", f.Source, "") },
			f.goSnippetError,
		} {
			next, faulty := fault()
			if !faulty {
				return
			}
			if next.Offset >= furthest.Offset {
				furthest = next
			}
		}
	}
	f.addError(furthest.Offset, furthest.Message)
}

// goSnippetError judges imports and functions as the top of a file, and what lies between them as statements.
func (f *File) goSnippetError() (Error, bool) {
	judge := func(before string, start, end int, after string) (Error, bool) {
		fault, faulty := goError(before, f.Source[start:end], after)
		fault.Offset += start
		return fault, faulty
	}
	const opening, closing = "package p; func _() {", "\n}"
	start := 0
	for n := range f.Root().Children() {
		if !n.Is(kind.ImportDeclaration, kind.FunctionDeclaration, kind.MethodDeclaration) {
			continue
		}
		if fault, faulty := judge(opening, start, n.Start(), closing); faulty {
			return fault, true
		}
		if fault, faulty := judge("package p;", n.Start(), n.End(), ""); faulty {
			return fault, true
		}
		start = n.End()
	}
	return judge(opening, start, len(f.Source), closing)
}

// goError returns the first error in source, parsed between before and after.
func goError(before, source, after string) (Error, bool) {
	_, err := parser.ParseFile(token.NewFileSet(), "", before+source+after, parser.SkipObjectResolution)
	var faults scanner.ErrorList
	if !errors.As(err, &faults) {
		return Error{}, false
	}
	return Error{min(faults[0].Pos.Offset-len(before), len(source)), faults[0].Msg}, true
}
