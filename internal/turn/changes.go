package turn

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// changes is what the agent did to one work tree. The caller closes it.
type changes struct {
	*snapshot
	root  *workspace.Root
	blobs *workspace.Blobs
	head  string
	// moves has others' changes to each file, oldest first.
	moves map[string][]move
	// unstashed has the changes to each file in the user's stashes, which may have been applied.
	unstashed map[string][]move
	// uncommitted holds the files that may differ from head.
	uncommitted map[string]bool
	stashed     bool

	// files are the names of those that changed, and repositories of the new ones inside it.
	files, repositories []string
	// unjudged names the places where more of the agent's work may lie.
	unjudged []string
	// addedWorktrees were not there when the turn began.
	addedWorktrees []string
}

// changesSince compares a work tree with its snapshot.
func (s *Session) changesSince(ctx context.Context, shot *snapshot, edits []edit) (*changes, error) {
	root, err := workspace.Open(shot.Top)
	if err != nil {
		return nil, err
	}
	git := &repository{ctx: ctx, root: root}
	c := &changes{snapshot: shot, root: root, blobs: root.Blobs(ctx), head: git.head()}
	c.moves, c.unstashed = map[string][]move{}, map[string][]move{}
	if shot.Dirty == nil {
		shot.Dirty = map[string]kept{}
	}
	var ix index
	var differing map[string]string
	var unlisted []string
	git.together(func(git *repository) {
		ix = git.index()
		ix.untracked, unlisted = untrackedSince(git, shot, ix, string(s.state), nil)
	}, func(git *repository) {
		c.readHistory(git)
		c.readStashes(git, s)
		if c.stashed {
			s.noteStashes(ctx, shot, time.Now())
		}
		differing = git.differing(c.head)
	})
	c.unjudged = append(c.unjudged, unlisted...)
	c.uncommitted = map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(differing)), ix.unwatched, ix.untracked) {
		c.uncommitted[name] = true
	}
	c.addEdits(edits, ix)
	names := slices.Concat(slices.Collect(maps.Keys(c.uncommitted)), slices.Collect(maps.Keys(shot.Dirty)),
		slices.Collect(maps.Keys(c.moves)), git.changedBy(move{shot.Commit, c.head}))
	if git.err != nil {
		c.close()
		return nil, git.err
	}
	c.files = c.keepChanged(slices.Compact(slices.Sorted(slices.Values(names))))
	c.findRepositories(git, ix)
	return c, nil
}

func (c *changes) close() {
	_ = c.blobs.Close() // it was only read
	c.root.Close()
}

func (c *changes) readHistory(git *repository) {
	refs, branch := git.refs()
	for _, m := range movesSince(git, c.snapshot, c.head, branch) {
		for _, name := range git.changedBy(m) {
			c.moves[name] = append(c.moves[name], m)
		}
	}
	newest := refs[stashRef]
	c.stashed = newest != "" && newest != c.Refs[stashRef] && !hasStash(c.Stashes, newest)
	c.unjudged = setAside(git, c.snapshot, refs, c.head)
}

func (r *repository) changedBy(m move) []string {
	if m.from == m.to {
		return nil
	}
	return r.list("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=all", r.tree(m.from), r.tree(m.to), "--")
}

// addEdits adds what the snapshot cannot know: a file that git ignores, and an edit from a turn that was cut short.
func (c *changes) addEdits(edits []edit, ix index) {
	for _, e := range edits {
		if e.Top != c.Top {
			continue
		}
		_, known := c.Dirty[e.Name]
		isUnlisted := !known && !ix.tracked[e.Name] && !c.uncommitted[e.Name]
		if isUnlisted && !c.at(c.Commit, e.Name).exists || known && e.At.Before(c.At) {
			c.Dirty[e.Name], c.uncommitted[e.Name] = e.Before, true
		}
	}
}

func (c *changes) keepChanged(names []string) []string {
	parallel.Each(names, func(i int, name string) {
		if c.isUnchanged(name) {
			names[i] = ""
		}
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (c *changes) isUnchanged(name string) bool {
	now := onDisk(c.root, name, workspace.MaxTextBytes)
	dirty, wasDirty := c.Dirty[name]
	if wasDirty && dirty.holds(c.root, name, now) {
		return true
	}
	// A filter, or a change of line ends, makes a committed file differ from its blob.
	equals := func(old version) bool { return old == now || !c.uncommitted[name] && old == c.at(c.head, name) }
	// To stash the user's work is not to delete it.
	return equals(c.before(name, now)) || wasDirty && c.stashed && equals(c.committed(name))
}

func (c *changes) findRepositories(git *repository, ix index) {
	for _, name := range ix.nested {
		// A submodule that is not checked out holds nothing.
		if _, err := c.root.Lstat(name + "/.git"); err == nil && !slices.Contains(c.Nested, name) {
			c.repositories = append(c.repositories, name)
		}
	}
	for _, dir := range git.worktreeFolders() {
		if !slices.Contains(c.Worktrees, dir) {
			c.addedWorktrees = append(c.addedWorktrees, dir)
		}
	}
}

func (c *changes) at(commit, name string) version {
	if commit == "" {
		return version{}
	}
	id, content, err := c.blobs.At(commit, name, workspace.MaxTextBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return version{}
	case err != nil:
		return version{exists: true, stamp: "git " + id}
	}
	return version{exists: true, text: string(content)}
}

// before returns a file as it would be, had the agent done nothing of its own.
func (c *changes) before(name string, now version) version {
	if dirty := c.Dirty[name]; dirty.HasText {
		return c.withStashes(name, c.withMoves(name, dirty.restore(now.text)), now)
	}
	return c.withStashes(name, c.committed(name), now)
}

// committed is before, less what the user had not committed.
func (c *changes) committed(name string) version { return c.withMoves(name, c.at(c.Commit, name)) }

func (c *changes) withMoves(name string, v version) version {
	for _, m := range c.moves[name] {
		v = merged(c.at(m.from, name), v, c.at(m.to, name))
	}
	return v
}

// delta returns a changed file of the project that lies at prefix in the work tree, or nil if it never existed.
func (c *changes) delta(p *project.Project, prefix, name string) *project.Delta {
	path := strings.TrimPrefix(name, prefix)
	before := func() version { return c.before(name, onDisk(c.root, name, workspace.MaxTextBytes)) }
	old := func() *project.File {
		if v := before(); !v.exists || v.stamp != "" { // what cannot be read counts as new, which hides nothing
			return nil
		}
		return p.NewFile(path, func() (string, error) { return before().text, nil })
	}
	info, err := c.root.Lstat(name)
	if err != nil || info.IsDir() && !slices.Contains(c.repositories, name) {
		if old() == nil {
			return nil
		}
		return project.NewDelta(old, nil)
	}
	return project.NewDelta(old, p.NewFile(path, func() (string, error) {
		if !info.Mode().IsRegular() {
			return "", workspace.ErrNotRegular
		}
		return c.root.ReadString(name, workspace.MaxTextBytes)
	}))
}
