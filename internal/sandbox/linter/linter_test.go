package linter_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/sandbox/linter"
	"github.com/auditgate/auditgate/internal/workspace"
)

func TestAProgramInTheProjectIsConfined(t *testing.T) {
	project, outside := t.TempDir(), t.TempDir()
	const script = "#!/bin/sh\necho $(cat \"$1\" \"$2\") $PRIVATE > out.json\n"
	for name, content := range map[string]string{
		project + "/tool": script, outside + "/tool": script, project + "/a.py": "source ", outside + "/notes": "notes",
	} {
		if err := os.WriteFile(name, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	root, err := workspace.Open(project)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	t.Setenv("PRIVATE", "variable")
	for folders, want := range map[string]string{project: "source\n",
		project + ":" + outside: "source notes variable\n"} {
		t.Setenv("PATH", folders+":"+sandbox.SystemPath)
		tool, err := linter.Open(root, "tool")
		if errors.Is(err, sandbox.ErrUnavailable) {
			t.Skip(err)
		}
		if err != nil {
			t.Fatal(err)
		}
		file, unoffered := tool.Offer("a.py")
		got, err := tool.Report(t.Context(), time.Minute, nil, file, filepath.Join(outside, "notes"))
		if err := errors.Join(unoffered, err, tool.Close()); err != nil || string(got) != want {
			t.Errorf("with %s: got %q, %v", folders, got, err)
		}
	}
}
