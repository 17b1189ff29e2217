package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

const (
	usualHistory   = 10
	longestHistory = 25
	// pathsShown keeps one large change from filling an agent's context.
	pathsShown = 5
)

type historyArguments struct {
	Limit  float64 `json:"limit"` // some clients write 3.0
	Status string  `json:"status"`
	TaskID string  `json:"task_id"`
	Path   string  `json:"path"`
}

func (s *Server) addHistoryTool() {
	addTool(s, mcp.NewTool("audit_history", localTool(true),
		mcp.WithDescription("List this project's latest audits, newest first."),
		mcp.WithNumber("limit", mcp.Description(fmt.Sprintf("Default %d, at most %d", usualHistory, longestHistory))),
		mcp.WithString("status",
			mcp.Enum(string(audit.Approved), string(audit.Rejected), string(audit.Planning), string(audit.Incomplete))),
		mcp.WithString("task_id"),
		mcp.WithString("path"),
	), s.auditHistory)
}

func (s *Server) auditHistory(ctx context.Context, call toolCall, args historyArguments) (*mcp.CallToolResult, error) {
	audits, err := s.records.List(ctx, store.Filter{
		Project: projectOf(ctx, call),
		Status:  audit.Status(strings.ToUpper(args.Status)),
		Task:    args.TaskID,
		Path:    s.pathLabel(call.root, args.Path),
		Limit:   cmp.Or(int(min(max(args.Limit, 0), longestHistory)), usualHistory),
	})
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for i, a := range audits {
		audits[i].Paths = a.Paths[:min(len(a.Paths), pathsShown)]
		fmt.Fprintf(&text, "%s %s %s attempt %d, %s %v\n", a.Timestamp.Format(time.RFC3339), a.Status,
			report.OneLine(cmp.Or(a.Path, a.Task, a.Category)), a.Attempt, report.Count(a.Findings, "finding"), a.Rules)
	}
	structured := struct {
		Audits []store.Summary `json:"audits"`
	}{append([]store.Summary{}, audits...)}
	return mcp.NewToolResultStructured(structured, cmp.Or(text.String(), "No audits match.")), nil
}
