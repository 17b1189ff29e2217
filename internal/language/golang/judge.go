package golang

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Judge accepts a whole file, or a snippet with no package clause that holds
// declarations, statements or both.
func (dialect) Judge(f *syntax.Builder) error {
	furthest, faulty := firstError("", f.Source, "")
	if !faulty {
		return nil
	}
	if !f.Root().ChildOfKind(kind.PackageClause).Exists() {
		for _, fault := range [...]func() (syntax.Error, bool){
			func() (syntax.Error, bool) { return firstError("package p;", f.Source, "") },
			func() (syntax.Error, bool) { return snippetError(f.File) },
		} {
			next, faulty := fault()
			if !faulty {
				return nil
			}
			if next.Offset >= furthest.Offset {
				furthest = next
			}
		}
	}
	f.AddError(furthest.Offset, furthest.Message)
	return nil
}

// snippetError judges imports and functions as the top of a file, and what lies between them as statements.
func snippetError(f *syntax.File) (syntax.Error, bool) {
	judge := func(before string, start, end int, after string) (syntax.Error, bool) {
		fault, faulty := firstError(before, f.Source[start:end], after)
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

// firstError returns the first error in source, parsed between before and after.
func firstError(before, source, after string) (syntax.Error, bool) {
	_, err := parser.ParseFile(token.NewFileSet(), "", before+source+after, parser.SkipObjectResolution)
	var faults scanner.ErrorList
	if !errors.As(err, &faults) {
		return syntax.Error{}, false
	}
	return syntax.Error{Offset: min(faults[0].Pos.Offset-len(before), len(source)), Message: faults[0].Msg}, true
}
