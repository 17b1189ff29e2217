package mcpserver

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/audit"
)

// progressOf returns nil unless the client asked for progress. The value sent
// counts notifications, since it must rise even while one step drags on.
func (s *Server) progressOf(ctx context.Context, call toolCall) func(done, total int) {
	meta := call.request.Params.Meta
	if meta == nil || meta.ProgressToken == nil {
		return nil
	}
	var sent atomic.Int64
	return func(done, total int) {
		message := "waiting for the model"
		if total > 0 {
			message = fmt.Sprintf("%d of %d steps done", done, total)
		}
		// The library takes only a map. A client that has gone needs no progress.
		_ = s.mcp.SendNotificationToClient(ctx, "notifications/progress",
			map[string]any{"progressToken": meta.ProgressToken, "progress": sent.Add(1), "message": message})
	}
}

// stageProgressOf is progressOf for the gate's slow stages.
func (s *Server) stageProgressOf(ctx context.Context, call toolCall) func(stage audit.Stage, done, total int) {
	tell := s.progressOf(ctx, call)
	if tell == nil {
		return nil
	}
	return func(_ audit.Stage, done, total int) { tell(done, total) }
}
