package hooks

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/report"
)

// Client is a coding agent that has hooks.
type Client string

// The clients.
const (
	ClaudeCode Client = "claude-code"
	Codex      Client = "codex"
	Cursor     Client = "cursor"
	Gemini     Client = "gemini"
	// vsCode has no set-up of its own: it runs Claude Code's hooks.
	vsCode Client = "vscode"
)

// ClientNamed returns the client with that name.
func ClientNamed(name string) (Client, error) {
	client := Client(strings.ToLower(name))
	if !slices.Contains([]Client{ClaudeCode, Codex, Cursor, Gemini}, client) {
		return "", fmt.Errorf("there are no hooks for %q; use claude-code, codex, cursor or gemini", name)
	}
	return client, nil
}

// speaking returns who really sent the event: Cursor and VS Code also run Claude Code's hooks.
func (c Client) speaking(e *event) Client {
	if e.CursorVersion != "" {
		return Cursor
	}
	if c == ClaudeCode &&
		(e.VSCodeName != "" || e.Timestamp != "" && e.PermissionMode == "" || isVSCodeTool(e.tool())) {
		return vsCode
	}
	return c
}

// decisionReply is the format of Claude Code, Codex and Gemini CLI. It cannot say
// "allow", which would skip the user's permission prompt.
type decisionReply struct {
	Decision      string  `json:"decision,omitempty"`
	Reason        string  `json:"reason,omitempty"`
	Denial        *denial `json:"hookSpecificOutput,omitempty"`
	SystemMessage string  `json:"systemMessage,omitempty"`
}

type denial struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	// VS Code reads the answer to Stop here, and that to SubagentStop at the top.
	StopDecision string `json:"decision,omitempty"`
	StopReason   string `json:"reason,omitempty"`
}

type cursorReply struct {
	Continue     bool   `json:"continue,omitempty"`
	Permission   string `json:"permission,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	Followup     string `json:"followup_message,omitempty"`
}

func (c Client) reply(out io.Writer, e *event, said answer) error {
	at := e.moment()
	if c == Cursor {
		return report.JSON(out, replyToCursor(at, said))
	}
	reply := decisionReply{SystemMessage: said.notice}
	switch {
	case said.objection == "":
	case c == Gemini:
		reply.Decision, reply.Reason = "deny", said.objection
	case at == beforeTool:
		reply.Denial = &denial{Event: "PreToolUse", Decision: "deny", Reason: said.objection}
	default:
		reply.Decision, reply.Reason = "block", said.objection
		if c == vsCode && strings.EqualFold(e.Name, "Stop") {
			reply.Denial = &denial{Event: "Stop", StopDecision: "block", StopReason: said.objection}
		}
	}
	return report.JSON(out, reply)
}

func replyToCursor(at moment, said answer) cursorReply {
	switch {
	case at == startOfTurn:
		return cursorReply{Continue: true}
	case at == endOfTurn || at == afterTool || at == otherMoment:
		return cursorReply{Followup: said.objection}
	case said.objection != "":
		return cursorReply{Permission: "deny", UserMessage: said.objection, AgentMessage: said.objection}
	}
	// Cursor may block on silence, and its "allow" skips no approval.
	return cursorReply{Permission: "allow"}
}
