// Package hooks answers a coding agent's hook events: at the user's prompt, before
// an edit, and at the end of a turn.
//
// It never grants a permission, and no failure of its own holds the agent: what
// it could not check, it tells the user.
package hooks

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/turn"
)

// maxReasonChars stays under what Claude Code and Codex pass on to the model.
const maxReasonChars = 8000

// Hook is the hook of one client.
type Hook struct {
	Client Client
	// Dir is the agent's folder, where the event names none.
	Dir  string
	Home func() (string, error)
	// OpenGate is called only at the end of a turn, and to record a denied edit.
	OpenGate turn.OpenGate
}

// answer is what the hook has to say, in no client's format.
type answer struct {
	// objection goes to the agent, and denies the edit or sends it back to work.
	objection string
	// notice goes to the user.
	notice string
}

func tell(format string, args ...any) answer {
	return answer{notice: "auditgate: " + fmt.Sprintf(format, args...)}
}

// Run reads one event and writes one reply. A notice also goes to log, since
// Cursor's replies have no place for one.
func (h *Hook) Run(ctx context.Context, in io.Reader, out, log io.Writer) error {
	e, err := readEvent(in)
	said := tell("nothing was checked: %v", err)
	if err == nil {
		said = h.answer(gate.WithClient(ctx, string(h.Client.speaking(&e))), &e)
	}
	said.objection, said.notice = presentable(said.objection), presentable(said.notice)
	if said.notice != "" {
		fmt.Fprintln(log, said.notice)
	}
	return h.Client.speaking(&e).reply(out, &e, said)
}

func (h *Hook) answer(ctx context.Context, e *event) (said answer) {
	// A panic exits with status 2, which every client takes for a denial.
	defer func() {
		if cause := recover(); cause != nil {
			said = tell("nothing was checked, because of a bug; please report it: %v", cause)
		}
	}()
	switch e.moment() {
	case startOfTurn:
		return h.beginTurn(ctx, e)
	case beforeTool:
		edits, err := e.edits()
		var noting parallel.Group
		noting.Go(func() error {
			h.noteTool(ctx, e, edits)
			return nil
		})
		said = h.beforeEdit(ctx, edits, err, e.folders(h.Dir)[0])
		_ = noting.Wait()
		return said
	case afterTool:
		h.afterTool(ctx, e)
	case endOfTurn:
		return h.endTurn(ctx, e)
	case unknownMoment:
		return tell("nothing was checked: the event has no hook_event_name")
	}
	return answer{}
}

// presentable keeps the last line of a long text, which says what to do next.
func presentable(text string) string {
	if text == "" {
		return ""
	}
	text = report.Printable(secrets.Hide(text))
	if last := strings.LastIndexByte(text, '\n'); last > maxReasonChars {
		return report.Shorten(text[:last], maxReasonChars) + report.Shorten(text[last:], 500)
	}
	return report.Shorten(text, maxReasonChars+500)
}
