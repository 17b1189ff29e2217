package project

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/config"
)

func TestAStoredValueOutlivesTheProcessButNotDamage(t *testing.T) {
	home, computed := t.TempDir(), 0
	length := func(content string) int {
		return Stored(&Project{Settings: config.Settings{Home: home}}, "length", content, func() int {
			computed++
			return len(content)
		})
	}
	first := length("abc")
	if again := length("abc"); first != 3 || again != 3 || computed != 1 {
		t.Fatalf("computed %d times", computed)
	}
	files, _ := filepath.Glob(filepath.Join(home, "cache", "*", "*", "*"))
	data, _ := os.ReadFile(files[0])
	data[3] += 2 // the value itself
	if err := os.WriteFile(files[0], data, 0o600); err != nil {
		t.Fatal(err)
	}
	if length("abc") != 3 || length("ab") != 2 || computed != 3 {
		t.Errorf("computed %d times", computed)
	}
}

func TestTidyKeepsTheNewestThatFit(t *testing.T) {
	shelf := t.TempDir()
	for age, name := range []string{"new", "middle", "old"} {
		file, when := filepath.Join(shelf, name), time.Now().Add(-time.Duration(age)*time.Hour)
		if os.WriteFile(file, make([]byte, 10), 0o600) != nil || os.Chtimes(file, when, when) != nil {
			t.Fatal("could not write", file)
		}
	}
	tidy(shelf, 25)
	if left, _ := os.ReadDir(shelf); len(left) != 2 || left[0].Name() != "middle" || left[1].Name() != "new" {
		t.Errorf("left %v", left)
	}
}

func TestAShelfIsTidiedAtFirstAndThenSeldom(t *testing.T) {
	shelf := t.TempDir()
	var due []int
	for write := 1; write <= 20; write++ {
		if isDueTidying(shelf, tidyEvery/8) {
			due = append(due, write)
		}
	}
	if !slices.Equal(due, []int{1, 8, 16}) {
		t.Errorf("tidied at the writes %v", due)
	}
}
