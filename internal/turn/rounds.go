package turn

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/protocol"
)

// rounds is how one agent has been sent back in this turn.
type rounds struct {
	Spent int
	// Asked holds the weakened tests that the agent has been sent back for once.
	Asked map[string]bool
	// NextIsFresh says that a stop which the client does not mark as continued
	// starts a new turn. It is not assumed, since a client that never sets the
	// mark would then be sent back for ever.
	NextIsFresh bool
}

func loadRounds(s state, stop Stop) *rounds {
	r, _ := read[rounds](s.file(roundsKind, stop.Agent))
	if !stop.Continued && r.NextIsFresh {
		r = rounds{}
	}
	if r.Asked == nil {
		r.Asked = map[string]bool{}
	}
	r.Spent, r.NextIsFresh = max(r.Spent, stop.Round), stop.Continued
	return &r
}

// spend reports whether a round was left.
func (r *rounds) spend() bool {
	if r.Spent >= protocol.MaxAttempts {
		r.NextIsFresh = true
		return false
	}
	r.Spent++
	return true
}

func keyOf(f audit.Finding) string { return f.Rule + "\x00" + f.Path + "\x00" + f.Subject }
