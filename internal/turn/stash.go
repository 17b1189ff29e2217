package turn

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/workspace"
)

// stash is one entry of git's stash.
type stash struct {
	// Base is the commit that it was made on. Untracked holds the files that git did not track, or is "".
	Commit, Base, Untracked string
	At                      time.Time
}

func (r *repository) stashes() []stash {
	var stashes []stash
	for _, line := range split(r.try("log", "--walk-reflogs", "--format=%ct %H %P", stashRef, "--"), '\n') {
		// The parents are the base, the index and the untracked files.
		if fields := append(strings.Fields(line), ""); len(fields) > 4 {
			seconds, _ := strconv.ParseInt(fields[0], 10, 64)
			stashes = append(stashes, stash{fields[1], fields[2], fields[4], time.Unix(seconds, 0)})
		}
	}
	return stashes
}

func hasStash(stashes []stash, commit string) bool {
	return slices.ContainsFunc(stashes, func(s stash) bool { return s.Commit == commit })
}

// noteStashes remembers as an agent's what was stashed between a snapshot and a time.
func (s *Session) noteStashes(ctx context.Context, shot *snapshot, until time.Time) {
	root, err := workspace.Open(shot.Top)
	if err != nil {
		return
	}
	defer root.Close()
	for _, made := range (&repository{ctx: ctx, root: root}).stashes() {
		if !hasStash(shot.Stashes, made.Commit) && !made.At.After(until) {
			_ = s.stashes.write(stashKind, made.Commit, true) // the session's own state reports a home that is full
		}
	}
}

// readStashes notes, for each file, what the user's stashes hold that the turn may have brought back.
func (c *changes) readStashes(git *repository, s *Session) {
	if len(c.Stashes) == 0 {
		return
	}
	left, mayBeApplied := git.stashes(), s.state.has(unstashKind, "")
	for _, old := range c.Stashes {
		if s.stashes.has(stashKind, old.Commit) || !mayBeApplied && hasStash(left, old.Commit) {
			continue
		}
		// A stash that was dropped may have been collected, which must not fail the review.
		tolerant := *git
		for _, m := range []move{{old.Base, old.Commit}, {"", old.Untracked}} {
			for _, name := range tolerant.changedBy(m) {
				c.unstashed[name] = append(c.unstashed[name], m)
			}
		}
	}
}

// withStashes adds to a file each of the user's stashes that brings it nearer to what it is now. Git keeps no record
// of which were applied.
func (c *changes) withStashes(name string, v, now version) version {
	for _, m := range c.unstashed[name] {
		if with := merged(c.at(m.from, name), v, c.at(m.to, name)); distance(with, now) < distance(v, now) {
			v = with
		}
	}
	return v
}

func distance(a, b version) (lines int) {
	for _, edit := range workspace.Edits(a.text, b.text) {
		lines += edit.Added + edit.Removed
	}
	return lines
}
