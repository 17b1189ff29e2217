package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestOpenHealsEachPointOfACrash(t *testing.T) {
	id := sample(2).ID
	unpublish := func(s *Store) error { return os.Rename(s.logPath(id), s.stagedPath(id)) }
	for name, c := range map[string]struct {
		crash func(*Store) error
		want  []int
	}{
		"half staged": {
			func(s *Store) error { return s.stage(sample(9).ID, []byte(`{"id":`)) }, []int{1, 2, 3},
		},
		"half rewritten": {
			func(s *Store) error { return s.stage(id+".rewrite", []byte(`{"id":`)) }, []int{1, 2, 3},
		},
		"committed, unpublished": {unpublish, []int{1, 2, 3}},
		"pruned, not yet removed": {func(s *Store) error {
			must(t, unpublish(s))
			_, err := s.db.Exec("DELETE FROM audits WHERE id = ?", id)
			return err
		}, []int{1, 3}},
		"files lost to a power cut": {func(s *Store) error {
			must(t, os.Remove(s.logPath(id)))
			return os.Truncate(s.logPath(sample(3).ID), 0)
		}, []int{1, 2, 3}},
		"log folder deleted": {
			func(s *Store) error { return os.RemoveAll(filepath.Join(s.home, logsName)) }, []int{1, 2, 3},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, t.TempDir())
			must(t, s.Save(t.Context(), sample(1), sample(2), sample(3)))
			must(t, c.crash(s))
			wantRecorded(t, open(t, s.home), c.want...)
		})
	}
}

func TestFailedSaveLeavesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Save(t.Context(), sample(1)))
	escaping := sample(3)
	escaping.ID = "a/../../b"
	for _, bad := range []audit.Record{sample(1), escaping, {}} {
		if s.Save(t.Context(), sample(2), bad) == nil {
			t.Errorf("a record with the id %q was saved", bad.ID)
		}
		wantRecorded(t, s, 1)
	}
}

func TestSaveOutlivesItsFolders(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, os.Remove(s.StagingDir()))
	must(t, os.Remove(filepath.Join(s.home, logsName)))
	must(t, s.Save(t.Context(), sample(1)))
	wantRecorded(t, s, 1)
}

// Even audits are old, and are pruned while they are being saved and healed.
func TestSavesOpensAndPrunesAtOnce(t *testing.T) {
	home := t.TempDir()
	old := epoch.Add(-time.Hour)
	var kept []int
	var group sync.WaitGroup
	for worker := range 6 {
		for n := worker*20 + 1; n < worker*20+20; n += 2 {
			kept = append(kept, n)
		}
		group.Go(func() {
			for n := worker * 20; n < worker*20+20; n += 2 {
				s, err := Open(t.Context(), home)
				if err != nil {
					t.Error(err)
					return
				}
				doomed := sample(n)
				doomed.Timestamp = old
				if err = s.Save(t.Context(), doomed, sample(n+1)); err == nil {
					_, err = s.Prune(t.Context(), epoch)
				}
				if err := cmp.Or(err, s.Close()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	wantRecorded(t, open(t, home), kept...)
}

func TestRowsAndFilesAgreeAfterAnyHistory(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s, err := Open(t.Context(), t.TempDir())
		must(t, err)
		defer s.Close()
		var kept []int
		for n, step := range rapid.SliceOfN(rapid.IntRange(0, 4), 1, 12).Draw(r, "steps") {
			record := sample(n)
			switch step {
			case 0:
				must(t, s.Save(t.Context(), record))
				kept = append(kept, n)
			case 1: // killed after the commit
				must(
					t,
					s.write(t.Context(), func(tx *sql.Tx) error { return s.insert(tx, &record, new(bytes.Buffer)) }),
				)
				kept = append(kept, n)
			case 2: // killed before it
				must(t, s.stage(record.ID, []byte("{")))
			case 3:
				_, err := s.Prune(t.Context(), sample(n-2).Timestamp)
				must(t, err)
				kept = slices.DeleteFunc(kept, func(k int) bool { return k < n-2 })
			case 4:
				must(t, s.heal(t.Context()))
			}
		}
		must(t, s.heal(t.Context()))
		wantRecorded(t, s, kept...)
	})
}
