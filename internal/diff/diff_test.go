package diff

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
	"github.com/auditgate/auditgate/store"
)

type files map[string]string

// repository is a scratch project. Its gate has no model unless a test sets one.
type repository struct {
	*testing.T
	root   *workspace.Root
	gate   *gate.Gate
	policy config.Policy
}

func committed(t *testing.T, content files) *repository {
	root, err := workspace.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	r := &repository{T: t, root: root, gate: gate.New(gate.Options{})}
	r.write(content)
	r.git("init", "-q")
	r.git("add", "-A")
	r.git("commit", "-qm", "Start", "--allow-empty")
	return r
}

func (r *repository) write(content files) {
	for name, text := range content {
		file := filepath.Join(r.root.Dir(), name)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
		if err != nil {
			r.Fatal(err)
		}
	}
}

func (r *repository) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.test"}, args...)...)
	cmd.Dir, cmd.Env = r.root.Dir(), []string{"PATH=" + os.Getenv("PATH")}
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}

// review is a change with its verdict.
type review struct {
	audit.Result
	summary Summary
}

func (r *repository) review(source Source) review {
	r.Helper()
	change, err := Open(r.Context(), r.gate.Project(r.root, r.policy), source, project.Terms{})
	if err != nil {
		r.Fatal(err)
	}
	defer change.Close()
	result, err := r.gate.Audit(r.Context(), change.Change)
	if err != nil {
		r.Fatal(err)
	}
	return review{result, Summarize(change.Change, result)}
}

func (r *repository) workTree() review { return r.review(Source{}) }

func (r *repository) pasted(text string) review { return r.review(Source{Patch: &text}) }

// expect takes the status, then "path:line rule" for each finding that blocks.
func (r *repository) expect(review review, status audit.Status, blocking ...string) {
	r.Helper()
	var got []string
	for _, f := range review.Findings {
		if f.Blocking {
			got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule))
		}
	}
	if review.Status != status || !slices.Equal(got, blocking) {
		r.Errorf("got %s %q (%s), want %s %q", review.Status, got, review.Reason, status, blocking)
	}
}

func madeUpToken(end string) string { return "ghp_" + "Zq8x1LmN4vB7cR2tY5wK9dF3" + "gH6jP0sA1eU" + end }

func TestSecretsAreFoundInAnyTextAndNeverKept(t *testing.T) {
	old, fresh := madeUpToken("4"), madeUpToken("5")
	r := committed(t, files{"app.yaml": "old: " + old + "\n", "gone.yaml": "key: " + old + "\n"})
	r.write(files{
		"app.yaml": "name:\n  renamed: " + old + "\nnew: " + fresh + "\n", "gone.yaml": "key: none\n",
		"latin.txt": "caf\xe9\n" + fresh + "\n", "huge.log": strings.Repeat("filler\n", 400_000) + fresh + "\n",
	})
	records, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer records.Close()
	r.gate = gate.New(gate.Options{Store: records})
	review := r.workTree()
	r.expect(review, audit.Rejected, "app.yaml:3 secret", "huge.log:400001 secret", "latin.txt:2 secret")
	record, err := records.Get(t.Context(), review.ID)
	text := fmt.Sprint(review, record)
	if err != nil || strings.Contains(text, old) || strings.Contains(text, fresh) || !strings.Contains(text, "-key: ") {
		t.Errorf("the review holds a secret, or lacks the change (%v)", err)
	}
}

func TestANewKeyUnderAnOldHeadingIsNew(t *testing.T) {
	key := func(end string) string {
		const heading = "RSA PRIVATE " + "KEY-----\n"
		return "-----BEGIN " + heading + strings.Repeat(madeUpToken(end)[4:]+"Wm3+Ib/Eo7\n", 6) + "-----END " + heading
	}
	r := committed(t, files{"kept.pem": key("4"), "swapped.pem": key("4")})
	r.write(files{"kept.pem": key("4") + "a note\n", "swapped.pem": key("5")})
	r.expect(r.workTree(), audit.Rejected, "swapped.pem:1 secret")
}

func TestUncheckedSourceIsNeverApproved(t *testing.T) {
	for name, content := range map[string]string{
		"nul.py": "A = 1\n\x00", "latin.js": "const a = 'caf\xe9'\n", "big.py": strings.Repeat("A = 1\n", 400_000),
		"deep.py": "A = " + strings.Repeat("(", 500) + strings.Repeat(")", 500) + "\n",
	} {
		r := committed(t, nil)
		r.write(files{name: content, "fine.py": "A = 1\n"})
		review := r.workTree()
		if r.expect(review, audit.Incomplete); !strings.HasPrefix(review.Reason, name) {
			t.Errorf("the reason does not name %s: %s", name, review.Reason)
		}
	}
}

func TestWhatHoldsNoNewCodeIsApproved(t *testing.T) {
	r := committed(t, files{
		"crlf.py":    "A = eval(b)\n",
		"gone.py":    "B = exec(c)\n",
		"kept.py":    "C = eval(d)\n",
		"emptied.py": "D = 1\n",
	})
	r.git("rm", "-q", "gone.py")
	r.git("rm", "-q", "--cached", "kept.py")
	r.write(files{
		"crlf.py": "\ufeffA = eval(b)\r\n", "emptied.py": "", "__init__.py": "", "logo.png": "\x89PNG\x00",
		"README.md": "```python\neval(x)\n```\n", "node_modules/x/index.js": "eval(x)\n",
	})
	review := r.workTree()
	r.expect(review, audit.Approved)
	var changed []string
	for _, group := range review.summary.Groups {
		for _, file := range group.Files {
			changed = append(changed, file.Kind+" "+file.Path)
		}
	}
	slices.Sort(changed)
	want := []string{"added README.md", "added __init__.py", "added logo.png", "deleted gone.py", "modified emptied.py"}
	if !slices.Equal(changed, want) {
		t.Errorf("files: %q", changed)
	}
}

func TestAFolderOfAlikeFilesCanMove(t *testing.T) {
	before, after := files{}, files{}
	for i := range 2 * maxHolders {
		text := fmt.Sprintf("import os\n\nos.system('ls')\nLIMIT = 1\nNUMBER = %d\n", i%(maxHolders+5))
		before[fmt.Sprintf("old/%d.py", i)], after[fmt.Sprintf("new/%d.py", i)] = text, text
	}
	r := committed(t, before)
	r.git("rm", "-qr", "old")
	after["new/3.py"] += "os.system('pwd')\n"
	r.write(after)
	r.expect(r.workTree(), audit.Rejected, "new/3.py:6 process")
}

func TestAPastedDiffAgreesWithItsRepository(t *testing.T) {
	const filler = "A = 1\nB = 2\nC = 3\nD = 4\nE = 5\nF = 6\nG = 7\nH = 8\n"
	r := committed(t, files{"café \"x\".py": "import os\r\n" + filler + "os.system('ls')\n", "old.py": filler})
	r.git("mv", "old.py", "new.py")
	r.write(files{
		"café \"x\".py": "import os, os as o\r\n" + filler + "os.system('ls')\no.popen('ls')",
		"new.py":        filler + "exec(A)\n",
	})
	want := []string{"café \"x\".py:11 process", "new.py:9 dynamic-code"}
	for _, flag := range []string{"-U3", "-U0", "--no-prefix", "--color"} {
		text := r.git("diff", "HEAD", flag)
		r.expect(r.pasted(text), audit.Rejected, want...)
		r.expect(committed(t, nil).pasted(text), audit.Rejected, want...)
	}
}

func TestAHunkIsReadAsItsFileWouldBe(t *testing.T) {
	r := committed(t, nil)
	for _, c := range []struct{ name, hunk, blocking string }{
		{"a.py", "     it's done.\n     \"\"\"\n+    eval(a)\n", "12 dynamic-code"},
		{"a.py", " def f():\n+    eval(a)\n     \"\"\"\n     Some words here\n", "11 dynamic-code"},
		{"a.py", "     '''\n     Some words here\n     '''\n+    eval(a)\n", "13 dynamic-code"},
		{"a.py", "+    Never call eval(a) here.\n     \"\"\"\n     return 1\n", ""},
		{"a.py", " SQL = \"\"\"\n+eval(a)\n", ""},
		{"a.py", "             b,\n+            eval(a),\n         )\n     else:\n", "11 dynamic-code"},
		{"a.py", "     b = 1\n+    time.sleep(b)\n+    return filter.name\n", ""},
		{
			"a.py",
			"         a = 1\n     except KeyError:\n+        requests.get(a, timeout=1, verify=False)\n     if a:\n",
			"12 tls-verify-off",
		},
		{"a.js", "  * It's here.\n  */\n+eval(a)\n", "12 dynamic-code"},
		{"a.js", "+ * Not eval(a).\n  */\n", ""},
		{"a.ts", "   } else {\n+    eval(a)\n   }\n }\n", "11 dynamic-code"},
		{"a.go", " \t}\n+\texec.Command(a).Run()\n }\n", "11 process"},
	} {
		t.Run(c.hunk, func(t *testing.T) {
			r.T = t
			review := r.pasted(fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -10,9 +10,9 @@\n%s", c.name, c.hunk))
			if c.blocking == "" {
				r.expect(review, audit.Approved)
			} else {
				r.expect(review, audit.Rejected, c.name+":"+c.blocking)
			}
		})
	}
}

func TestTheModelSeesAndBlocksOnlyWhatChanged(t *testing.T) {
	const untouched = "def untouched(a: int) -> int:\n    return a + 100\n\n\n"
	const mean = "def mean(values: list[int]) -> float:\n    count = len(values)\n%s    total = sum(values)\n" +
		"    return total / count\n"
	r := committed(t, files{"calc.py": untouched + fmt.Sprintf(mean, "")})
	model := llmtest.New(t, reviewtest.Faulty("return total / count", "count -= 1"))
	r.gate = gate.New(gate.Options{Model: model.Client()})

	r.write(files{"calc.py": untouched + fmt.Sprintf(mean, "    count += 0\n"), "notes.md": "private prose\n"})
	review := r.workTree()
	r.expect(review, audit.Approved)
	if !slices.ContainsFunc(review.Findings, func(f audit.Finding) bool { return f.Source == audit.StageReview }) {
		t.Error("a fault on an untouched line is not even advice")
	}
	if sent := fmt.Sprint(model.Chats()); strings.Contains(sent, "a + 100") || strings.Contains(sent, "private prose") {
		t.Error("the model was sent an untouched function, or prose")
	}
	r.write(files{"calc.py": untouched + fmt.Sprintf(mean, "    count -= 1\n")})
	r.expect(r.workTree(), audit.Rejected, "calc.py:7 review-logic")
}

func TestThePolicyGovernsAdvice(t *testing.T) {
	r := committed(t, nil)
	r.write(files{"app.py": "print(1)\n", "tools/report.py": "print(2)\n"})
	r.expect(r.workTree(), audit.Approved)
	r.policy = config.Policy{Profile: "strict", Allow: []config.Allow{{Rule: "debug-print", Path: "tools"}}}
	r.expect(r.workTree(), audit.Rejected, "app.py:1 debug-print")
}

func TestTheChecklistTicksOnlyWhatRan(t *testing.T) {
	r := committed(t, nil)
	r.write(files{
		"app.py":            "print(1)\n",
		"lib.rs":            "fn main() {}\n",
		"tests/test_app.py": "A = 1\n",
		"go.mod":            "module x\n",
		"a|b.md":            "x\n",
	})
	summary := r.workTree().summary
	text := summary.Markdown()
	for _, want := range []string{
		"medium risk", "- dependencies changed", "| source | +2 −0 | ", "| tests | +1 −0 | ", `a\|b`,
		"- [x] No new secrets: passed", "- [ ] The syntax is valid: not run (it ran on 2 of 3 files)",
		"- [ ] No debug prints or markers left: failed", "- [ ] The model's review finds no fault: not run",
		"- [ ] The tests pass: not run",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestADiffThatIsCutOffIsNotApproved(t *testing.T) {
	r := committed(t, nil)
	const header = "diff --git a/x.py b/x.py\nindex 1a2b3c4..2b3c4d5 100644\n--- a/x.py\n+++ b/x.py\n"
	r.expect(r.pasted(header+"@@ -1,5 +1,9 @@\n A = 1\n+B = 2\n"), audit.Incomplete)
	r.expect(r.pasted(header+"@@ -1,5 +1,9 @@\n A = 1\n+B = eval(A)\n"), audit.Rejected, "x.py:2 dynamic-code")
	r.expect(r.pasted(header+"@@ -1,3 +1,4 @@\n A = 1\n+B = 2"), audit.Approved)
	const cutShort = "diff --git a/x.py b/x.py\nnew file mode 100644\nindex 0000000..2b3c4d5\n" +
		"--- /dev/null\n+++ b/x.py\n@@ -0,0 +1,3 @@\n+A = [\n"
	r.expect(r.pasted(cutShort), audit.Incomplete)
}

func TestASeriesOfPatchesIsOneChange(t *testing.T) {
	const old = "def parse(text: str) -> object:\n    return eval(text)\n"
	r := committed(t, files{"a.py": old})
	for _, text := range []string{old + "A = 1\n", old + "A = 1\nB = 2\n", old + "A = 1\nB = 2\nC = exec(B)\n"} {
		r.write(files{"a.py": text, "new.py": text[len(old):]})
		r.git("add", "-A")
		r.git("commit", "-qm", "More")
	}
	sound, faulty := r.git("format-patch", "--stdout", "HEAD~3..HEAD~1"), r.git("format-patch", "--stdout", "-3")
	for _, at := range []string{"HEAD", "HEAD~3"} {
		r.git("checkout", "-q", at)
		r.expect(r.pasted(sound), audit.Approved)
		r.expect(r.pasted(faulty), audit.Rejected, "a.py:5 dynamic-code", "new.py:3 dynamic-code")
	}
}

func TestAPastedRenameTakesTheOldFileAway(t *testing.T) {
	r := committed(t, files{"util.py": "LIMIT = 1\n", "main.py": "from util import LIMIT\n\nSIZE = LIMIT\n"})
	const rename = "diff --git a/util.py b/helpers.py\nsimilarity index 100%\nrename from util.py\n" +
		"rename to helpers.py\n"
	r.expect(r.pasted(rename), audit.Rejected, "main.py:1 missing-module")
}

func TestAdviceOnAHunkDoesNotSpareItTheReview(t *testing.T) {
	r, model := committed(t, nil), llmtest.New(t, reviewtest.Clean)
	r.gate = gate.New(gate.Options{Model: model.Client()})
	review := r.pasted("--- a/a.py\n+++ b/a.py\n@@ -10,2 +10,3 @@\n import json\n+A = json.parse(text)\n B = 1\n")
	if r.expect(review, audit.Approved); len(review.Findings) == 0 || len(model.Chats()) == 0 {
		t.Errorf("got %+v after %d requests", review.Result, len(model.Chats()))
	}
}
