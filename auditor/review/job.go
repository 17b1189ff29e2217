package review

import (
	"context"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

// job is the review of one unit.
type job struct {
	code *code
	unit *unit
	lens *lens
	// context is the imports, constants and signatures that the unit uses.
	context excerpt
	key     string
	// earlier is what the last round upheld against the unit of this name.
	earlier []claim

	known   bool // claims came from the cache
	suspect bool
	accused bool // the model made a claim against it in this review
	entry
}

// entry is what the cache holds of a unit or of a goal.
type entry struct {
	Claims []claim `json:"claims"`
	// Untrue says that running refuted a claim, and Passed that the unit was suspected and not looked into.
	Untrue bool `json:"untrue,omitempty"`
	Passed bool `json:"passed,omitempty"`
}

func (r *run) jobs(ctx context.Context, code *code, lens *lens) ([]*job, error) {
	var jobs []*job
	room := r.room()
	for _, unit := range code.units {
		if !unit.touches(r.request.Changed) || r.isSettled(unit) || (lens.comments && !unit.hasComments()) {
			continue
		}
		context, meaning := code.contextOf(unit, room-unit.tokens())
		one := &job{code: code, unit: unit, lens: lens, context: context}
		one.key = r.key(lens.name, string(unit.sheet.Language), unit.digest, meaning+unit.removedNote())
		cached, known, err := llm.Recall[entry](ctx, r.cache, one.key)
		if err != nil {
			return nil, err
		}
		one.entry, one.known = cached, known
		jobs = append(jobs, one)
	}
	return jobs, nil
}

// work screens the units that are new, then settles each unit's claims.
func (r *run) work(ctx context.Context, jobs []*job, goal *goalJob) error {
	fresh := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.known })
	packs := r.packs(fresh)
	if goal != nil && len(packs) == 1 && goal.rideWith(packs[0], r.room()) {
		packs[0].goal = goal
	}
	r.advance(0, len(fresh))
	var screens []func(context.Context) error
	for _, p := range packs {
		screens = append(screens, func(ctx context.Context) error { return r.screenAndClear(ctx, p) })
	}
	if err := r.sideBySide(ctx, screens); err != nil {
		return err
	}
	return r.settleAll(ctx, jobs)
}

// mostInVain is against how many units a model may fail to prove its claims
// before its other suspicions are passed over.
const mostInVain = 2

// settleAll takes the suspects in order, so that a model which suspects everything
// costs little more than one which suspects nothing, and always stops at the same place.
func (r *run) settleAll(ctx context.Context, jobs []*job) error {
	inVain := 0
	for _, one := range jobs {
		if one.suspect && inVain >= mostInVain {
			one.suspect, one.Passed = false, true
		}
		if err := r.settle(ctx, one); err != nil {
			return err
		}
		if one.accused && len(one.Claims) == 0 {
			inVain++
		}
		r.caughtOut = r.caughtOut || one.Untrue
		if one.Passed && !one.lens.comments {
			r.gaps = append(r.gaps, audit.Gap{
				Line: one.unit.lines[0].submitted(),
				Reason: "the model suspected this code, " +
					"and was not asked why after its claims on other code came to nothing",
			})
		}
	}
	return nil
}

// screenAndClear records the clean units at once, so a later fault does not lose them.
func (r *run) screenAndClear(ctx context.Context, p *pack) error {
	if err := r.screen(ctx, p); err != nil {
		return err
	}
	for _, one := range p.jobs {
		if !one.suspect && len(one.earlier) == 0 {
			if err := r.finish(ctx, one); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) finish(ctx context.Context, j *job) error {
	j.known = true
	r.advance(1, 0)
	return llm.Memorize(ctx, r.cache, j.key, j.entry)
}

// settle keeps the unit's claims that hold. Those from the cache are tried again
// too, at no cost unless a function around the unit has changed and may have cured them.
func (r *run) settle(ctx context.Context, j *job) error {
	if j.known && len(j.Claims) == 0 {
		return nil
	}
	at := r.sceneOf(j)
	candidates := j.Claims
	if !j.known {
		fresh, err := r.claimsOn(ctx, j, at)
		if err != nil {
			return err
		}
		candidates, j.accused = slices.Concat(j.earlier, fresh), len(fresh) > 0
	}
	upheld, err := r.try(ctx, at, candidates)
	if err != nil {
		return err
	}
	j.Claims, j.Untrue = nil, j.Untrue || at.untrue
	for _, found := range upheld {
		if j.lens.comments {
			found.Category, found.Advice = audit.Truthfulness, true
		}
		j.Claims = append(j.Claims, found.claim)
		r.keep(found)
	}
	if j.known {
		return nil
	}
	return r.finish(ctx, j)
}

func (r *run) sceneOf(j *job) *scene {
	view := j.unit.caption() + j.unit.lines.numbered() + j.unit.removedNote()
	if around := j.code.surroundingsOf(j.unit, j.context, r.room()-j.unit.tokens()); len(around) > 0 {
		view = "Other code, not under review:\n" + around.fenced() + view
	}
	return &scene{lines: j.unit.lines, losses: j.unit.losses, views: []string{view}, citable: r.request.Rules}
}

func (r *run) claimsOn(ctx context.Context, j *job, at *scene) ([]claim, error) {
	if !j.suspect {
		return nil, nil
	}
	asks := j.lens.claims + ` Give for each its "line" number, a "quote" copied from that line, ` +
		`the "problem" in one short sentence, its "category", and a concrete "input" that goes wrong`
	keys := []string{"problem", "category", "input"}
	fields := []schema.Schema{
		"problem", schema.OptionalText(sentenceLength),
		"category", schema.OneOf(categoryNames()...),
		"input", schema.OptionalText(valueLength),
	}
	if len(r.request.Rules) > 0 {
		asks += " or else the words of the rule that is broken"
	}
	if function := j.unit.function; r.request.Try != nil && function != nil && function.Class == "" {
		asks += `. Write the input as a call, ` + function.Name +
			`(...), and in "gives" the value or the error that this code gives`
		keys, fields = append(keys, "gives"), append(fields, "gives", schema.OptionalText(valueLength))
	}
	return r.askClaims(ctx, at.views[0], asks+"."+claimsForm(keys...), claimsSchema(fields...))
}

func (r *run) askClaims(ctx context.Context, view, asks string, shape schema.Schema) ([]claim, error) {
	var reply struct {
		Faults []claim `json:"faults"`
	}
	err := r.ask(ctx, r.question(StepClaims, view, asks, shape, maxClaims*claimTokens), &reply)
	return reply.Faults, err
}
