// Package projecttest makes changes for the tests of a stage.
package projecttest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Deleted is the content of a file that a change deletes.
const Deleted = "(deleted)\n"

// Change writes a project into a scratch folder as it is after the change, and
// returns that change. after holds only the files that differ.
func Change(t testing.TB, before, after map[string]string) *project.Change {
	t.Helper()
	dir, onDisk := t.TempDir(), map[string]string{}
	maps.Copy(onDisk, before)
	maps.Copy(onDisk, after)
	for name, content := range onDisk {
		if content != Deleted {
			write(t, filepath.Join(dir, name), content)
		}
	}
	root, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	p := &project.Project{Root: root, Settings: config.Settings{Home: t.TempDir()}, Cache: new(project.Cache)}
	disk := p.Disk(t.Context())
	var deltas []*project.Delta
	for _, name := range slices.Sorted(maps.Keys(after)) {
		deltas = append(deltas, project.NewDelta(func() *project.File {
			if content, existed := before[name]; existed {
				return p.FileOf(name, content)
			}
			return nil
		}, disk.File(name)))
	}
	return project.NewChange(disk, project.Terms{}, deltas...)
}

func write(t testing.TB, file, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
