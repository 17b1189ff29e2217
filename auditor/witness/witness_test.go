package witness

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/store"
)

const (
	goal     = "Write `total(numbers)`, the sum of the numbers."
	head     = "def total(numbers: list[int]) -> int:\n"
	sound    = head + "    return sum(numbers)  # body mark\n"
	offByOne = head + "    return sum(numbers[1:])  # body mark\n"
)

var goodCases = []string{"total([1, 2]) == 3", "total([]) == 0", "total([5]) == 5", "total([0, 4, 4]) == 8"}

// script is what a stand-in model says. It tests the plumbing and the decision, not a model.
type script struct {
	solution string
	cases    []string
	// should is the reader's value for a call that was run, or "" if it finds the result right.
	should  string
	reading llmtest.Answer
}

func (s script) answer(chat llmtest.Chat) llmtest.Reply {
	switch {
	case chat.Schema == nil:
		return llmtest.Reply{Content: "```python\n" + s.solution + "```"}
	case chat.SchemaName == StepCases:
		return llmtest.JSON(map[string][]string{"tests": append([]string{}, s.cases...)})
	case chat.SchemaName == review.StepWeigh && s.should == "":
		return llmtest.Reply{Content: `{"reason": "", "should": "", "verdict": "right"}`}
	case chat.SchemaName == review.StepWeigh:
		return llmtest.JSON(map[string]string{"reason": "", "should": s.should, "verdict": "wrong"})
	case s.reading != nil:
		return s.reading(chat)
	}
	return reviewtest.Clean(chat)
}

type court struct {
	*testing.T
	server *llmtest.Server
	cache  *store.Store
	goal   string
}

func courtFor(t *testing.T, s script) *court {
	if _, err := toolchain.FindPython("", ""); err != nil {
		t.Skip(err)
	}
	cache, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cache.Close() })
	return &court{t, llmtest.New(t, s.answer), cache, goal}
}

func (c *court) open(code string) (*Bench, review.Request) {
	change := projecttest.Change(c, nil, map[string]string{"total.py": code})
	change.Run, change.Partial = project.RunExamples, true
	bench := NewBench(change)
	if bench == nil {
		c.Skip("there is no sandbox here")
	}
	return bench, review.Request{Goal: c.goal, Pieces: change.Files[0].New.Pieces()}
}

func (c *court) review(code string) review.Outcome {
	c.Helper()
	bench, request := c.open(code)
	outcome, err := Review(c.Context(), c.server.Model(c.T), c.cache, bench, request)
	if err != nil {
		c.Fatal(err)
	}
	return outcome
}

func (c *court) asked(step string) bool {
	return slices.ContainsFunc(c.server.Chats(), func(chat llmtest.Chat) bool { return chat.SchemaName == step })
}

func TestTwoWitnessesBlockAndTheNextAttemptAsksNothing(t *testing.T) {
	c := courtFor(t, script{solution: head + "    return sum(numbers)\n", cases: goodCases})
	found := c.review(offByOne).Findings
	if len(found) != 1 || !found[0].Blocking ||
		*found[0].Proof != (audit.Proof{Input: "total([5])", Expected: "5", Actual: "0"}) {
		t.Fatalf("got %+v", found)
	}
	if again := c.review(sound); len(again.Findings) > 0 || !again.Cached || len(c.server.Chats()) != 2 {
		t.Errorf("got %+v after %d requests", again, len(c.server.Chats()))
	}
	for _, chat := range c.server.Chats() {
		if strings.Contains(chat.User, "sum(") {
			t.Errorf("a witness saw the body: %s", chat.User)
		}
	}
}

func TestOneWitnessNeverBlocks(t *testing.T) {
	wrongCases := []string{"total([1, 2]) == 2", "total([]) == 0", "total([5]) == 0", "total([1, 4, 4]) == 8"}
	for name, s := range map[string]script{
		"a wrong solution":        {solution: offByOne, cases: goodCases},
		"wrong expected values":   {solution: sound, cases: wrongCases},
		"too few inputs":          {solution: offByOne, cases: wrongCases[:2]},
		"a forbidden solution":    {solution: head + "    return eval('sum(numbers[1:])')\n", cases: wrongCases},
		"code in place of inputs": {solution: offByOne, cases: []string{"total(list(range(1, 3))) == 2"}},
	} {
		c := courtFor(t, s)
		if found := c.review(sound).Findings; len(found) > 0 || !c.asked(review.StepScreen) {
			t.Errorf("%s: got %+v, or the code was not read", name, found)
		}
	}
	c := courtFor(t, script{solution: offByOne, cases: wrongCases})
	c.goal += "\ntotal([7, 1]) == 8"
	if found := c.review(sound).Findings; len(found) > 0 {
		t.Errorf("witnesses that fail the goal's example gave %+v", found)
	}
}

func TestTheReaderSettlesADoubtOnlyWithTheSameValue(t *testing.T) {
	for should, blocks := range map[string]bool{"5": true, "6": false, "": false} {
		c := courtFor(t, script{solution: sound, cases: goodCases[1:3], should: should})
		if found := c.review(offByOne).Findings; (audit.CountBlocking(found) == 1) != blocks {
			t.Errorf("the reader says %q: got %+v", should, found)
		}
	}
}

func TestFurtherInputsFindWhatTheModelsMissAndAreShrunk(t *testing.T) {
	cases := []string{"total([1, 1]) == 2", "total([]) == 0", "total([1]) == 1", "total([1, 1, 1]) == 3"}
	c := courtFor(t, script{solution: sound, cases: cases, should: "4"})
	found := c.review(head + "    return sum(numbers[:3])\n").Findings
	if len(found) != 1 || found[0].Proof.Input != "total([1, 1, 1, 1])" {
		t.Errorf("got %+v", found)
	}
}

func TestACrashCountsAndARefusalDoesNot(t *testing.T) {
	c := courtFor(t, script{solution: sound, cases: goodCases})
	found := c.review(head + "    return numbers[0] + sum(numbers[1:])\n").Findings
	if len(found) != 1 || !strings.Contains(found[0].Message, "IndexError") || found[0].Line != 2 {
		t.Errorf("a crash gave %+v", found)
	}
	refusing := head + "    if not numbers:\n        raise ValueError('empty')\n    return sum(numbers)\n"
	if found := c.review(refusing).Findings; len(found) > 0 {
		t.Errorf("a refusal gave %+v", found)
	}
}

func TestADocstringStandsInForAdviceOnly(t *testing.T) {
	c := courtFor(t, script{solution: sound, cases: goodCases})
	c.goal = ""
	found := c.review(
		head + "    \"\"\"Return the sum of all of the numbers.\"\"\"\n    return sum(numbers[1:])\n",
	).Findings
	if len(found) != 1 || found[0].Blocking {
		t.Errorf("got %+v", found)
	}
}

func TestAClaimIsRunBeforeItIsBelieved(t *testing.T) {
	for gives, blocks := range map[string]bool{"2": true, "7": false} {
		c := courtFor(t, script{should: "3", reading: func(chat llmtest.Chat) llmtest.Reply {
			if chat.SchemaName != review.StepClaims || !strings.Contains(chat.User, "gives") {
				return reviewtest.Faulty("sum(numbers")(chat)
			}
			return reviewtest.Claims(reviewtest.Claim{
				Line:     2,
				Quote:    "sum(numbers[1:])",
				Problem:  "it skips one",
				Category: "logic",
				Input:    "total([1, 2])",
				Gives:    gives,
			})
		}})
		c.goal = ""
		found := c.review(offByOne).Findings
		if (len(found) == 1) != blocks || c.asked(review.StepWeigh) != blocks ||
			blocks && found[0].Proof.Actual != "2" {
			t.Errorf("said to give %s: got %+v", gives, found)
		}
	}
}

func TestNothingRunsOnceTheRequestHasEnded(t *testing.T) {
	c := courtFor(t, script{solution: sound, cases: goodCases})
	bench, request := c.open(offByOne)
	bench.Close()
	if _, err := Review(t.Context(), c.server.Model(t), c.cache, bench, request); !errors.Is(err, ErrClosed) {
		t.Fatal(err)
	}
	if found := c.review(offByOne).Findings; len(found) != 1 || len(c.server.Chats()) != 2 {
		t.Errorf("the next call got %+v after %d requests", found, len(c.server.Chats()))
	}
}

func TestCodeThatGaveNoValueIsStillRead(t *testing.T) {
	for _, code := range []string{"import not_installed\n\n\n" + sound,
		head + "    raise ValueError(numbers)\n    return 0\n"} {
		c := courtFor(t, script{solution: sound, cases: goodCases})
		if found := c.review(code).Findings; len(found) > 0 || !c.asked(review.StepScreen) {
			t.Errorf("%q gave %+v, or was not read", code, found)
		}
	}
}
