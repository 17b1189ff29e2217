package hooks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/project"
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

func (h *Hook) endTurn(ctx context.Context, e *event) answer {
	home, err := h.Home()
	if err != nil {
		return tell("this turn's changes were not checked: %v", err)
	}
	starts := h.takeStart(home, e)
	if e.Status == "aborted" || e.Status == "error" {
		return answer{}
	}
	ctx, cancel := context.WithTimeout(ctx, turnTime)
	defer cancel()
	ctx = gate.WithPatience(ctx, reviewTime)
	file := stateFile(home, "rounds", string(h.Client), e.session(h.Dir), e.AgentID)
	t := turn{hook: h, rounds: loadRounds(file, e.StopHookActive || e.LoopCount > 0)}
	t.rounds.Spent = max(t.rounds.Spent, e.LoopCount)
	for dir, start := range starts {
		if t.rounds.Bases[dir] == "" {
			t.rounds.Bases[dir] = diff.BeforeOwnCommits(ctx, dir, start)
		}
	}
	// The agent may have left the project that it started in.
	for _, folder := range slices.Concat(e.folders(h.Dir), slices.Sorted(maps.Keys(t.rounds.Bases))) {
		if slices.Contains(t.reviewed, folder) {
			continue
		}
		if err := t.review(ctx, folder); err != nil {
			t.notices = append(t.notices, fmt.Sprintf("this turn's changes were not checked: %v", err))
		}
	}
	return t.settle()
}

// turn gathers the verdicts on the projects that an agent works in.
type turn struct {
	hook     *Hook
	rounds   *rounds
	reviewed []string
	// rejections and notices are for the agent and for the user.
	rejections []audit.Result
	notices    []string
}

func (t *turn) review(ctx context.Context, folder string) error {
	project, err := diff.OpenCommitted(ctx, workspace.Resolve(folder), t.rounds.Bases)
	if errors.Is(err, workspace.ErrNoRepository) {
		if !t.rounds.ToldOfNoRepository {
			t.rounds.ToldOfNoRepository = true
			return fmt.Errorf("%w; run `git init` to have each turn reviewed", err)
		}
		return nil
	}
	if err != nil {
		return err
	}
	defer project.Root.Close()
	if slices.Contains(t.reviewed, project.Root.Dir()) {
		return nil
	}
	t.reviewed, t.rounds.Bases[project.Root.Dir()] = append(t.reviewed, project.Root.Dir()), project.Commit
	if project.PolicyErr != nil {
		t.notices = append(t.notices, fmt.Sprintf("the committed policy was not used: %v", project.PolicyErr))
	}
	review, touchesPolicy, err := t.judge(ctx, project)
	if err != nil {
		return err
	}
	if touchesPolicy || project.HasUncommittedPolicy {
		t.notices = append(
			t.notices,
			config.PolicyFile+" has changed. If you changed it, commit it: the end of a turn uses the policy that was committed before the turn.",
		)
	}
	switch {
	case review.Status == audit.Rejected:
		t.rejections = append(t.rejections, review)
	case review.Next == audit.Retry:
		t.notices = append(
			t.notices,
			"this turn's changes were not approved: the model ran out of time; `auditgate diff` goes on from where it stopped",
		)
	case review.Status == audit.Incomplete:
		t.notices = append(t.notices, "this turn's changes were not approved: "+review.Reason)
	}
	return nil
}

func (t *turn) judge(ctx context.Context, committed diff.Committed) (_ audit.Result, touchesPolicy bool, _ error) {
	g, closeGate, err := t.hook.OpenGate(ctx)
	if err != nil {
		return audit.Result{}, false, err
	}
	defer func() { _ = closeGate() }() // the record is committed by then
	defer g.Close()
	source := diff.Source{Tree: committed.Commit}
	change, err := diff.Open(
		ctx,
		g.Project(committed.Root, committed.Policy),
		source,
		project.Terms{Run: project.RunTests},
	)
	if err != nil {
		return audit.Result{}, false, err
	}
	defer change.Close()
	result, err := g.Audit(ctx, change.Change)
	if err != nil && result.Status != "" {
		t.notices, err = append(t.notices, fmt.Sprintf("the review was not recorded: %v", err)), nil
	}
	return result, diff.TouchesPolicy(change.Change), err
}

// settle sends the agent back if something blocks and it has a round left.
func (t *turn) settle() answer {
	var said answer
	switch {
	case len(t.rejections) == 0:
		t.rounds.clear()
	case t.rounds.spend():
		said.objection = "auditgate reviewed what the work tree changed.\n" + t.verdicts() +
			"NEXT: fix these, then finish; the change is reviewed again. If one cannot be fixed, tell the user: " + ownerOnly + "."
	default:
		t.notices = append(
			t.notices,
			fmt.Sprintf("the agent was sent back %d times and these are not fixed; `auditgate diff` shows them.\n%s",
				protocol.MaxAttempts, t.verdicts()),
		)
	}
	if err := t.rounds.save(); err != nil {
		t.notices = append(
			t.notices,
			fmt.Sprintf("the rounds cannot be counted, so the agent is sent back once at most: %v", err),
		)
		if t.rounds.continued {
			said.objection = ""
		}
	}
	if len(t.notices) > 0 {
		said.notice = tell("%s", strings.Join(t.notices, "\n")).notice
	}
	return said
}

// verdicts leaves the advice out: the agent is held only for what blocks.
func (t *turn) verdicts() string {
	var text strings.Builder
	for _, result := range t.rejections {
		result.Attempt = t.rounds.Spent
		result.Findings = slices.DeleteFunc(
			slices.Clone(result.Findings),
			func(f audit.Finding) bool { return !f.Blocking },
		)
		text.WriteString(report.Verdict(result))
	}
	return text.String()
}
