package rules

import (
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var noneDereference = &Rule{
	Name:      "none-dereference",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       476,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a variable that is used where a test or an assignment has shown it to be None, null or nil.",
		Why:     "The line fails each time that it is reached that way.",
		Example: "def greet(user):\n    if user is None and user.active:\n        print(\"hello\")",
		Instead: "def greet(user):\n    if user is not None and user.active:\n        print(\"hello\")",
	},
	On: []kind.Kind{kind.NoneLiteral, kind.Null, kind.Undefined, kind.Nil, kind.VariableDeclarator, kind.VarSpec},
	Run: func(p *Pass, n Node) {
		holder, nothing := shape.Consumer(n), n.Text()
		name, value := shape.NamedValue(holder)
		switch {
		case !flow.IsNothing(n):
			if name, nothing = declaredEmpty(n); name.Exists() {
				reportNothing(p, p.UseOfNothing(name), name, nothing)
			}
		case value == n && name.Is(kind.Identifier) && !holder.Is(kind.DefaultParameter, kind.TypedDefaultParameter):
			reportNothing(p, p.UseOfNothing(name), name, nothing)
		case holder.Is(shape.ComparisonKinds...):
			reportNothing(p, p.UseAfterTest(holder), holder, nothing)
		}
	},
}

// declaredEmpty returns the variable of `let x`, or of `var x T` for a Go map or pointer, and what it starts as.
func declaredEmpty(declaration Node) (name Node, nothing string) {
	switch list := declaration.Parent(); {
	case declaration.Field(field.Value).Exists():
	case list.Is(kind.LexicalDeclaration) && list.HasToken("let") && shape.FrameOf(list).IsFunction():
		return declaration.Child(0), "undefined"
	case declaration.Is(kind.VarSpec) && declaration.Field(field.Type).Is(kind.MapType, kind.PointerType):
		return declaration.Child(0), "nil"
	}
	return Node{}, ""
}

func reportNothing(p *Pass, lack flow.Lack, origin Node, nothing string) {
	if !lack.Use.Exists() || flow.IsExpectedToRaise(lack.Use, "AttributeError", "TypeError") && lack.Cause.Exists() {
		return
	}
	note := Note{
		Message: fmt.Sprintf("%s is %s here, as line %d shows", lack.Use.Text(), nothing, origin.Line()),
		Fix:     "give it a value first, or leave before this line where it has none",
	}
	if lack.Cause.Exists() {
		note.Message = fmt.Sprintf("%s is %s here %s", lack.Use.Text(), nothing, wayOf(lack))
	}
	if !lack.Certain || failsOnPurpose(p, lack.Use, origin) || mayBeSetUnseen(lack.Use, origin) ||
		p.family == golang && mayBeMethodValue(p, lack.Use) {
		note = note.doubted()
	}
	p.reportFailure(lack.Use, "AttributeError", note)
}

// failsOnPurpose knows Go's `var p *int; *p = 0`, and a line whose remark names the error that it is there to raise.
func failsOnPurpose(p *Pass, use, origin Node) bool {
	return use.Parent().HasToken("*") && shape.StatementOf(origin).Next().Contains(use) ||
		slices.ContainsFunc(shape.CommentsIn(p.File, use.End(), p.File.LineStart(use.Line()+1)),
			func(c syntax.Comment) bool {
				return words.ContainsAny(c.Text, "AttributeError", "TypeError") &&
					words.Has(c.Text, "keep", "force", "trigger", "deliberately", "intentionally", "purpose")
			})
}

// mayBeSetUnseen reports whether code on the way to a use can set a variable without naming it: an eval, or at the
// top level, an import of * or a function of another script.
func mayBeSetUnseen(use, origin Node) bool {
	isGlobal := !shape.FrameOf(use).IsFunction()
	isScript := familyOf(use.File().Language) == script
	for i := origin.Index(); i < use.Index() && (isGlobal || isScript); i++ {
		n := use.File().NodeAt(i)
		if n.Is(kind.WildcardImport) || shape.Calls(n, "eval") ||
			isGlobal && shape.IsCall(n) && !n.Contains(use) && !flow.IsLogging(shape.CallAt(n)) &&
				(isScript || shape.Calls(n, "exec", "globals")) {
			return true
		}
	}
	return false
}

// mayBeMethodValue reports whether p.Name is one of the file's Go methods, which a nil pointer can be bound to.
func mayBeMethodValue(p *Pass, use Node) bool {
	type pointerMethods struct{}
	_, member := use.Parent().Member()
	return use.Parent().Role() != field.Function && memo(p, pointerMethods{}, func() map[string]bool {
		names := map[string]bool{}
		for _, function := range p.File.Functions() {
			if function.Node.Field(field.Receiver).Child(0).Field(field.Type).Is(kind.PointerType) {
				names[function.Name] = true
			}
		}
		return names
	})[member.Text()]
}

// wayOf names the way on which a variable lacks its value.
func wayOf(lack flow.Lack) string {
	switch cause := lack.Cause; {
	case cause.Is(kind.ExceptClause, kind.CatchClause):
		return fmt.Sprintf("after the handler at line %d", cause.Line())
	case cause.Is(kind.TryStatement):
		return fmt.Sprintf("if line %d raises", cause.Field(field.Body).Child(0).Line())
	case shape.IsLoop(cause):
		return fmt.Sprintf("if the loop at line %d never sets it", cause.Line())
	}
	return fmt.Sprintf("on one path from the test at line %d", lack.Cause.Line())
}
