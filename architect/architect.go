// Package architect turns a specification into a plan.
//
// A plan that is returned has been checked in code: its links name real
// components, and each phase follows those it depends on. Whether it is a good
// design rests on the model.
package architect

import (
	"context"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

// PromptVersion changes whenever the same request could get another plan.
const PromptVersion = "1"

// Request is what to plan. Goal and Rules may be empty.
type Request struct {
	Specification string
	Goal          string
	Rules         []string
}

// A plan needs at least this many tokens, and the schema allows about this many.
const (
	leastReplyTokens = 1200
	mostReplyTokens  = 4000
)

// Plan asks the model for a plan, and once more for the parts that fail the checks.
func Plan(ctx context.Context, model *llm.Model, request Request) (*audit.Plan, error) {
	var first draft
	if err := ask(ctx, model, request.prompt(), planSchema(), &first); err != nil {
		return nil, err
	}
	plan := first.plan()
	faults := check(plan)
	if faults.none() {
		return plan, nil
	}
	var second repair
	if err := ask(ctx, model, request.prompt()+faults.prompt(plan), repairSchema(plan, faults), &second); err != nil {
		return nil, err
	}
	second.applyTo(plan, faults)
	if faults = check(plan); !faults.none() {
		return nil, fmt.Errorf(
			"the model's plan does not hold together, even at the second try: %s\nload a stronger model",
			strings.Join(faults.all(), "; "),
		)
	}
	return plan, nil
}

func ask(ctx context.Context, model *llm.Model, user string, shape schema.Schema, into any) error {
	question := llm.Question{
		System:     systemPrompt,
		User:       user,
		SchemaName: "plan",
		Schema:     shape.JSON(),
		MaxTokens:  leastReplyTokens,
	}
	question.MaxTokens += max(0, min(model.Room(question), mostReplyTokens-leastReplyTokens))
	return model.Ask(ctx, question, into)
}
