package review

import (
	"cmp"
	"context"

	"github.com/auditgate/auditgate/internal/llm"
)

// round is what a task's last review leaves for its next one.
type round struct {
	// Units holds a digest of each unit's text, by label.
	Units map[string]string `json:"units"`
	// Claims are the upheld claims, by the label of their unit.
	Claims map[string][]claim `json:"claims"`
	// Goal is nil unless the goal was settled.
	Goal *goalRound `json:"goal"`
}

type goalRound struct {
	// Views are the texts that the goal was held against.
	Views []string `json:"views"`
	Unmet []claim  `json:"unmet"`
}

func (r *run) roundKey() string {
	task := r.request.Task
	if cmp.Or(task.Name, r.request.Path) == "" {
		return ""
	}
	return r.key("round", task.Project, task.Name, r.request.Path)
}

func (r *run) lastRound(ctx context.Context) (round, error) {
	key := r.roundKey()
	if key == "" {
		return round{}, nil
	}
	last, _, err := llm.Recall[round](ctx, r.cache, key)
	return last, err
}

func (r *run) saveRound(ctx context.Context, code *code, jobs []*job, goal *goalJob) error {
	key := r.roundKey()
	if key == "" {
		return nil
	}
	this := round{Units: map[string]string{}, Claims: map[string][]claim{}}
	for _, unit := range code.units {
		this.Units[unit.label] = unit.digest
	}
	for _, job := range jobs {
		if len(job.Claims) > 0 {
			this.Claims[job.unit.label] = job.Claims
		}
	}
	if goal != nil && goal.known {
		this.Goal = &goalRound{Views: goal.views, Unmet: goal.unmet}
	}
	return llm.Memorize(ctx, r.cache, key, this)
}

// unchanged reports whether the last round saw the unit as it is now.
func (last *round) unchanged(unit *unit) bool { return last.Units[unit.label] == unit.digest }
