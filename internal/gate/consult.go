package gate

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/architect"
	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/protocol"
)

// answer is what the model's stage gave. stage is set only if it finished.
type answer struct {
	stage    audit.Stage
	findings []audit.Finding
	plan     *audit.Plan
	model    string
	cached   bool
	err      error
}

// consult has the model review the code or plan the specification.
func (g *Gate) consult(ctx context.Context, request Request, in *Inspection) answer {
	switch {
	case g.model == nil && in.Mode == audit.ModeSpec:
		return answer{err: errNoArchitect}
	case g.model == nil, in.Mode == audit.ModeCode && len(in.Pieces) == 0:
		return answer{}
	case in.Mode == audit.ModeCode && g.exhausted(ctx, request.Task):
		return answer{err: errNoAttempts}
	}
	rules := houseRules(request)
	key := digest(in.Mode, in.Language, in.Text, in.changed == nil, in.changed, request.Goal, rules, request.Path)
	return g.queue.run(ctx, key, request.Progress, func(ctx context.Context, progress func(done, total int)) answer {
		model, err := g.model.Loaded(ctx)
		if err != nil {
			return answer{err: err}
		}
		if in.Mode == audit.ModeSpec {
			return g.plan(ctx, model, architect.Request{Specification: in.Text, Goal: request.Goal, Rules: rules})
		}
		asked := review.Request{
			Path:     request.Path,
			Pieces:   in.Pieces,
			Goal:     request.Goal,
			Rules:    rules,
			Task:     request.Task,
			Progress: progress,
		}
		if in.routed[0].Lines == nil {
			asked.Changed = in.changed
		}
		return g.review(ctx, model, asked)
	})
}

func (g *Gate) exhausted(ctx context.Context, task audit.Task) bool {
	if g.store == nil || task.Name == "" {
		return false
	}
	// If the count cannot be read, saving the attempt will say so.
	count, err := g.store.Attempts(ctx, audit.Task{Project: task.Project, Name: secrets.Hide(task.Name)})
	return err == nil && protocol.Exhausted(count, time.Now())
}

// houseRules are the project's rules and the caller's, one an entry.
func houseRules(request Request) []string {
	var rules []string
	for _, rule := range slices.Concat(request.Policy.Rules, strings.Split(request.Rules, "\n")) {
		if rule = strings.TrimPrefix(strings.TrimSpace(rule), "- "); rule != "" {
			rules = append(rules, secrets.Hide(rule))
		}
	}
	return rules
}

func (g *Gate) review(ctx context.Context, model *llm.Model, request review.Request) answer {
	var cache review.Cache
	if g.store != nil {
		cache = g.store
	}
	outcome, err := review.Run(ctx, model, cache, request)
	if err != nil {
		return answer{model: model.Name, err: err}
	}
	return answer{stage: audit.StageReview, model: model.Name, findings: outcome.Findings, cached: outcome.Cached}
}

func (g *Gate) plan(ctx context.Context, model *llm.Model, request architect.Request) answer {
	planned := answer{stage: audit.StageArchitect, model: model.Name}
	key := digest(audit.StageArchitect, architect.PromptVersion, model.Identity(), request)
	if g.store != nil {
		// A cache that cannot be read or written only costs time.
		kept, found, _ := g.store.CacheGet(ctx, key)
		if planned.cached = found && json.Unmarshal(kept, &planned.plan) == nil; planned.cached {
			return planned
		}
	}
	var err error
	if planned.plan, err = architect.Plan(ctx, model, request); err != nil {
		return answer{model: model.Name, err: err}
	}
	if kept, err := json.Marshal(planned.plan); err == nil && g.store != nil {
		_ = g.store.CachePut(ctx, key, kept)
	}
	return planned
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", parts)))
}
