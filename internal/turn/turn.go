// Package turn knows what a coding agent has changed since its turn began, and
// how often it was sent back.
//
// The beginning is a snapshot of each work tree that the agent works in. It lies
// in auditgate's home, with its secrets masked: nothing is written to a
// repository. Where no snapshot was taken, HEAD stands in for it.
package turn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	// snapshotTime keeps a slow git from holding up a prompt or an edit.
	snapshotTime = 10 * time.Second
	// mostNested bounds the submodules and nested repositories that are watched before the agent names them.
	mostNested = 16
)

// Session is one conversation with an agent. Several processes may use it at once.
type Session struct {
	state state
	// stashes is shared by all sessions, since a stash outlives the one that made it.
	stashes state
	// folders are where the agent works, the likeliest place first.
	folders []string
}

// Open returns the session that a client knows by an id. It does no I/O.
func Open(home, client, id string, folders []string) *Session {
	stashes := state(filepath.Join(home, "agent_stashes"))
	return &Session{state: stateOf(home, client, id), stashes: stashes, folders: folders}
}

// Begin starts a turn at the user's prompt.
func (s *Session) Begin(ctx context.Context, prompt string) error {
	if strings.Contains(prompt, objectionStart) {
		return nil // some clients hand the gate's own objection on as a prompt
	}
	s.state.forgetOthers()
	s.state.remove(roundsKind)
	var err error
	if until, isUnfinished := read[time.Time](s.state.file(activeKind, "")); isUnfinished {
		err = s.carryOver(ctx, until)
	} else {
		s.state.remove(treeKind)
	}
	return errors.Join(err, s.state.write(promptKind, "", true), s.watch(ctx, s.tops()))
}

// BeforeEdit notes the files that a tool is about to write.
func (s *Session) BeforeEdit(ctx context.Context, paths []string) error {
	tops := s.tops()
	var errs []error
	for _, path := range paths {
		file := s.locate(path)
		if top := topOf(file); top != "" && (slices.Contains(tops, top) || !isUserHome(top)) {
			tops, errs = append(tops, top), append(errs, s.noteEdit(top, file), s.state.write(writtenKind, file, true))
		}
	}
	if len(tops) == 0 {
		return nil
	}
	return errors.Join(append(errs, s.noteActivity(), s.watch(ctx, tops))...)
}

// BeforeCommand notes the work trees of the project that a shell command names. The others may be another agent's.
func (s *Session) BeforeCommand(ctx context.Context, command Command) error {
	const mostWords = 200
	own := s.tops()
	if len(own) == 0 {
		return nil
	}
	tops := slices.Clone(own)
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;&|<>()=", r) }
	words := strings.FieldsFunc(command.Text, isBreak)
	for _, word := range words[:min(len(words), mostWords)] {
		top := topOf(s.locate(word))
		isRelated := func(mine string) bool {
			return isWithin(mine, top) || workspace.CommonDirOf(mine) == workspace.CommonDirOf(top)
		}
		if top != "" && !slices.Contains(tops, top) && slices.ContainsFunc(own, isRelated) {
			tops = append(tops, top)
		}
	}
	errs := []error{s.state.write(commandKind, command.key(), true), s.noteActivity()}
	for sign, of := range map[string]kind{"worktree add": worktreeKind, "stash": unstashKind} {
		if strings.Contains(command.Text, sign) {
			errs = append(errs, s.state.write(of, "", true))
		}
	}
	return errors.Join(append(errs, s.watch(ctx, tops))...)
}

// watch takes a snapshot of each work tree that has none, and of the repositories inside it.
func (s *Session) watch(ctx context.Context, tops []string) error {
	ctx, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	nested, err := s.watchEach(ctx, tops)
	_, nestedErr := s.watchEach(ctx, nested[:min(len(nested), mostNested)])
	return errors.Join(err, nestedErr)
}

func (s *Session) watchEach(ctx context.Context, tops []string) (nested []string, err error) {
	tops = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(tops))), func(top string) bool {
		return s.state.has(treeKind, top)
	})
	var lastWhile time.Duration
	if !s.state.has(promptKind, "") {
		lastWhile = beforeFirstEdit
	}
	inside, errs := make([][]string, len(tops)), make([]error, len(tops))
	parallel.Each(tops, func(i int, top string) {
		shot, err := takeSnapshot(ctx, top, lastWhile)
		for _, name := range shot.Nested {
			dir := filepath.Join(top, name)
			if topOf(dir) == dir && workspace.CommonDirOf(dir) != workspace.CommonDirOf(top) {
				inside[i] = append(inside[i], dir)
			}
		}
		// One that failed is kept too, so that each later edit does not wait for it again.
		errs[i] = errors.Join(err, s.state.write(treeKind, top, shot))
	})
	return slices.Concat(inside...), errors.Join(errs...)
}

func (s *Session) tops() []string {
	var tops []string
	for _, folder := range s.folders {
		if top := topOf(workspace.Resolve(folder)); top != "" {
			tops = append(tops, top)
		}
	}
	return tops
}

func (s *Session) locate(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.folders[0], path)
	}
	return workspace.Resolve(path)
}

// topOf returns the work tree that holds a path, or "".
func topOf(path string) string {
	for ; ; path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
		if path == filepath.Dir(path) {
			return ""
		}
	}
}

func isWithin(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// isUserHome knows a repository of dotfiles, below which lie the agent's own notes and everything else.
func isUserHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && workspace.Resolve(home) == dir
}
