package rules

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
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
	// `var p *int` and then `*p = 0` is how Go code crashes on purpose.
	onPurpose := lack.Use.Parent().HasToken("*") && shape.StatementOf(origin).Next().Contains(lack.Use)
	if !lack.Certain || onPurpose {
		note = note.doubted()
	}
	p.reportFailure(lack.Use, "AttributeError", note)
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
