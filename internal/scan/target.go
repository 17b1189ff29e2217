package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// maxDataBytes bounds a lock file or a coverage report, which are often far larger than source files.
const maxDataBytes = 64 << 20

// target is the folder that a scan reads.
type target struct {
	root       *workspace.Root
	files      []string
	unreadable []error
	unfollowed []workspace.Unfollowed
	summary    health.Summary
	// clone is the folder that close removes, if any.
	clone string
}

// IsRemote reports whether a target is an address, as URL or as in "git@host:path", and not a folder.
func IsRemote(target string) bool {
	host, _, found := strings.Cut(target, ":")
	return strings.Contains(target, "://") || found && strings.Contains(host, "@") && !strings.ContainsAny(host, `/\`)
}

func open(ctx context.Context, options Options) (*target, error) {
	t := &target{}
	err := t.fetch(ctx, options)
	if err == nil {
		err = t.list(ctx, options.Subdir)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(t.summary.Target)), ".git")
	t.summary.Name = cmp.Or(options.Name, path.Join(name, t.summary.Subdir))
	return t, nil
}

func (t *target) fetch(ctx context.Context, options Options) (err error) {
	address := options.Target
	if IsRemote(address) {
		t.summary.Target = withoutCredentials(address)
	} else {
		if address, err = filepath.Abs(address); err != nil {
			return err
		}
		if err := requireFolder(address); err != nil {
			return err
		}
		if t.summary.Target = address; options.Commit == "" && !isBare(address) {
			t.root, err = workspace.Open(address)
			return err
		}
		options.Commit = resolveRevision(ctx, address, options.Commit)
	}
	if t.clone, err = os.MkdirTemp("", "auditgate-clone-"); err != nil {
		return err
	}
	remote := workspace.Remote{URL: address, Commit: options.Commit, AllowLocal: true}
	if t.root, err = workspace.Clone(ctx, remote, t.clone); err != nil {
		return err
	}
	t.summary.Commit, err = t.root.Commit(ctx, "HEAD")
	return err
}

// resolveRevision gives the id of a revision like HEAD~1, which cannot be fetched by name.
// It leaves any other for the clone to fetch or refuse.
func resolveRevision(ctx context.Context, folder, revision string) string {
	root, err := workspace.Open(folder)
	if err != nil {
		return revision
	}
	defer root.Close()
	if id, err := root.Commit(ctx, revision); err == nil {
		return id
	}
	return revision
}

func isBare(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "HEAD"))
	return err == nil && filepath.Ext(folder) == ".git"
}

func withoutCredentials(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		parsed.User, parsed.RawQuery = nil, ""
		address = parsed.String()
	}
	return secrets.Hide(address)
}

// list walks from the repository's root, whose ignore rules hold in subdir too, and then makes subdir the root.
func (t *target) list(ctx context.Context, named string) error {
	subdir, err := t.root.Rel(named)
	if err != nil {
		return fmt.Errorf("%q is %w; name a folder inside %s", named, workspace.ErrOutside, t.summary.Target)
	}
	listing, err := t.root.Walk(ctx, subdir)
	if err != nil {
		return err
	}
	if subdir != "." {
		inner, err := workspace.Open(filepath.Join(t.root.Dir(), subdir))
		if err != nil {
			return fmt.Errorf("%q is not a folder that can be read; name a folder inside %s", named, t.summary.Target)
		}
		t.root.Close()
		t.root, t.summary.Subdir = inner, subdir
	}
	t.unreadable, t.unfollowed = listing.Unreadable, listing.Unfollowed
	for _, file := range listing.Files {
		if !isReportFile(file) {
			t.files = append(t.files, strings.TrimPrefix(file, subdir+"/"))
		}
	}
	if len(t.files) == 0 {
		return errors.Join(fmt.Errorf("%s has no files to scan; check the path and its .gitignore", t.summary.Target),
			errors.Join(t.unreadable...))
	}
	return nil
}

func (t *target) close() {
	if t.root != nil {
		t.root.Close()
	}
	if t.clone != "" {
		os.RemoveAll(t.clone)
	}
}

// readData returns a file's unmasked text, with LF line ends.
func (t *target) readData(file string) (string, error) {
	raw, err := t.root.ReadFile(file, maxDataBytes)
	if err != nil {
		return "", err
	}
	return workspace.Text(file, string(raw))
}

// readManifest masks a manifest, whose constraints reach the report. Of a lock file only names and versions do.
func (t *target) readManifest(file string) (string, error) {
	text, err := t.readData(file)
	if deps.IsLock(file) {
		return text, err
	}
	return secrets.HideFile(file, text), err
}
