package mcpserver

import (
	"cmp"
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// clientOf returns what the client says of itself, in this request or at the handshake.
func clientOf(ctx context.Context) (mcp.Implementation, mcp.ClientCapabilities) {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		client := cmp.Or(info.ClientInfo, &mcp.Implementation{})
		capabilities := cmp.Or(info.ClientCapabilities, &mcp.ClientCapabilities{})
		return *client, *capabilities
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientInfo(), session.GetClientCapabilities()
	}
	return mcp.Implementation{}, mcp.ClientCapabilities{}
}

// clientName gives a known client the name that setup and the hooks use, so that its records fall together.
func clientName(ctx context.Context) string {
	client, _ := clientOf(ctx)
	for _, known := range [][2]string{
		{"claude-code", "claude-code"}, {"claude-ai", "claude-desktop"}, {"codex", "codex"}, {"cursor", "cursor"},
		{"gemini-cli", "gemini"}, {"visual studio code", "vscode"}, {"cline", "cline"}, {"windsurf", "windsurf"},
	} {
		if strings.HasPrefix(strings.ToLower(client.Name), known[0]) {
			return known[1]
		}
	}
	return cmp.Or(strings.TrimSpace(client.Name), "mcp")
}
