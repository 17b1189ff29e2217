package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	evalCode     = "VALUE = eval(input())\n"
	allowingEval = "[[allow]]\nrule = \"dynamic-code\"\nreason = \"a calculator\"\n"
)

func (s *sandbox) git(t *testing.T, args ...string) {
	t.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.test"}, args...)...)
	git.Dir, git.Env = s.root, s.env
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (s *sandbox) commitAll(t *testing.T) {
	t.Helper()
	s.git(t, "init", "-q")
	s.git(t, "add", "-A")
	s.git(t, "commit", "-qm", "Change", "--allow-empty")
}

// hook sends one event, which must get exit status 0 and one JSON object.
func (s *sandbox) hook(t *testing.T, client, event string) string {
	t.Helper()
	command := s.command(t.Context(), "hook", client)
	command.Stdin = strings.NewReader(event)
	out, err := command.Output()
	if err != nil || !json.Valid(out) {
		t.Fatalf("hook %s: %v\n%s", client, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *sandbox) stop(t *testing.T, session string, continued bool) string {
	t.Helper()
	return s.hook(t, "claude-code",
		fmt.Sprintf(`{"hook_event_name":"Stop","session_id":%q,"stop_hook_active":%t}`, session, continued))
}

func sentBack(reply string) bool { return strings.HasPrefix(reply, `{"decision":"block"`) }

func TestHookDeniesOnlyWhatAnEditIntroduces(t *testing.T) {
	s := newSandbox(t)
	s.write(t, "old.py",
		"from os import system as run\r\n\r\nrun('ls')\r\nLIMIT = 1\r\nif LIMIT:\r\n    NAME = 'a'\r\n")
	s.write(t, ".auditgate.toml", allowingEval+"path = \"scripts/**\"\n")
	s.write(t, "scripts/calc.py", evalCode)
	s.write(t, "half.py", "import os\nNOTE = '''open\nos.system('ls')\n")
	s.write(t, "later.py", "run = print\nrun('ls')\n")
	if err := os.Link(filepath.Join(s.root, ".auditgate.toml"), filepath.Join(s.root, "alias.toml")); err != nil {
		t.Fatal(err)
	}
	token := "ghp_" + "Zq8x1LmN4vB7cR2tY5wK9dF3" + "gH6jP0sA1eU4"
	s.write(t, "keys.py", "KEYS = dict(token='"+token+"', tries=1)\n")
	write := func(path, content string) string { return fmt.Sprintf(`{"file_path":%q,"content":%q}`, path, content) }
	edit := func(old, replacement string) string {
		return fmt.Sprintf(`{"file_path":"old.py","old_string":%q,"new_string":%q}`, old, replacement)
	}
	patch := func(body string) string {
		return fmt.Sprintf(`{"command":%q}`, "*** Begin Patch\n"+body+"*** End Patch\n")
	}
	for _, c := range []struct{ name, tool, input, denial string }{
		{"new eval", "Write", write(filepath.Join(s.root, "new", "a.py"), evalCode), "new/a.py:1 [dynamic-code]"},
		{"half written", "Write", write("a.py", "def half(\n"), ""},
		{"half written, with eval", "Write", write("a.py", evalCode+"def half(\n"), "[dynamic-code]"},
		{"half written, then mended", "Write", write("half.py", "import os\nNOTE = 'shut'\nos.system('ls')\n"), ""},
		{
			"an old call made dangerous", "Write",
			write("later.py", "from os import system as run\nrun('ls')\n"),
			"later.py:2 [process]",
		},
		{"emptied", "Write", write("old.py", ""), ""},
		{"prose", "Write", write("notes.md", "```python\n"+evalCode+"```\n"), ""},
		{"script with no extension", "Write", write("bin/tool", "#!/usr/bin/env python3\n"+evalCode), "[dynamic-code]"},
		{"secret in settings", "Write", write("app.yaml", "token: "+token+"\n"), "app.yaml:1 [secret]"},
		{"allowed", "Write", write("scripts/other.py", evalCode), ""},
		{"out of the allowed folder", "Write", write("scripts/../other.py", evalCode), "[dynamic-code]"},
		{"already there", "Edit", edit("run('ls')\nLIMIT = 1", "run('ls')\nLIMIT = 2"), ""},
		{"through an alias", "Edit", edit("LIMIT = 1", "run('pwd')"), "old.py:4 [process]"},
		{"a second copy", "Edit", edit("LIMIT = 1", "run('ls')"), "[process]"},
		{"loosely matched", "replace", edit("if LIMIT:\n  NAME = 'a'", "run('pwd')"), "old.py:5 [process]"},
		{"not matched", "replace", edit("absent", "    x = eval(y)"), "[dynamic-code]"},
		{"not matched, through an alias", "replace", edit("LIMIT=1", "run('pwd')"), "[process]"},
		{"not matched, and harmless", "replace", edit("LIMIT=1", "LIMIT = 2"), ""},
		{"beside an old secret", "Write", write("keys.py", "KEYS = dict(token='"+token+"', tries=2)\n"), ""},
		{
			"several edits", "MultiEdit",
			`{"file_path":"old.py","edits":[{"old_string":"LIMIT = 1","new_string":"X(y)"},` +
				`{"old_string":"X(","new_string":"exec("}]}`,
			"[dynamic-code]",
		},
		{
			"patched", "apply_patch",
			patch("*** Add File: a.py\n+A = 1\n*** Update File: old.py\n" +
				"@@ if LIMIT:\n-    NAME = 'a'\n+    run('pwd')\n"),
			"old.py:6 [process]",
		},
		{
			"moved", "apply_patch",
			patch("*** Update File: old.py\n*** Move to: new.py\n@@\n-LIMIT = 1\n+LIMIT = 2\n"),
			"",
		},
		{
			"moved from its exception", "apply_patch",
			patch("*** Update File: scripts/calc.py\n*** Move to: calc.py\n"),
			"[dynamic-code]",
		},
		{
			"VS Code's replacement", "replace_string_in_file",
			`{"filePath":"old.py","oldString":"LIMIT = 1","newString":"run('pwd')"}`,
			"old.py:4 [process]",
		},
		{
			"VS Code's replacements", "multi_replace_string_in_file",
			`{"replacements":[{"filePath":"old.py","oldString":"LIMIT = 1","newString":"X(y)"},` +
				`{"filePath":"old.py","oldString":"X(","newString":"exec("}]}`,
			"[dynamic-code]",
		},
		{
			"VS Code's insertion", "insert_edit_into_file",
			`{"filePath":"old.py","code":"# ...existing code...\nrun('pwd')\n"}`,
			"[process]",
		},
		{
			"VS Code's insertion by an old call", "insert_edit_into_file",
			`{"filePath":"old.py","code":"run('ls')\nMORE = 1\n"}`,
			"",
		},
		{
			"VS Code's patch", "apply_patch",
			`{"input":"*** Begin Patch\n*** Add File: a.py\n+eval(x)\n*** End Patch"}`,
			"[dynamic-code]",
		},
		{"VS Code on the policy", "create_file", `{"filePath":"file:///any/.auditgate.toml","content":""}`, "owner"},
		{"policy", "Write", write("sub/.AuditGate.toml", ""), "owner"},
		{"policy by a hard link", "Write", write("alias.toml", ""), "owner"},
		{"policy deleted", "apply_patch", patch("*** Delete File: .auditgate.toml\n"), "owner"},
		{
			"moved onto the policy", "apply_patch",
			patch("*** Update File: old.py\n*** Move to: .auditgate.toml\n"),
			"owner",
		},
		{"policy read", "Read", `{"file_path":".auditgate.toml"}`, ""},
	} {
		reply := s.hook(t, "claude-code",
			fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":%q,"tool_input":%s}`, c.tool, c.input))
		denied := strings.Contains(reply, `"permissionDecision":"deny"`) && strings.Contains(reply, c.denial)
		if c.denial == "" && reply != "{}" || c.denial != "" && !denied || strings.Contains(reply, token) {
			t.Errorf("%s: %s", c.name, reply)
		}
	}
	history, err := s.command(t.Context(), "export", "--format", "review").Output()
	logs, _ := filepath.Glob(filepath.Join(s.home, "audit_logs", "*.json"))
	if err != nil || len(history) > 0 || len(logs) == 0 {
		t.Errorf("%d denials are recorded, and export gives %s, %v", len(logs), history, err)
	}
	for _, log := range logs {
		if record, _ := os.ReadFile(log); strings.Contains(string(record), token) {
			t.Errorf("a record holds the token: %s", record)
		}
	}
}

func TestHookSpeaksEachClientsFormat(t *testing.T) {
	s := newSandbox(t)
	s.commitAll(t)
	s.write(t, "a.py", evalCode)
	const bad = `"tool_input":{"file_path":"b.py","content":"eval(x)"}}`
	const good = `"tool_input":{"file_path":"b.py","content":"A = 1"}}`
	const cursor = "\ufeff" + `{"cursor_version":"3.0","workspace_roots":[],"hook_event_name":`
	for _, c := range []struct{ client, event, start string }{
		{"gemini", `{"hook_event_name":"BeforeTool","tool_name":"write_file",` + bad, `{"decision":"deny","reason":"`},
		{"gemini", `{"hook_event_name":"AfterAgent"}`, `{"decision":"deny","reason":"`},
		{"codex", `{"hook_event_name":"Stop"}`, `{"decision":"block","reason":"`},
		{"codex", `{"hook_event_name":"PermissionRequest","tool_name":"Write",` + good, `{}`},
		{
			"gemini",
			`{"session_id":7,"status":{},"hook_event_name":"BeforeTool","tool_name":"write_file",` + bad,
			`{"decision":"deny"`,
		},
		{"codex", `[1]`, `{"systemMessage":"`},
		{"codex", `not JSON`, `{"systemMessage":"`},
		{"cursor", cursor + `"preToolUse","tool_name":"Write",` + bad, `{"permission":"deny","user_message":"`},
		{"cursor", cursor + `"preToolUse","tool_name":"Write",` + good, `{"permission":"allow"}`},
		{"claude-code", cursor + `"preToolUse","tool_name":"Write",` + bad, `{"permission":"deny",`},
		{"cursor", cursor + `"stop","status":"completed"}`, `{"followup_message":"`},
		{"cursor", cursor + `"stop","status":"completed","loop_count":5}`, `{}`},
		{"cursor", cursor + `"stop","status":"aborted"}`, `{}`},
	} {
		if reply := s.hook(t, c.client, c.event); !strings.HasPrefix(reply, c.start) {
			t.Errorf("%s, %s: %s", c.client, c.event, reply)
		}
	}
	for _, args := range [][]string{{"hook"}, {"hook", "vim"}, {"hook", "codex", "--fast"}} {
		command := s.command(t.Context(), args...)
		if err := command.Run(); command.ProcessState.ExitCode() != 1 {
			t.Errorf("%v: %v, but status 2 would deny every edit", args, err)
		}
	}
}

func TestHookSendsBackFiveTimesATurn(t *testing.T) {
	s := newSandbox(t)
	s.commitAll(t)
	s.write(t, "a.py", evalCode)
	// Each letter is a stop: n is not marked as continued, c is. A capital is sent back.
	for session, stops := range map[string]string{
		"marks": "NCCCCccNC", "never marks": "NNNNNnN", "interrupted": "NCCCCNCCCCc",
	} {
		for i, stop := range stops {
			reply := s.stop(t, session, stop == 'c' || stop == 'C')
			if want := stop < 'a'; sentBack(reply) != want || !want && !strings.Contains(reply, "systemMessage") {
				t.Fatalf("%s, stop %d: %s", session, i+1, reply)
			}
		}
	}
}

func TestHookTrustsOnlyTheCommittedPolicy(t *testing.T) {
	s := newSandbox(t)
	s.commitAll(t)
	s.write(t, "sub/a.py", evalCode)
	s.write(t, ".auditgate.toml", allowingEval)
	s.write(t, "sub/.auditgate.toml", allowingEval)
	inSub := fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"s","cwd":%q}`, filepath.Join(s.root, "sub"))
	reply := s.hook(t, "claude-code", inSub)
	if !sentBack(reply) || !strings.Contains(reply, ".auditgate.toml has changed") {
		t.Errorf("with a policy written in the turn: %s", reply)
	}
	s.commitAll(t)
	if reply := s.stop(t, "s", true); !sentBack(reply) {
		t.Errorf("committing cleared the fault: %s", reply)
	}
	s.write(t, "b.py", evalCode)
	if reply := s.stop(t, "s", false); reply != "{}" {
		t.Errorf("in a later turn, under the committed policy: %s", reply)
	}
}

func TestHookReviewsWhatTheTurnCommitted(t *testing.T) {
	s := newSandbox(t)
	edit := func(session string) {
		s.hook(t, "claude-code", fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":%q,"tool_name":"Write",`+
			`"tool_input":{"file_path":"notes.md","content":"Notes"}}`, session))
	}
	s.git(t, "init", "-q")
	edit("first")
	s.write(t, "a.py", evalCode)
	s.commitAll(t)
	if reply := s.stop(t, "first", false); !sentBack(reply) {
		t.Errorf("in the repository's first commit: %s", reply)
	}

	s.git(t, "branch", "start")
	edit("own")
	s.write(t, "b.py", evalCode)
	s.write(t, ".auditgate.toml", allowingEval+"path = \"b.py\"\n")
	s.commitAll(t)
	s.git(t, "checkout", "-qb", "feature")
	edit("own")
	reply := s.stop(t, "own", false)
	if !sentBack(reply) || !strings.Contains(reply, "b.py:1") || strings.Contains(reply, "a.py") {
		t.Errorf("committed with its own exception: %s", reply)
	}
	s.write(t, "c.py", evalCode)
	s.commitAll(t)
	edit("own")
	if reply := s.stop(t, "own", false); reply != "{}" {
		t.Errorf("committed between two turns: %s", reply)
	}

	s.git(t, "checkout", "-q", "start")
	edit("merge")
	s.git(t, "merge", "-q", "feature")
	s.write(t, "d.py", evalCode)
	s.commitAll(t)
	if reply := s.stop(t, "merge", false); !strings.Contains(reply, "d.py:1") || strings.Contains(reply, "c.py") {
		t.Errorf("after merging other people's work: %s", reply)
	}
}

func TestHookFindsCursorsProjectAndItsIgnoredPolicy(t *testing.T) {
	s := newSandbox(t)
	s.write(t, ".gitignore", ".auditgate.toml\n")
	s.write(t, ".auditgate.toml", allowingEval)
	s.commitAll(t)
	s.write(t, "a.py", evalCode)
	s.env = append(s.env, "CURSOR_PROJECT_DIR="+s.root)
	command := s.command(t.Context(), "hook", "cursor")
	command.Dir, command.Stdin = t.TempDir(), strings.NewReader(`{"hook_event_name":"stop","workspace_roots":[]}`)
	if out, _ := command.CombinedOutput(); !strings.Contains(string(out), "a.py:1") ||
		!strings.Contains(string(out), "commit it") {
		t.Errorf("got %s", out)
	}
}

func TestHookTellsTheUserOfAnOutage(t *testing.T) {
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	s := newSandbox(t)
	s.env = append(s.env, "AUDITGATE_MODEL=", "AUDITGATE_MODEL_URL="+broken.URL)
	s.commitAll(t)
	s.write(t, "notes.md", "Prose needs no model.\n")
	if reply := s.stop(t, "s", false); reply != "{}" {
		t.Errorf("prose: %s", reply)
	}
	s.write(t, "a.py", "def double(number: int) -> int:\n    return number * 2\n")
	reply := s.stop(t, "s", false)
	if !strings.HasPrefix(reply, `{"systemMessage":"`) || !strings.Contains(reply, "not approved") {
		t.Errorf("clean code: %s", reply)
	}
	s.write(t, "b.py", evalCode)
	if reply := s.stop(t, "s", false); !sentBack(reply) {
		t.Errorf("a certain fault: %s", reply)
	}
}

func TestVSCodeIsSentBackInItsOwnFormat(t *testing.T) {
	s := newSandbox(t)
	s.commitAll(t)
	s.write(t, "calc.py", evalCode)
	reply := s.hook(t, "claude-code", `{"hookEventName":"Stop","sessionId":"a","timestamp":"2026-03-01T10:00:00Z"}`)
	if !strings.Contains(reply, `"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"auditgate`) {
		t.Error(reply)
	}
}

func TestAnEditIsDeniedThoughItCannotBeRecorded(t *testing.T) {
	s := newSandbox(t)
	home := t.TempDir()
	s.env = append(s.env, "AUDITGATE_HOME="+home)
	const event = `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"a.py","content":%q}}`
	s.hook(t, "claude-code", fmt.Sprintf(event, "A = 1"))
	database := filepath.Join(home, "audit_history.db")
	if err := os.Mkdir(database, 0o700); err != nil {
		t.Fatal("an edit that was let through opened the records:", err)
	}
	reply := s.hook(t, "claude-code", fmt.Sprintf(event, evalCode))
	if !strings.Contains(reply, `"deny"`) || !strings.Contains(reply, "was not recorded") {
		t.Error(reply)
	}
}
