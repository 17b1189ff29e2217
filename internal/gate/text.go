package gate

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/workspace"
)

func secretRules() []audit.RuleInfo { return []audit.RuleInfo{secrets.Rule} }

// checkText is the first stage: it reports a file's secrets, or why it has no text to check.
func checkText(ctx context.Context, change *project.Change) (report audit.Report) {
	delta := change.Files[0]
	content := delta.New.Content()
	if delta.CutShort {
		const reason = "the diff ends before its last hunk does; give all of it, or correct that hunk's counts"
		report.Miss(delta.Path, reason)
	}
	if config.NamesPolicy(delta.Path) && !change.Standing {
		report.Skip(delta.Path, "the change edits the policy, which only its owner can judge")
	}
	if content.Err != nil {
		report.Gaps = append(report.Gaps, unreadable(delta.Path, content))
	}
	if content.IsBlank() {
		return report
	}
	report.Examine(audit.StageSecrets)
	report.Findings = slices.Clone(content.Secrets)
	if len(report.Findings) == 0 {
		return report
	}
	isTest, isPrivate := delta.New.Role() == project.Test, isPrivateSetting(ctx, change, delta.New)
	for i := range report.Findings {
		finding := &report.Findings[i]
		finding.Path = delta.Path
		finding.Blocking = finding.Blocking && !isPrivate && (!isTest || !secrets.CouldBeMadeUp(*finding))
	}
	return report
}

// isPrivateSetting holds for a file like .env, where a key belongs: it is not code, and git would not commit it.
func isPrivateSetting(ctx context.Context, change *project.Change, file *project.File) bool {
	isCode := languages.OfFile(file.Path, file.Text()) != ""
	return !isCode && change.Root != nil && filepath.IsLocal(file.Path) && change.Root.Ignores(ctx, file.Path)
}

// unreadable withholds approval only for source code.
func unreadable(path string, content *project.Content) audit.Gap {
	isSource := languages.OfFile(path, content.Raw) != ""
	gap := audit.Gap{Path: path, Reason: content.Err.Error(), Required: isSource}
	switch {
	case errors.Is(content.Err, project.ErrTooLarge):
		gap.Required = true
	case errors.Is(content.Err, workspace.ErrNotRegular):
		gap.Reason, gap.Required = "links, submodules and nested repositories are not followed", false
	case errors.Is(content.Err, workspace.ErrTooLarge):
		gap.Reason = "it has over 16 MiB, and was not read; split it, or have git ignore it"
	case errors.Is(content.Err, syntax.ErrBinary) && !isSource:
		gap.Reason, gap.Routine = "binary data is not read", true
	}
	return gap
}
