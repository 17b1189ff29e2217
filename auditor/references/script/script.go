// Package script checks the references of JavaScript and TypeScript: imports,
// exports, undefined names, assignments to constants and, in TypeScript, the
// number of arguments.
//
// It is no type checker. It follows only what a file states outright, and is
// silent where a bundler, a generator or a host could supply what seems missing.
package script

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/words"
)

var languages = []audit.Language{audit.JavaScript, audit.TypeScript, audit.TSX}

// Rules describes the rules that other languages do not share.
func Rules() []audit.RuleInfo {
	return []audit.RuleInfo{undeclaredName, constantAssigned, missingExtension}
}

// Check examines the change's own files, and those that use what it altered.
func Check(ctx context.Context, change *project.Change) (report audit.Report) {
	var files []*project.File
	for _, delta := range change.Files {
		if isChecked(delta.New) {
			files = append(files, delta.New)
		}
	}
	own := len(files)
	altered := alterationsOf(change)
	files = append(files, altered.users()...)

	passes := make([][]*pass, len(files))
	parallel.Each(files, func(i int, file *project.File) {
		if ctx.Err() != nil || i >= own && !isChecked(file) {
			return
		}
		for _, piece := range file.Pieces() {
			if piece.File != nil && len(piece.File.Errors) == 0 && slices.Contains(languages, piece.Language) {
				p := newPass(ctx, change, file, piece, altered)
				p.run(i >= own)
				passes[i] = append(passes[i], &pass{findings: p.findings, unread: p.unread}) // and not its tree
			}
		}
		if change.IsSwept() && project.RoleOf(file.Path) != project.Test {
			jsmodules.Of(change.After).Outline(file.Path) // for the files to come, while its tree is at hand
		}
	})
	var unread []string
	for _, p := range slices.Concat(passes...) {
		report.Examine(audit.StageProject)
		report.Findings, unread = append(report.Findings, p.findings...), append(unread, p.unread...)
	}
	if len(unread) > 0 {
		reason := "imports that are not installed or not built yet were not checked: " + words.Some(unread)
		report.Gaps = append(report.Gaps, audit.Gap{Reason: reason, Routine: true})
	}
	return report
}

func isChecked(file *project.File) bool {
	if file == nil || !file.Submitted && path.Ext(file.Path) != "" && !jsmodules.IsScript(file.Path) {
		return false
	}
	return slices.Contains(languages, file.Language()) && !file.Role().IsForeign() && !isSpecimen(file.Path)
}

// isSpecimen is true of a file that is a tool's input, and need not work where it stands.
func isSpecimen(file string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if words.ContainsAny(folder, "fixture", "snapshot", "{{") || words.OneOf(folder,
			"testdata", "test-data", "test_data", "baselines", "blueprints", "template", ".yarn") {
			return true
		}
	}
	return false
}
