package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

func TestAModelThatSuspectsEverythingIsNotAskedAboutAllOfIt(t *testing.T) {
	r := newRig(t, func(chat llmtest.Chat) llmtest.Reply {
		if chat.SchemaName == review.StepScreen {
			return reviewtest.Screen(chat, true, false)
		}
		claim := reviewtest.Claim{Line: 1, Quote: "not here", Problem: "wrong", Category: "logic", Input: "1"}
		return reviewtest.Claims(claim)
	})
	var source strings.Builder
	for i := range 10 {
		fmt.Fprintf(&source, "def add_%d(n):\n    return n + %[1]d\n\n\n", i)
	}
	for _, requests := range []int{3, 0} {
		if outcome := r.review(source.String()); len(r.chats) != requests || len(outcome.Gaps) != 8 {
			t.Errorf("%d requests and %d gaps, want %d and 8", len(r.chats), len(outcome.Gaps), requests)
		}
	}
}
