package testfile

import (
	"cmp"
	"go/build/constraint"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// Skip is what keeps a test from running, or from failing the run.
type Skip struct {
	// Node is absent for a build constraint, which has a Line instead.
	Node syntax.Node
	Line int
	// How ends a sentence about the test.
	How string
	// Certain is false where the test may still run, given a variable, a package or a tag.
	Certain bool
	// Needs is that package or tag.
	Needs string
}

const (
	skipped      = "is skipped"
	expectedFail = "is expected to fail"
)

func (f *File) findSkips() {
	if f.Syntax.Language == audit.Go {
		f.skip(f.Syntax.Root(), f.buildConstraint())
		if main := f.helpers["TestMain"]; main != nil && hidesResult(main.Body.Text()) {
			f.skip(f.Syntax.Root(), &Skip{Node: main.Node, How: "no longer decides how TestMain exits", Certain: true})
		}
	}
	for _, n := range f.branches {
		switch {
		case n.Is(kind.Decorator):
			f.skip(n.Parent(), pythonMark(n.Child(0)))
		case n.Is(kind.ReturnStatement):
			if condition, holds := guardOf(n, syntax.Node{}); holds && f.dodges(condition) {
				f.skipFrom(n, &Skip{Node: n, How: "returns early when it would fail", Certain: true})
			}
		case n.Is(kind.Assignment):
			f.skipByAssignment(n)
		case n.Is(kind.Call, kind.CallExpression, kind.RaiseStatement):
			if block, isBlock := asScriptBlock(n); isBlock && n.Is(kind.CallExpression) {
				f.skipBlock(block)
			} else if skip := f.skipCall(n); skip != nil {
				f.skipFrom(n, skip)
			}
		}
	}
	for _, unit := range f.Units {
		for n := unit.Node; unit.Kind == Test && n.Exists(); n = n.Parent() {
			if !n.Is(kind.FunctionDefinition, kind.FunctionDeclaration) && isUnreached(n) {
				f.skip(unit.Node, &Skip{Node: n.Parent(), How: "is never reached", Certain: true})
			}
		}
	}
}

func hidesResult(main string) bool {
	return !strings.Contains(main, "m.Run") && !words.ContainsAny(main, "(m)", "(m,", " m)") ||
		strings.Contains(main, "os.Exit(0)") && strings.Count(main, "os.Exit(") == 1
}

// skip marks every test within scope.
func (f *File) skip(scope syntax.Node, skip *Skip) {
	if skip == nil {
		return
	}
	for _, unit := range f.Units {
		if unit.Kind == Test && scope.Contains(unit.Node) && (unit.Skip == nil || !unit.Skip.Certain && skip.Certain) {
			unit.Skip = skip
		}
	}
}

// skipFrom marks the tests that come to a statement.
func (f *File) skipFrom(n syntax.Node, skip *Skip) {
	from := f.unitAt(n)
	switch {
	case from.Kind == Test:
		f.skip(from.Node, skip)
	case from.Kind == Outside || isSetUp(from):
		f.skip(groupAround(n), skip)
	default:
		for _, unit := range f.Units {
			if unit.Kind == Test && strings.Contains(unit.Node.Text(), from.Title) {
				f.skip(unit.Node, skip)
			}
		}
	}
}

func isSetUp(u *Unit) bool {
	return u.Kind == Helper &&
		(words.HasAnyPrefix(strings.ToLower(u.Title), "setup", "teardown", "asyncsetup", "beforetest") ||
			u.Title == "TestMain" || strings.Contains(u.Node.Child(0).Text(), "autouse=True"))
}

// groupAround returns the class, the describe block or else the file.
func groupAround(n syntax.Node) syntax.Node {
	for ; n.Parent().Exists(); n = n.Parent() {
		if block, isBlock := asScriptBlock(n); isBlock && block.isGroup || n.Is(kind.ClassDefinition) {
			break
		}
		if n.Is(kind.Decorator) {
			return n.Parent()
		}
	}
	return n
}

func (f *File) skipByAssignment(n syntax.Node) {
	target, value := n.Field(field.Left), n.Field(field.Right)
	switch {
	case target.Text() == "pytestmark":
		for mark := range value.Descendants() {
			f.skip(groupAround(n), pythonMark(mark))
		}
	case LastName(target) == "__test__" && value.Is(kind.False):
		scope := groupAround(n)
		if owner, _ := target.Member(); owner.Symbol() != nil {
			scope = owner.Symbol().Bindings[0].Declaration
			scope = cmp.Or(scope.Enclosing(kind.DecoratedDefinition), scope)
		}
		f.skip(scope, &Skip{Node: n, How: "is no longer collected", Certain: true})
	}
}

func pythonMark(n syntax.Node) *Skip {
	if n.Role() == field.Function || n.Role() == field.Object {
		return nil
	}
	mark := cmp.Or(ValueOf(n), n)
	call, _ := mark.AsCall()
	condition := call.Argument(0, "condition")
	switch LastName(cmp.Or(call.Callee, mark)) {
	case "skip":
		return &Skip{Node: n, How: skipped, Certain: true}
	case "expectedFailure":
		return &Skip{Node: n, How: expectedFail, Certain: true}
	case "xfail":
		return skipWhen(n, expectedFail, condition, true)
	case "skipif", "skipIf":
		return skipWhen(n, skipped, condition, true)
	case "skipUnless":
		return skipWhen(n, skipped, condition, false)
	}
	return nil
}

func (f *File) skipBlock(block scriptBlock) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(block.names, func(name string) bool { return slices.Contains(names, name) })
	}
	modifier, _ := block.Callee.AsCall()
	switch {
	case has("only", "fit", "fdescribe") || block.Keyword("only").Is(kind.True):
		f.Focus = append(f.Focus, block.Node)
	case has("skip", "todo", "fixme") || block.names[0][0] == 'x' || !block.body().Exists():
		f.skip(block.Node, &Skip{Node: block.Node, How: skipped, Certain: true})
	case has("failing", "fails"):
		f.skip(block.Node, &Skip{Node: block.Node, How: expectedFail, Certain: true})
	case has("skipIf", "runIf") && modifier.Exists():
		f.skip(block.Node, skipWhen(block.Node, skipped, modifier.Arg(0), has("skipIf")))
	}
	for option, value := range block.Keywords() {
		if words.OneOf(option, "skip", "todo", "fails", "expectFailure") {
			f.skip(block.Node, skipWhen(block.Node, skipped, value, true))
		}
	}
}

// skipCall reads a statement that skips the test that comes to it.
func (f *File) skipCall(n syntax.Node) *Skip {
	call, _ := n.AsCall()
	object, _ := call.Callee.Member()
	how := skipped
	switch name := LastName(call.Callee); {
	case n.Is(kind.RaiseStatement) && strings.Contains(n.Text(), "SkipTest"), name == "skipTest",
		words.OneOf(name, "Skip", "Skipf", "SkipNow") && isTester(object),
		words.OneOf(name, "skip", "todo") && words.OneOf(object.Text(), "t", "this", "ctx", "context"),
		name == "skip" && call.Callee.Refers("pytest.skip"):
	case name == "xfail" && call.Callee.Refers("pytest.xfail"):
		how = expectedFail
	case name == "importorskip":
		module, _ := Literal(call.Arg(0))
		module, _, _ = strings.Cut(module, ".")
		return &Skip{Node: n, How: "is skipped without the package " + module, Needs: module}
	default:
		return nil
	}
	if n.Enclosing(kind.ExceptClause, kind.CatchClause, kind.ExpressionCase, kind.DefaultCase, kind.SwitchCase).
		Exists() {
		return nil
	}
	condition, holds := guardOf(n, syntax.Node{})
	if !condition.Exists() && followsExit(n) {
		return nil
	}
	if holds && f.dodges(condition) {
		return &Skip{Node: n, How: how + " when it would fail", Certain: true}
	}
	if f.namesOwnCase(condition) {
		return &Skip{Node: n, How: how + " for one of its cases", Certain: true}
	}
	return skipWhen(n, how, condition, holds)
}

// followsExit reports whether the function may have returned before it comes to a node.
func followsExit(n syntax.Node) bool {
	block := n.Enclosing(kind.Block, kind.StatementBlock)
	return block.Exists() && strings.Contains(n.File().Source[block.Start():n.Start()], "return")
}

// dodges reports whether a condition is the very one under which a later check fails.
func (f *File) dodges(condition syntax.Node) bool {
	left, operator, right := Operation(condition)
	if operator != "!=" {
		return false
	}
	dodged := false
	for _, check := range f.unitAt(condition).Checks {
		if condition.Enclosing(kind.IfStatement).Contains(check.Node) ||
			check.Node.Start() < condition.Start() && check.Actual.Text() == left.Text() {
			return false
		}
		dodged = dodged || check.Actual.Text() == left.Text() && check.Expected.Text() == right.Text()
	}
	return dodged
}

// namesOwnCase reports whether a condition picks out a row of the test's table by one of its values.
func (f *File) namesOwnCase(condition syntax.Node) bool {
	left, operator, right := Operation(condition)
	if !words.OneOf(operator, "==", "in") || !IsConstant(right) || !IsLocal(cmp.Or(left.Child(0), left)) {
		return false
	}
	values := TermsOf(false, right).Literals
	return slices.ContainsFunc(f.unitAt(condition).Checks, func(check *Check) bool {
		return check.Form == Row && TermsOf(false, check.Node).Literals.Shared(values) > 0
	})
}

// everywhere matches a condition on the platform or the version that holds wherever tests are run.
var everywhere = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^sys \. version_info (\[ [^\]]*\] )?(>=|>) (\( )?(2|3)( [0-8])? (\) )?$|` +
		`^(sys \. platform|process \. platform|runtime \. GOOS|os \. name) !==? "(plan9|aix|sunos|never|none|)" $`)
})

// skipWhen judges a skip that applies when its condition has the value when. With no condition it always does.
func skipWhen(n syntax.Node, how string, condition syntax.Node, when bool) *Skip {
	spelled := Spell(condition, 2)
	if isString(condition) && n.File().Language == audit.Python && unquote(condition) != "True" {
		return nil // pytest evaluates it
	}
	if symbol := condition.Symbol(); symbol != nil && len(symbol.Bindings) == 1 {
		condition = cmp.Or(ValueOf(condition), condition)
	}
	value, known := truthOf(condition)
	switch {
	case !condition.Exists(), known && value == when, when && everywhere().MatchString(spelled):
		return &Skip{Node: n, How: how, Certain: true}
	case words.ContainsAny(spelled, "environ ", "getenv ", "Getenv ", "LookupEnv ", "process . env "):
		return &Skip{Node: n, How: how + " depending on an environment variable"}
	}
	return nil
}

// buildConstraint reads a //go:build line that no platform meets unless a tag is given.
func (f *File) buildConstraint() *Skip {
	for _, comment := range f.Syntax.Comments {
		if comment.Start > f.Syntax.Root().Child(0).Start() {
			break
		}
		expression, _ := constraint.Parse(comment.Text)
		if both, isAnd := expression.(*constraint.AndExpr); isAnd {
			expression = both.Y
		}
		tag, isTag := expression.(*constraint.TagExpr)
		if !isTag || words.HasAnyPrefix(tag.Tag, "go1", "goexperiment") ||
			words.OneOf(tag.Tag, "linux", "darwin", "windows", "unix",
				"freebsd", "openbsd", "netbsd", "js", "wasm", "amd64", "arm64", "386", "arm", "cgo", "race", "gc") {
			continue
		}
		return &Skip{
			Line: f.Syntax.LineAt(comment.Start), How: "is built only with the tag " + tag.Tag,
			Needs: tag.Tag, Certain: words.OneOf(tag.Tag, "ignore", "never", "skip", "disabled", "broken"),
		}
	}
	return nil
}
