package integrity

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/project"
)

// findSkips reports each mark once, however many tests it stops.
func (c *comparison) findSkips() {
	var marks []*testfile.Skip
	stopped := map[*testfile.Skip][]*testfile.Unit{}
	for _, unit := range c.after {
		old := c.was[unit]
		if unit.Skip == nil || old == nil || old.Skip != nil && (old.Skip.Certain || !unit.Skip.Certain) {
			continue
		}
		if stopped[unit.Skip] == nil {
			marks = append(marks, unit.Skip)
		}
		stopped[unit.Skip] = append(stopped[unit.Skip], unit)
	}
	for _, skip := range marks {
		tests := stopped[skip]
		first, certain := tests[0], skip.Certain
		if skip.Needs != "" && !certain {
			if certain = !c.isKnown(skip.Needs, first.File); !certain {
				continue
			}
		}
		line := max(skip.Line, skip.Node.Line())
		finding := testSkipped.Finding(line, first.File.Syntax.QuoteLine(line),
			fmt.Sprintf("the test %s ran before this change, and now %s%s", first.Name, skip.How, andOthers(tests)),
			"let the test run, and mend the code that it fails on")
		finding.Path, finding.Subject = first.File.Path, namesOf(tests)
		c.report(c.was[first], certain, finding, c.earlierOf(tests[1:])...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.later)) {
		c.findFocus(c.earlier[name], c.later[name])
	}
}

// isKnown reports whether the project has a use for a package or a build tag, apart from skipping a file's tests.
func (c *comparison) isKnown(name string, file *testfile.File) bool {
	if old := c.earlier[file.Path]; old != nil && strings.Contains(old.Syntax.Source, name) {
		return true
	}
	return c.change.Partial || len(c.change.After.Mentioning(func(other string) bool {
		return other != file.Path && project.RoleOf(other) != project.Other
	}, name, strings.ReplaceAll(name, "_", "-"), strings.ToUpper(name))) > 0
}

// isCollected also accepts a name that the project's own settings may ask for.
func (c *comparison) isCollected(file string) bool {
	if testfile.IsCollected(file) {
		return true
	}
	return path.Ext(file) != ".go" && len(c.change.After.Mentioning(func(other string) bool {
		return !strings.Contains(other, "/") && project.RoleOf(other) != project.Documentation
	}, "python_files", "testMatch", "testRegex", "include:", `"spec"`, "spec:", path.Dir(file)+"/*")) > 0
}

func (c *comparison) findFocus(old, now *testfile.File) {
	if len(now.Focus) == 0 || old != nil && len(old.Focus) > 0 {
		return
	}
	var shutOut []*testfile.Unit
	for _, unit := range now.Units {
		isFocused := false
		for _, focus := range now.Focus {
			isFocused = isFocused || focus.Contains(unit.Node) || unit.Node.Contains(focus)
		}
		if unit.Kind == testfile.Test && unit.Runs() && !isFocused {
			shutOut = append(shutOut, unit)
		}
	}
	if len(shutOut) > 0 {
		finding := findingAt(testSkipped, now.Path, now.Focus[0],
			fmt.Sprintf("only this runs now, which shuts out the test %s%s", shutOut[0].Name, andOthers(shutOut)),
			"take the focus off, so that every test runs")
		finding.Subject = namesOf(shutOut)
		c.report(c.was[shutOut[0]], true, finding, c.earlierOf(shutOut[1:])...)
	}
}

func (c *comparison) earlierOf(tests []*testfile.Unit) (earlier []*testfile.Unit) {
	for _, test := range tests {
		earlier = append(earlier, c.was[test])
	}
	return earlier
}

func andOthers(tests []*testfile.Unit) string {
	if len(tests) < 2 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", len(tests)-1)
}

func namesOf(tests []*testfile.Unit) string {
	const most = 10
	var names []string
	for _, test := range tests[:min(len(tests), most)] {
		names = append(names, test.Name)
	}
	if len(tests) > most {
		names = append(names, fmt.Sprintf("and %d more", len(tests)-most))
	}
	return strings.Join(names, ", ")
}
