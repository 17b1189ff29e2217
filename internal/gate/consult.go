package gate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/architect"
	"github.com/auditgate/auditgate/auditor/witness"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/protocol"
)

// answer is what the model's work gave. It is shared by the calls that joined it.
type answer struct {
	audit.Report
	err error
}

// consult is the last stage: the model reviews the code, or plans the specification.
func (g *Gate) consult(ctx context.Context, change *project.Change) (report audit.Report) {
	rules := houseRules(change)
	switch isSpec := change.Mode() == audit.ModeSpec; {
	case isSpec && g.model == nil:
		report.Miss("", "this is a specification, and a plan needs a model, which is turned off; "+
			"load one and drop --no-model or AUDITGATE_MODEL=none")
	case isSpec:
		request := architect.Request{Specification: change.Submitted().Text(), Goal: change.Goal, Rules: rules}
		return g.ask(ctx, "", digest(request), nil, func(ctx context.Context, model *llm.Model, _ progress) answer {
			return g.plan(ctx, model, request)
		})
	case g.model == nil && len(rules) > 0:
		report.Gaps = []audit.Gap{{Reason: "the rules given in words need a model, which is turned off", Routine: true}}
	case g.model == nil:
	case g.exhausted(ctx, change.Task):
		report.Miss("", "no attempts are left")
	default:
		return g.reviewAll(ctx, change, rules)
	}
	return report
}

// ask does some work with the loaded model, in the queue. What stops it is a gap at path.
func (g *Gate) ask(
	ctx context.Context, path, key string, follow progress, work func(context.Context, *llm.Model, progress) answer,
) audit.Report {
	withModel := func(ctx context.Context, follow progress) answer {
		model, err := g.model.Loaded(ctx)
		if err != nil {
			return answer{err: err}
		}
		said := work(ctx, model, follow)
		said.Model = model.Name
		return said
	}
	said := g.queue.run(ctx, key, follow, withModel)
	// Work that an earlier call began cannot run code once that call has gone. The cache holds what it had done.
	for errors.Is(said.err, witness.ErrClosed) {
		said = g.queue.run(ctx, key, follow, withModel)
	}
	report := said.Report
	report.Findings, report.Gaps = slices.Clone(report.Findings), slices.Clone(report.Gaps)
	if said.err != nil {
		_, passes := errors.AsType[passing](said.err)
		gap := audit.Gap{Path: path, Reason: said.err.Error(), Required: true, Passing: passes}
		report.Gaps = append(report.Gaps, gap)
	}
	return report
}

func (g *Gate) attempts(ctx context.Context, task audit.Task) (count audit.Attempts) {
	if g.store != nil && task.Name != "" {
		count, _ = g.store.Attempts(ctx, task) // if it cannot be read, saving the attempt will say so
	}
	return count
}

func (g *Gate) exhausted(ctx context.Context, task audit.Task) bool {
	return protocol.Exhausted(g.attempts(ctx, task), time.Now())
}

// houseRules are the project's rules and the caller's, one an entry.
func houseRules(change *project.Change) []string {
	var rules []string
	for _, rule := range slices.Concat(change.Policy.Rules, strings.Split(change.Rules, "\n")) {
		if rule = strings.TrimPrefix(strings.TrimSpace(rule), "- "); rule != "" {
			rules = append(rules, secrets.Hide(rule))
		}
	}
	return rules
}

func (g *Gate) plan(ctx context.Context, model *llm.Model, request architect.Request) (planned answer) {
	// A cache that cannot be read or written only costs time.
	key := digest(audit.StageArchitect, architect.PromptVersion, model.Identity(), request)
	plan, cached, _ := llm.Recall[*audit.Plan](ctx, g.answers(), key)
	if !cached {
		var err error
		if plan, err = architect.Plan(ctx, model, request); err != nil {
			return answer{err: err}
		}
		_ = llm.Memorize(ctx, g.answers(), key, plan)
	}
	planned.Plan, planned.Asked = plan, !cached
	planned.Examine(audit.StageArchitect)
	return planned
}

// answers is where the model's answers are kept, if anywhere.
func (g *Gate) answers() llm.Cache {
	if g.store == nil {
		return nil
	}
	return g.store
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", parts)))
}
