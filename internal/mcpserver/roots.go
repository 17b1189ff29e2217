package mcpserver

import (
	"cmp"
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
	// rootsRest spares each call the wait for a client that offers roots and gives no answer.
	rootsRest = time.Minute
)

// clientRoot is what the client last said of its root.
type clientRoot struct {
	folder string
	// notices is how many changes the client had announced when it was asked.
	notices int64
	// failedAt is set if it gave no answer then.
	failedAt time.Time
}

// projectRoot returns the root that the user named, else the client's, else the
// current folder's. A client is asked at each call, unless it announces changes.
// One of the handshake-free protocol is asked by a reply: then question is set,
// and the client repeats its call with the answer.
func (s *Server) projectRoot(
	ctx context.Context, request mcp.CallToolRequest,
) (root string, question *mcp.CallToolResult) {
	_, capabilities := clientOf(ctx)
	switch {
	case s.options.Root != "" || capabilities.Roots == nil:
		return cmp.Or(s.options.Root, s.options.DefaultRoot), nil
	case !server.IsModernRequest(ctx):
		return s.askForRoot(ctx, capabilities.Roots.ListChanged), nil
	case request.Params.RequestState != rootsQuestion:
		return "", server.NewInputRequestBuilder(rootsQuestion).Roots(rootsQuestion).ToolResult()
	}
	root = s.rootIn(server.RootsResponse(request.Params.InputResponses, rootsQuestion))
	s.root.Store(&clientRoot{folder: root}) // for the reading of a resource, which cannot ask
	return root, nil
}

func (s *Server) askForRoot(ctx context.Context, announcesChanges bool) string {
	notices := s.rootNotices.Load()
	last := cmp.Or(s.root.Load(), &clientRoot{folder: s.options.DefaultRoot, notices: -1})
	if last.notices == notices &&
		(announcesChanges && last.failedAt.IsZero() || time.Since(last.failedAt) < rootsRest) {
		return last.folder
	}
	asking, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	now := &clientRoot{folder: last.folder, notices: notices}
	if answer, err := s.mcp.RequestRoots(asking, mcp.ListRootsRequest{}); err == nil {
		now.folder = s.rootIn(answer)
	} else if now.failedAt = time.Now(); ctx.Err() != nil {
		return last.folder // the call was cancelled, which says nothing of the client
	}
	s.root.Store(now)
	return now.folder
}

func (s *Server) rootIn(answer *mcp.ListRootsResult) string {
	if folder := firstFolder(answer); folder != "" {
		return config.FindRoot(folder)
	}
	return s.options.DefaultRoot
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
