package suite

import (
	"context"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/auditor/suite/affected"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
)

// Named is a test as it stood before a change.
type Named struct {
	Path string
	// Name is "test_x", "Class.test_x", "TestX" or a JavaScript test's own title. "" is the whole file.
	Name string
}

func (n Named) matches(t test) bool {
	if unitOf(n.Path) != t.unit {
		return false
	}
	for rest := t.name; ; {
		if (test{name: n.Name}).contains(test{name: rest}) {
			return true
		}
		_, after, found := strings.Cut(rest, " > ")
		if !found {
			_, after, found = strings.Cut(rest, ".")
		}
		if rest = after; !found {
			return false
		}
	}
}

// RunEarlier runs tests, as they were before the change, against the new code.
// Each that fails twice is a finding, whether or not it used to pass. Its Subject
// is the Name, and its line is one of the earlier file. Nothing runs unless the change's tests may.
func RunEarlier(ctx context.Context, change *project.Change, tests []Named) audit.Report {
	var files []string
	for _, named := range tests {
		if affected.FamilyOf(named.Path) != "" && change.Before.File(named.Path) != nil {
			files = append(files, named.Path)
		}
	}
	if change.Run != project.RunTests || change.Root == nil || files == nil {
		return audit.Report{}
	}
	return remembered(ctx, change, "earlier", []string{fmt.Sprint(tests)}, func() (audit.Report, bool) {
		s := newSession(change, withEarlierTests(change), files)
		limited, cancel := context.WithTimeout(ctx, s.budget)
		defer cancel()
		s.runNamed(limited, tests)
		return s.report, len(s.broken) == 0 && limited.Err() == nil
	})
}

func (s *session) runNamed(ctx context.Context, tests []Named) {
	first, second := newResults(), newResults()
	s.runIn(ctx, s.tree, s.byGroup(s.units), job{patience: s.longPatience(), results: first})
	if len(first.tests) > 0 {
		s.report.Examine(audit.StageTests)
	}
	failing, units := map[Named]test{}, []string{}
	for _, named := range tests {
		for _, t := range first.failures {
			if r := first.tests[t]; named.matches(t) && r.state == failed && s.excuse(t, r, false) == "" {
				failing[named], units = t, append(units, t.unit)
				break
			}
		}
	}
	s.runIn(ctx, s.tree, s.byGroup(units), job{patience: s.longPatience(), results: second})
	for _, named := range tests {
		if t, found := failing[named]; found && second.tests[t].state == failed {
			finding := s.finding(verdict{test: t, result: second.tests[t]}, "is as it was before this change")
			finding.Subject = named.Name
			s.report.Findings = append(s.report.Findings, finding)
		}
	}
}

// withEarlierTests returns the new code with the old tests, their helpers and their data.
func withEarlierTests(change *project.Change) *project.Tree {
	return change.After.With(func() map[string]func() *project.File {
		over := map[string]func() *project.File{}
		for _, name := range change.Before.Overlaid() {
			if project.RoleOf(name) == project.Test {
				over[name] = func() *project.File { return change.Before.File(name) }
			}
		}
		return over
	})
}
