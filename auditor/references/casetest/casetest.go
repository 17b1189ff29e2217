// Package casetest runs a stage on small projects that say what it should find.
//
// A case is a txtar archive in testdata. A file under "new/" is written by the
// change, one under "gone/" is deleted by it, and any other was there before.
// The archive's comment has a line for each finding, and for each gap:
//
//	blocks src/cart.ts:3 missing-member some words of its message or fix
//	advises src/cart.ts:9 undeclared-name
//	skips some words of the reason
//
// A line that says "partial" sends the change one file at a time. A missing
// finding fails the test, and so does an extra one.
package casetest

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

// Run checks every case of the calling package, as it is written and as Windows would save it.
func Run(t *testing.T, check func(context.Context, *project.Change) audit.Report) {
	t.Helper()
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			for _, windows := range []bool{false, true} {
				compare(t, string(archive.Comment), check(t.Context(), changeOf(t, archive, windows)))
			}
		})
	}
}

func changeOf(t *testing.T, archive *txtar.Archive, windows bool) *project.Change {
	t.Helper()
	before, after := map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		text := string(file.Data)
		if windows && filepath.Base(file.Name) != ".gitignore" {
			text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		if name, ok := strings.CutPrefix(file.Name, "new/"); ok {
			after[name] = text
		} else if name, ok := strings.CutPrefix(file.Name, "gone/"); ok {
			before[name], after[name] = text, projecttest.Deleted
		} else {
			before[file.Name] = text
		}
	}
	change := projecttest.Change(t, before, after)
	change.Partial = slices.Contains(strings.Split(string(archive.Comment), "\n"), "partial")
	if before[".gitignore"] != "" {
		if err := exec.CommandContext(t.Context(), "git", "init", "-q", change.Dir()).Run(); err != nil {
			t.Skip("the case needs git:", err)
		}
	}
	return change
}

func compare(t *testing.T, wanted string, report audit.Report) {
	t.Helper()
	var found []string
	for _, f := range report.Findings {
		verb := "advises"
		if f.Blocking {
			verb = "blocks"
		}
		found = append(found, fmt.Sprintf("%s %s:%d %s %s; %s", verb, f.Path, f.Line, f.Rule, f.Message, f.Fix))
	}
	for _, gap := range report.Gaps {
		found = append(found, "skips "+gap.Reason)
	}
	for line := range strings.Lines(wanted) {
		parts := strings.SplitN(strings.TrimSpace(line)+"   ", " ", 4)
		start, rest := strings.Join(parts[:3], " "), parts[3]
		if parts[0] == "skips" {
			start, rest = "skips", strings.TrimPrefix(line, "skips")
		} else if parts[0] != "blocks" && parts[0] != "advises" {
			continue
		}
		at := slices.IndexFunc(found, func(each string) bool {
			return strings.HasPrefix(each, start) && strings.Contains(each, strings.TrimSpace(rest))
		})
		if at < 0 {
			t.Errorf("missing: %s", line)
		} else {
			found = slices.Delete(found, at, at+1)
		}
	}
	for _, extra := range found {
		t.Errorf("extra: %s", extra)
	}
}
