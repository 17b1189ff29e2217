package turn

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// keepStateFor is how long the files of a session that never came back are kept.
const keepStateFor = 7 * 24 * time.Hour

// state is the folder of one session. Each fact has a file of its own, so that hooks which run at once lose none.
type state string

// kind is what a file of the state holds.
type kind string

const (
	treeKind     kind = "tree"     // a snapshot, by its work tree
	editKind     kind = "edit"     // a file before the agent's first edit, by its path
	roundsKind   kind = "rounds"   // by the agent
	promptKind   kind = "prompt"   // the client reports its user's prompts
	worktreeKind kind = "worktree" // the agent has added a work tree
	activeKind   kind = "active"   // the agent has used a tool since its work was last judged
	toldKind     kind = "told"     // the user knows that a folder is in no repository
	commandKind  kind = "command"  // a shell command whose end has not been reported
	writtenKind  kind = "written"  // one of the agent's tools writes a file, by its path
	leftOutKind  kind = "left"     // what an interrupted turn may have done that will not be judged
	unstashKind  kind = "unstash"  // a command may have applied a stash
	stashKind    kind = "stash"    // an agent made a stash, by its commit
)

func stateOf(home, client, id string) state {
	return state(filepath.Join(home, "hooks", shortHash(client+"\x00"+id)))
}

func shortHash(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

func (s state) file(of kind, key string) string {
	return filepath.Join(string(s), string(of)+"-"+shortHash(key))
}

func (s state) files(of kind) []string {
	entries, _ := os.ReadDir(string(s)) // a new session has no folder
	var files []string
	for _, entry := range entries {
		// A longer name is that of a file which is still being written.
		if key, found := strings.CutPrefix(entry.Name(), string(of)+"-"); found && len(key) == len(shortHash("")) {
			files = append(files, filepath.Join(string(s), entry.Name()))
		}
	}
	return files
}

func (s state) has(of kind, key string) bool {
	_, err := os.Stat(s.file(of, key))
	return err == nil
}

// write uses gob, since JSON would change a file name that is not UTF-8.
func (s state) write(of kind, key string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(s.file(of, key), &data)
}

// read takes a damaged file for a missing one.
func read[T any](file string) (value T, found bool) {
	data, err := os.ReadFile(file)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil {
		return *new(T), false
	}
	return value, true
}

func readAll[T any](s state, of kind) []T {
	var values []T
	for _, file := range s.files(of) {
		if value, found := read[T](file); found {
			values = append(values, value)
		}
	}
	return values
}

func (s state) remove(kinds ...kind) {
	for _, of := range kinds {
		for _, file := range s.files(of) {
			_ = os.Remove(file) // the next write to this folder reports what is wrong with it
		}
	}
}

// forgetOthers deletes the sessions that have long been idle.
func (s state) forgetOthers() {
	dir := filepath.Dir(string(s))
	entries, _ := os.ReadDir(dir) // tidying is never worth a failure
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepStateFor {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
