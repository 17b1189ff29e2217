package review

import (
	"context"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

const (
	// Small models overlook more as a prompt grows, whatever their window.
	packTokens = 3000
	packUnits  = 12

	correct, faulty = "correct", "faulty"
	met, unmet      = "met", "unmet"
	unsure          = "unsure"
	goalKey         = "task"
)

// pack is the jobs that one screening request covers.
type pack struct {
	jobs []*job
	// goal is set if the same request can ask about the goal.
	goal *goalJob
}

func (r *run) packs(jobs []*job) []*pack {
	limit := min(r.room(), packTokens)
	var packs []*pack
	var open *pack
	used := 0
	for _, job := range jobs {
		size := job.unit.tokens() + job.context.tokens() + 2*llm.Tokens(job.unit.label)
		if open == nil || used+size > limit || len(open.jobs) == packUnits ||
			open.jobs[0].unit.sheet.Language != job.unit.sheet.Language ||
			job.unit.partial || open.jobs[0].unit.partial {
			open, used = &pack{}, 0
			packs = append(packs, open)
		}
		open.jobs, used = append(open.jobs, job), used+size
	}
	return packs
}

// view shows the units with their context, in the order of the source.
func (p *pack) view() string {
	var shown excerpt
	var removed strings.Builder
	for _, job := range p.jobs {
		shown = append(append(shown, job.unit.lines...), job.context...)
		removed.WriteString(job.unit.removedNote())
	}
	return p.jobs[0].unit.caption() + inSourceOrder(shown).fenced() + removed.String()
}

// screen asks for one word on each unit, which is all that clean code costs.
// Asking for reasons at this point makes a model find fault with correct code.
func (r *run) screen(ctx context.Context, p *pack) error {
	view := p.view()
	var labels []string
	for _, job := range p.jobs {
		labels = append(labels, job.unit.label)
	}
	asks := p.jobs[0].lens.screen
	if p.goal != nil {
		view += p.goal.note
		asks += " " + goalScreen
		labels = append(labels, goalKey)
	}
	words, err := r.askWords(ctx, view, asks, labels...)
	if err != nil {
		return err
	}
	for _, job := range p.jobs {
		job.suspect = words[job.unit.label] == faulty
	}
	if p.goal != nil {
		p.goal.screened, p.goal.suspect = true, words[goalKey] == unmet
	}
	return nil
}

func (r *run) askWords(ctx context.Context, view, asks string, labels ...string) (map[string]string, error) {
	budget := 32
	var fields []schema.Schema
	for _, label := range labels {
		choices := schema.OneOf(correct, faulty)
		if label == goalKey {
			choices = schema.OneOf(met, unmet)
		}
		budget += llm.Tokens(label) + 16
		fields = append(fields, schema.Schema(label), choices)
	}
	asks += " Fill in: " + form(labels...)
	var words map[string]string
	err := r.ask(ctx, r.question(StepScreen, view, asks, schema.Object(fields...), budget), &words)
	return words, err
}
