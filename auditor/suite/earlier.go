package suite

import (
	"context"
	"fmt"
	"slices"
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
// Each that passed then and now fails twice is a finding, whose Subject is its
// Name and whose line is one of the earlier file. It runs nothing unless the change's tests may be run.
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
	return remembered(
		ctx,
		change,
		"earlier",
		append(slices.Clone(files), fmt.Sprint(tests)),
		func() (audit.Report, bool) {
			s := newSession(change, withEarlierTests(change), files)
			limited, cancel := context.WithTimeout(ctx, s.budget)
			defer cancel()
			first := newResults()
			s.runIn(limited, s.tree, s.byGroup(s.units), job{patience: s.shortPatience(), results: first})
			asked := func(t test) int { return slices.IndexFunc(tests, func(n Named) bool { return n.matches(t) }) }
			failures := slices.DeleteFunc(slices.Clone(first.failures), func(t test) bool { return asked(t) < 0 })
			for _, v := range s.confirm(limited, first, failures, s.shortPatience()) {
				finding := s.finding(v)
				finding.Subject = tests[asked(v.test)].Name
				told := slices.ContainsFunc(s.report.Findings, func(f audit.Finding) bool {
					return f.Subject == finding.Subject && f.Path == finding.Path
				})
				if v.blocks && !v.isNew && !told {
					s.report.Findings = append(s.report.Findings, finding)
				}
			}
			if len(first.tests) > 0 {
				s.report.Examine(audit.StageTests)
			}
			return s.report, len(s.broken) == 0 && limited.Err() == nil
		},
	)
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
