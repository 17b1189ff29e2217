package flow

import (
	"testing"

	"github.com/auditgate/auditgate/internal/flow/library"
)

func TestWhatIsProvedOfAWholeAndOfItsPartHoldsForThePart(t *testing.T) {
	whole, part := proofs{{"body", library.SQL}}, proofs{{"body.name", library.SQL}}
	for _, common := range []proofs{whole.or(part), part.or(whole)} {
		if common.of("body.name") != library.SQL || common.of("body.other") != 0 {
			t.Errorf("got %v", common)
		}
	}
}
