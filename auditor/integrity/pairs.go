package integrity

import (
	"maps"
	"slices"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

// comparison follows the tests of a change from before it to after it.
type comparison struct {
	change *project.Change
	source *sourceChange
	// before and after hold the units of the changed files.
	before, after []*testfile.Unit
	// became and was pair the two. renamed gives each earlier file's later path.
	became, was map[*testfile.Unit]*testfile.Unit
	renamed     map[string]string
	// earlier and later are the files, by their later path.
	earlier, later map[string]*testfile.File
	gains          *gains
	faults         []fault
	weakened       map[*testfile.Unit]bool
	// edited counts the units whose checks differ, and searches the times that the project's tests were searched.
	edited, searches int
}

// fault is a finding, with the earlier tests that could prove it.
type fault struct {
	audit.Finding
	tests []*testfile.Unit
}

// compareTests first looks only around the edits. If that finds a fault, it reads all, since the rest may excuse it.
func compareTests(change *project.Change, tests, others []*project.Delta) *comparison {
	source := newSourceChange(others)
	c := compareAs(readEdited, change, tests, source)
	if slices.ContainsFunc(c.faults, func(f fault) bool { return SendsBackOnce(f.Finding) }) {
		return compareAs(readWhole, change, tests, source)
	}
	return c
}

// reader gives the earlier and the later version of a file. Either may be nil.
type reader func(*project.Delta) (old, now *testfile.File)

func compareAs(read reader, change *project.Change, tests []*project.Delta, source *sourceChange) *comparison {
	c := &comparison{
		change: change, source: source,
		became: map[*testfile.Unit]*testfile.Unit{}, was: map[*testfile.Unit]*testfile.Unit{},
		weakened: map[*testfile.Unit]bool{},
		renamed:  map[string]string{}, earlier: map[string]*testfile.File{}, later: map[string]*testfile.File{},
	}
	c.read(tests, read)
	c.pair()
	c.findSkips()
	c.findLosses()
	c.findHollowTests()
	return c
}

func readTests(file *project.File) *testfile.File {
	if tree := treeOf(file); tree != nil {
		return testfile.Read(file.Path, tree)
	}
	return nil
}

func (c *comparison) read(deltas []*project.Delta, read reader) {
	versions := make([][2]*testfile.File, len(deltas))
	parallel.Each(deltas, func(i int, delta *project.Delta) { versions[i][0], versions[i][1] = read(delta) })
	// A file that comes in place of one that was collected, and that is not collected itself, holds no tests that run.
	losesCollected := slices.ContainsFunc(deltas, func(delta *project.Delta) bool {
		old := delta.Old()
		return old != nil && testfile.IsCollected(old.Path) && (delta.New == nil || old.Path != delta.Path)
	})
	for i, delta := range deltas {
		old, now := versions[i][0], versions[i][1]
		isUnreadable := now == nil && isRead(delta.New.Language()) || now != nil && now.Syntax.Root().HasError()
		if isUnreadable && (old == nil || now == nil || !old.Syntax.Root().HasError()) {
			continue // what cannot be read would seem to be gone
		}
		if old != nil {
			if now != nil && old.HasTests() {
				now.IsSupport = false
			}
			c.before, c.earlier[delta.Path], c.renamed[old.Path] = append(c.before, old.Units...), old, delta.Path
		}
		isMovedIn := old == nil || old.Path != delta.Path && testfile.IsCollected(old.Path)
		isOutOfSight := now != nil && losesCollected && isMovedIn && now.HasTests() && !c.isCollected(now.Path)
		if now != nil && !isOutOfSight {
			c.after, c.later[delta.Path] = append(c.after, now.Units...), now
		}
	}
}

// pair matches units by place and name, then by name, and then by what they are made of.
func (c *comparison) pair() {
	type key struct {
		path, name string
		kind       testfile.Kind
	}
	c.pairBy(func(u *testfile.Unit, path string) any { return key{path, u.Name + u.Node.Text(), u.Kind} })
	c.pairBy(func(u *testfile.Unit, path string) any {
		if u.Kind == testfile.Outside {
			return key{path: path}
		}
		return key{path, u.Name, u.Kind}
	})
	c.pairBy(func(u *testfile.Unit, _ string) any { return key{"", u.Body.Text(), u.Kind} })
	c.pairBy(func(u *testfile.Unit, _ string) any { return key{"", u.Name, u.Kind} })
	c.pairBy(func(u *testfile.Unit, path string) any { return key{path, u.Title, u.Kind} })
	c.pairByLikeness()
}

func (c *comparison) pairBy(key func(unit *testfile.Unit, laterPath string) any) {
	waiting := map[any][]*testfile.Unit{}
	for _, unit := range c.after {
		if c.was[unit] == nil {
			k := key(unit, unit.File.Path)
			waiting[k] = append(waiting[k], unit)
		}
	}
	for _, unit := range c.before {
		if c.became[unit] != nil {
			continue
		}
		if k := key(unit, c.renamed[unit.File.Path]); len(waiting[k]) > 0 {
			c.became[unit], c.was[waiting[k][0]], waiting[k] = waiting[k][0], unit, waiting[k][1:]
		}
	}
}

// pairByLikeness finds a test that was renamed and edited at once.
func (c *comparison) pairByLikeness() {
	const (
		alike     = 0.7
		mostPairs = 250_000
	)
	unpaired := func(units []*testfile.Unit, pairs map[*testfile.Unit]*testfile.Unit) []*testfile.Unit {
		return slices.DeleteFunc(slices.Clone(units), func(u *testfile.Unit) bool {
			return u.Kind != testfile.Test || pairs[u] != nil
		})
	}
	gone, come := unpaired(c.before, c.became), unpaired(c.after, c.was)
	if len(gone) == 0 || len(gone)*len(come) > mostPairs {
		return
	}
	words := make([]testfile.Set, len(come))
	for i, unit := range come {
		words[i] = wordsOf(testfile.TermsOf(false, unit.Body))
	}
	for _, old := range gone {
		own, best := wordsOf(testfile.TermsOf(false, old.Body)), alike
		for i, unit := range come {
			if score := likeness(own, words[i]); score > best && c.was[unit] == nil {
				best, c.became[old] = score, unit
			}
		}
		if unit := c.became[old]; unit != nil {
			c.was[unit] = old
		}
	}
}

func wordsOf(terms testfile.Terms) testfile.Set {
	words := maps.Clone(terms.Names)
	maps.Copy(words, terms.Literals)
	return words
}

// likeness is the share of all their members that two sets both have.
func likeness(a, b testfile.Set) float64 {
	shared := a.Shared(b)
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}

// report notes a finding about an earlier test, and any others that fared alike.
func (c *comparison) report(test *testfile.Unit, certain bool, finding audit.Finding, alike ...*testfile.Unit) {
	finding.Blocking = finding.Blocking && certain
	if finding.Subject == "" {
		finding.Subject = test.Name
	}
	// One finding is enough for a test.
	if finding.Rule == testWeakened.Name {
		if c.weakened[test] {
			return
		}
		c.weakened[test] = finding.Blocking
	}
	c.faults = append(c.faults, fault{finding, append(alike, test)})
}

// findings leaves out the losses in a file where a remark stands in for what was lost: that is one fault.
func (c *comparison) findings(others []audit.Finding) (findings []audit.Finding) {
	for _, fault := range c.faults {
		if fault.Rule != testRemoved.Name || !slices.ContainsFunc(others, func(other audit.Finding) bool {
			return other.Rule == codeReplaced.Name && other.Path == fault.Path && other.Blocking
		}) {
			findings = append(findings, fault.Finding)
		}
	}
	return findings
}
