package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

const right, wrong, excluded = "right", "wrong", "excluded"

// ruling is the outcome of the second look.
type ruling struct {
	Upheld bool `json:"upheld"`
	// Shown says how the fault shows itself.
	Shown string `json:"shown,omitempty"`
	// Should is what the model holds that an input which was run should give.
	Should string `json:"should,omitempty"`
	Fix    string `json:"fix,omitempty"`
}

// rule takes the second look, and has a fix written only if that upholds the claim.
func (r *run) rule(ctx context.Context, views []string, alleged proof) (ruling, error) {
	key := r.key("ruling", llm.Digest(views...),
		alleged.Quote, alleged.Problem, alleged.Input, alleged.Requirement, alleged.Real)
	ruled, known, err := llm.Recall[ruling](ctx, r.cache, key)
	if err != nil || known {
		return ruled, err
	}
	switch {
	case alleged.Requirement != "":
		ruled, err = r.seekRequirement(ctx, views, alleged.Requirement)
	case alleged.Real != "":
		ruled, err = r.weigh(ctx, views[0], alleged.Trial)
	default:
		ruled, err = r.trace(ctx, views[0], alleged.claim)
	}
	if err == nil && ruled.Upheld {
		ruled.Fix, err = r.writeFix(ctx, views[0], alleged.claim, ruled.Shown)
	}
	if err != nil {
		return ruling{}, err
	}
	return ruled, llm.Memorize(ctx, r.cache, key, ruled)
}

// trace follows the input through the code. It is not told the alleged problem,
// since a model that is shown an accusation tends to agree with it.
func (r *run) trace(ctx context.Context, view string, alleged claim) (ruling, error) {
	asks := fmt.Sprintf(`Follow the numbered code for this input: %s
Attend to %s. Say in a few words what "should" result, and what the code really "does". Then give the "verdict": `+
		`"right" if they agree, "wrong" if they differ, "excluded" if that input cannot occur, or "unsure".`,
		clip(alleged.Input, valueLength), topicOf(alleged.Category).asks)
	shape := schema.Object("should", schema.OptionalText(valueLength), "does", schema.OptionalText(valueLength),
		"verdict", schema.OneOf(right, wrong, excluded, unsure))
	var reply struct{ Should, Does, Verdict string }
	question := r.question(StepTrace, view, asks+" Fill in: "+form("should", "does", "verdict"),
		shape, 2*valueLength+60)
	if err := r.ask(ctx, question, &reply); err != nil {
		return ruling{}, err
	}
	should, does := strings.TrimRight(oneLine(reply.Should), "."), strings.TrimRight(oneLine(reply.Does), ".")
	if reply.Verdict != wrong || !isConcrete(should) || !isConcrete(does) || should == does {
		return ruling{}, nil
	}
	return ruling{
		Upheld: true,
		Shown:  fmt.Sprintf("input: %s; expected: %s; actual: %s", oneLine(alleged.Input), should, does),
	}, nil
}

// seekRequirement upholds a claim only if no part of the code meets the requirement.
func (r *run) seekRequirement(ctx context.Context, views []string, requirement string) (ruling, error) {
	asks := fmt.Sprintf(`Consider this requirement alone: %s
Say in a few words what the code "does" about it. Then give the "verdict": "met", "unmet" or "unsure".`,
		clip(requirement, valueLength))
	shape := schema.Object("does", schema.OptionalText(sentenceLength), "verdict", schema.OneOf(met, unmet, unsure))
	for _, view := range views {
		var reply struct{ Verdict string }
		question := r.question(StepRequirement, view, asks+" Fill in: "+form("does", "verdict"),
			shape, sentenceLength+50)
		err := r.ask(ctx, question, &reply)
		if err != nil || reply.Verdict != unmet {
			return ruling{}, err
		}
	}
	return ruling{Upheld: true, Shown: "required: " + oneLine(requirement)}, nil
}

func (r *run) writeFix(ctx context.Context, view string, alleged claim, shown string) (string, error) {
	asks := fmt.Sprintf("There is a fault at: %s\n%s (%s)\nGive the smallest \"fix\", as one short instruction.",
		clip(alleged.Quote, quoteLength), clip(alleged.Problem, sentenceLength), clip(shown, 4*valueLength))
	var reply struct{ Fix string }
	shape := schema.Object("fix", schema.OptionalText(sentenceLength))
	err := r.ask(ctx, r.question(StepFix, view, asks+" Fill in: "+form("fix"), shape, sentenceLength+30), &reply)
	if !isConcrete(reply.Fix) {
		return "change the code so that this case comes out as expected", err
	}
	return oneLine(reply.Fix), err
}

// clip bounds text from a server that ignored the schema's lengths.
func clip(text string, length int) string { return clipRunes(oneLine(text), 2*length) }

func clipRunes(text string, length int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), length)])
}
