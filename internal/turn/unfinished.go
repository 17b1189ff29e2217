package turn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Command is a shell command of the agent's.
type Command struct {
	// ID is the client's name for this run of it, if it gives one.
	ID, Text string
	// Background says that the client lets it run on after the tool has answered.
	Background bool
}

func (c Command) key() string {
	if c.ID != "" {
		return c.ID
	}
	return c.Text
}

func (c Command) mayRunOn() bool {
	otherUses := strings.NewReplacer("&&", "", ">&", "", "&>", "", "|&", "")
	return c.Background || strings.Contains(otherUses.Replace(c.Text), "&")
}

// AfterCommand notes that what changes from now on is no longer that command's work.
func (s *Session) AfterCommand(ctx context.Context, command Command) error {
	if command.mayRunOn() || !s.state.has(commandKind, command.key()) {
		return nil
	}
	if strings.Contains(command.Text, "stash") {
		for _, shot := range readAll[snapshot](s.state, treeKind) {
			s.noteStashes(ctx, &shot, time.Now())
		}
	}
	if err := s.noteActivity(); err != nil {
		return err
	}
	return os.Remove(s.state.file(commandKind, command.key()))
}

// ExpectUnseenCommands is for a client that does not report its shell: until Abort, any command may be running.
func (s *Session) ExpectUnseenCommands() error {
	return errors.Join(s.noteActivity(), s.state.write(commandKind, "", true), s.state.write(unstashKind, "", true))
}

// Abort notes that the client has stopped the agent, and its commands with it.
func (s *Session) Abort() error {
	if len(s.state.files(commandKind)) == 0 {
		return nil
	}
	if err := s.noteActivity(); err != nil {
		return err
	}
	s.state.remove(commandKind)
	return nil
}

// noteActivity records until when changes are the agent's, should its turn never reach an end.
func (s *Session) noteActivity() error { return s.state.write(activeKind, "", time.Now()) }

// carryOver keeps the snapshots of a turn that a prompt has cut short, so that its work is judged with the next one's.
func (s *Session) carryOver(ctx context.Context, until time.Time) error {
	if len(s.state.files(commandKind)) > 0 {
		return nil // a command may still be running, so all that has changed may be its work
	}
	ctx, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	shots := readAll[snapshot](s.state, treeKind)
	s.state.remove(treeKind)
	var errs []error
	leaveOut := func(format string, args ...any) {
		what := fmt.Sprintf(format, args...)
		errs = append(errs, s.state.write(leftOutKind, what, what))
	}
	for _, shot := range shots {
		if shot.At.IsZero() {
			continue
		}
		s.noteStashes(ctx, &shot, until)
		names, err := s.addUsersWork(ctx, &shot, until)
		if err != nil {
			leaveOut("what the interrupted turn committed or wrote through the shell in %s: %v", shot.Top, err)
			continue
		}
		if len(names) > 0 {
			leaveOut("%s, changed after the interrupted turn's last tool and so taken for your work", words.Some(names))
		}
		errs = append(errs, s.state.write(treeKind, shot.Top, shot))
	}
	return errors.Join(errs...)
}

// addUsersWork adds to a snapshot what has changed since the agent stopped, and names the source among that.
// It fails if the user has moved HEAD too.
func (s *Session) addUsersWork(ctx context.Context, shot *snapshot, until time.Time) (source []string, _ error) {
	root, err := workspace.Open(shot.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	git := &repository{ctx: ctx, root: root}
	lastMove := git.try("log", "--walk-reflogs", "--max-count=1", "--date=unix", "--format=%gd")
	if len(lastMove) > len("HEAD@{}") {
		if at, _ := strconv.ParseInt(lastMove[len("HEAD@{"):len(lastMove)-1], 10, 64); at > until.Unix() {
			return nil, errors.New("HEAD was moved afterwards")
		}
	}
	now, err := takeSnapshot(ctx, shot.Top, 0)
	if shot.Dirty == nil {
		shot.Dirty = map[string]kept{}
	}
	for _, name := range slices.Sorted(maps.Keys(now.Dirty)) {
		info, err := root.Lstat(name)
		if err == nil && info.ModTime().After(until) && !s.state.has(writtenKind, filepath.Join(shot.Top, name)) {
			if shot.Dirty[name] = now.Dirty[name]; isSource(name) {
				source = append(source, name)
			}
		}
	}
	return source, err
}
