package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

const maxEventBytes = 64 << 20

// event holds the fields of all the clients.
type event struct {
	Name           string   `json:"hook_event_name"`
	SessionID      string   `json:"session_id"`
	ConversationID string   `json:"conversation_id"`
	AgentID        string   `json:"agent_id"`
	Cwd            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	CursorVersion  string   `json:"cursor_version"`
	// Timestamp and PermissionMode tell VS Code, which sends only the first, from Claude Code.
	Timestamp      string `json:"timestamp"`
	PermissionMode string `json:"permission_mode"`
	// Some versions of VS Code spell two fields in their own way.
	VSCodeName    string `json:"hookEventName"`
	VSCodeSession string `json:"sessionId"`

	Prompt string `json:"prompt"`

	ToolName  string `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
	// ToolInput is decoded only for a tool that edits: another's can have any shape.
	ToolInput json.RawMessage `json:"tool_input"`

	StopHookActive bool   `json:"stop_hook_active"`
	LoopCount      int    `json:"loop_count"`
	Status         string `json:"status"`
}

type moment int

const (
	unknownMoment moment = iota // the event could not be read
	startOfTurn
	beforeTool
	afterTool
	endOfTurn
	otherMoment
)

func readEvent(in io.Reader) (event, error) {
	var e event
	data, err := io.ReadAll(io.LimitReader(in, maxEventBytes+1))
	if err != nil {
		return e, fmt.Errorf("cannot read the hook's event: %w", err)
	}
	if len(data) > maxEventBytes {
		return e, fmt.Errorf("the hook's event has over %d MiB", maxEventBytes>>20)
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &e)
	e.Name, e.SessionID = cmp.Or(e.Name, e.VSCodeName), cmp.Or(e.SessionID, e.VSCodeSession)
	// A field that some client gives another type must not turn the checks off.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!mistyped || e.Name == "") {
		return e, fmt.Errorf(
			"standard input is not a hook's JSON event (%w); `auditgate setup CLIENT` registers the hook",
			err,
		)
	}
	return e, nil
}

func (e *event) moment() moment {
	switch strings.ToLower(e.Name) {
	case "":
		return unknownMoment
	case "userpromptsubmit", "beforeagent", "beforesubmitprompt":
		return startOfTurn
	case "pretooluse", "beforetool":
		return beforeTool
	case "posttooluse", "posttoolusefailure", "aftertool":
		return afterTool
	case "stop", "subagentstop", "afteragent":
		return endOfTurn
	}
	return otherMoment
}

func (e *event) session(fallback string) string {
	return cmp.Or(e.ConversationID, e.SessionID, e.folders(fallback)[0])
}

// folders returns where the agent works, the likeliest place first.
func (e *event) folders(fallback string) []string {
	var folders []string
	for _, folder := range append([]string{e.Cwd}, e.WorkspaceRoots...) {
		if folder = withoutSlashBeforeDrive(folder); filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	if len(folders) == 0 {
		return []string{fallback}
	}
	return folders
}
