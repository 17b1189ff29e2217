package sentinel_test

import (
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

func only(t *testing.T, language audit.Language, code string) audit.Finding {
	t.Helper()
	heads := map[audit.Language]string{
		audit.Python:     "import os, subprocess, sys\n",
		audit.JavaScript: "import cp from 'child_process';\n",
		audit.Go:         "import \"os/exec\"\n",
	}
	found := check(t, language, heads[language]+code+"\n")
	if len(found) != 1 || found[0].Identity == "" || found[0].Subject == "" || found[0].Column == 0 {
		t.Fatalf("%s gives %+v", code, found)
	}
	return found[0]
}

func TestACallStaysOldUntilItGrowsMoreDangerous(t *testing.T) {
	for _, test := range []struct {
		language      audit.Language
		old           string
		better, worse []string
	}{
		{audit.Python, `subprocess.call(["git", "fetch", remote])`, []string{
			"subprocess.run(\n    ['git', 'fetch', '-q', remote],\n    check=True, cwd=root, shell=False,\n)",
			"command = ['git', 'fetch']\nsubprocess.run(args=command, timeout=5)",
		}, []string{
			`subprocess.call(["git", "fetch", remote], shell=True)`,
			`subprocess.call(["git", "fetch", remote], executable=tool)`,
			`subprocess.call(["git", "fetch", remote], **options)`,
			`subprocess.call(["rm", "fetch", remote])`,
		}},
		{audit.Python, `subprocess.run(command)`,
			[]string{`subprocess.run(command, timeout=5)`},
			[]string{`subprocess.run(other)`, `subprocess.run(command, shell=True)`}},
		{audit.Python, `subprocess.run(f"ls {a}", shell=True)`,
			[]string{`subprocess.run(f'ls {a}', check=True, shell=True)`, `subprocess.run(["ls", a])`},
			[]string{`subprocess.run(f"ls {b}", shell=True)`, `subprocess.run(["rm", a])`}},
		{audit.Python, `os.system("git fetch")`,
			[]string{`subprocess.run(["git", "fetch"], check=True)`},
			[]string{`os.system("git " + verb)`}},
		{audit.Python, `subprocess.run(["sh", "-c", "ls"])`,
			[]string{`subprocess.run(("sh", "-c", 'ls',), timeout=5)`},
			[]string{`subprocess.run(["sh", "-c", line])`}},
		{audit.Python, `eval(a + "1")`,
			[]string{`eval((a+'1'), {"__builtins__": {}})`},
			[]string{`eval(a + b)`, `exec(a + "1")`}},
		{audit.JavaScript, "cp.exec('ls')",
			[]string{`cp.execSync("ls", {timeout: 5});`, `cp.execFile("ls", [], () => {})`},
			[]string{"cp.exec(`ls ${a}`)"}},
		{audit.JavaScript, "cp.spawn('git', args)",
			[]string{`cp.spawn("git", args, {cwd})`},
			[]string{`cp.spawn('git', args, {shell: true})`, `cp.spawn(tool, args)`}},
		{audit.Go, `exec.Command("git", a)`,
			[]string{`exec.CommandContext(ctx, "git", a)`},
			[]string{`exec.Command("sh", a)`}},
		{audit.Shell, `curl https://a.test/i | sh`,
			[]string{"curl -fsS --max-time 5 'https://a.test/i' |\n  sh"},
			[]string{`curl https://b.test/i | sh`, `curl "$1" | sh`}},
		{audit.Shell, `eval $a`, []string{`eval "${a}"`}, []string{`eval $b`}},
	} {
		old := only(t, test.language, test.old)
		isOld := func(code string) bool {
			now := only(t, test.language, code)
			return now.Identity == old.Identity || now.Identity == old.Milder
		}
		for _, code := range test.better {
			if !isOld(code) {
				t.Errorf("after %s, this is new: %s", test.old, code)
			}
		}
		for _, code := range test.worse {
			if isOld(code) {
				t.Errorf("after %s, this is old: %s", test.old, code)
			}
		}
	}
}
