package mcpserver

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/auditgate/auditgate/internal/config"
)

const (
	rootsQuestion = "roots"
	rootsTimeout  = 3 * time.Second
)

// projectRoot returns the root that the user named, else the client's, else the
// current folder's. A client of the handshake-free protocol is asked by a reply:
// then question is set, and the client repeats its call with the answer.
func (s *Server) projectRoot(
	ctx context.Context,
	request mcp.CallToolRequest,
) (root string, question *mcp.CallToolResult) {
	if known := s.root.Load(); known != nil {
		return *known, nil
	}
	var answer *mcp.ListRootsResult
	switch {
	case !clientHasRoots(ctx):
	case server.IsModernRequest(ctx):
		if request.Params.RequestState != rootsQuestion {
			return "", server.NewInputRequestBuilder(rootsQuestion).Roots(rootsQuestion).ToolResult()
		}
		answer = server.RootsResponse(request.Params.InputResponses, rootsQuestion)
	default:
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		answer, _ = s.mcp.RequestRoots(ctx, mcp.ListRootsRequest{}) // no answer means no root
	}
	root = s.options.DefaultRoot
	if folder := firstFolder(answer); folder != "" {
		root = config.FindRoot(folder)
	}
	s.root.Store(&root)
	return root, nil
}

func clientHasRoots(ctx context.Context) bool {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		return info.ClientCapabilities != nil && info.ClientCapabilities.Roots != nil
	}
	session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return ok && session.GetClientCapabilities().Roots != nil
}

func firstFolder(answer *mcp.ListRootsResult) string {
	if answer == nil {
		return ""
	}
	for _, root := range answer.Roots {
		address, err := url.Parse(root.URI)
		if err != nil || address.Scheme != "file" {
			continue
		}
		path := address.Path
		if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
			path = drive
		}
		if path, err = filepath.EvalSymlinks(path); err == nil {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				return path
			}
		}
	}
	return ""
}
