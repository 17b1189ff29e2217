package integrity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// findPragmas finds a new comment that turns a checker off for all of a file that it used to check.
func findPragmas(delta *project.Delta) (findings []audit.Finding) {
	tree := treeOf(delta.New)
	if tree == nil {
		return nil
	}
	for _, comment := range tree.Comments {
		tool := silencedBy(comment, tree)
		if tool == "" || delta.New.Role().IsForeign() {
			continue
		}
		old := treeOf(delta.Old())
		if old != nil &&
			slices.ContainsFunc(old.Comments, func(c syntax.Comment) bool { return silencedBy(c, old) == tool }) {
			continue
		}
		line := tree.LineAt(comment.Start)
		finding := checkWeakened.Finding(line, tree.QuoteLine(line),
			fmt.Sprintf("%s turns %s off for the whole file", brief(comment.Text), tool),
			"take it out, and mend what the checker finds")
		finding.Path, finding.Subject = delta.Path, tool
		finding.Blocking = delta.Old() != nil && delta.Old().Language() == delta.New.Language()
		findings = append(findings, finding)
	}
	return findings
}

// silencedBy names the checker that a comment turns off for a whole file, or returns "".
func silencedBy(comment syntax.Comment, tree *syntax.File) string {
	const longest = 200
	if len(comment.Text) > longest || !words.ContainsAny(comment.Text, "no", "ignore", "disable", "skip") {
		return ""
	}
	text, _, _ := strings.Cut(comment.Text, " -- ")
	text = strings.ToLower(squeeze(text))
	isAtTop := comment.Start < tree.Root().Child(0).Start()
	switch {
	case strings.HasPrefix(text, "@ts-nocheck"):
		return "the type checker"
	case text == "mypy:ignore-errors", text == "mypy:ignore_errors=true", text == "type:ignore" && isAtTop:
		return "the type checker"
	case text == "eslint-disable" && !strings.Contains(tree.Source, "eslint-enable"),
		text == "ruff:noqa", text == "flake8:noqa", text == "pylint:skip-file", text == "pylint:disable=all" && isAtTop,
		(text == "nolint" || text == "nolint:all") && isAtTop, strings.HasPrefix(text, "biome-ignore-alllint:"):
		return "the linter"
	case text == "istanbulignorefile", text == "c8ignorefile", text == "v8ignorefile":
		return "coverage"
	}
	return ""
}
