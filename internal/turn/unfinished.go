package turn

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"time"

	"github.com/auditgate/auditgate/internal/workspace"
)

// commandTime is how long after a shell command's start a change still counts as that command's.
const commandTime = 5 * time.Second

// noteActivity records until when changes are the agent's, should its turn never reach an end.
func (s *Session) noteActivity(lasting time.Duration) error {
	return s.state.write(activeKind, "", time.Now().Add(lasting))
}

// carryOver keeps the snapshots of a turn that a prompt has cut short, so that its work is judged with the next one's.
func (s *Session) carryOver(ctx context.Context, until time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	shots := readAll[snapshot](s.state, treeKind)
	s.state.remove(treeKind)
	var errs []error
	for _, shot := range shots {
		if !shot.At.IsZero() && s.addUsersWork(ctx, &shot, until) {
			errs = append(errs, s.state.write(treeKind, shot.Top, shot))
		}
	}
	return errors.Join(errs...)
}

// addUsersWork adds to a snapshot what has changed since the agent stopped. It fails if the user has moved HEAD too.
func (s *Session) addUsersWork(ctx context.Context, shot *snapshot, until time.Time) bool {
	root, err := workspace.Open(shot.Top)
	if err != nil {
		return false
	}
	defer root.Close()
	git := &repository{ctx: ctx, root: root}
	lastMove := git.try("log", "--walk-reflogs", "--max-count=1", "--date=unix", "--format=%gd")
	if len(lastMove) > len("HEAD@{}") {
		if at, _ := strconv.ParseInt(lastMove[len("HEAD@{"):len(lastMove)-1], 10, 64); at > until.Unix() {
			return false
		}
	}
	now, err := takeSnapshot(ctx, shot.Top, 0)
	if shot.Dirty == nil {
		shot.Dirty = map[string]kept{}
	}
	for name, version := range now.Dirty {
		info, err := root.Lstat(name)
		if err == nil && info.ModTime().After(until) && !s.state.has(editKind, filepath.Join(shot.Top, name)) {
			shot.Dirty[name] = version
		}
	}
	return err == nil
}
