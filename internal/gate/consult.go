package gate

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/architect"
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
	said := g.queue.run(ctx, key, follow, func(ctx context.Context, follow progress) answer {
		model, err := g.model.Loaded(ctx)
		if err != nil {
			return answer{err: err}
		}
		said := work(ctx, model, follow)
		said.Model = model.Name
		return said
	})
	report := said.Report
	report.Findings, report.Gaps = slices.Clone(report.Findings), slices.Clone(report.Gaps)
	if said.err != nil {
		_, passes := errors.AsType[passing](said.err)
		report.Gaps = append(
			report.Gaps,
			audit.Gap{Path: path, Reason: said.err.Error(), Required: true, Passing: passes},
		)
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
	key, cached := digest(audit.StageArchitect, architect.PromptVersion, model.Identity(), request), false
	if g.store != nil {
		// A cache that cannot be read or written only costs time.
		kept, found, _ := g.store.CacheGet(ctx, key)
		cached = found && json.Unmarshal(kept, &planned.Plan) == nil
	}
	if !cached {
		var err error
		if planned.Plan, err = architect.Plan(ctx, model, request); err != nil {
			return answer{err: err}
		}
		if kept, err := json.Marshal(planned.Plan); err == nil && g.store != nil {
			_ = g.store.CachePut(ctx, key, kept)
		}
	}
	planned.Asked = !cached
	planned.Examine(audit.StageArchitect)
	return planned
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", parts)))
}
