package workspace

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// ErrUnknownRevision says that a name stands for no commit. HEAD is unknown in
// a repository with no commit yet.
var ErrUnknownRevision = errors.New("unknown revision")

// Commit returns the id of the commit that rev names.
func (r *Root) Commit(ctx context.Context, rev string) (string, error) {
	if err := checkRevision(rev); err != nil {
		return "", err
	}
	if rev == "HEAD" {
		if id, _ := r.Head(); id != "" {
			return id, nil
		}
	}
	id, err := r.Git(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", fmt.Errorf("%w %q: name a commit, branch or tag that has been fetched", ErrUnknownRevision, rev)
	}
	return strings.TrimSpace(string(id)), err
}

// FileAt returns a regular file's content at a revision. A revision that does
// not exist is an error; a file that did not is not.
func (r *Root) FileAt(ctx context.Context, rev, path string) (content []byte, existed bool, err error) {
	if err := checkRevision(rev); err != nil {
		return nil, false, err
	}
	rel, inside := r.lexical(path)
	if !inside {
		return nil, false, r.outside(path)
	}
	entry, err := r.Git(ctx, "ls-tree", "-z", "--long", "--end-of-options", rev, rel)
	if err != nil {
		return nil, false, err
	}
	head, name, _ := strings.Cut(string(entry), "\t")
	fields := strings.Fields(head) // mode, type, id, size
	if name != rel+"\x00" || !IsRegularMode(fields[0]) {
		return nil, false, nil
	}
	if size, err := strconv.Atoi(fields[3]); err == nil && size > MaxTextBytes {
		return nil, true, tooLarge(rev+":"+rel, MaxTextBytes)
	}
	content, err = r.Git(ctx, "cat-file", "blob", fields[2])
	return content, true, err
}

// Ancestry returns the commits that revisions such as ID and ^ID select, each followed by its parents.
func (r *Root) Ancestry(ctx context.Context, revisions []string) ([][]string, error) {
	cmd := r.command(ctx, nil, "rev-list", "--parents", "--ignore-missing", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(revisions, "\n") + "\n")
	out, err := output(ctx, cmd)
	var commits [][]string
	for line := range strings.Lines(string(out)) {
		commits = append(commits, strings.Fields(line))
	}
	return commits, err
}

// SubmoduleMode is git's file mode for a submodule.
const SubmoduleMode = "160000"

// IsRegularMode reports whether a git file mode is that of a regular file, not
// of a link, a submodule or nothing.
func IsRegularMode(mode string) bool { return strings.HasPrefix(mode, "100") }
