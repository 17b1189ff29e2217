package turn

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
	"github.com/auditgate/auditgate/protocol"
)

// The clients let a turn end unchecked after 600 s. The model's time is the
// shorter, so that what the sentinel and the rules found is still reported.
const (
	reviewTime = 540 * time.Second
	turnTime   = 580 * time.Second
)

// OwnerOnly tells an agent who can lift a finding.
const OwnerOnly = "only the project's owner grants exceptions, in " + config.PolicyFile

const objectionStart = "auditgate reviewed what this turn changed."

// Stop is an agent's wish to end its turn.
type Stop struct {
	// Agent names a subagent, whose stop does not end the turn.
	Agent string
	// Continued says that a hook, not the user, made the agent go on. Round is how often, if the client counts.
	Continued bool
	Round     int
}

// Outcome is the answer to a Stop.
type Outcome struct {
	// Objection, if there is one, sends the agent back to work.
	Objection string
	// Notices are for the user.
	Notices []string
}

// OpenGate is called only if something has changed.
type OpenGate func(context.Context) (g *gate.Gate, closeGate func() error, err error)

// End judges what the turn has changed. It sends the agent back if something blocks and a round is left.
func (s *Session) End(ctx context.Context, stop Stop, open OpenGate) Outcome {
	ctx, cancel := context.WithTimeout(gate.WithPatience(ctx, reviewTime), turnTime)
	defer cancel()
	isPrompted := s.state.has(promptKind, "")
	if earlier, _ := read[rounds](s.state.file(roundsKind, stop.Agent)); earlier.Spent > 0 &&
		!isPrompted && !stop.Continued && stop.Agent == "" {
		// This may be a later turn, and the user may have committed since.
		s.state.remove(treeKind, editKind, worktreeKind)
	}
	closeGate := func() {}
	r := review{Session: s, rounds: loadRounds(s.state, stop), openGate: sync.OnceValues(func() (*gate.Gate, error) {
		g, closeRecords, err := open(ctx)
		if err == nil {
			closeGate = func() {
				g.Close()
				_ = closeRecords() // the record is committed by then
			}
		}
		return g, err
	})}
	r.tellOfNoRepository()
	if stop.Agent == "" {
		for _, what := range readAll[string](s.state, leftOutKind) {
			r.tell("not checked: %s", what)
		}
		s.state.remove(leftOutKind)
	}
	r.judgeAll(ctx)
	closeGate()

	objection := r.settle(stop)
	if objection == "" && stop.Agent == "" {
		s.state.forgetOthers()
		s.state.remove(treeKind, editKind, worktreeKind, activeKind, commandKind, writtenKind, unstashKind)
		if isPrompted {
			// The agent may go on with no prompt, as when another hook sends it back. Failing this, HEAD serves.
			_ = s.watch(ctx, s.tops())
		}
	}
	return Outcome{Objection: objection, Notices: r.notices}
}

func (r *review) tellOfNoRepository() {
	for _, folder := range r.folders {
		if topOf(workspace.Resolve(folder)) == "" && !r.state.has(toldKind, folder) {
			_ = r.state.write(toldKind, folder, true) // at worst the user is told again
			r.tell("this turn's changes were not checked: %s is %v; run `git init` to have each turn reviewed",
				folder, workspace.ErrNoRepository)
		}
	}
}

func (r *review) settle(stop Stop) (objection string) {
	switch {
	case len(r.rejections) == 0:
		r.tellOfWeakened()
		_ = os.Remove(r.state.file(roundsKind, stop.Agent)) // most turns have none
		return ""
	case r.rounds.spend():
		objection = objectionStart + "\n" + r.verdicts() +
			"NEXT: fix these, then finish; the change is reviewed again. "
		if len(r.asking) > 0 {
			objection += "Restore each weakened test or check, or tell the user why it had to change. "
		}
		objection += "If one cannot be fixed, tell the user: " + OwnerOnly + "."
	default:
		r.tellOfWeakened()
		r.tell("the agent was sent back %d times and these are not fixed; `auditgate history` shows them.\n%s",
			protocol.MaxAttempts, r.verdicts())
	}
	for _, key := range r.asking {
		r.rounds.Asked[key] = true
	}
	if err := r.state.write(roundsKind, stop.Agent, r.rounds); err != nil {
		r.tell("the rounds cannot be counted, so the agent is sent back once at most: %v", err)
		if stop.Continued {
			return ""
		}
	}
	return objection
}

func (r *review) tellOfWeakened() {
	if len(r.weakened) == 0 {
		return
	}
	var list strings.Builder
	for _, f := range r.weakened {
		fmt.Fprintf(&list, "\n- %s:%d [%s] %s", f.Path, f.Line, f.Rule, cmp.Or(f.Subject, f.Message))
	}
	r.tell("the agent weakened these tests or checks, and kept that when it was sent back:%s", list.String())
}

func (r *review) verdicts() string {
	var text strings.Builder
	for _, result := range r.rejections {
		result.Status, result.Attempt = audit.Rejected, r.rounds.Spent
		text.WriteString(report.Verdict(result))
	}
	return text.String()
}
