package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/turn"
)

func (h *Hook) session(e *event) (*turn.Session, error) {
	home, err := h.Home()
	return turn.Open(home, string(h.Client), e.session(h.Dir), e.folders(h.Dir)), err
}

func (h *Hook) beginTurn(ctx context.Context, e *event) answer {
	session, err := h.session(e)
	if err == nil {
		err = session.Begin(ctx, e.Prompt)
		if h.Client.speaking(e) == Cursor {
			err = errors.Join(err, session.ExpectUnseenCommands())
		}
	}
	if err != nil {
		return tell("this turn will be compared with HEAD, so your uncommitted work counts as the agent's: %v", err)
	}
	return answer{}
}

// noteTool stays quiet about a failure: the end of the turn reports what is wrong with git or the home folder.
func (h *Hook) noteTool(ctx context.Context, e *event, edits []diff.Edit) {
	session, err := h.session(e)
	if err != nil {
		return
	}
	if len(edits) == 0 {
		_ = session.BeforeCommand(ctx, e.command())
		return
	}
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.Paths()...)
	}
	_ = session.BeforeEdit(ctx, paths)
}

func (h *Hook) afterTool(ctx context.Context, e *event) {
	if session, err := h.session(e); err == nil {
		_ = session.AfterCommand(ctx, e.command()) // the command then counts as running, which hides nothing
	}
}

func (e *event) command() turn.Command {
	var input struct {
		Command          string `json:"command"`
		RunInBackground  bool   `json:"run_in_background"`
		IsBackground     bool   `json:"is_background"`
		VSCodeBackground bool   `json:"isBackground"`
	}
	_ = json.Unmarshal(e.ToolInput, &input) // another tool's input names no command
	return turn.Command{
		ID: e.ToolUseID, Text: input.Command,
		Background: input.RunInBackground || input.IsBackground || input.VSCodeBackground,
	}
}

func (h *Hook) endTurn(ctx context.Context, e *event) answer {
	session, err := h.session(e)
	if e.Status == "aborted" || e.Status == "error" {
		if err == nil {
			_ = session.Abort() // as in afterTool
		}
		return answer{}
	}
	if err != nil {
		return tell("this turn's changes were not checked: %v", err)
	}
	stop := turn.Stop{Agent: e.AgentID, Continued: e.StopHookActive || e.LoopCount > 0, Round: e.LoopCount}
	outcome := session.End(ctx, stop, h.OpenGate)
	var said answer
	if len(outcome.Notices) > 0 {
		said = tell("%s", strings.Join(outcome.Notices, "\n"))
	}
	said.objection = outcome.Objection
	return said
}
