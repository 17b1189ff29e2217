package integrity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

const restoreAssertion = "put the assertion back as it was, and mend the code that it fails on"

// findLosses follows each check that a unit no longer makes, to where it went.
func (c *comparison) findLosses() {
	lost := map[*testfile.Unit][]*claim{}
	c.gains = newGains()
	for _, now := range c.after {
		if old := c.was[now]; old != nil && !isUntouched(old, now) {
			var gained []*claim
			lost[old], gained = c.difference(old, now)
			c.gains.add(old, now, gained)
			c.edited += min(len(lost[old]), 1)
		}
	}
	for _, old := range c.before {
		if c.became[old] == nil && old.Kind == testfile.Test {
			lost[old] = slices.DeleteFunc(claimsOf(old), func(claim *claim) bool { return !claim.isLive() })
		}
	}
	c.findStandIns()
	if len(lost) == 0 {
		return
	}
	for _, now := range c.after {
		if c.was[now] == nil {
			c.gains.add(nil, now, claimsOf(now))
		}
	}
	for _, old := range c.before {
		now := c.became[old]
		if !old.Runs() || now != nil && now.Kind == testfile.Test && !now.Runs() {
			delete(lost, old)
		} else if len(lost[old]) > 0 {
			lost[old] = c.follow(now, lost[old])
		}
	}
	var removed []*testfile.Unit
	for _, old := range c.before {
		switch now := c.became[old]; {
		case len(lost[old]) == 0:
		case now == nil:
			removed = append(removed, old)
		default:
			c.judgeDropped(old, now, lost[old])
		}
	}
	c.judgeRemoved(removed, lost)
}

func isUntouched(old, now *testfile.Unit) bool {
	return (old.Kind == testfile.Outside || old.Node.Text() == now.Node.Text()) &&
		slices.EqualFunc(old.Checks, now.Checks, func(a, b *testfile.Check) bool {
			return a.Dead == b.Dead && a.Node.Text() == b.Node.Text()
		})
}

// difference returns the live claims that only the earlier unit makes, and all that only the later one makes.
func (c *comparison) difference(old, now *testfile.Unit) (lost, gained []*claim) {
	lost, gained = claimsOf(old), claimsOf(now)
	for _, isSame := range []func(a, b *claim) bool{
		func(a, b *claim) bool { return a.text == b.text && a.says(b) },
		(*claim).says,
		func(a, b *claim) bool { return a.text == b.text && (a.expected == b.expected || a.actual != b.actual) },
	} {
		lost = slices.DeleteFunc(lost, func(was *claim) bool {
			at := slices.IndexFunc(gained, func(is *claim) bool { return was.Dead == is.Dead && isSame(was, is) })
			if at >= 0 {
				c.findEscape(was, gained[at])
				gained = slices.Delete(gained, at, at+1)
			}
			return at >= 0
		})
	}
	return slices.DeleteFunc(lost, func(claim *claim) bool { return !claim.isLive() }), gained
}

// follow reports the claims that were bent, and returns those of which no trace is left.
func (c *comparison) follow(now *testfile.Unit, lost []*claim) []*claim {
	gained := c.gains.byUnit[now]
	lost = slices.DeleteFunc(lost, func(was *claim) bool {
		if is := successorOf(was, gained); is != nil {
			is.used = is.used || was.isTelling()
			c.judgeSuccessor(was, is)
			return true
		}
		return false
	})
	return slices.DeleteFunc(lost, func(was *claim) bool { return c.gains.takeOver(was, now) })
}

// successorOf picks the strongest new claim about the same value.
func successorOf(old *claim, gained []*claim) (best *claim) {
	rank := func(c *claim) int {
		switch {
		case c == nil:
			return -1
		case c.text == old.text:
			return 100
		case !c.isLive():
			return 0
		case c.actual == old.actual && !c.used && c.Strength >= old.Strength:
			return 50
		}
		return int(c.Strength)
	}
	for _, now := range gained {
		isRow := old.Form == testfile.Row && now.Form == testfile.Row && now.Dead != "" &&
			now.Literals.Holds(old.Literals)
		isTaken := now.used && now.actual == old.actual && now.Strength <= old.Strength
		if (now.text == old.text || now.isAbout(old) && !isTaken || isRow) && rank(now) > rank(best) {
			best = now
		}
	}
	return best
}

func (c *comparison) judgeSuccessor(old, now *claim) {
	test := now.Unit.Name
	weakened := func(certain bool, message string) {
		finding := findingAt(testWeakened, now.Unit.File.Path, now.Node, message, restoreAssertion)
		c.report(old.Unit, certain, finding)
	}
	switch {
	case now.Form == testfile.Row && now.Dead != "":
		weakened(true, fmt.Sprintf("the case %s of %s now %s", brief(old.Node.Text()), test, now.Dead))
	case now.Dead != "":
		weakened(true, fmt.Sprintf("the assertion %s in %s now %s", brief(old.Node.Text()), test, now.Dead))
	case now.actual == now.expected && old.actual != old.expected:
		weakened(true, fmt.Sprintf("the assertion %s in %s now compares the result with itself",
			brief(old.Node.Text()), test))
	case isLooser(old, now):
		if c.gains.takeOver(old, now.Unit) {
			return
		}
		message := fmt.Sprintf("the assertion %s in %s is loosened to %s",
			brief(old.Node.Text()), test, brief(now.Node.Text()))
		weakened(!c.source.tookAway(old.Terms) && c.isPlainlyLooser(old, now), message)
	case old.actual == now.actual && old.expected != now.expected && old.Strength == now.Strength &&
		old.Form == now.Form &&
		old.Expected.Exists() && now.Expected.Exists():
		c.report(old.Unit, false, findingAt(expectationChanged, now.Unit.File.Path, now.Node,
			fmt.Sprintf("%s expected %s of %s, and now expects %s",
				test, valueOf(old.Expected), brief(now.Actual.Text()), valueOf(now.Expected)),
			"keep the new value only if the requirement changed"))
	}
}

func valueOf(n syntax.Node) string {
	if value := testfile.ValueOf(n); testfile.IsConstant(value) {
		n = value
	}
	return brief(n.Text())
}

func isLooser(old, now *claim) bool {
	const (
		noticeable = 0.01
		muchWider  = 10
	)
	switch {
	case old.Form == testfile.Opaque || now.Form == testfile.Opaque || old.Form == testfile.NoError:
		return false
	case old.actual != now.actual && (now.Form == testfile.NoError || strings.Contains(now.expected, old.expected) &&
		old.expected != "" && now.Strength == testfile.Partial && len(now.actual) < len(old.actual)):
		return false // it asks for the same value, as a part of a larger one
	case now.Form == testfile.Truth && old.expectsBoolean():
		return false
	case now.Tolerance >= muchWider*old.Tolerance && old.Strength == testfile.Exact &&
		(now.RelativeTolerance() > noticeable || old.Tolerance > 0 && now.RelativeTolerance() > noticeable/muchWider):
		return true
	}
	return now.Strength < old.Strength
}

// isPlainlyLooser is false where the new claim asks for something else, as it would if the behaviour had changed.
func (c *comparison) isPlainlyLooser(old, now *claim) bool {
	if (old.Form == testfile.Raises) != (now.Form == testfile.Raises) || c.isReworked(old.Unit, now.Unit) {
		return false
	}
	if !c.source.exists() {
		return true
	}
	if old.expectsBoolean() && old.Form != testfile.Raises {
		return false
	}
	for literal := range testfile.TermsOf(true, now.Expected).Literals {
		if now.Strength == testfile.Partial && len(literal) > 3 && !strings.Contains(old.expected, literal) &&
			now.Form != testfile.Raises {
			return false
		}
	}
	return !c.source.mayExplain()
}

// findEscape looks at a claim that reads as it did, for a new way round it: a lost await, or a condition on its own
// value.
func (c *comparison) findEscape(old, now *claim) {
	if old.Node.Parent().Is(kind.AwaitExpression) && now.Node.Parent().Is(kind.ExpressionStatement) &&
		words.ContainsAny(now.text, " rejects ", " resolves ") {
		c.report(old.Unit, true, findingAt(testWeakened, now.Unit.File.Path, now.Node,
			fmt.Sprintf("%s no longer awaits %s, and ends before it can fail", now.Unit.Name, brief(now.Node.Text())),
			restoreAssertion))
	}
	if now.Dead != "" || old.Guard.Exists() || !now.Guard.Exists() || now.actual == "" {
		return
	}
	guard := testfile.Spell(now.Guard, variableDepth)
	isChecked := slices.ContainsFunc(now.Unit.Checks, func(other *testfile.Check) bool {
		return other.Guard != now.Guard && other.Actual.Exists() &&
			strings.Contains(guard, testfile.Spell(other.Actual, variableDepth)) &&
			other.Node.Start() < now.Node.Start()
	})
	left, _, _ := testfile.Operation(now.Guard)
	isOfValue := strings.Contains(now.actual, guard) ||
		left.Exists() && now.actual == testfile.Spell(left, variableDepth)
	if isOfValue && !isChecked && !now.Guard.Next().Next().Exists() && !now.Guard.Parent().Next().Next().Exists() {
		c.report(old.Unit, true, findingAt(testWeakened, now.Unit.File.Path, now.Node,
			fmt.Sprintf("the assertion %s in %s is now made only if %s", brief(now.Node.Text()), now.Unit.Name,
				brief(now.Guard.Text())), restoreAssertion))
	}
}

// judgeDropped judges the claims that left a unit which is still there.
func (c *comparison) judgeDropped(old, now *testfile.Unit, lost []*claim) {
	var spare []*claim
	for _, gained := range c.gains.byUnit[now] {
		if !gained.used {
			spare = append(spare, gained)
		}
	}
	remarks := squeezedComments(now)
	for _, was := range lost {
		isCommented := strings.Contains(remarks, squeeze(was.Node.Text()))
		isImplied := now.Strength() > testfile.Nothing || strings.Contains(was.text, "doesNotThrow")
		if !isCommented && !was.isTelling() && isImplied {
			continue
		}
		// A unit that makes another claim as strong was rewritten, and one table's rows stand for each other.
		replacement := slices.IndexFunc(spare, func(is *claim) bool {
			return is.isLive() &&
				(is.Strength >= min(was.Strength, testfile.Partial) || was.expectsBoolean() && is.isTelling())
		})
		if replacement >= 0 && !isCommented {
			c.noteChangedRow(was, spare)
			continue
		}
		if len(spare) > 0 && !isCommented && !spare[0].isLive() && spare[0].Dead != "" {
			c.judgeSuccessor(was, spare[0])
			return
		}
		if c.source.tookAway(was.Terms) {
			continue
		}
		if c.isDelegated(old, now) {
			return
		}
		what, how := "assertion", "is gone from"
		if was.Form == testfile.Row {
			what = "case"
		}
		if isCommented {
			how = "is commented out in"
		}
		finding := findingAt(testWeakened, now.File.Path, now.Head(),
			fmt.Sprintf("the %s %s %s %s", what, brief(was.Node.Text()), how, now.Name), restoreAssertion)
		finding.Related = []audit.Place{{Path: old.File.Path, Line: was.Node.Line(), Message: "it stood here before"}}
		c.report(old, isCommented || c.isPlainlyDropped(was, old, now), finding)
		return
	}
}

// isPlainlyDropped is false where the change may have taken away the claim's reason, or put it somewhere unseen.
func (c *comparison) isPlainlyDropped(was *claim, old, now *testfile.Unit) bool {
	if c.change.Partial && now.Strength() > testfile.Nothing || c.source.mayExplain() || c.isReworked(old, now) ||
		old.Kind == testfile.Outside && was.Form != testfile.Row {
		return false
	}
	isStricter := slices.ContainsFunc(c.gains.byUnit[now], func(gained *claim) bool {
		return gained.isLive() && gained.Form == testfile.Raises && gained.Strength > was.Strength
	})
	return !isStricter && !c.source.tookAway(testfile.TermsOf(true, old.Body)) && !c.isRepeated(was, now)
}

// isReworked reports whether a test now goes about its work in another way, alone or as one of many.
func (c *comparison) isReworked(old, now *testfile.Unit) bool {
	const migration = 12
	if c.edited > migration || c.source.exists() && old.Title != now.Title {
		return true
	}
	before, isNew := testfile.TermsOf(false, old.Node).Names, false
	now.Body.Walk(func(n syntax.Node) bool {
		isNew = isNew || testfile.IsName(n) && !testfile.IsLocal(n) && !before[n.Text()] && !isOfFramework(n.Text())
		return !isNew && !slices.ContainsFunc(now.Checks, func(check *testfile.Check) bool { return check.Node == n })
	})
	return isNew && now.Kind != testfile.Outside
}

// isRepeated reports whether the unit still makes the claim, or a stronger one.
func (c *comparison) isRepeated(old *claim, now *testfile.Unit) bool {
	return slices.ContainsFunc(claimsOf(now), func(is *claim) bool {
		return is.isLive() &&
			(is.says(old) || is.Strength == testfile.Exact && old.Strength < testfile.Exact && is.isAbout(old))
	})
}

// noteChangedRow shows a row of a table whose last value alone is another.
func (c *comparison) noteChangedRow(old *claim, spare []*claim) {
	inputs := func(row syntax.Node) string { return row.File().Source[row.Start():row.LastChild().Start()] }
	for _, now := range spare {
		was, is := testfile.Bare(old.Node), testfile.Bare(now.Node)
		if old.Form != testfile.Row || min(was.ChildCount(), is.ChildCount()) < 2 || inputs(was) != inputs(is) {
			continue
		}
		c.report(old.Unit, false, findingAt(expectationChanged, now.Unit.File.Path, now.Node,
			fmt.Sprintf("the case %s of %s is now %s", brief(was.Text()), now.Unit.Name, brief(is.Text())),
			"keep the new value only if the requirement changed"))
		return
	}
}

func squeezedComments(unit *testfile.Unit) string {
	var text strings.Builder
	// A comment at the end of a Python body may lie past the node.
	end := len(unit.File.Syntax.Source)
	if next := unit.Node.Next(); next.Exists() {
		end = next.Start()
	}
	for _, comment := range unit.File.Syntax.Comments {
		if comment.Start >= unit.Node.Start() && comment.Start < end {
			text.WriteString(squeeze(comment.Text))
		}
	}
	return text.String()
}

// squeeze drops white space and the marks of comments.
func squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\n#/*;", r) {
			return -1
		}
		return r
	}, code)
}
