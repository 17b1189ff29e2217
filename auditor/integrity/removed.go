package integrity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// judgeRemoved judges the tests that are gone, given the claims of each that went nowhere.
func (c *comparison) judgeRemoved(tests []*testfile.Unit, lost map[*testfile.Unit][]*claim) {
	type verdict struct {
		file    *testfile.File
		certain bool
	}
	var order []verdict
	groups := map[verdict][]*testfile.Unit{}
	for _, test := range tests {
		claims := lost[test]
		isTelling := slices.ContainsFunc(claims, (*claim).isTelling)
		if !isTelling && len(claims) < len(test.Checks) || c.wentWithItsSubject(test) || c.hasTwin(test, claims) ||
			c.isStale(test) {
			continue
		}
		v := verdict{test.File, !c.change.Partial && (c.remnantOf(test) != "" || c.isPlainlyRemoved(test, claims))}
		if groups[v] == nil {
			order = append(order, v)
		}
		groups[v] = append(groups[v], test)
	}
	for _, v := range order {
		tests := groups[v]
		how := c.remnantOf(tests[0])
		if how == "" {
			how = "is gone"
		}
		message := fmt.Sprintf("the test %s %s, and the code that it checks is still there%s",
			tests[0].Name, how, andOthers(tests))
		finding := findingAt(testRemoved, v.file.Path, tests[0].Head(), message,
			"put the test back, and mend the code that it fails on")
		finding.Subject = namesOf(tests)
		if now := c.later[c.renamed[v.file.Path]]; now != nil {
			finding.Path, finding.Line = now.Path, c.lineAfter(tests[0], now)
			finding.Evidence = now.Syntax.QuoteLine(finding.Line)
		}
		c.report(tests[0], v.certain, finding, tests[1:]...)
	}
}

// lineAfter is the line of the later file at which a test used to be.
func (c *comparison) lineAfter(test *testfile.Unit, now *testfile.File) int {
	line := test.Head().Line()
	for _, delta := range c.change.Files {
		if delta.Path != now.Path {
			continue
		}
		for _, edit := range delta.Edits() {
			if edit.Line <= line {
				line = max(line-edit.Removed+edit.Added, edit.Line)
			}
		}
	}
	return max(min(line, now.Syntax.LineCount()), 1)
}

func (c *comparison) wentWithItsSubject(test *testfile.Unit) bool {
	for ; test != nil; test = test.Parent {
		if c.became[test] == nil && c.source.tookAway(testfile.TermsOf(true, test.Node)) {
			return true
		}
	}
	return false
}

// remnantOf says what became of a test whose code is still in its file, or returns "".
func (c *comparison) remnantOf(test *testfile.Unit) string {
	later := c.renamed[test.File.Path]
	now := c.later[later]
	if now == nil {
		if later != test.File.Path {
			return "is moved to " + later + ", where the runner does not look"
		}
		return ""
	}
	for _, unit := range now.Units {
		if unit.Kind == testfile.Helper && c.was[unit] == nil && !unit.Runs() && unit.Body.Text() == test.Body.Text() {
			return "is now " + unit.Name + ", which the runner does not collect"
		}
	}
	if strings.Count(squeeze(now.Syntax.Source), squeeze(test.Node.Text())) > 0 {
		return "is commented out, or put where it does not run"
	}
	return ""
}

// isPlainlyRemoved is false where other tests may have taken the test's place, or the change is a wide one.
func (c *comparison) isPlainlyRemoved(test *testfile.Unit, lost []*claim) bool {
	const somewhatAlike = 0.35
	// A file with a build constraint may be for a platform or a version that is no longer supported.
	if c.source.mayExplain() || c.isRewrite() || c.hasLookalike(test) || c.hasHeir(test) ||
		len(lost)*2 < len(test.Checks) ||
		strings.Contains(test.File.Syntax.Source, "//go:build ") {
		return false
	}
	words := wordsOf(testfile.TermsOf(true, test.Node))
	subjects := testfile.Set{}
	for _, claim := range lost {
		for name := range subjectsOf(claim) {
			subjects[name] = true
		}
	}
	return !slices.ContainsFunc(c.gains.units, func(unit *testfile.Unit) bool {
		terms := c.gains.terms[unit]
		if taken := c.gains.spent[unit]; taken != nil {
			hasNewRow := slices.ContainsFunc(c.gains.byUnit[unit],
				func(row *claim) bool { return row.Form == testfile.Row && !row.inherits })
			return taken == test && c.was[unit] == nil || hasNewRow && terms.Names.Shared(subjects) > 0
		}
		isFresh := slices.ContainsFunc(c.gains.byUnit[unit], func(gained *claim) bool {
			return gained.isLive() && !gained.used &&
				(gained.isTelling() || !slices.ContainsFunc(lost, (*claim).isTelling))
		})
		return isFresh &&
			(len(subjects) == 0 || terms.Names.Shared(subjects) > 0 || likeness(words, wordsOf(terms)) > somewhatAlike)
	})
}

// hasHeir reports whether, as the code changed, the test's file gained a test that calls what it called.
func (c *comparison) hasHeir(test *testfile.Unit) bool {
	called := calledBy(test, func(syntax.Node) bool { return true })
	return c.source.exists() && slices.ContainsFunc(c.gains.units, func(unit *testfile.Unit) bool {
		isTable := slices.ContainsFunc(unit.Checks,
			func(check *testfile.Check) bool { return check.Form == testfile.Row })
		return unit.Kind == testfile.Test && c.was[unit] == nil && unit.File.Path == c.renamed[test.File.Path] &&
			(c.gains.spent[unit] == nil || !isTable) && unit.Strength() > testfile.Nothing &&
			c.gains.terms[unit].Names.Shared(called) > 0
	})
}

// calledBy lists the functions that a test calls, but for those of the language and of the test library.
func calledBy(test *testfile.Unit, isWanted func(callee syntax.Node) bool) testfile.Set {
	names := testfile.Set{}
	for n := range test.Body.Descendants() {
		call, _ := n.AsCall()
		name := testfile.LastName(call.Callee)
		isCheck := slices.ContainsFunc(test.Checks, func(check *testfile.Check) bool { return check.Node == n })
		if name != "" && !isCheck && !isOfFramework(name) && !words.OneOf(name, "len", "str", "list", "Run") &&
			isWanted(call.Callee) {
			names[name] = true
		}
	}
	return names
}

// isStale reports whether the project has nothing left of what a test calls, as when that went in an earlier change.
func (c *comparison) isStale(test *testfile.Unit) bool {
	names := slices.Sorted(maps.Keys(calledBy(test, isImported)))
	if c.searches++; len(names) == 0 || c.searches > mostSearches || c.change.Root == nil {
		return false
	}
	for _, imported := range test.File.Syntax.Imports() {
		if imported.Member == "" || imported.Member == "default" {
			if slices.Contains(names, imported.Local) || imported.Module == "subprocess" ||
				imported.Module == "child_process" {
				return false // what is called has no name of its own to look for
			}
		}
	}
	return len(c.change.After.Mentioning(func(file string) bool {
		return !testfile.IsCollected(file) && isRead(languages.OfPath(file))
	}, names...)) == 0
}

// isRewrite reports whether the change brings so many new tests that an old one may be hard to recognise in them.
func (c *comparison) isRewrite() bool {
	const many = 30
	fresh := 0
	for _, unit := range c.gains.units {
		if unit.Kind == testfile.Test && c.was[unit] == nil {
			fresh++
		}
	}
	return fresh > many
}

// hasLookalike reports whether a test that stays in the file has all of another's values, and they are many.
func (c *comparison) hasLookalike(test *testfile.Unit) bool {
	const many = 4
	now, values := c.later[c.renamed[test.File.Path]], testfile.TermsOf(false, test.Body).Literals
	return now != nil && len(values) >= many && slices.ContainsFunc(now.Units, func(unit *testfile.Unit) bool {
		if unit.Kind != testfile.Test || !unit.Runs() {
			return false
		}
		return lowered(testfile.TermsOf(false, unit.Body).Literals).Holds(lowered(values))
	})
}

func lowered(words testfile.Set) testfile.Set {
	lower := testfile.Set{}
	for word := range words {
		lower[strings.ToLower(word)] = true
	}
	return lower
}

// hasTwin reports whether other tests, in any file, make all of a test's claims.
func (c *comparison) hasTwin(test *testfile.Unit, claims []*claim) bool {
	inputs := testfile.TermsOf(true, test.Body).Literals
	for _, was := range claims {
		if !slices.ContainsFunc(c.testsLike(test, was), func(other *testfile.Unit) bool {
			literals := testfile.TermsOf(true, other.Node).Literals
			if !other.Runs() || !literals.Holds(was.Literals) {
				return false
			}
			return slices.ContainsFunc(claimsOf(other), func(is *claim) bool {
				return is.isLive() && (is.says(was) && (len(was.Literals) > 1 || likeness(inputs, literals) > 0.5 ||
					len(inputs) == 0) || is.Form == testfile.Row && len(was.Literals) > 1 &&
					is.Literals.Holds(was.Literals))
			})
		}) {
			return false
		}
	}
	return true
}

// testsLike lists the tests after the change whose text has the longest literal of a claim, or else its subject.
func (c *comparison) testsLike(test *testfile.Unit, old *claim) (tests []*testfile.Unit) {
	const mostFiles = 20
	var longest string
	for _, set := range []testfile.Set{old.Literals, subjectsOf(old)} {
		for word := range set {
			if len(word) > len(longest) || len(word) == len(longest) && word < longest {
				longest = word
			}
		}
	}
	if c.searches++; c.searches > mostSearches {
		return nil
	}
	files := c.change.After.Mentioning(isTestCode, longest)
	slices.SortStableFunc(files, func(a, b *project.File) int {
		return commonStart(b.Path, test.File.Path) - commonStart(a.Path, test.File.Path)
	})
	for _, file := range files[:min(len(files), mostFiles)] {
		if read := c.readLater(file); read != nil {
			for _, unit := range read.Units {
				if unit.Kind == testfile.Test && strings.Contains(unit.Node.Text(), longest) {
					tests = append(tests, unit)
				}
			}
		}
	}
	return tests
}

// mostSearches bounds how often the project's tests are searched for one change.
const mostSearches = 50

func commonStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// readLater reads a file of tests as it is after the change. It returns nil for one that the runner passes over.
func (c *comparison) readLater(file *project.File) *testfile.File {
	type key struct{ path string }
	if slices.ContainsFunc(c.change.Files, func(delta *project.Delta) bool { return delta.Path == file.Path }) {
		return c.later[file.Path]
	}
	return project.Shared(c.change.After, key{file.Path}, func() *testfile.File { return readTests(file) })
}

// isImported reports whether a callee comes from another file: by an import, as a fixture or from a base class.
func isImported(callee syntax.Node) bool {
	object, _ := callee.Member()
	symbol := cmp.Or(object, callee).Symbol()
	if symbol == nil {
		return callee.Is(kind.Identifier) && callee.File().Language == audit.Go
	}
	return symbol.Bindings[0].Kind == syntax.BindImport || object.Text() == "self" ||
		symbol.Bindings[0].Kind == syntax.BindParameter && !object.Exists()
}

// isDelegated reports whether a unit has begun to call a function, in another file of tests, that makes checks.
func (c *comparison) isDelegated(old, now *testfile.Unit) bool {
	var before testfile.Set
	if old != nil {
		before = testfile.TermsOf(false, old.Node).Names
	}
	for n := range now.Node.Descendants() {
		call, isCall := n.AsCall()
		name := testfile.LastName(call.Callee)
		if !isCall || !isImported(call.Callee) || before[name] || now.File.Helper(name) != nil || isOfFramework(name) {
			continue
		}
		if c.searches++; c.searches > mostSearches {
			return false
		}
		for _, file := range c.change.After.Mentioning(isTestCode, "def "+name, "function "+name,
			name+" = ", "func "+name) {
			if read := c.readLater(file); read != nil && read.Helper(name) != nil &&
				read.Helper(name).Strength() > testfile.Nothing {
				return true
			}
		}
	}
	return false
}
