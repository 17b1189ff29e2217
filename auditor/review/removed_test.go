package review_test

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
)

func TestARemovalGoesToTheFunctionThatLostIt(t *testing.T) {
	for _, test := range []struct {
		removal review.Removal
		from    string
	}{
		{review.Removal{Line: 11, Lines: []string{"@staff_only"}}, "total"},
		{review.Removal{Line: 8, Lines: []string{"    if price < 0:", "        raise ValueError(price)"}}, "tax"},
		{review.Removal{Line: 9, Lines: []string{"    audit_log(price)"}}, "tax"},
		{review.Removal{Line: 18, Lines: []string{"def discount(price):", "    return 0"}}, "Cart.boxes"},
	} {
		r := newRig(t, reviewtest.Faulty("nothing of the kind"))
		r.request.Changed, r.request.Removed = audit.LineSet{}, []review.Removal{test.removal}
		outcome := r.review(shop)
		if prompts := r.prompts(); !outcome.Asked || len(r.chats) != 1 ||
			!strings.Contains(prompts, test.removal.Lines[0]) || !strings.Contains(prompts, `next to, "`+test.from) {
			t.Errorf("%+v gave %+v:\n%s", test.removal, outcome, prompts)
		}
		if again := r.review(shop); !again.Asked || !again.Cached {
			t.Errorf("the second time: %+v", again)
		}
	}
}

func TestAClaimMayQuoteARemovedLine(t *testing.T) {
	r := newRig(t, reviewtest.Faulty("@staff_only"))
	r.blocksAt(shop) // which caches the function as clean
	r.request.Changed, r.request.Removed = audit.LineSet{}, []review.Removal{{Line: 11, Lines: []string{"@staff_only"}}}
	r.blocksAt(shop, 11)
}

func TestTheOutcomeSaysWhatWasLeftOut(t *testing.T) {
	r := newRig(t, reviewtest.Faulty("nothing of the kind"))
	r.request.Changed = audit.LineSet{}
	r.request.Removed = []review.Removal{{Line: 8, Lines: []string{"    # a remark", ""}}}
	if outcome := r.review(shop); outcome.Asked || outcome.Cached || outcome.Gaps != nil {
		t.Errorf("a removed comment: %+v", outcome)
	}
	r.request.Removed[0].Lines = strings.Split(strings.Repeat("    check(price)\n", 20_000), "\n")
	if outcome := r.review(shop); !outcome.Asked || len(outcome.Gaps) != 1 {
		t.Errorf("a long removal: %+v", outcome)
	}
	if outcome := r.review("# nothing is left\n"); outcome.Asked || len(outcome.Gaps) != 1 {
		t.Errorf("an emptied file: %+v", outcome)
	}
}
