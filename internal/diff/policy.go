package diff

import (
	"context"
	"slices"

	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// PolicyAt reads the policy as it was committed, for a review whose subject may
// have rewritten the file.
func PolicyAt(ctx context.Context, root *workspace.Root, rev string) (config.Policy, error) {
	content, _, err := root.FileAt(ctx, rev, config.PolicyFile)
	if err != nil {
		return config.Policy{}, err
	}
	return catalog.ParsePolicy(content)
}

// TouchesPolicy reports whether a change adds, edits, moves or deletes a policy file.
func TouchesPolicy(change *project.Change) bool {
	return slices.ContainsFunc(change.Files, func(delta *project.Delta) bool {
		return config.NamesPolicy(delta.Path) || delta.Old() != nil && config.NamesPolicy(delta.Old().Path)
	})
}
