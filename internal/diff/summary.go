package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/syntax"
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

// Group is the changed files of one kind. Files holds the largest changes only.
type Group struct {
	Kind    string `json:"kind"`
	Count   int    `json:"count"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Files   []File `json:"files"`
}

// File is one changed file.
type File struct {
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string `json:"old_path,omitempty"`
	// Kind is added, modified, renamed or deleted.
	Kind    string `json:"change"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
}

// Summarize groups a judged change's files, rates the risk and lists what was and was not checked.
func Summarize(change *project.Change, result audit.Result) Summary {
	summary := Summary{
		Status: result.Status, Reason: result.Reason, Groups: groups(change), Checklist: checklist(change, result),
	}
	summary.Risk, summary.Because = risk(change, result, summary.Groups)
	return summary
}

func describe(delta *project.Delta) File {
	file := File{Path: delta.Path, Kind: "modified", Binary: errors.Is(delta.New.Content().Err, syntax.ErrBinary)}
	file.Added, file.Removed = delta.Lines()
	switch old := delta.Old(); {
	case old == nil:
		file.Kind = "added"
	case delta.New == nil:
		file.Kind = "deleted"
	case old.Path != delta.Path:
		file.Kind, file.OldPath = "renamed", old.Path
	}
	return file
}

// The kinds that a summary sorts files into.
const (
	source       = "source"
	tests        = "tests"
	dependencies = "dependencies"
	build        = "build"
	settings     = "config"
	docs         = "docs"
	other        = "other"
)

func kindOf(delta *project.Delta) string {
	switch file := cmp.Or(delta.New, delta.Old()); file.Role() {
	case project.Test:
		return tests
	case project.Manifest:
		return dependencies
	case project.Automation:
		return build
	case project.Settings:
		return settings
	case project.Documentation:
		return docs
	default:
		if file.Language() != "" {
			return source
		}
		return other
	}
}

func groups(change *project.Change) []Group {
	byKind := map[string][]File{}
	for _, delta := range change.Files {
		kind := kindOf(delta)
		byKind[kind] = append(byKind[kind], describe(delta))
	}
	groups, room := []Group{}, maxListedFiles
	for _, kind := range []string{source, tests, dependencies, build, settings, docs, other} {
		files := byKind[kind]
		if len(files) == 0 {
			continue
		}
		group := Group{Kind: kind, Count: len(files)}
		for _, file := range files {
			group.Added, group.Removed = group.Added+file.Added, group.Removed+file.Removed
		}
		slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(b.Added+b.Removed, a.Added+a.Removed) })
		group.Files = files[:min(group.Count, max(room/2, 3))]
		groups, room = append(groups, group), room-len(group.Files)
	}
	return groups
}

func risk(change *project.Change, result audit.Result, groups []Group) (audit.Severity, []string) {
	risk, because := audit.Low, []string{}
	raise := func(applies bool, to audit.Severity, reason string) {
		if applies {
			because = append(because, reason)
			if to.Rank() < risk.Rank() {
				risk = to
			}
		}
	}
	kinds := map[string]Group{}
	for _, group := range groups {
		kinds[group.Kind] = group
	}
	blocking, lines := audit.CountBlocking(result.Findings), kinds[source].Added+kinds[source].Removed
	isGraveAdvice := func(f audit.Finding) bool { return !f.Blocking && f.Severity.Rank() <= audit.High.Rank() }
	raise(blocking > 0, audit.High, report.Count(blocking, "blocking finding"))
	raise(TouchesPolicy(change), audit.High, "the gate's policy changed")
	raise(result.Status == audit.Incomplete, audit.Medium, "part of the change was not checked")
	raise(slices.ContainsFunc(result.Findings, isGraveAdvice), audit.Medium, "there is advice of high severity")
	raise(slices.ContainsFunc(change.Files, isSensitive), audit.Medium,
		"a path names authentication, payments, cryptography or migrations")
	raise(kinds[dependencies].Count > 0, audit.Medium, "dependencies changed")
	raise(kinds[build].Count > 0, audit.Medium, "the build or CI changed")
	raise(lines > largeChange, audit.Medium, fmt.Sprintf("%d lines of source code changed", lines))
	raise(lines > 0 && kinds[tests].Count == 0, audit.Low, "source code changed and no test did")
	return risk, because
}

func isSensitive(delta *project.Delta) bool {
	return project.PathHasWord(delta.Path, "auth", "oauth", "authentication", "authorization", "login", "password",
		"permissions", "crypto", "payment", "payments", "billing", "migration", "migrations")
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
		fmt.Fprintf(&out, "| %s | +%d −%d | %s |\n", group.Kind, group.Added, group.Removed, strings.Join(names, ", "))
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
