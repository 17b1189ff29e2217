package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/diff/patch"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Edit is a change to one file that has not been made yet.
type Edit struct {
	// oldPath and newPath are absolute, or relative to the agent's folder.
	// newPath is empty for a deletion.
	oldPath, newPath string
	apply            func(current string) versions
}

// Replacement swaps one stretch of a file's text for another.
type Replacement struct {
	Old, New string
	All      bool
}

// Write is the edit that gives a file new content.
func Write(path, content string) Edit {
	return Edit{path, path, func(current string) versions { return versions{before: current, after: content} }}
}

// Delete is the edit that removes a file.
func Delete(path string) Edit { return Edit{oldPath: path} }

// Replace is the edit that makes replacements in a file, in order.
func Replace(path string, replacements ...Replacement) Edit {
	return Edit{path, path, func(current string) versions {
		before, _ := workspace.Text(path, current) // a binary file holds no text to replace
		after := before
		for _, replacement := range replacements {
			var found bool
			if after, found = replacement.apply(after); !found {
				return unplaced(path, before, hunksOf(replacements...))
			}
		}
		return versions{before: before, after: after}
	}}
}

// Insert is the edit that gives new lines among some of the old ones, and leaves it to the client to place them.
func Insert(path, code string) Edit {
	return Edit{path, path, func(current string) versions {
		if strings.TrimSpace(current) == "" {
			return versions{before: current, after: code}
		}
		text, _ := workspace.Text(path, current) // a binary file has no lines
		known := map[string]bool{}
		for _, line := range workspace.SplitLines(text) {
			known[strings.TrimSpace(line)] = true
		}
		var hunk patch.Hunk
		for _, line := range workspace.SplitLines(code) {
			mark := byte(patch.Added)
			if known[strings.TrimSpace(line)] {
				mark = patch.Context
			}
			hunk.Lines = append(hunk.Lines, patch.Line{Mark: mark, Text: line})
		}
		return unplaced(path, current, []patch.Hunk{hunk})
	}}
}

// Patched returns the edits that a patch makes.
func Patched(text string) ([]Edit, error) {
	files, err := patch.Parse(text)
	edits := make([]Edit, len(files))
	for i, f := range files {
		edits[i] = Edit{f.OldPath, f.NewPath, func(current string) versions {
			if f.OldPath == "" {
				return versions{before: current, after: wholeOf(f.Hunks).after}
			}
			if after, fit := patch.Apply(current, f.Hunks); fit != patch.NoFit {
				return versions{before: current, after: after}
			}
			return unplaced(f.NewPath, current, f.Hunks)
		}}
		if f.OldPath == "" {
			edits[i].oldPath = f.NewPath // it overwrites whatever is there
		}
	}
	return edits, err
}

// unplaced reads hunks that fit nowhere, since a client may match more loosely
// still. They go below the file, whose imports name what they call.
func unplaced(path, current string, hunks []patch.Hunk) versions {
	text, _ := workspace.Text(path, current)
	return fragmentOf(languages.OfFile(path, text), hunks, workspace.SplitLines(text)...)
}

func (r Replacement) apply(text string) (string, bool) {
	old, count := strings.ReplaceAll(r.Old, "\r\n", "\n"), 1
	if r.All {
		count = -1
	}
	switch {
	case old == "":
		return r.New, true
	case strings.Contains(text, old):
		return strings.Replace(text, old, r.New, count), true
	}
	after, fit := patch.Apply(text, hunksOf(r))
	return after, fit != patch.NoFit
}

func hunksOf(replacements ...Replacement) []patch.Hunk {
	hunks := make([]patch.Hunk, len(replacements))
	for i, replacement := range replacements {
		for _, line := range workspace.SplitLines(replacement.Old) {
			hunks[i].Lines = append(hunks[i].Lines, patch.Line{Mark: patch.Removed, Text: line})
		}
		for _, line := range workspace.SplitLines(replacement.New) {
			hunks[i].Lines = append(hunks[i].Lines, patch.Line{Mark: patch.Added, Text: line})
		}
	}
	return hunks
}

// TouchesPolicy reports whether the edit writes, moves or deletes a policy
// file, under any name that a file system would take for it.
func (e Edit) TouchesPolicy(dir string) bool {
	return slices.ContainsFunc([]string{e.oldPath, e.newPath}, func(path string) bool {
		if path == "" {
			return false
		}
		path = absolute(dir, path)
		target := workspace.Resolve(path)
		return config.NamesPolicy(path) || config.NamesPolicy(target) || isPolicyOf(dir, target) ||
			isPolicyOf(filepath.Dir(target), target)
	})
}

// isPolicyOf knows the target of a link, a hard link and a short name on Windows.
func isPolicyOf(dir, file string) bool {
	policy := workspace.Resolve(filepath.Join(config.FindRoot(dir), config.PolicyFile))
	policyInfo, _ := os.Stat(policy)
	fileInfo, _ := os.Stat(file)
	return file == policy || os.SameFile(policyInfo, fileInfo)
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Paths returns the files that the edit reads and writes, as the agent named them.
func (e Edit) Paths() []string {
	return slices.DeleteFunc(slices.Compact([]string{e.oldPath, e.newPath}),
		func(path string) bool { return path == "" })
}

// RulePolicyEdit is what the record of a denied edit to the policy is listed under. No policy can lift it.
const RulePolicyEdit = "policy-edit"

// Denial returns the record of why the edit must not be made, or nil: it touches the policy, or adds dynamic
// code, a process or a secret that the policy does not allow. It asks no model and stores nothing. An error
// says what was not checked, and can come with a record.
func (e Edit) Denial(ctx context.Context, dir string) (*audit.Record, error) {
	if e.TouchesPolicy(dir) {
		return e.policyDenial(ctx, dir), nil
	}
	if e.newPath == "" {
		return nil, nil
	}
	began := time.Now()
	oldFile, newFile := workspace.Resolve(absolute(dir, e.oldPath)), workspace.Resolve(absolute(dir, e.newPath))
	top := projectOf(workspace.Resolve(dir), newFile)
	// A policy that cannot be read allows nothing, and a folder that cannot be opened has no history.
	policy, policyErr := catalog.LoadPolicy(top)
	root, err := workspace.Open(top)
	if err == nil {
		defer root.Close()
	}
	current, readErr := readAnywhere(oldFile)
	g := gate.New(gate.Options{})
	p := g.Project(root, policy)
	delta := e.apply(current).delta(p, relative(top, oldFile), relative(top, newFile), nil)
	change := project.NewChange(p.Disk(ctx), project.Terms{Task: audit.Task{Project: top}}, delta)
	report, err := g.Inspect(ctx, change, gate.ToSentinel)
	if slices.ContainsFunc(report.Gaps, func(gap audit.Gap) bool { return gap.Required }) {
		err = errors.Join(err, fmt.Errorf("the edit was not checked in full: %s", report.Reason()))
	}
	err = errors.Join(policyErr, readErr, err)
	if report.Findings = denied(delta, report.Findings); len(report.Findings) == 0 {
		return nil, err
	}
	record := gate.Denial(change, report)
	record.DurationMS = float64(time.Since(began).Microseconds()) / 1000
	return &record, err
}

// policyDenial names the file and keeps none of the edit's text.
func (e Edit) policyDenial(ctx context.Context, dir string) *audit.Record {
	top := config.FindRoot(workspace.Resolve(dir))
	root, err := workspace.Open(top)
	if err == nil {
		defer root.Close()
	}
	p := gate.New(gate.Options{}).Project(root, config.Policy{})
	name := relative(top, workspace.Resolve(absolute(dir, cmp.Or(e.newPath, e.oldPath))))
	change := project.NewChange(p.Disk(ctx), project.Terms{Task: audit.Task{Project: top}},
		project.Added(p.FileOf(name, "")))
	rule := audit.RuleInfo{
		Name:     RulePolicyEdit,
		Stage:    audit.StageSentinel,
		Category: audit.Security,
		Severity: audit.High,
		Blocking: true,
	}
	finding := rule.Finding(0, "", "the edit changes the project's policy", "leave that to the project's owner")
	return new(gate.Denial(change, audit.Report{Findings: []audit.Finding{finding}}))
}

// denied leaves out syntax errors, which are ordinary in a half-written file. In
// such a file one quote turns untouched prose into code and back, so only added lines count.
func denied(delta *project.Delta, findings []audit.Finding) []audit.Finding {
	return slices.DeleteFunc(findings, func(f audit.Finding) bool {
		if !f.Blocking || f.Rule == audit.RuleSyntax {
			return true
		}
		return f.Rule != audit.RuleSecret && !delta.New.Fragment && !delta.AddedLines().Touches(f.Line, f.Line) &&
			(delta.New.IsMalformed() || delta.Old().IsMalformed())
	})
}

// projectOf returns the root of the policy that governs a file, or else of the agent's own project.
func projectOf(dir, file string) string {
	nearest := config.FindRoot(filepath.Dir(file))
	if _, err := os.Lstat(filepath.Join(nearest, config.PolicyFile)); err == nil {
		return nearest
	}
	return config.FindRoot(dir)
}

func relative(dir, file string) string {
	rel, err := filepath.Rel(dir, file)
	if err != nil {
		rel = file
	}
	return filepath.ToSlash(rel)
}

// readAnywhere returns "" for a file that does not exist yet. An agent may edit outside its project.
func readAnywhere(file string) (string, error) {
	root, err := workspace.Open(filepath.Dir(file))
	var content []byte
	if err == nil {
		defer root.Close()
		content, err = root.ReadFile(filepath.Base(file), workspace.MaxTextBytes)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}
