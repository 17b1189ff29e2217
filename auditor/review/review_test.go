package review_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
	"github.com/auditgate/auditgate/internal/syntax"
)

const shop = `import math
from decimal import Decimal

RATE = Decimal("0.2")


def tax(price):
    return price * RATE


def total(price):
    return price - tax(price)


class Cart:
    def boxes(self, count):
        return math.ceil(count / 6)
`

const fault = "return price - tax(price)"

type memory struct{ entries sync.Map }

func (m *memory) CacheGet(_ context.Context, key string) ([]byte, bool, error) {
	value, found := m.entries.Load(key)
	stored, _ := value.([]byte)
	return stored, found, nil
}

func (m *memory) CachePut(_ context.Context, key string, value []byte) error {
	m.entries.Store(key, value)
	return nil
}

// rig reviews rounds of one task against a model whose answers can be changed.
type rig struct {
	t       *testing.T
	server  *llmtest.Server
	answer  llmtest.Answer
	cache   memory
	request review.Request
	// chats are those of the last round.
	chats []llmtest.Chat
}

func newRig(t *testing.T, answer llmtest.Answer) *rig {
	r := &rig{t: t, answer: answer, request: review.Request{Path: "shop.py"}}
	r.server = llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply { return r.answer(chat) })
	return r
}

func pieceOf(t *testing.T, path, source string) review.Piece {
	t.Helper()
	piece := review.Piece{Language: languages.OfPath(path), Source: source}
	if languages.Parsed(piece.Language) {
		var err error
		if piece.File, err = syntax.Parse(piece.Language, source); err != nil {
			t.Fatal(err)
		}
	}
	return piece
}

func (r *rig) try(pieces ...review.Piece) (review.Outcome, error) {
	before := len(r.server.Chats())
	r.request.Pieces = pieces
	outcome, err := review.Run(r.t.Context(), r.server.Model(r.t), &r.cache, r.request)
	r.chats = r.server.Chats()[before:]
	return outcome, err
}

func (r *rig) review(source string) review.Outcome {
	r.t.Helper()
	outcome, err := r.try(pieceOf(r.t, r.request.Path, source))
	if err != nil {
		r.t.Fatal(err)
	}
	return outcome
}

func (r *rig) blocksAt(source string, want ...int) {
	r.t.Helper()
	var lines []int
	for _, finding := range r.review(source).Findings {
		if finding.Blocking {
			lines = append(lines, finding.Line)
		}
	}
	if !slices.Equal(lines, want) {
		r.t.Fatalf("blocking lines %v, want %v; steps %v", lines, want, r.steps())
	}
}

func (r *rig) steps() []string {
	var steps []string
	for _, chat := range r.chats {
		steps = append(steps, chat.SchemaName)
	}
	return steps
}

func (r *rig) wantSteps(want ...string) {
	r.t.Helper()
	if got := r.steps(); !slices.Equal(got, want) {
		r.t.Fatalf("steps %v, want %v", got, want)
	}
}

func (r *rig) prompts() string {
	var all strings.Builder
	for _, chat := range r.chats {
		all.WriteString(chat.User + "\n")
	}
	return all.String()
}

func lineOf(source, text string) int {
	before, _, _ := strings.Cut(source, text)
	return strings.Count(before, "\n") + 1
}

// except answers one step with a fixed reply.
func except(answer llmtest.Answer, step string, reply llmtest.Reply) llmtest.Answer {
	return func(chat llmtest.Chat) llmtest.Reply {
		if chat.SchemaName == step {
			return reply
		}
		return answer(chat)
	}
}

func TestCleanCodeCostsOneRequestAndThenNone(t *testing.T) {
	r := newRig(t, reviewtest.Clean)
	r.request.Goal, r.request.Rules = "Price a cart.", []string{"Money is Decimal."}
	if outcome := r.review(shop); outcome.Cached || len(outcome.Findings) > 0 {
		t.Fatalf("%+v", outcome)
	}
	r.wantSteps(review.StepScreen)
	for part := range strings.Lines(shop + "Price a cart.\nMoney is Decimal.\n") {
		if !strings.Contains(r.prompts(), part) {
			t.Errorf("the prompt lacks %q:\n%s", part, r.prompts())
		}
	}
	if !r.review(shop).Cached {
		t.Errorf("the same input asked the model: %v", r.steps())
	}
}

func TestAFindingCarriesItsProof(t *testing.T) {
	r := newRig(t, reviewtest.Faulty(fault))
	piece := pieceOf(t, "shop.py", shop)
	piece.Lines = linesFrom(101)
	outcome, err := r.try(piece)
	want := []audit.Finding{{
		Rule: "review-logic", Category: audit.Logic, Severity: audit.High, Blocking: true, Source: audit.StageReview,
		Path: "shop.py", Line: 112, Evidence: fault, Fix: reviewtest.Fix,
		Message: reviewtest.Problem + " (input: 1; expected: 2; actual: 3)",
	}}
	if diff := cmp.Diff(want, outcome.Findings); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	for _, chat := range r.chats {
		if chat.SchemaName == review.StepTrace && strings.Contains(chat.User, reviewtest.Problem) {
			t.Error("the second look was told the claim")
		}
	}
}

func TestUnprovedClaimsAreDropped(t *testing.T) {
	claim := func(quote, input string) llmtest.Reply {
		claim := reviewtest.Claim{Line: 2, Quote: quote, Problem: "wrong", Category: "logic", Input: input}
		return reviewtest.Claims(claim)
	}
	trace := func(should, does, verdict string) llmtest.Reply {
		return llmtest.JSON(map[string]string{"should": should, "does": does, "verdict": verdict})
	}
	for name, test := range map[string]struct {
		step  string
		reply llmtest.Reply
	}{
		"an invented quote":   {review.StepClaims, claim("return price + 1", "1")},
		"an empty quote":      {review.StepClaims, claim("", "1")},
		"no input":            {review.StepClaims, claim(fault, "N/A")},
		"found right":         {review.StepTrace, trace("2", "2", "right")},
		"an impossible input": {review.StepTrace, trace("2", "3", "excluded")},
		"unsure":              {review.StepTrace, trace("2", "3", "unsure")},
		"no difference":       {review.StepTrace, trace("2", "2.", "wrong")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, except(reviewtest.Faulty(fault), test.step, test.reply))
			r.blocksAt(shop)
			if slices.Contains(r.steps(), review.StepFix) {
				t.Error("a fix was written for a claim that fell")
			}
		})
	}
}

func TestAFixThatChangesNothingWithdrawsItsClaim(t *testing.T) {
	for fix, lines := range map[string][]int{
		"def total(price): " + fault: nil, fault + " * 2": {12}, "replace " + fault: {12},
	} {
		reply := llmtest.JSON(map[string]string{"fix": fix})
		newRig(t, except(reviewtest.Faulty(fault), review.StepFix, reply)).blocksAt(shop, lines...)
	}
}

func TestMaintainabilityIsAdvice(t *testing.T) {
	claim := reviewtest.Claim{Quote: fault, Problem: "muddled", Category: "maintainability", Input: "1"}
	r := newRig(t, except(reviewtest.Faulty(fault), review.StepClaims, reviewtest.Claims(claim)))
	if findings := r.review(shop).Findings; len(findings) != 1 || findings[0].Blocking {
		t.Fatalf("%+v", findings)
	}
}

func TestAResubmissionPaysForWhatChanged(t *testing.T) {
	r := newRig(t, reviewtest.Clean)
	r.request.Goal = "Price a cart."
	r.blocksAt(shop)

	// A model that would now find fault with the old code never sees it.
	r.answer = reviewtest.Faulty(fault, "return price * RATE")
	edits := strings.NewReplacer("count / 6", "count / 8", "import Decimal", "import Decimal, getcontext")
	r.blocksAt("\n\n" + edits.Replace(shop))
	r.wantSteps(review.StepScreen)
	if prompt := r.prompts(); !strings.Contains(prompt, "count / 8") || !strings.Contains(prompt, "import math") ||
		!strings.Contains(prompt, "class Cart") || strings.Contains(prompt, "RATE") {
		t.Errorf("want the changed method and its context alone:\n%s", prompt)
	}
}

func TestAChangedConstantSendsItsUsersBack(t *testing.T) {
	r := newRig(t, reviewtest.Clean)
	r.blocksAt(shop)
	r.answer = reviewtest.Faulty("return price * RATE", "math.ceil")
	r.blocksAt(strings.Replace(shop, `"0.2"`, `"20"`, 1), 8)
}

func TestWhatShapesAnAnswerIsInItsKey(t *testing.T) {
	r := newRig(t, reviewtest.Clean)
	r.review(shop)
	for name, change := range map[string]func(){
		"goal":  func() { r.request.Goal = "Price a cart." },
		"rules": func() { r.request.Rules = []string{"No floats."} },
		"model": func() { r.server.Load(llmtest.OtherCoder) },
	} {
		if change(); r.review(shop).Cached {
			t.Errorf("another %s got the cached answer", name)
		}
	}
}

func TestEarlierFindingsAreTriedAgain(t *testing.T) {
	r := newRig(t, reviewtest.Faulty(fault))
	r.blocksAt(shop, 12)
	r.blocksAt("\n"+shop, 13)
	r.wantSteps()

	// An edit beside the fault does not shake it off, though the screening now misses it.
	r.answer = reviewtest.Clean
	r.blocksAt(strings.Replace(shop, "    "+fault, "    assert price\n    "+fault, 1), 13)
	r.blocksAt(strings.Replace(shop, "price - tax", "price + tax", 1))
}

func TestAFaultCuredInAnotherFunctionGoes(t *testing.T) {
	r := newRig(t, reviewtest.Faulty(fault))
	r.blocksAt(shop, 12)
	agreed := llmtest.Reply{Content: `{"should":"2","does":"2","verdict":"right"}`}
	r.answer = except(reviewtest.Clean, review.StepTrace, agreed)
	r.blocksAt(strings.Replace(shop, "price * RATE", "-price * RATE", 1))
	r.blocksAt(shop, 12)
	r.wantSteps()
}

func TestOnlyChangedFunctionsAreReviewed(t *testing.T) {
	r := newRig(t, reviewtest.Faulty(fault, "math.ceil"))
	r.request.Changed = audit.LineSet{{First: 17, Last: 17}}
	r.blocksAt(shop, 17)
	r.request.Changed, r.request.Goal = audit.LineSet{}, "Price a cart."
	r.blocksAt(shop)
	r.wantSteps()
}

func TestFaultsOfTheModelAreErrorsAndNotCached(t *testing.T) {
	for _, step := range []string{review.StepScreen, review.StepClaims, review.StepTrace, review.StepFix} {
		for _, reply := range []llmtest.Reply{
			{Content: "APPROVED"}, {Content: "{}"}, {Content: "{", Finish: "length"},
			{Status: http.StatusInternalServerError},
		} {
			r := newRig(t, except(reviewtest.Faulty(fault), step, reply))
			if outcome, err := r.try(pieceOf(t, "shop.py", shop)); err == nil {
				t.Errorf("%s answered with %+v gave %+v", step, reply, outcome)
			}
			r.answer = reviewtest.Faulty(fault)
			r.blocksAt(shop, 12)
		}
	}
}

func TestADamagedCacheEntryIsNoApproval(t *testing.T) {
	for _, damage := range []string{"", "null", "[", `"clean"`} {
		r := newRig(t, reviewtest.Faulty(fault))
		r.blocksAt(shop, 12)
		for key := range r.cache.entries.Range {
			r.cache.entries.Store(key, []byte(damage))
		}
		r.blocksAt(shop, 12)
	}
}

func TestEveryLineOfALargeFileIsReviewed(t *testing.T) {
	for path, form := range map[string]struct{ open, each, close string }{
		"functions.py": {"", "def step_%[1]d(value):\n    return value + mark_%[1]d_\n\n", ""},
		"one.py":       {"def run(value):\n", "    value += mark_%d_\n", "    return value\n"},
		"script.py":    {"", "print(mark_%d_)\n", ""},
		"suite.js":     {"describe('all', () => {\n", "  it('works', () => {\n    check(mark_%d_);\n  });\n", "});\n"},
		"steps.rs":     {"", "fn step_%[1]d() -> i32 {\n    mark_%[1]d_\n}\n\n", ""},
	} {
		t.Run(path, func(t *testing.T) {
			const count = 400
			source := form.open
			for i := range count {
				source += fmt.Sprintf(form.each, i)
			}
			r := newRig(t, reviewtest.Faulty("mark_390_"))
			r.server.Resize(4096, 2)
			var done, total int
			r.request.Path, r.request.Progress = path, func(d, t int) { done, total = d, t }
			r.blocksAt(source+form.close, lineOf(source, "mark_390_"))
			prompts := r.prompts()
			for i := range count {
				if !strings.Contains(prompts, fmt.Sprintf("mark_%d_", i)) {
					t.Fatalf("the model never saw mark %d", i)
				}
			}
			if done != total || total < 2 {
				t.Errorf("progress ended at %d of %d", done, total)
			}
		})
	}
}

func TestWhatCannotFitIsAnError(t *testing.T) {
	r := newRig(t, reviewtest.Clean)
	r.server.Resize(4096, 1)
	_, lineErr := r.try(pieceOf(t, "a.js", "const a = 1;\nconst all = ["+strings.Repeat("1,", 9000)+"];\n"))
	r.request.Goal = strings.Repeat("Do one more thing. ", 900)
	_, goalErr := r.try(pieceOf(t, "a.js", "const a = 1;\n"))
	if !errors.Is(lineErr, llm.ErrTooLong) || !strings.Contains(lineErr.Error(), "line 2") ||
		!errors.Is(goalErr, llm.ErrTooLong) {
		t.Fatal(lineErr, goalErr)
	}
	if chats := r.server.Chats(); len(chats) > 0 {
		t.Errorf("a part was reviewed: %d requests", len(chats))
	}
}

func TestPiecesShareTheirNames(t *testing.T) {
	r := newRig(t, reviewtest.Faulty("return LIMIT + 1"))
	second := pieceOf(t, "a.py", "def above():\n    return LIMIT + 1\n")
	second.Lines = linesFrom(20)
	outcome, err := r.try(pieceOf(t, "a.py", "LIMIT = 7\n"), pieceOf(t, "a.sh", "echo hello\n"), second)
	if err != nil || len(outcome.Findings) != 1 || outcome.Findings[0].Line != 21 {
		t.Fatal(outcome, err)
	}
	if last := r.chats[len(r.chats)-1].User; !strings.Contains(last, "LIMIT = 7") {
		t.Errorf("the other fence's constant is not shown:\n%s", last)
	}
}

func linesFrom(first int) (lines []int) {
	for i := range 100 {
		lines = append(lines, first+i)
	}
	return lines
}
