package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

const goal = "Price a cart, and print a receipt."

// misses alleges an unmet requirement, and upholds that of any code without the cure.
func misses(requirement, cure string) llmtest.Answer {
	return func(chat llmtest.Chat) llmtest.Reply {
		switch {
		case chat.SchemaName == review.StepScreen:
			return reviewtest.Screen(chat, false, true)
		case chat.SchemaName == review.StepClaims:
			claim := reviewtest.Claim{Quote: "def total(price):", Problem: "no receipt", Requirement: requirement}
			return reviewtest.Claims(claim)
		case chat.SchemaName == review.StepRequirement && !strings.Contains(chat.User, cure):
			return llmtest.Reply{Content: `{"does": "nothing", "verdict": "unmet"}`}
		}
		return reviewtest.Clean(chat)
	}
}

func TestAnUnmetGoalBlocksUntilItIsMet(t *testing.T) {
	r := newRig(t, misses("Print a receipt", "def receipt"))
	r.request.Goal = goal
	findings := r.review(shop).Findings
	if len(findings) != 1 || !findings[0].Blocking || findings[0].Category != audit.Completeness ||
		findings[0].Message != "no receipt (required: Print a receipt)" {
		t.Fatalf("%+v", findings)
	}
	r.blocksAt(shop, 11)
	r.wantSteps()

	r.answer = except(r.answer, review.StepClaims, reviewtest.Claims())
	r.blocksAt(strings.Replace(shop, "total(price)", "total(price, *more)", 1), 11)
	r.blocksAt(shop + "\n\ndef receipt(price):\n    print(price)\n")
}

func TestAnInventedRequirementIsDropped(t *testing.T) {
	for _, requirement := range []string{"send an email", "print a report", "a", " "} {
		r := newRig(t, misses(requirement, "def receipt"))
		r.request.Goal = goal
		r.blocksAt(shop)
	}
}

func TestARequirementMayBeParaphrased(t *testing.T) {
	r := newRig(t, misses("it must be printing the receipts", "def receipt"))
	r.request.Goal = goal
	r.blocksAt(shop, 11)
}

func TestTheGoalpostsDoNotMove(t *testing.T) {
	r := newRig(t, reviewtest.Clean)
	r.request.Goal = goal
	r.blocksAt(shop)
	r.answer = misses("print a receipt", "def receipt")
	mended := strings.Replace(shop, "/ 6", "/ 8", 1)
	if findings := r.review(mended).Findings; len(findings) != 1 || findings[0].Blocking {
		t.Fatalf("want advice for what the first round let pass: %+v", findings)
	}
}

func TestAStepThatAnEditRemovesBlocks(t *testing.T) {
	for name, before := range map[string]string{
		"from a function": strings.Replace(shop, "    "+fault, "    print(price)\n    "+fault, 1),
		"a function":      shop + "\n\ndef receipt(price):\n    print(price)\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, misses("print a receipt", "print(price)"))
			r.request.Goal = goal
			r.blocksAt(before)
			r.blocksAt(shop, 11)
		})
	}
}

func TestAGoalIsSoughtInEveryPartOfLongCode(t *testing.T) {
	long := shop
	for i := range 40 {
		long += fmt.Sprintf("\n\ndef step_%d(value):\n%s", i, strings.Repeat("    value = value * 3 + 1\n", 10))
	}
	for source, lines := range map[string][]int{long: {11}, long + "    print(value)\n": nil} {
		r := newRig(t, misses("print a receipt", "print(value)"))
		r.server.Resize(4096, 1)
		r.request.Goal = goal
		r.blocksAt(source, lines...)
	}
}

func TestABrokenRuleMustBeCited(t *testing.T) {
	for input, lines := range map[string][]int{"never subtract": {12}, "always add": nil} {
		claim := reviewtest.Claim{Quote: fault, Problem: "it subtracts", Category: "completeness", Input: input}
		answer := except(reviewtest.Faulty(fault), review.StepClaims, reviewtest.Claims(claim))
		unmet := llmtest.Reply{Content: `{"does": "subtracts", "verdict": "unmet"}`}
		answer = except(answer, review.StepRequirement, unmet)
		unsure := llmtest.Reply{Content: `{"should":"","does":"","verdict":"unsure"}`}
		r := newRig(t, except(answer, review.StepTrace, unsure))
		r.request.Rules = []string{"Never subtract prices."}
		r.blocksAt(shop, lines...)
	}
}
