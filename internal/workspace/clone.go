package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
)

// Remote says what to clone.
type Remote struct {
	// URL is an https or ssh address.
	URL string
	// Commit is a commit id, branch or tag. Empty means the default branch.
	Commit string
	// AllowLocal also admits a file:// URL or an absolute path. Set it only
	// for an address that the machine's own user gave.
	AllowLocal bool
}

// Clone checks one commit out into dir, which must be empty or absent, and
// opens it. Links become plain files, and submodules and large-file content
// are not fetched. The caller removes dir, after a failure too.
func Clone(ctx context.Context, remote Remote, dir string) (*Root, error) {
	if remote.URL == "" || remote.URL[0] == '-' {
		return nil, fmt.Errorf("%q is not a repository's address: give an https or ssh URL", remote.URL)
	}
	remote.Commit = cmp.Or(remote.Commit, "HEAD")
	// A refspec's own syntax would let the name choose where the fetch writes.
	if checkRevision(remote.Commit) != nil || strings.ContainsAny(remote.Commit, ":*") {
		return nil, fmt.Errorf("%q is not a revision: name a commit, branch or tag", remote.Commit)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty: clone into another folder", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := Open(dir)
	if err != nil {
		return nil, err
	}
	if err := root.checkOut(ctx, remote); err != nil {
		root.Close()
		const remedy = "check the address, the commit and your access; only https and ssh are used"
		message := fmt.Sprintf("cannot clone %s: %v\n%s", remote.URL, err, remedy)
		return nil, errors.New(hideCredentials(remote.URL, message))
	}
	return root, nil
}

func (r *Root) checkOut(ctx context.Context, remote Remote) error {
	if _, err := r.Git(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	commit := "FETCH_HEAD"
	err := r.fetch(ctx, remote, "--depth=1", remote.Commit)
	if err != nil && isHex(remote.Commit) {
		// A server cannot be asked for a shortened id, and some refuse any id.
		commit = remote.Commit
		err = r.fetch(ctx, remote, "--tags", "refs/heads/*:refs/remotes/origin/*")
	}
	if err != nil {
		return err
	}
	if commit, err = r.Commit(ctx, commit); err != nil {
		return err
	}
	filters, err := r.blankFilters(ctx)
	if err != nil {
		return err
	}
	_, err = output(ctx, r.command(ctx, append(filters, setting{"core.symlinks", "false"}),
		"checkout", "--quiet", "--detach", "--no-recurse-submodules", commit))
	return err
}

func (r *Root) fetch(ctx context.Context, remote Remote, extent, refspec string) error {
	protocols := "https:ssh"
	if remote.AllowLocal {
		protocols += ":file"
	}
	// Maintenance would go on writing to the folder after the caller removed it.
	cmd := r.command(ctx, []setting{{"maintenance.auto", "false"}, {"gc.auto", "0"}},
		"fetch", "--quiet", "--no-recurse-submodules", extent, "--", remote.URL, refspec)
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL="+protocols)
	_, err := output(ctx, cmd)
	return err
}

func isHex(text string) bool { return strings.Trim(strings.ToLower(text), "0123456789abcdef") == "" }

// hideCredentials removes the address's user part, often a token, from text.
func hideCredentials(address, text string) string {
	parsed, err := url.Parse(address)
	if err == nil && parsed.User == nil {
		return text
	}
	_, rest, _ := strings.Cut(address, "://")
	if at := strings.LastIndexByte(rest, '@'); at > 0 {
		return strings.ReplaceAll(text, rest[:at+1], "")
	}
	return text
}
