package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestMigrationIsAllOrNothing(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Save(t.Context(), sample(1)))
	const next = "ALTER TABLE audits ADD COLUMN note TEXT"
	if s.migrate(t.Context(), append(migrations(), next, "NO SUCH STATEMENT")) == nil {
		t.Fatal("a broken migration passed")
	}
	wantRecorded(t, open(t, s.home), 1)
	must(t, s.migrate(t.Context(), append(migrations(), next)))
	wantRecorded(t, s, 1)
	if _, err := Open(t.Context(), s.home); !errors.Is(err, errNewer) {
		t.Errorf("opening the migrated home: %v", err)
	}
}

func TestAnotherProgramsDatabaseIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), databaseName)
	db, err := sql.Open("sqlite3", path)
	must(t, err)
	_, err = db.Exec("CREATE TABLE audits (verdict TEXT)")
	must(t, errors.Join(err, db.Close()))
	before, err := os.ReadFile(path)
	must(t, err)
	if _, err := Open(t.Context(), filepath.Dir(path)); !errors.Is(err, errForeign) {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the database was changed")
	}
}

func TestLostDatabaseIsRebuiltFromTheLog(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Save(t.Context(), sample(1), sample(2)))
	must(t, errors.Join(s.Close(), os.Remove(s.databasePath())))
	document, err := os.ReadFile(s.logPath(sample(2).ID))
	must(t, err)
	must(t, os.WriteFile(s.logPath(sample(2).ID), append([]byte("\uFEFF"), document...), privateFile))
	must(t, os.WriteFile(s.logPath("a copy"), document, privateFile))
	must(t, os.WriteFile(s.logPath("cut"), document[:50], privateFile))

	list, err := open(t, s.home).List(t.Context(), Filter{})
	must(t, err)
	if len(list) != 2 || list[0].ID != sample(2).ID || list[0].Blocking != 1 {
		t.Errorf("got %+v", list)
	}
}

func TestEverythingIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	home := t.TempDir()
	must(t, os.Chmod(home, 0o755))
	must(t, open(t, home).Save(t.Context(), sample(1)))
	must(t, filepath.Walk(home, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAChangeOfFormatOneIsFoundByItsFiles(t *testing.T) {
	s := open(t, t.TempDir())
	change := sample(1)
	change.Path, change.Category = "", audit.RecordChange
	change.SubmittedContent = "--- a/src/old.py\n+++ /dev/null\n" +
		"--- /dev/null\n+++ b/my app.py\n@@ -0,0 +1,1 @@\n+A = 1\n"
	must(t, s.Save(t.Context(), change))
	_, err := s.db.Exec("UPDATE audits SET other_paths = ''")
	must(t, errors.Join(err, s.write(t.Context(), func(tx *sql.Tx) error { return fillLists(t.Context(), tx) })))
	for path, want := range map[string]int{"src": 1, "my app.py": 1, "app.py": 0, "sr": 0} {
		if list, err := s.List(t.Context(), Filter{Path: path}); err != nil || len(list) != want {
			t.Errorf("%s selects %v, %v", path, list, err)
		}
	}
}
