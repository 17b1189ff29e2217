package evaluate

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

func doubling(count int) []Pair {
	var pairs []Pair
	for i := range count {
		code := fmt.Sprintf("def double_%d(n: int) -> int:\n    return n ", i)
		pairs = append(pairs, Pair{Path: "a.py", Goal: "Double n.", Correct: code + "* 2\n", Buggy: code + "+ 2\n"})
	}
	return pairs
}

func TestRunCountsVerdicts(t *testing.T) {
	for name, test := range map[string]struct {
		answer   llmtest.Answer
		baseline bool
		// caught, false rejections, both right, incomplete
		counts     [4]int
		conclusion string
	}{
		"right": {
			reviewtest.Faulty("n + 2"), false, [4]int{6, 0, 6, 0},
			"catches 6 of the 6 faults that would get through, and rejects 0 more correct solutions.\nGood",
		},
		"approves everything": {reviewtest.Clean, false, [4]int{0, 0, 0, 0}, "better than chance"},
		"rejects everything":  {reviewtest.Faulty("return n"), false, [4]int{6, 6, 0, 0}, "better than chance"},
		"babbles":             {llmtest.Say("Nice weather."), false, [4]int{0, 0, 0, 12}, "Nice weather"},
		"a plain no": {llmtest.Say("**Rejected**: not approved"), true, [4]int{6, 6, 0, 0},
			"better than chance"},
	} {
		server := llmtest.New(t, test.answer)
		got, err := Run(t.Context(), doubling(6), Options{Model: server.Client(), Baseline: test.baseline})
		counts := [4]int{got.Caught, got.FalseRejections, got.BothRight, got.Incomplete}
		if err != nil || counts != test.counts || !strings.Contains(got.Text(), test.conclusion) ||
			got.Usage.Requests != len(server.Chats()) {
			t.Errorf("%s: %v\n%s", name, err, got.Text())
		}
	}
}

func TestASwapEndsTheRunWithWhatIsDone(t *testing.T) {
	var server *llmtest.Server
	server = llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		if len(server.Chats()) == 2 {
			server.Load(llmtest.OtherCoder)
		}
		return reviewtest.Clean(chat)
	})
	got, err := Run(t.Context(), doubling(3), Options{Model: server.Client()})
	if !errors.Is(err, llm.ErrSwapped) || got.Pairs != 1 {
		t.Fatal(got, err)
	}
}

// The built-in pairs are there to measure a model, so the rules must leave them to it.
func TestTheRulesLeaveTheBuiltInPairsToTheModel(t *testing.T) {
	got, err := Run(t.Context(), BuiltIn(), Options{})
	if err != nil || got.FalseRejections+got.Incomplete > 0 || got.Caught > got.Pairs/10 {
		t.Fatalf("%v\n%+v", err, got)
	}
}

func TestStatusIn(t *testing.T) {
	for answer, want := range map[string]audit.Status{
		"STATUS: APPROVED, nothing to reject": audit.Approved,
		"This cannot pass: not approved.":     audit.Rejected,
		"I reject it":                         audit.Rejected,
		"It adds two.":                        audit.Incomplete,
	} {
		if got := statusIn(answer); got != want {
			t.Errorf("%q: %s", answer, got)
		}
	}
}

func TestStatistics(t *testing.T) {
	for name, pair := range map[string][2]float64{
		"0 of 10, high":  {wilson(0, 10).High, 0.2775},
		"0 of 10, low":   {wilson(0, 10).Low, 0},
		"81 of 263, low": {wilson(81, 263).Low, 0.2553},
		"8 against 2":    {signTest(8, 2), 56.0 / 1024},
		"no difference":  {signTest(0, 0), 1},
		"the lady's tea": {fisherTest(4, 4, 0, 4), 1.0 / 70},
		"an even median": {median([]float64{9, 1, 2, 4}), 3},
	} {
		if math.Abs(pair[0]-pair[1]) > 0.0001 {
			t.Errorf("%s: got %f, want %f", name, pair[0], pair[1])
		}
	}
}
