package diff

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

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

// Committed is a project as its owner last committed it.
type Committed struct {
	Root *workspace.Root
	// Commit is the empty tree in a repository with no commit yet.
	Commit string
	Policy config.Policy
	// PolicyErr says why the default policy stands in for the committed one.
	PolicyErr error
	// HasUncommittedPolicy says that the work tree alone has a policy, which git may ignore.
	HasUncommittedPolicy bool
}

// OpenCommitted finds the project that holds dir. A policy file that is not
// committed neither applies nor marks a root. pinned maps a project's root to
// the commit to use in place of HEAD. The caller closes Root.
func OpenCommitted(ctx context.Context, dir string, pinned map[string]string) (Committed, error) {
	root, err := workspace.Open(config.FindRoot(dir))
	if err != nil {
		return Committed{}, err
	}
	project := Committed{Root: root, Commit: pinned[root.Dir()]}
	if project.Commit == "" {
		project.Commit, err = baseTree(ctx, root, "")
	}
	var content []byte
	var hasPolicy bool
	if err == nil {
		content, hasPolicy, err = root.FileAt(ctx, project.Commit, config.PolicyFile)
	}
	if err != nil {
		root.Close()
		return Committed{}, err
	}
	parent := filepath.Dir(root.Dir())
	if _, err := root.Lstat(".git"); !hasPolicy && errors.Is(err, fs.ErrNotExist) && parent != root.Dir() {
		root.Close()
		return OpenCommitted(ctx, parent, pinned)
	}
	_, err = root.Lstat(config.PolicyFile)
	project.HasUncommittedPolicy = err == nil && !hasPolicy
	project.Policy, project.PolicyErr = catalog.ParsePolicy(content)
	return project, nil
}

// BeforeOwnCommits returns start, an earlier HEAD, if only commits made here
// have moved HEAD since. A pull, a merge or a checkout brings other people's
// work, so after one it returns where that left HEAD. "" stands for HEAD.
func BeforeOwnCommits(ctx context.Context, dir, start string) string {
	root, err := workspace.Open(dir)
	if err != nil {
		return ""
	}
	defer root.Close()
	log, err := gitLine(ctx, root, "log", "--walk-reflogs", "--max-count=1000", "--format=%H %gs", "HEAD", "--")
	if err != nil {
		return ""
	}
	moves := strings.Split(log, "\n") // the latest first
	for i, move := range moves {
		commit, action, _ := strings.Cut(move, " ")
		stayed := i+1 < len(moves) && strings.HasPrefix(moves[i+1], commit) // as in `git checkout -b`
		isOwn := strings.HasPrefix(action, "commit") && !strings.HasPrefix(action, "commit (merge)")
		if commit == start || !isOwn && !stayed {
			return commit
		}
	}
	return start
}

// TouchesPolicy reports whether a change adds, edits, moves or deletes a policy file.
func TouchesPolicy(change *project.Change) bool {
	return slices.ContainsFunc(change.Files, func(delta *project.Delta) bool {
		return config.NamesPolicy(delta.Path) || delta.Old() != nil && config.NamesPolicy(delta.Old().Path)
	})
}
