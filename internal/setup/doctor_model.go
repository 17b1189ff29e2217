package setup

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/llm"
)

// With less than leastContext tokens a review's prompt and reply leave no room
// for code; with less than goodContext, long functions are reviewed in parts.
const (
	leastContext = 2048
	goodContext  = 8192
)

func (d *doctor) checkModel(ctx context.Context) {
	client := gate.ModelFor(d.settings)
	if client == nil {
		d.say("model", Skipped, "", "the model is set to none, so verdicts rest on the other checks")
		return
	}
	model, err := client.Loaded(ctx)
	switch {
	case errors.Is(err, llm.ErrNoModel):
		d.say("model server", OK, "", "it answers")
		d.fault("model", err, "load a chat model")
		return
	case err != nil:
		d.fault("model server", err, "start it, or set AUDITGATE_MODEL_URL")
		return
	}
	d.say("model server", OK, "", "%s at %s", model.Server, model.Address())
	d.say("model", OK, "", "%s", model.Name)
	const enlarge = "load the model with a context of 8192 tokens or more"
	switch tokens := model.ContextTokens; {
	case tokens < leastContext:
		d.say("context", Fault, enlarge, "%d tokens are too few for a review", tokens)
	case tokens < goodContext:
		d.say("context", Warning, enlarge, "%d tokens; long functions and specifications may not fit", tokens)
	default:
		d.say("context", OK, "", "%d tokens", tokens)
	}
	d.checkReply(ctx, model)
}

// checkReply proves the plumbing. `auditgate eval` measures how well the model reviews.
func (d *doctor) checkReply(ctx context.Context, model *llm.Model) {
	began := time.Now()
	var answer struct {
		Line int `json:"line"`
	}
	err := model.Ask(ctx, llm.Question{
		System:     `Answer with one JSON object: {"line": the line's number}.`,
		User:       "Which line divides by zero?\n1: total = 10\n2: share = total / 0\n3: print(share)",
		SchemaName: "probe",
		Schema: json.RawMessage(
			`{"type":"object","properties":{"line":{"type":"integer"}},"required":["line"],` +
				`"additionalProperties":false}`,
		),
		MaxTokens: 32,
	}, &answer)
	if err != nil {
		d.fault("structured reply", err, "use a server and a model that follow a JSON schema")
		return
	}
	d.say("structured reply", OK, "", "it fits the schema, and took %.1f s", time.Since(began).Seconds())
}
