package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
)

const (
	maxListedFiles = 40
	// largeChange is where a reader starts to miss things, in lines of source code.
	largeChange = 400
)

// Summary describes a change to someone about to read it. No model wrote it.
type Summary struct {
	Status audit.Status `json:"status"`
	Reason string       `json:"reason,omitempty"`
	// Risk is low, medium or high, for the reasons in Because.
	Risk      audit.Severity `json:"risk"`
	Because   []string       `json:"because"`
	Groups    []Group        `json:"files_by_kind"`
	Checklist []Check        `json:"checklist"`
}

// Group is the changed files of one role. Files holds the largest changes only.
type Group struct {
	Role    Role         `json:"kind"`
	Count   int          `json:"count"`
	Added   int          `json:"added"`
	Removed int          `json:"removed"`
	Files   []FileReview `json:"files"`
}

// Check is one line of a checklist.
type Check struct {
	Name string `json:"check"`
	// State is "passed", "failed" or "not run".
	State  string `json:"state"`
	Detail string `json:"detail,omitempty"`
}

// Summary groups the files, rates the risk and lists what was and was not checked.
func (r *Review) Summary() Summary {
	summary := Summary{Status: r.Status, Reason: r.Reason, Groups: r.groups(), Checklist: r.checklist()}
	summary.Risk, summary.Because = r.risk(summary.Groups)
	return summary
}

func (r *Review) groups() []Group {
	groups, room := []Group{}, maxListedFiles
	for _, role := range []Role{SourceCode, Tests, Dependencies, Automation, Configuration, Documentation, Other} {
		group := Group{Role: role}
		for _, file := range r.Files {
			if roleOf(&file) == role {
				group.Files = append(group.Files, file)
				group.Count, group.Added, group.Removed = group.Count+1, group.Added+file.Added, group.Removed+file.Removed
			}
		}
		if group.Count > 0 {
			slices.SortStableFunc(
				group.Files,
				func(a, b FileReview) int { return cmp.Compare(b.Added+b.Removed, a.Added+a.Removed) },
			)
			group.Files = group.Files[:min(group.Count, max(room/2, 3))]
			groups, room = append(groups, group), room-len(group.Files)
		}
	}
	return groups
}

func (r *Review) risk(groups []Group) (audit.Severity, []string) {
	risk, because := audit.Low, []string{}
	raise := func(applies bool, to audit.Severity, reason string) {
		if applies {
			because = append(because, reason)
			if to.Rank() < risk.Rank() {
				risk = to
			}
		}
	}
	roles := map[Role]Group{}
	for _, group := range groups {
		roles[group.Role] = group
	}
	blocking, lines := audit.CountBlocking(r.Findings), roles[SourceCode].Added+roles[SourceCode].Removed
	raise(blocking > 0, audit.High, report.Count(blocking, "blocking finding"))
	raise(r.TouchesPolicy(), audit.High, "the gate's policy changed")
	raise(r.Status == audit.Incomplete, audit.Medium, "part of the change was not checked")
	raise(
		slices.ContainsFunc(
			r.Findings,
			func(f audit.Finding) bool { return !f.Blocking && f.Severity.Rank() <= audit.High.Rank() },
		),
		audit.Medium,
		"there is advice of high severity",
	)
	raise(
		slices.ContainsFunc(r.Files, isSensitive),
		audit.Medium,
		"a path names authentication, payments, cryptography or migrations",
	)
	raise(roles[Dependencies].Count > 0, audit.Medium, "dependencies changed")
	raise(roles[Automation].Count > 0, audit.Medium, "the build or CI changed")
	raise(lines > largeChange, audit.Medium, fmt.Sprintf("%d lines of source code changed", lines))
	raise(lines > 0 && roles[Tests].Count == 0, audit.Low, "source code changed and no test did")
	return risk, because
}

func (r *Review) checklist() []Check {
	named := func(rules ...string) func(audit.Finding) bool {
		return func(f audit.Finding) bool { return slices.Contains(rules, f.Rule) }
	}
	blockingFrom := func(stage audit.Stage) func(audit.Finding) bool {
		return func(f audit.Finding) bool { return f.Source == stage && f.Blocking }
	}
	text := func(f *FileReview) bool { return f.result.Reason != "" || len(f.result.CheckedBy) > 0 }
	source := func(f *FileReview) bool { return text(f) && f.language != "" }
	ran := func(stage audit.Stage) func(*FileReview) bool {
		return func(f *FileReview) bool { return slices.Contains(f.result.CheckedBy, stage) }
	}
	wasRead := func(f *FileReview) bool { return len(f.result.CheckedBy) > 0 }
	wasParsedWhole := func(f *FileReview) bool { return ran(audit.StageSentinel)(f) && !f.partial }
	return []Check{
		r.check("The syntax is valid", source, wasParsedWhole, named(audit.RuleSyntax)),
		r.check(
			"No new dynamic code or processes",
			source,
			ran(audit.StageSentinel),
			named(audit.RuleDynamicCode, audit.RuleProcess),
		),
		r.check("No new secrets", text, wasRead, named(audit.RuleSecret)),
		r.check("No blocking rule findings", source, ran(audit.StageRules), blockingFrom(audit.StageRules)),
		r.check(
			"No debug prints or markers left",
			text,
			wasRead,
			named(debugPrint.Name, leftoverMarker.Name, conflictMarker.Name),
		),
		r.check("The model's review finds no fault", source, ran(audit.StageReview), blockingFrom(audit.StageReview)),
		{Name: "The tests pass", State: "not run", Detail: "auditgate never runs a change's code"},
	}
}

// check passes only if it ran on every file that it applies to.
func (r *Review) check(name string, applies, ran func(*FileReview) bool, fails func(audit.Finding) bool) Check {
	var failures []string
	for _, finding := range r.Findings {
		if fails(finding) {
			failures = append(failures, report.Place(finding)+" ["+finding.Rule+"]")
		}
	}
	total, done := 0, 0
	for i := range r.Files {
		if file := &r.Files[i]; applies(file) {
			if total++; ran(file) {
				done++
			}
		}
	}
	switch {
	case len(failures) > 0:
		return Check{name, "failed", someOf(failures, ", ")}
	case total == 0:
		return Check{name, "not run", "no changed file needs it"}
	case done < total:
		return Check{name, "not run", fmt.Sprintf("it ran on %d of %s", done, report.Count(total, "file"))}
	}
	return Check{name, "passed", report.Count(total, "file")}
}

// Markdown renders the summary for a pull request's description.
func (s *Summary) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "**%s**, %s risk\n\n", s.Status, s.Risk)
	for _, reason := range s.Because {
		fmt.Fprintf(&out, "- %s\n", reason)
	}
	if s.Reason != "" {
		fmt.Fprintf(&out, "- %s\n", report.MarkdownText(s.Reason))
	}
	out.WriteString("\n| Kind | Lines | Files |\n|---|---|---|\n")
	for _, group := range s.Groups {
		var names []string
		for _, file := range group.Files {
			names = append(names, fmt.Sprintf("%s (%s)", report.MarkdownText(file.Path), file.Kind))
		}
		if more := group.Count - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		fmt.Fprintf(&out, "| %s | +%d −%d | %s |\n", group.Role, group.Added, group.Removed, strings.Join(names, ", "))
	}
	out.WriteString("\n")
	for _, check := range s.Checklist {
		box := " "
		if check.State == "passed" {
			box = "x"
		}
		fmt.Fprintf(&out, "- [%s] %s: %s (%s)\n", box, check.Name, check.State, report.MarkdownText(check.Detail))
	}
	return out.String()
}
