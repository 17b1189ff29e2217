package review

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

// reasonLength is the room that the model has to work an answer out, in characters.
const reasonLength = 400

// Opinion is what the model makes of a call that was run.
type Opinion struct {
	Wrong bool
	// Should is what it holds that the call should give, and is empty unless Wrong.
	Should string
	Cached bool
}

// Weigh shows the model a function with what a call of it really gives, and asks
// whether the goal wants that. It is not told what anybody else expects.
func Weigh(
	ctx context.Context, model *llm.Model, cache llm.Cache, request Request, function string, trial Trial,
) (Opinion, error) {
	r := &run{model: model, cache: cache, request: request, brief: brief(request.Goal, nil)}
	size, err := r.unitTokens()
	if err != nil {
		return Opinion{}, err
	}
	code, err := split(request.Pieces, size, false)
	at := slices.IndexFunc(code.units, func(u *unit) bool { return u.isFunction(function) })
	if err != nil || at < 0 {
		return Opinion{Cached: true}, err
	}
	view := r.sceneOf(&job{code: code, unit: code.units[at]}).views[0]
	key := r.key("opinion", view, trial.Call, trial.Real)
	ruled, known, err := llm.Recall[ruling](ctx, cache, key)
	if err == nil && !known {
		if ruled, err = r.weigh(ctx, view, trial); err == nil {
			err = llm.Memorize(ctx, cache, key, ruled)
		}
	}
	return Opinion{Wrong: ruled.Upheld, Should: ruled.Should, Cached: known}, err
}

// weigh lets the model reason before it answers. What the code gives is known, so only what it should give is asked.
func (r *run) weigh(ctx context.Context, view string, trial Trial) (ruling, error) {
	asks := fmt.Sprintf("This call was run: %s\nIts result: %s\n", trial.Call, trial.Real) +
		`In "reason", work out briefly from the task what the result should be. Give that value in "should". ` +
		`Then give the "verdict" on the result: "right", "wrong", ` +
		`or "excluded" if the task does not allow that input.` +
		" Fill in: " + form("reason", "should", "verdict")
	shape := schema.Object(
		"reason", schema.OptionalText(reasonLength),
		"should", schema.OptionalText(valueLength),
		"verdict", schema.OneOf(right, wrong, excluded),
	)
	var reply struct{ Should, Verdict string }
	if err := r.ask(ctx, r.question(StepWeigh, view, asks, shape, reasonLength+valueLength+60), &reply); err != nil {
		return ruling{}, err
	}
	should := strings.TrimRight(oneLine(reply.Should), ".")
	if reply.Verdict != wrong || !isConcrete(should) || should == trial.Real {
		return ruling{}, nil
	}
	shown := fmt.Sprintf("input: %s; expected: %s; actual: %s", trial.Call, should, trial.Real)
	return ruling{Upheld: true, Shown: shown, Should: should}, nil
}

func (u *unit) isFunction(name string) bool {
	return u.function != nil && u.function.Class == "" && u.function.Name == name
}

// isSettled holds for a function that running has cleared, where there is no rule to read it for.
func (r *run) isSettled(u *unit) bool {
	return len(r.request.Rules) == 0 && slices.ContainsFunc(r.request.Settled, u.isFunction)
}

var calledName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`(\\w+)(?:\\(|`)|\\b(\\w+)\\(") })

// settlesGoal holds if running has cleared all of the code, and the goal names nothing that the code lacks.
func (r *run) settlesGoal(c *code) bool {
	if len(r.request.Settled) == 0 || slices.ContainsFunc(c.units, func(u *unit) bool { return !r.isSettled(u) }) {
		return false
	}
	whole := c.whole().String()
	return !slices.ContainsFunc(calledName().FindAllStringSubmatch(r.request.Goal, -1), func(named []string) bool {
		return !strings.Contains(whole, named[1]+named[2])
	})
}
