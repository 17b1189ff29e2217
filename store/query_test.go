package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestFilters(t *testing.T) {
	s := open(t, t.TempDir())
	a, b, c := sample(1), sample(2), sample(3)
	b.Status, b.Path, b.Name, b.Model = audit.Approved, "src2/a_b.go", strings.Repeat("雪", 500), "qwen"
	c.Project, c.Path, c.Language = "/other", "src/deep/x.go", audit.Go
	must(t, s.Save(t.Context(), c, a, b))
	for filter, want := range map[Filter]string{
		{}: "321", {Limit: 2}: "32", {Status: audit.Approved}: "2", {Project: "/other"}: "3",
		{Task: "cart"}: "31", {Task: b.Name}: "2", {Task: "' OR ''='"}: "",
		{Path: "src"}: "31", {Path: "src/"}: "31", {Path: "src/app.py"}: "1", {Path: "src/app"}: "", {Path: "%"}: "",
		{Language: audit.Go}: "3", {Model: "qwen"}: "2", {Model: "none"}: "31",
		{Since: b.Timestamp}: "32", {Until: b.Timestamp}: "1",
	} {
		list, err := s.List(t.Context(), filter)
		must(t, err)
		got := ""
		for _, summary := range list {
			got += strings.TrimPrefix(summary.ID, "aaaa-00000")
			if !slices.Equal(summary.Rules, []string{"process", "hint"}) {
				t.Errorf("rules: %v", summary.Rules)
			}
		}
		if got != want {
			t.Errorf("%+v selects %q, want %q", filter, got, want)
		}
	}
}

func TestGetByPartOfAnID(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Save(t.Context(), sample(11), sample(21), sample(300)))
	for id, want := range map[string]error{
		"aaaa-000021": nil, "021": nil, "AAAA-00002\n": nil,
		"aaaa": ErrAmbiguous, "1": ErrAmbiguous, "": ErrNotFound, "%": ErrNotFound, "0002": ErrNotFound,
	} {
		if got, err := s.Get(t.Context(), id); !errors.Is(err, want) || err == nil && got.ID != sample(21).ID {
			t.Errorf("Get(%q) = %q, %v; want %v", id, got.ID, err, want)
		}
	}
}

func spend(t *testing.T, s *Store, record audit.Record, at time.Time) {
	err := s.SaveAttempt(t.Context(), record.Task, func(before audit.Attempts) (audit.Record, audit.Attempts) {
		return record, audit.Attempts{Spent: before.Spent + 1, LastAt: at}
	})
	if err != nil {
		t.Error(err)
	}
}

func wantSpent(t *testing.T, s *Store, task audit.Task, want int) {
	t.Helper()
	if got, err := s.Attempts(t.Context(), task); err != nil || got.Spent != want {
		t.Errorf("%v has spent %d, want %d (%v)", task, got.Spent, want, err)
	}
}

func TestAttemptsAreCountedOnceEach(t *testing.T) {
	home, task := t.TempDir(), sample(0).Task
	stores := []*Store{open(t, home), open(t, home)}
	var group sync.WaitGroup
	for n := range 20 {
		group.Go(func() { spend(t, stores[n%2], sample(n), epoch) })
	}
	group.Wait()
	s := stores[0]
	wantSpent(t, s, task, 20)
	startAfresh := func(audit.Attempts) (audit.Record, audit.Attempts) { return sample(20), audit.Attempts{} }
	must(t, s.SaveAttempt(t.Context(), task, startAfresh))
	wantSpent(t, s, task, 0)
}

func TestResetKeepsToItsProject(t *testing.T) {
	s := open(t, t.TempDir())
	tasks := []audit.Task{
		{Project: "/a", Name: "x"},
		{Project: "/a", Name: "y"},
		{Project: "/a", Name: "z"},
		{Project: "/b", Name: "x"},
	}
	for n, task := range tasks {
		record := sample(n)
		record.Task = task
		spend(t, s, record, epoch)
	}
	for i, task := range []audit.Task{tasks[0], {Project: "/a"}} {
		if count, err := s.Reset(t.Context(), task); err != nil || count != i+1 {
			t.Errorf("Reset(%v) = %d, %v", task, count, err)
		}
	}
	wantSpent(t, s, tasks[3], 1)
}

func TestPrune(t *testing.T) {
	s := open(t, t.TempDir())
	var records []audit.Record
	for n := range pruneBatch + 10 {
		records = append(records, sample(n))
	}
	must(t, s.Save(t.Context(), records...))
	must(t, s.CachePut(t.Context(), "key", []byte("review")))
	_, err := s.db.Exec("DELETE FROM audits WHERE id = ?", sample(0).ID) // leaves a stray file
	must(t, err)

	before := sample(pruneBatch + 9).Timestamp
	expected, err := s.Prunable(t.Context(), before)
	must(t, err)
	pruned, err := s.Prune(t.Context(), before)
	if err != nil || pruned != expected || pruned != (Pruned{Audits: pruneBatch + 8}) {
		t.Errorf("pruned %+v, expected %+v: %v", pruned, expected, err)
	}
	wantRecorded(t, open(t, s.home), pruneBatch+9)
	if info, err := os.Stat(s.databasePath()); err != nil || info.Size() > 100<<10 {
		t.Errorf("the database kept its size: %d, %v", info.Size(), err)
	}
	if value, found, _ := s.CacheGet(t.Context(), "key"); !found || string(value) != "review" {
		t.Errorf("a new review was lost: %q", value)
	}
}

func TestPruningEverythingKeepsLiveCountsAndPositions(t *testing.T) {
	s := open(t, t.TempDir())
	spend(t, s, sample(1), time.Now())
	must(t, s.CachePut(t.Context(), "key", nil))
	posted, err := s.Latest(t.Context())
	must(t, err)
	if pruned, err := s.Prune(t.Context(), time.Now().AddDate(9, 0, 0)); err != nil || pruned != (Pruned{1, 1}) {
		t.Errorf("pruned %+v: %v", pruned, err)
	}
	wantSpent(t, s, sample(1).Task, 1)
	must(t, s.Save(t.Context(), sample(2)))
	if entries, err := s.Between(t.Context(), posted, posted+9, 9); err != nil || len(entries) != 1 {
		t.Errorf("the audit after the prune is behind the cursor: %v, %v", entries, err)
	}
}
