package explore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
	"github.com/auditgate/auditgate/internal/workspace"
)

const oneClaim = `[{"path": "db.py", "line": 1, "quote": "run(name)", "attack": "name is SQL", "cwe": 89, ` +
	`"severity": "high", "fix": "bind it"}]`

func repository(t *testing.T) *workspace.Root {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"repo/app.py": strings.Repeat("import db  # and a long remark to fill the page\n", 400),
		"repo/db.py":  "run(name)\n", "outside.txt": "outside_marker",
	} {
		_ = os.Mkdir(filepath.Join(dir, "repo"), 0o755)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	root, err := workspace.Open(filepath.Join(dir, "repo"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return root
}

func turnReply(findings, action, target string) string {
	return fmt.Sprintf(`{"findings": %s, "action": %q, "target": %q, "line": 1}`, findings, action, target)
}

func TestTheModelExploresInsideTheRootAndItsWindow(t *testing.T) {
	script := []string{
		turnReply("[]", "read", "../outside.txt"),
		turnReply("[]", "grep", `run\(`),
		turnReply(oneClaim, "finish", ""),
		turnReply(oneClaim, "finish", ""),
	}
	var server *llmtest.Server
	server = llmtest.New(t,
		func(llmtest.Chat) llmtest.Reply { return llmtest.Reply{Content: script[len(server.Chats())-1]} })
	server.Resize(2048, 1)
	outcome, err := Review(t.Context(), repository(t),
		Options{Model: server.Client(), MaxTurns: 40, Focus: []string{"app.py", "db.py"}})
	if err != nil || !outcome.Finished || outcome.Turns != 4 || len(outcome.Findings) != 1 ||
		outcome.Findings[0].CWE != 89 {
		t.Fatalf("outcome = %+v, %v", outcome, err)
	}
	for i, want := range []string{"The page is cut here", "outside the project", "db.py:1", `read "db.py"`} {
		if user := server.Chats()[i].User; !strings.Contains(user, want) || strings.Contains(user, "outside_marker") {
			t.Errorf("turn %d lacks %q:\n%s", i+1, want, user)
		}
	}
}

func TestAReviewThatDoesNotFinishSaysSo(t *testing.T) {
	for maxTurns, wantTurns := range map[int]int{2: 2, 40: 1 + patienceRounds} {
		server := llmtest.New(t, llmtest.Say(turnReply("[]", "read", "db.py")))
		outcome, err := Review(t.Context(), repository(t), Options{Model: server.Client(), MaxTurns: maxTurns})
		if err != nil || outcome.Finished || outcome.Turns != wantTurns {
			t.Errorf("with %d turns: outcome = %+v, %v", maxTurns, outcome, err)
		}
	}
}

func TestPrioritiseTakesOnlyRealFiles(t *testing.T) {
	prioritise := func(reply string) ([]string, error) {
		return Prioritise(t.Context(), llmtest.New(t, llmtest.Say(reply)).Client(), "a survey",
			[]string{"app.py", "db.py"})
	}
	if focus, err := prioritise(`{"files": ["db.py", "db.py"]}`); err != nil || len(focus) != 1 || focus[0] != "db.py" {
		t.Errorf("focus = %v, %v", focus, err)
	}
	if _, err := prioritise(`{"files": ["../outside.txt"]}`); !errors.Is(err, llm.ErrNonsense) {
		t.Errorf("an invented file gave %v", err)
	}
}

func TestClaudeRunsElsewhereWithItsOwnToolsOff(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for claude is a shell script")
	}
	bin, root := t.TempDir(), repository(t)
	script := fmt.Sprintf("#!/bin/sh\nprintf '[%%s]' \"$PWD\" \"$@\" > '%s/call'\n"+
		`echo '{"subtype": "success", "num_turns": 3, "structured_output": {"findings": %s}}'`+"\n", bin, oneClaim)
	if err := os.WriteFile(filepath.Join(bin, "claude"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	outcome, err := Review(t.Context(), root, Options{Backend: BackendClaude, MaxTurns: 7, MaxBudgetUSD: 0.5})
	if err != nil || !outcome.Finished || outcome.Turns != 3 || len(outcome.Findings) != 1 {
		t.Fatalf("outcome = %+v, %v", outcome, err)
	}
	call, _ := os.ReadFile(filepath.Join(bin, "call"))
	for _, want := range []string{
		"[--tools][]", "[--strict-mcp-config]", "[--setting-sources][user]", "[--max-turns][7]",
		"[--max-budget-usd][0.5]",
	} {
		if !strings.Contains(string(call), want) || strings.Contains(string(call), "["+root.Dir()) {
			t.Errorf("the call lacks %s, or ran in the repository: %s", want, call)
		}
	}
}
