package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

const goalScreen = `For "task", say "met" if the code as a whole does all that the task asks, else "unmet".`

// goalJob asks of the whole submission whether it does all that the goal asks.
type goalJob struct {
	scene
	code *code
	key  string
	last round
	// note tells a pack's screening about the units that it does not show.
	note string

	known             bool
	screened, suspect bool
	unmet             []claim
}

func (r *run) hasGoal() bool { return strings.TrimSpace(r.request.Goal) != "" }

// goalJob returns nil where there is nothing to ask.
func (r *run) goalJob(ctx context.Context, code *code, last round) (*goalJob, error) {
	changed := r.request.Changed
	if untouched := changed != nil && len(changed) == 0 && len(r.request.Removed) == 0; untouched || !r.hasGoal() {
		return nil, nil
	}
	if r.settlesGoal(code) {
		return nil, nil
	}
	whole := code.whole()
	goal := &goalJob{
		code:  code,
		scene: scene{lines: whole, citable: append([]string{r.request.Goal}, r.request.Rules...)},
		key:   r.key("goal", whole.String()), last: last,
	}
	parts, err := windows(whole, r.room(), r.room())
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		goal.views = append(goal.views, caption(len(parts) > 1)+part.numbered())
	}
	cached, known, err := llm.Recall[entry](ctx, r.cache, goal.key)
	goal.unmet, goal.known = cached.Claims, known
	if !known {
		r.advance(0, 1)
	}
	return goal, err
}

// continues reports whether this is the last round's code with some units changed
// or added, so that what was settled of the rest still stands.
func (g *goalJob) continues() bool {
	kept := 0
	for _, unit := range g.code.units {
		if g.last.Units[unit.label] != "" {
			kept++
		}
	}
	return g.last.Goal != nil && kept == len(g.last.Units) && slices.ContainsFunc(g.code.units, g.last.unchanged)
}

// rideWith reports whether screening the pack can cover the goal too: it can if
// every unit that it leaves out was held against the goal in the last round.
func (g *goalJob) rideWith(p *pack, room int) bool {
	if g.known {
		return false
	}
	var others []string
	for _, unit := range g.code.units {
		if slices.ContainsFunc(p.jobs, func(j *job) bool { return j.unit == unit }) {
			continue
		}
		if !g.last.unchanged(unit) {
			return false
		}
		others = append(others, unit.label)
	}
	if len(others) == 0 {
		return true
	}
	g.note = "Not shown, and known to do their part: " + strings.Join(others, ", ") + ".\n"
	return g.continues() && llm.Tokens(p.view()+g.note) <= room
}

func (r *run) settleGoal(ctx context.Context, g *goalJob) error {
	if g == nil {
		return nil
	}
	if !g.known {
		defer r.advance(1, 0)
	}
	// A lone function that must change anyway will be asked about afresh.
	if len(g.code.units) == 1 && r.blocked() {
		return nil
	}
	candidates := g.unmet
	if !g.known {
		var err error
		if candidates, err = r.goalClaims(ctx, g); err != nil {
			return err
		}
	}
	upheld, err := r.try(ctx, &g.scene, candidates)
	if err != nil {
		return err
	}
	g.unmet = nil
	for _, found := range upheld {
		if !g.known {
			if found.Advice, err = r.overlookedBefore(ctx, g, found.claim); err != nil {
				return err
			}
		}
		g.unmet = append(g.unmet, found.claim)
		r.keep(found)
	}
	if g.known {
		return nil
	}
	g.known = true
	return llm.Memorize(ctx, r.cache, g.key, entry{Claims: g.unmet})
}

// goalClaims returns the last round's unmet requirements, to try again, and any new ones.
func (r *run) goalClaims(ctx context.Context, g *goalJob) ([]claim, error) {
	var claims []claim
	if g.last.Goal != nil {
		for _, earlier := range g.last.Goal.Unmet {
			claims = append(claims, g.reanchor(earlier))
		}
	}
	overview, err := r.overview(g)
	if err != nil {
		return nil, err
	}
	if !g.screened {
		words, err := r.askWords(ctx, overview, goalScreen, goalKey)
		if err != nil {
			return nil, err
		}
		g.suspect = words[goalKey] == unmet
	}
	if !g.suspect {
		return claims, nil
	}
	const asks = `List what the task asks for and the code does not do, if anything. Give for each ` +
		`the "line" number nearest to where it belongs, a "quote" copied from that line, ` +
		`the "requirement" in a few words copied from the task, and the "problem" in one short sentence.`
	shape := claimsSchema(
		"requirement", schema.OptionalText(valueLength),
		"problem", schema.OptionalText(sentenceLength),
	)
	fresh, err := r.askClaims(ctx, overview, asks+claimsForm("requirement", "problem"), shape)
	for _, one := range fresh {
		if !slices.ContainsFunc(claims, one.sameRequirement) {
			claims = append(claims, one)
		}
	}
	return claims, err
}

func (c claim) sameRequirement(other claim) bool {
	return plain(c.Requirement) == plain(other.Requirement)
}

// reanchor keeps a requirement in question though the line that it was pinned to is gone.
func (g *goalJob) reanchor(earlier claim) claim {
	if _, found := g.lines.locate(earlier.Quote, earlier.Line); found {
		return earlier
	}
	for i := min(max(earlier.Line, 1), len(g.lines)); i > 0; i-- {
		if strings.ContainsFunc(g.lines[i-1].text, isWord) {
			earlier.Line, earlier.Quote = i, g.lines[i-1].text
			break
		}
	}
	return earlier
}

// overview is the whole code if it fits, and else its outline.
func (r *run) overview(g *goalJob) (string, error) {
	if len(g.views) == 1 {
		return g.views[0], nil
	}
	outline := g.code.outline()
	if outline.tokens() > r.room() {
		return "", fmt.Errorf("%w: even the code's outline is too long to hold against the goal in %s's %d tokens\n"+
			"load the model with a larger context window, or submit less at once",
			llm.ErrTooLong, r.model.Name, r.model.ContextTokens)
	}
	return "An outline. Take each function to do what its name says:\n" + outline.numbered(), nil
}

// overlookedBefore reports whether the last round's code lacked the requirement too
// and was not told so. Blocking on it now would move the goalposts.
func (r *run) overlookedBefore(ctx context.Context, g *goalJob, found claim) (bool, error) {
	if !g.continues() {
		return false, nil
	}
	last := g.last.Goal
	if i := slices.IndexFunc(last.Unmet, found.sameRequirement); i >= 0 {
		return last.Unmet[i].Advice, nil
	}
	if len(last.Unmet) >= maxClaims {
		return false, nil // the list was full
	}
	before, err := r.seekRequirement(ctx, last.Views, found.Requirement)
	return before.Upheld, err
}
