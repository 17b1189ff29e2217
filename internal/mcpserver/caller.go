package mcpserver

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"

	"github.com/mark3labs/mcp-go/server"

	"github.com/auditgate/auditgate/internal/report"
)

// projectHeader names the caller's project on a shared server.
const projectHeader = "Auditgate-Project"

type callerKey struct{}

// remoteCaller is who sent an HTTP request.
type remoteCaller struct{ project, address string }

// withCaller keeps teammates who both work on "app.py" from sharing attempts.
// One on another machine who names no project is known by that machine's address.
func withCaller(request *http.Request) *http.Request {
	caller := remoteCaller{report.Shorten(request.Header.Get(projectHeader), 200), request.RemoteAddr}
	if from, err := netip.ParseAddrPort(caller.address); err == nil && !from.Addr().IsLoopback() {
		caller.project = cmp.Or(caller.project, from.Addr().String())
	}
	return request.WithContext(context.WithValue(request.Context(), callerKey{}, caller))
}

func callerOf(ctx context.Context) remoteCaller {
	caller, _ := ctx.Value(callerKey{}).(remoteCaller)
	return caller
}

// projectOf is what a caller's attempts and history are kept under.
func projectOf(ctx context.Context, call toolCall) string {
	return cmp.Or(callerOf(ctx).project, call.root)
}

// connectionOf names the task of a call that gives no task, path or goal.
func (s *Server) connectionOf(ctx context.Context) string {
	if !s.options.Remote {
		return "connection " + s.instance
	}
	session := server.ClientSessionFromContext(ctx)
	if session != nil && session.SessionID() != "" && !server.IsModernRequest(ctx) {
		return "connection " + session.SessionID()
	}
	return "connection " + callerOf(ctx).address
}
