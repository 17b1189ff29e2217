package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

const (
	defaultReplyTokens = 512
	thinkingTokens     = 8192
	// wholeServer is the capacity that requests take shares of.
	wholeServer = 1 << 20
)

// Question is one request. The model never sees the schema, so the prompt must
// describe it. Put fixed text first, which lets the server reuse its work on it.
type Question struct {
	System, User string
	SchemaName   string
	// Schema's maxLength keywords serve to make a model finish. A server that
	// ignores them may send longer strings, and those are accepted.
	Schema json.RawMessage
	// MaxTokens bounds the answer. Room for thinking is added where it is needed.
	MaxTokens int
	// Stop ends a free-text answer at the first of these.
	Stop []string
}

func (q Question) replyTokens() int { return cmp.Or(q.MaxTokens, defaultReplyTokens) }

// Ask decodes the model's answer into a value, if it fits the question's schema.
func (m *Model) Ask(ctx context.Context, q Question, into any) error {
	schema, err := compileSchema(q.Schema)
	if err != nil {
		return fmt.Errorf("the schema %s is invalid: %w", q.SchemaName, err)
	}
	got, err := m.converse(ctx, q)
	if err != nil {
		return err
	}
	if got.finish != "stop" {
		return m.cutOff(got)
	}
	// LM Studio files a thinking model's constrained answer under its thoughts.
	answer := unfence(cmp.Or(got.answer, got.thoughts))
	if err := decode(answer, schema, into); err != nil {
		return fmt.Errorf("%w: %s said %q (%s)\nload an instruction model, on a server that supports JSON schemas",
			ErrNonsense, m.Name, m.at.excerpt(answer), m.at.excerpt(err.Error()))
	}
	return nil
}

// Text returns the model's answer in its own words, up to MaxTokens of it. No
// verdict rests on what such an answer says: the gate takes only code from it, to run.
func (m *Model) Text(ctx context.Context, q Question) (string, error) {
	got, err := m.converse(ctx, q)
	return got.answer, err
}

func (m *Model) cutOff(got completion) error {
	remedy := "load a more capable model, on a server that supports JSON schemas"
	if got.thoughts != "" {
		remedy = "turn the model's thinking off, or load it with a larger context window"
	}
	return fmt.Errorf(
		"%w: %s stopped early (%s)\n%s",
		ErrCutOff,
		m.Name,
		cmp.Or(m.at.excerpt(got.finish), "no reason given"),
		remedy,
	)
}

// converse sends the question, and sends it again for each fault that another
// form of the same request can cure.
func (m *Model) converse(ctx context.Context, q Question) (completion, error) {
	if room := m.Room(q); room < 0 {
		return completion{}, fmt.Errorf("%w: it needs about %d tokens and %s has %d\n%s",
			ErrTooLong, m.ContextTokens-room, m.Name, m.ContextTokens, largerContext)
	}
	client := m.at.client
	known, alone := client.habitsOf(m.Name), false
	for {
		got, err := m.takeTurn(ctx, q, known, alone)
		switch {
		case errors.Is(err, errSwitchRefused) && !known.refusesSwitch:
			known.refusesSwitch = true
			client.remember(m.Name, known)
		case errors.Is(err, errCrowded) && !alone:
			alone, known.sharesWindow = true, true
			client.remember(m.Name, known)
		case err == nil && got.finish == "length" && got.thoughts != "" && !known.thinks:
			known.thinks = true
			client.remember(m.Name, known)
		default:
			return got, err
		}
	}
}

// takeTurn waits until the server has a slot and enough context, then asks.
func (m *Model) takeTurn(ctx context.Context, q Question, known habits, alone bool) (completion, error) {
	if known.thinks {
		q.MaxTokens, q.Stop = q.replyTokens()+min(m.Room(q), thinkingTokens), nil // a thought could hold a stop
	}
	share := m.share(q, known)
	if alone {
		share = wholeServer
	}
	capacity := m.at.client.capacity
	if capacity.Acquire(ctx, share) != nil {
		return completion{}, context.Cause(ctx)
	}
	defer capacity.Release(share)
	if err := m.stillThere(ctx); err != nil {
		return completion{}, err
	}
	return m.complete(ctx, q, !known.refusesSwitch)
}

// share is the part of the server that a request takes: a slot, or more where
// the slots draw on one context and overfilling it fails them all.
func (m *Model) share(q Question, known habits) int64 {
	slot := int64(wholeServer / m.Parallel)
	// llama-server does not say which it does. By default it has four slots, and only those share.
	const sharingSlots = 4
	if m.Server != LMStudio && !known.sharesWindow && (m.Server != LlamaServer || m.offer.parallel != sharingSlots) {
		return slot
	}
	used := int64(m.ContextTokens - m.Room(q))
	return max(slot, wholeServer*used/int64(m.ContextTokens))
}
