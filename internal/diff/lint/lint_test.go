package lint

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/workspace"
)

func lintIn(t *testing.T, files map[string]string, offset int) Report {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	root, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	found, err := File(t.Context(), root, config.Policy{}, "app.py", offset)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestPagesWithoutRuff(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	files := map[string]string{"app.py": strings.Repeat("eval(input())\n", pageFindings+5)}
	first := lintIn(t, files, 0)
	last := lintIn(t, files, first.NextOffset)
	if len(first.Findings) != pageFindings || len(last.Findings) != 5 || last.NextOffset != 0 ||
		last.Findings[0].Line != pageFindings+1 {
		t.Errorf("pages:\n%s\n%s", &first, &last)
	}
	if !strings.Contains(first.String(), "ruff is not installed") {
		t.Errorf("the report does not say what it lacks: %s", &first)
	}
}

func TestRuffIgnoresTheProjectsSettings(t *testing.T) {
	if _, err := exec.LookPath("ruff"); err != nil {
		t.Skip("ruff is not installed")
	}
	found := lintIn(t,
		map[string]string{"app.py": "import json  # noqa\n", "ruff.toml": "fix = true\n[lint]\nignore = [\"F\"]\n"}, 0)
	if !strings.Contains(found.String(), "app.py:1 [ruff/F401] advice") {
		t.Errorf("got %s", &found)
	}
}
