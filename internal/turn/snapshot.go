package turn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/workspace"
)

// keptBytes bounds the uncommitted text that one snapshot reads. Source comes first.
const keptBytes = 16 << 20

// How far back uncommitted changes count as the agent's, where the client has not said when the turn began.
const (
	// beforeFirstEdit allows for what the agent wrote through the shell before the hook saw it.
	beforeFirstEdit               = 10 * time.Minute
	sinceHead       time.Duration = math.MaxInt64
)

// snapshot is a work tree at the beginning of a turn: a commit, and what differed from it.
type snapshot struct {
	Top string
	// At is zero if the snapshot failed.
	At time.Time
	// Commit is "" before the first commit, and Branch on a detached HEAD too.
	Commit, Branch string
	Refs           map[string]string
	Dirty          map[string]kept
	Stashes        []stash
	// Nested are the repositories inside it, and Worktrees its siblings.
	Nested, Worktrees []string
	// Ignored is every ignore rule that was in force, as one file.
	Ignored string
}

// takeSnapshot leaves out the uncommitted changes of the last while, which then count as the agent's.
func takeSnapshot(ctx context.Context, top string, lastWhile time.Duration) (snapshot, error) {
	root, err := workspace.Open(top)
	if err != nil {
		return snapshot{Top: top}, err
	}
	defer root.Close()
	git := &repository{ctx: ctx, root: root}
	shot := snapshot{Top: top, At: time.Now(), Commit: git.head(), Dirty: map[string]kept{}}
	var ix index
	var committed map[string]string
	git.together(func(git *repository) {
		ix = git.index()
		shot.Ignored = root.IgnoreRules(ctx, ix.ignoreFiles)
	}, func(git *repository) {
		shot.Refs, shot.Branch = git.refs()
		if shot.Refs[stashRef] != "" {
			shot.Stashes = slices.DeleteFunc(git.stashes(), func(s stash) bool {
				return lastWhile > 0 && time.Since(s.At) < lastWhile
			})
		}
		shot.Worktrees = git.worktreeFolders()
		if lastWhile != sinceHead { // else none of what differs is kept
			committed = git.differing(shot.Commit)
		}
	})
	isRecent := func(name string) bool {
		if lastWhile == 0 {
			return false
		}
		info, err := root.Lstat(name)
		return err != nil || lastWhile == sinceHead || time.Since(info.ModTime()) < lastWhile
	}
	shot.Nested = slices.DeleteFunc(ix.nested, func(name string) bool { return !ix.tracked[name] && isRecent(name) })

	var source, rest []string
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(committed)), ix.unwatched, ix.untracked) {
		switch {
		case isRecent(name):
		case isSource(name):
			source = append(source, name)
		default:
			rest = append(rest, name)
		}
	}
	room := int64(keptBytes)
	for _, name := range append(source, rest...) {
		now := onDisk(root, name, min(room, audit.MaxSubmissionBytes))
		// Git also lists a file that was only touched.
		if !now.isBlob(committed[name]) {
			shot.Dirty[name], room = keep(name, now), room-int64(len(now.text))
		}
	}
	if err := errors.Join(git.err, ctx.Err()); err != nil {
		return snapshot{Top: top}, fmt.Errorf("no snapshot of %s: %w", top, err)
	}
	return shot, nil
}

func isSource(name string) bool { return languages.OfPath(name) != "" }

// edit is a file as it was before one of the agent's tools first wrote it.
type edit struct {
	Top, Name string
	At        time.Time
	Before    kept
}

func (s *Session) noteEdit(top, file string) error {
	name, err := filepath.Rel(top, file)
	if err != nil || !isSource(name) || s.state.has(editKind, file) {
		return err
	}
	root, err := workspace.Open(top)
	if err != nil {
		return err
	}
	defer root.Close()
	name = filepath.ToSlash(name)
	before := keep(name, onDisk(root, name, audit.MaxSubmissionBytes))
	return s.state.write(editKind, file, edit{Top: top, Name: name, At: time.Now(), Before: before})
}
