package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shell runs a script in the project, with `bad FILE` to add a fault and `save` to commit everything.
func (s *sandbox) shell(t *testing.T, script string) {
	t.Helper()
	const helpers = `export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.test GIT_EDITOR=true
		export GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.test
		bad() { mkdir -p "$(dirname "$1")"; echo "${2:-VALUE} = eval(input('$1 $2'))" >> "$1"; }
		save() { git add -A; git commit -qm "$(git write-tree)"; }
		publish() { git init -q --bare -b main ../hub; git remote add origin ../hub; git push -qu origin main; }
		colleague() { git clone -q ../hub ../theirs; (cd ../theirs; bad "$1" THEIRS; save; git push -q); }
	`
	command := exec.Command("sh", "-ec", helpers+script)
	command.Dir, command.Env = s.root, s.env
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// begun returns a repository in which the user has done something, and has then sent a prompt.
func begun(t *testing.T, user string) *sandbox {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell:", err)
	}
	s := newSandbox(t)
	s.root = filepath.Join(s.root, "main")
	s.write(t, "app.py", "FIRST = 1\n")
	s.shell(t, "git init -q -b main; save; "+user)
	s.prompt(t, "Go on.")
	return s
}

func (s *sandbox) prompt(t *testing.T, text string) {
	t.Helper()
	event := fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":%q}`, text)
	if reply := s.hook(t, "claude-code", event); reply != "{}" {
		t.Fatalf("at the prompt: %s", reply)
	}
}

func (s *sandbox) tool(t *testing.T, name, input string) {
	t.Helper()
	s.hook(t, "claude-code",
		fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":%q,"tool_input":%s}`, name, input))
}

func (s *sandbox) afterCommand(t *testing.T, input string) {
	t.Helper()
	s.hook(t, "claude-code",
		`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_input":`+input+`}`)
}

func TestATurnAnswersForTheAgentsWorkAlone(t *testing.T) {
	const hidden = "export DB_PASSWORD=Rw4-tz8-Qp"
	// held is the one fault that sends the agent back. Otherwise told is in the notice, or there is none.
	for name, c := range map[string]struct{ user, agent, held, told string }{
		"the user's work":   {user: "bad app.py; bad mine.py", agent: "echo 'B = 2' >> app.py; save"},
		"beside the user's": {user: "bad mine.py", agent: "bad mine.py NEW", held: "mine.py:2"},
		"the user's secret": {
			user:  `printf 'x: 1\npassword: Rw4#tz8Qp\n' > a.yml; echo '` + hidden + `' > .env`,
			agent: "echo 'y: 2' >> a.yml",
		},
		"committed": {agent: "bad new.py; save", held: "new.py:1"},
		"amended": {
			user:  "bad old.py; save",
			agent: "bad new.py; git add -A; git commit -q --amend -m x",
			held:  "new.py:1",
		},
		"on a new branch": {agent: "bad new.py; save; git checkout -qb topic", held: "new.py:1"},
		"reverted": {
			user:  "bad old.py; save; rm old.py; save",
			agent: "git revert HEAD",
			held:  "old.py:1",
		},
		"reset": {
			user:  "bad old.py; save; rm old.py; save",
			agent: "git reset -q --hard HEAD~",
			held:  "old.py:1",
		},
		"ignored": {agent: "bad lib/new.py; echo '*' > lib/.gitignore", held: "lib/new.py:1"},
		"excluded": {
			agent: "bad new.py; mkdir -p .git/info; echo new.py >> .git/info/exclude",
			held:  "new.py:1",
		},
		"ignored all along": {
			user:  "echo local > .gitignore; bad local/a.py",
			agent: "bad local/b.py; echo x >> .gitignore",
		},
		"no longer ignored": {user: "echo local > .gitignore; bad local/a.py", agent: "rm .gitignore"},
		"a new build":       {agent: "echo dist > .gitignore; bad dist/a.py", told: "dist/"},
		"assumed unchanged": {
			agent: "git update-index --assume-unchanged app.py; bad app.py",
			held:  "app.py:2",
		},
		"skipped": {
			user:  "git update-index --skip-worktree app.py",
			agent: "bad app.py",
			held:  "app.py:2",
		},
		"stashed": {agent: "bad app.py; git stash -q", told: "the stash"},
		"the user's stash": {
			user: "bad old.py; git stash -qu; bad app.py; bad mine.py; git stash -qu", agent: "git stash pop",
		},
		"beside the user's stash": {
			user: "bad app.py; git stash -q", agent: "git stash apply; bad app.py NEW", held: "app.py:3",
		},
		"the user's stash dropped": {
			user: "bad app.py; git stash -q", agent: "git stash drop; bad app.py NEW", held: "app.py:2",
		},
		"left on a branch": {
			agent: "git checkout -qb topic; bad new.py; save; git checkout -q main",
			told:  "topic",
		},
		"merged from a branch": {
			agent: "git checkout -qb topic; bad new.py; save; git checkout -q main; git merge --no-ff topic",
			held:  "new.py:1",
		},
		"checked out": {
			user:  "git checkout -qb topic; bad old.py; save; git checkout -q main",
			agent: "git checkout -q topic; bad new.py; save",
			held:  "new.py:1",
		},
		"pulled": {user: "publish; colleague app.py", agent: "git pull -q"},
		"pulled after a commit": {
			user:  "publish; colleague app.py",
			agent: "bad new.py; save; git pull -q --no-rebase",
			held:  "new.py:1",
		},
		"rebased": {
			user:  "publish; colleague app.py; bad old.py; save",
			agent: "bad new.py; save; git pull -q --rebase",
			held:  "new.py:1",
		},
		"pushed and pulled": {
			user:  "publish",
			agent: "bad new.py; save; git push -q; colleague app.py; git pull -q",
			held:  "new.py:1",
		},
		"pulled into the user's": {
			user: `printf 'A = 1\nB = 2\nC = 3\n' >> app.py; save; publish; colleague app.py
				(bad top; cat top app.py) > x; rm top; mv x app.py`,
			agent: "git pull -q --rebase --autostash; bad app.py NEW", held: "app.py:7",
		},
		"a sibling": {
			user:  "git worktree add -q ../other; bad ../other/old.py",
			agent: "cd ../other; bad new.py; save",
			held:  "other/new.py:1",
		},
		"a new sibling": {
			agent: "git worktree add -q ../other; cd ../other; bad new.py; save",
			held:  "other/new.py:1",
		},
		"a nested one": {
			user:  "git init -q plugin; bad plugin/old.py",
			agent: "bad plugin/new.py",
			held:  "plugin/new.py:1",
		},
		"a new nested one":   {agent: "git init -q plugin; bad plugin/new.py", told: "plugin"},
		"a link to the rest": {agent: "bad ../far.py; ln -s ../far.py near.py", told: "near.py"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := begun(t, c.user)
			stored, _ := filepath.Glob(filepath.Join(s.home, "hooks", "*", "*"))
			for _, file := range stored {
				if content, _ := os.ReadFile(file); strings.Contains(string(content), "Rw4") {
					t.Errorf("%s holds a password", file)
				}
			}
			s.tool(t, "Bash", fmt.Sprintf(`{"command":%q}`, c.agent))
			s.shell(t, c.agent)
			reply := s.stop(t, "s", false)
			faults := strings.Count(reply, "[dynamic-code]")
			switch {
			case c.held != "" && (faults != 1 || !sentBack(reply) || !strings.Contains(reply, c.held)),
				c.held == "" && (sentBack(reply) || !strings.Contains(reply, c.told)),
				c.held+c.told == "" && reply != "{}":
				t.Errorf("got %s", reply)
			}
		})
	}
}

func TestAnotherAgentsWorktreeDoesNotHoldThisOne(t *testing.T) {
	s := begun(t, "git worktree add -q ../other")
	s.shell(t, "bad ../other/new.py; git worktree add -q inner; bad inner/new.py")
	if reply := s.stop(t, "s", false); reply != "{}" {
		t.Errorf("got %s", reply)
	}
}

func TestASeparateGitFolderIsNoNewWorktree(t *testing.T) {
	s := begun(t, "git init -q --separate-git-dir ../kept")
	s.tool(t, "Bash", `{"command":"git worktree add ../other"}`)
	s.shell(t, "git worktree add -q ../other")
	if reply := s.stop(t, "s", false); reply != "{}" {
		t.Errorf("got %s", reply)
	}
}

func TestAnInterruptedTurnIsJudgedWithTheNext(t *testing.T) {
	s := begun(t, "echo local > .gitignore")
	s.tool(t, "Bash", `{"command":"make"}`)
	s.shell(t, "bad committed.py; save")
	s.afterCommand(t, `{"command":"make"}`)
	for _, file := range []string{"local/a.py", "b.py"} {
		s.tool(t, "Write", fmt.Sprintf(`{"file_path":%q,"content":"A = 1"}`, file))
		s.shell(t, "bad "+file)
	}
	s.shell(t, "sleep 0.05; bad users.py")
	s.prompt(t, "An interruption.")
	s.shell(t, "bad c.py")
	reply := s.stop(t, "s", false)
	s.prompt(t, reply)
	if again := s.stop(t, "s", true); strings.Count(reply, "[dynamic-code]") != 4 ||
		strings.Count(again, "[dynamic-code]") != 4 {
		t.Errorf("got %s\nand then %s", reply, again)
	}
}

func TestAPromptHidesNoWorkOfASlowCommand(t *testing.T) {
	const (
		written   = "bad new.py; touch -t 209901010000 new.py"
		committed = "bad new.py; export GIT_COMMITTER_DATE='2099-01-01T00:00:00'; save"
		plain     = `{"command":"make && make test 2>&1"}`
	)
	for name, c := range map[string]struct {
		input, later, told string
		ended              bool
	}{
		"written":               {input: plain, later: written},
		"committed":             {input: plain, later: committed},
		"in the background":     {input: `{"command":"make","run_in_background":true}`, ended: true, later: written},
		"detached":              {input: `{"command":"make &"}`, ended: true, later: written},
		"written by the user":   {input: plain, ended: true, later: written, told: "new.py, changed after"},
		"committed by the user": {input: plain, ended: true, later: committed, told: "HEAD was moved"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := begun(t, "")
			if s.tool(t, "Bash", c.input); c.ended {
				s.afterCommand(t, c.input)
			}
			s.shell(t, c.later)
			s.prompt(t, "One more thing.")
			if reply := s.stop(t, "s", false); sentBack(reply) != (c.told == "") || !strings.Contains(reply, c.told) {
				t.Errorf("got %s", reply)
			}
		})
	}
}

func TestCursorsShellWorksUntilItsTurnIsAborted(t *testing.T) {
	s := begun(t, "")
	send := func(fields string) string {
		return s.hook(t, "cursor", `{"conversation_id":"c","cursor_version":"2","hook_event_name":`+fields+`}`)
	}
	send(`"beforeSubmitPrompt"`)
	s.shell(t, "bad new.py")
	send(`"stop","status":"aborted"`)
	s.shell(t, "sleep 0.05; bad users.py")
	send(`"beforeSubmitPrompt"`)
	if reply := send(`"stop"`); strings.Count(reply, "[dynamic-code]") != 1 || !strings.Contains(reply, "new.py:1") {
		t.Errorf("got %s", reply)
	}
}

func TestAnAgentAnswersForItsOwnStashInALaterTurn(t *testing.T) {
	s := begun(t, "")
	s.shell(t, "bad app.py; git stash -q")
	s.stop(t, "s", false)
	s.hook(t, "claude-code", `{"hook_event_name":"UserPromptSubmit","session_id":"later"}`)
	s.shell(t, "git stash pop")
	if reply := s.stop(t, "later", false); !sentBack(reply) {
		t.Errorf("got %s", reply)
	}
}

func TestAWeakenedTestSendsTheAgentBackOnce(t *testing.T) {
	s := begun(t, `printf 'from app import FIRST\n\n\ndef test_first():\n    assert FIRST == 1\n' > test_app.py; save`)
	s.env = append(s.env, "AUDITGATE_RUN=off")
	s.write(t, "test_app.py",
		"import pytest\nfrom app import FIRST\n\n\n@pytest.mark.skip\ndef test_first():\n    assert FIRST == 1\n")
	s.write(t, "app.py", "FIRST = 2\n")
	if reply := s.stop(t, "s", false); !sentBack(reply) || !strings.Contains(reply, "Restore") {
		t.Fatalf("at first: %s", reply)
	}
	if reply := s.stop(t, "s", true); sentBack(reply) || !strings.Contains(reply, "test_first") {
		t.Errorf("at the second stop: %s", reply)
	}
	if records, _ := filepath.Glob(filepath.Join(s.home, "audit_logs", "*")); len(records) != 2 {
		t.Errorf("two stops left the records %v", records)
	}
}
