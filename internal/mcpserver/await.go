package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/report"
)

// await answers a call with a verdict. It waits for the model no longer than
// the settings say.
// Clients show the model either the text or the structure, so both say it all.
func (s *Server) await(
	ctx context.Context, call toolCall, judge func(context.Context) (audit.Result, error),
) (*mcp.CallToolResult, error) {
	result, err := judge(gate.WithPatience(ctx, s.options.Settings.Wait))
	if err != nil {
		return nil, err
	}
	result = report.Brief(result)
	return mcp.NewToolResultStructured(result, report.FeedbackFrom(call.request.Params.Name, result)), nil
}
