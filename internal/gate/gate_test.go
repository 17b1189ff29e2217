package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
	"github.com/auditgate/auditgate/store"
)

const (
	good = "def double(number: int) -> int:\n    return number * 2\n"
	bad  = "def parse(text: str) -> object:\n    return eval(text)\n"
)

var token = "ghp_" + "k3Jq9ZpW7xLm2VbN8cRt5YhG1dFs6AeU4oIw"

func gateWith(t *testing.T, answer llmtest.Answer) (*Gate, *llmtest.Server) {
	t.Helper()
	records, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	server := llmtest.New(t, answer)
	g := New(Options{Store: records, Model: server.Client()})
	t.Cleanup(func() {
		g.Close()
		_ = records.Close()
	})
	return g, server
}

func submit(ctx context.Context, t *testing.T, g *Gate, submission audit.Submission) audit.Result {
	t.Helper()
	result, err := g.Audit(ctx, g.Submit(ctx, Request{Submission: submission}))
	if err != nil {
		t.Error(err)
	}
	return result
}

func sentinelLines(findings []audit.Finding) (lines []int) {
	for _, finding := range findings {
		if finding.Source == audit.StageSentinel {
			lines = append(lines, finding.Line)
		}
	}
	return lines
}

func TestASecretInANameIsMasked(t *testing.T) {
	for _, submission := range []audit.Submission{
		{Content: bad, Path: token + ".py"},
		{Content: "a: 1", Language: audit.Language(token)},
	} {
		result := submit(t.Context(), t, New(Options{}), submission)
		if text := strings.ToLower(fmt.Sprint(result)); strings.Contains(text, strings.ToLower(token)) {
			t.Errorf("the secret is in %s", text)
		}
	}
}

func TestASecretThatOneFieldGivesAwayIsMaskedInTheOther(t *testing.T) {
	value := token[len("ghp_"):]
	named, bare := "api_key = '"+value+"'", "print('"+value+"')"
	for _, submission := range []audit.Submission{{Content: named, Goal: bare}, {Content: bare, Goal: named}} {
		g := New(Options{})
		record, err := g.judge(t.Context(), g.Submit(t.Context(), Request{Submission: submission}))
		if text := fmt.Sprintf("%+v", record); err != nil || strings.Contains(text, value) {
			t.Errorf("%v; the record is %s", err, text)
		}
	}
}

func TestPastTheLimitOfFindingsWhatBlocksIsKept(t *testing.T) {
	findings := make([]audit.Finding, audit.MaxFindings+2)
	findings[audit.MaxFindings+1].Blocking = true
	kept := audit.Decide(audit.ModeCode, audit.Report{Findings: findings}).Findings
	if len(kept) != audit.MaxFindings || audit.CountBlocking(kept) != 1 {
		t.Errorf("kept %d, of which %d block", len(kept), audit.CountBlocking(kept))
	}
	crowded := audit.Submission{Content: strings.Repeat("eval(__doc__)\n", audit.MaxFindings+5)}
	result := submit(t.Context(), t, New(Options{}), crowded)
	if result.Status != audit.Rejected || len(result.Findings) != audit.MaxFindings || result.Omitted != 5 {
		t.Errorf("%s with %d findings and %d omitted", result.Status, len(result.Findings), result.Omitted)
	}
}

func TestOnlyWhatIsNewIsFound(t *testing.T) {
	const call = "os.system('ls')\n"
	for name, test := range map[string]struct {
		before, after string
		lines         []int
	}{
		"moved":            {"import os\n" + call, "import os\nx = 1\nif x:\n    " + call, nil},
		"saved otherwise":  {"\ufeffimport os\r\nos.system('ls')\r\n", "import os\n" + call, nil},
		"repeated":         {"import os\nx = 1\n" + call, "import os\n" + call + "x = 1\n" + call, []int{2}},
		"another argument": {"import os\n" + call, "import os\nos.system('pwd')\n", []int{2}},
		"by a new import": {
			"from jobs import run\nrun('ls')\n", "from os import system as run\nrun('ls')\n", []int{2},
		},
		"reformatted": {
			"import os\nos.execv('a', ['b'])\n", "import os\nos.execv(\n    \"a\",\n    [\"b\"],\n)\n", nil,
		},
		"changed further down": {
			"import os\nos.system(\n    'ls'\n)\n", "import os\nos.system(\n    input()\n)\n", []int{2},
		},
		"beside a secret": {"T = ('" + token + "', 1)\n", "T = ('" + token + "', 2)\n", nil},
		"the same secret": {"T = '" + token + "'\n", "x = 1\nT = '" + token + "'\n", nil},
		"another secret": {
			"T = '" + token + "'\n", "T = '" + strings.Replace(token, "k", "K", 1) + "'\n", []int{1},
		},
	} {
		change := projecttest.Change(t, map[string]string{"a.py": test.before}, map[string]string{"a.py": test.after})
		in, err := New(Options{}).Judge(t.Context(), change)
		if err != nil || !slices.Equal(sentinelLines(in.Findings), test.lines) {
			t.Errorf("%s: got %+v, %v; want lines %v", name, in, err, test.lines)
		}
	}
}

func TestANotebookMayAwaitAtItsTop(t *testing.T) {
	const notebook = `{"cells": [{"cell_type": "code", "source": ["import asyncio\n", "await asyncio.sleep(1)\n",
"display(eval('1'))"]}]}`
	in := submit(t.Context(), t, New(Options{}), audit.Submission{Path: "a.ipynb", Content: notebook})
	if audit.CountBlocking(in.Findings) != 1 || !slices.Equal(sentinelLines(in.Findings), []int{2}) {
		t.Errorf("got %+v", in)
	}
}

func TestAReviewsFindingIsPlacedInTheTextAsSubmitted(t *testing.T) {
	g, _ := gateWith(t, reviewtest.Faulty("return number * 2"))
	text := "First:\n```js\nconst a = 1;\n```\nThen:\n```python\n" + good + "```\n"
	result := submit(t.Context(), t, g, audit.Submission{Content: text})
	if result.Status != audit.Rejected || result.Findings[0].Line != 8 ||
		!slices.Contains(result.CheckedBy, audit.StageReview) {
		t.Errorf("got %+v", result)
	}
}

func TestASecretReachesNoModelAndNoRecord(t *testing.T) {
	g, server := gateWith(t, reviewtest.Clean)
	result := submit(t.Context(), t, g, audit.Submission{
		Content: good,
		Goal:    "Use " + token,
		Rules:   "Never log " + token,
		Path:    token + ".py",
		Task:    audit.Task{Name: "Use " + token},
	})
	record, err := g.store.Get(t.Context(), result.ID)
	if err != nil || result.Status != audit.Approved || len(result.Findings) != 2 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if seen := fmt.Sprintf("%+v %+v", record, server.Chats()); strings.Contains(seen, token) {
		t.Errorf("the secret is in %s", seen)
	}
}

func TestAnExhaustedTaskAsksNoModel(t *testing.T) {
	g, server := gateWith(t, reviewtest.Clean)
	task := audit.Task{Project: "p", Name: "t"}
	for range 5 {
		submit(t.Context(), t, g, audit.Submission{Content: bad, Task: task})
	}
	result := submit(t.Context(), t, g, audit.Submission{Content: good, Task: task})
	if result.Status != audit.Incomplete || !strings.Contains(result.Reason, "reset") || len(server.Chats()) > 0 {
		t.Errorf("got %+v after %d chats", result, len(server.Chats()))
	}
}

// held answers no chat until release is called.
func held() (answer llmtest.Answer, release func()) {
	open := make(chan struct{})
	return func(chat llmtest.Chat) llmtest.Reply {
		select {
		case <-open:
		case <-chat.Context.Done():
		}
		return reviewtest.Clean(chat)
	}, func() { close(open) }
}

func TestIdenticalCallsShareARunThatOutlivesThem(t *testing.T) {
	answer, release := held()
	g, server := gateWith(t, answer)
	gone, cancel := context.WithCancel(WithPatience(t.Context(), time.Minute))
	cancel()
	if _, err := g.Audit(gone, g.Submit(gone, Request{Submission: audit.Submission{Content: good}})); err == nil {
		t.Error("a cancelled call got a verdict")
	}
	var callers sync.WaitGroup
	for n := range 8 {
		callers.Go(func() {
			ctx := WithPatience(t.Context(), 20*time.Millisecond)
			result := submit(ctx, t, g, audit.Submission{Content: good, Task: audit.Task{Name: fmt.Sprint(n)}})
			if result.Status != audit.Incomplete || result.Next != audit.Retry {
				t.Errorf("got %+v", result)
			}
		})
	}
	callers.Wait()
	release()
	result := submit(WithPatience(t.Context(), time.Minute), t, g, audit.Submission{Content: good})
	audits, _ := g.store.List(t.Context(), store.Filter{})
	if result.Status != audit.Approved || len(server.Chats()) != 1 || len(audits) != 1 {
		t.Errorf("got %+v, with %d chats and %d records", result, len(server.Chats()), len(audits))
	}
}

func TestAFullQueueSaysRetryAndStillRejects(t *testing.T) {
	answer, _ := held()
	g, _ := gateWith(t, answer)
	hasty := WithPatience(t.Context(), 0)
	for n := range queueLimit + 1 {
		result := submit(hasty, t, g, audit.Submission{Content: fmt.Sprintf("x = %d\n", n)})
		if result.Next != audit.Retry || strings.Contains(result.Reason, "full") != (n == queueLimit) {
			t.Fatalf("call %d: %+v", n, result)
		}
	}
	if result := submit(hasty, t, g, audit.Submission{Content: bad}); result.Status != audit.Rejected {
		t.Errorf("got %+v", result)
	}
}

func TestAFloodOfFindingsSparesTheRulesUnlessItCouldBeLifted(t *testing.T) {
	flood := map[string]string{"a.py": strings.Repeat("eval(a)\n", audit.MaxFindings+1)}
	for _, lifted := range []bool{false, true} {
		change := projecttest.Change(t, nil, flood)
		if lifted {
			change.Policy.Allow = []config.Allow{{Rule: audit.RuleDynamicCode}}
		}
		result, err := New(Options{}).Judge(t.Context(), change)
		if err != nil || result.Status != audit.Rejected ||
			slices.Contains(result.CheckedBy, audit.StageRules) != lifted {
			t.Errorf("lifted %t: %s by %v, %v", lifted, result.Status, result.CheckedBy, err)
		}
	}
}

func TestCodeThatMovesToAnotherFileStaysOldAndACopyIsNew(t *testing.T) {
	before := map[string]string{"a.py": good + "\n\n" + bad, "b.py": "LIMIT = 1\n"}
	for left, want := range map[string]audit.Status{good: audit.Approved, bad: audit.Rejected} {
		change := projecttest.Change(t, before, map[string]string{"a.py": left, "b.py": "LIMIT = 1\n\n\n" + bad})
		if result, err := New(Options{}).Judge(t.Context(), change); err != nil || result.Status != want {
			t.Errorf("with %q left behind: %+v, %v", left, result, err)
		}
	}
}

func TestAStageThatPanicsCostsOneVerdict(t *testing.T) {
	broken := stage{depth: ToFile, check: func(context.Context, *project.Change) audit.Report {
		parallel.Each([]int{1, 2}, func(int, int) { panic("a bug") })
		return audit.Report{}
	}}
	change := projecttest.Change(t, nil, map[string]string{"a.py": good, "b.py": good})
	result := audit.Decide(audit.ModeCode, New(Options{}).gather(t.Context(), change, []stage{broken})[0])
	if result.Status != audit.Incomplete || !strings.HasPrefix(result.Reason, "a.py, b.py: a check failed") {
		t.Errorf("got %+v", result)
	}
}
