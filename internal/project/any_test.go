package project

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/workspace"
)

func TestAnyReadsAgainOnlyWhatMayHaveChanged(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string, age time.Duration) {
		file, then := filepath.Join(dir, name), time.Now().Add(-age)
		if os.WriteFile(file, []byte(text), 0o600) != nil || os.Chtimes(file, then, then) != nil {
			t.Fatal("cannot write", name)
		}
	}
	for n := range 60 {
		write(fmt.Sprint(n), "hay", time.Hour)
	}
	root, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	p := &Project{Root: root, Settings: config.Settings{Home: t.TempDir()}}
	expect := func(step string, want bool, wantReads int64, deltas ...*Delta) {
		var reads atomic.Int64
		tree := NewChange(p.Disk(t.Context()), Terms{}, deltas...).After
		got := tree.Any("pin", tree.Paths(), func(_, raw string) bool { return reads.Add(1) > 0 && raw == "pin" })
		if got != want || reads.Load() != wantReads {
			t.Errorf("%s: got %v after %d reads, want %v after %d", step, got, reads.Load(), want, wantReads)
		}
	}
	expect("first", false, 60)
	expect("again", false, 0)
	expect("overlaid", true, 1, Added(p.FileOf("7", "pin")))
	write("7", "hay", 0)
	expect("just written", false, 1)
	expect("still too new to trust", false, 1)
	write("7", "pin", time.Minute)
	expect("edited to the same size", true, 1)
}
