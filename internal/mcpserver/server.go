// Package mcpserver offers the jobs as MCP tools, on stdio or HTTP.
//
// A verdict is never a tool error; a wrong call or a refusal always is.
package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/protocol"
	"github.com/auditgate/auditgate/store"
)

// maxMessageBytes bounds one MCP message on every transport.
const maxMessageBytes = 16 << 20

// Options say what a server offers, and where.
type Options struct {
	Settings config.Settings
	Version  string
	Toolsets []string
	// Root is the project's root. If it is empty the client is asked, and
	// DefaultRoot serves where the client names none.
	Root, DefaultRoot string
	// Remote is set for a shared server, whose callers' files are not here.
	Remote bool
	Log    io.Writer
}

// Server is one MCP server with its toolsets.
type Server struct {
	options Options
	mcp     *server.MCPServer
	root    atomic.Pointer[clientRoot]
	// rootNotices counts the changes of root that the client has announced.
	rootNotices atomic.Int64
	// instance tells this run of the server from every other.
	instance string
	// lifetime ends with the server. Work that outlasts a call runs under it.
	lifetime context.Context
	// closers run, last first, when the server closes and after lifetime has ended.
	closers []func() error
	stop    context.CancelFunc

	// opened guards what openGate opens on first use.
	opened  sync.Mutex
	gate    *gate.Gate
	records *store.Store
}

// New builds a server. The caller closes it.
func New(ctx context.Context, options Options) (*Server, error) {
	s := &Server{options: options, instance: strings.ToLower(rand.Text()[:10])}
	s.lifetime, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	serverOptions := []server.ServerOption{
		server.WithToolCapabilities(false),
		server.WithRecovery(),
		server.WithResourceRecovery(),
	}
	if slices.Contains(options.Toolsets, "gate") {
		serverOptions = append(serverOptions, server.WithInstructions(protocol.Instructions))
	}
	s.mcp = server.NewMCPServer("auditgate", options.Version, serverOptions...)
	s.mcp.AddNotificationHandler(mcp.MethodNotificationRootsListChanged,
		func(context.Context, mcp.JSONRPCNotification) { s.rootNotices.Add(1) })
	for _, name := range slices.Compact(slices.Sorted(slices.Values(options.Toolsets))) {
		if err := s.addToolset(strings.TrimSpace(name)); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *Server) addToolset(name string) error {
	switch name {
	case "gate":
		return s.addGateTools()
	case "repo":
		s.addScanTools()
		s.addDiffTools()
	case "files":
		s.addFileTools()
		s.addProjectTools()
	case "db":
		return s.addDatabaseTools()
	default:
		return fmt.Errorf("unknown toolset %q; choose from gate, repo, files and db", name)
	}
	return nil
}

// Close ends the work still running and releases what the toolsets hold.
func (s *Server) Close() error {
	s.stop()
	var errs []error
	for _, release := range slices.Backward(s.closers) {
		errs = append(errs, release())
	}
	if s.stopReviews() {
		errs = append(errs, s.records.Close())
	}
	return errors.Join(errs...)
}

// stopReviews reports whether there was a gate to stop.
func (s *Server) stopReviews() bool {
	s.opened.Lock()
	defer s.opened.Unlock()
	if s.gate != nil {
		s.gate.Close()
	}
	return s.gate != nil
}

// openGate returns the gate that every toolset shares.
func (s *Server) openGate() (*gate.Gate, error) {
	s.opened.Lock()
	defer s.opened.Unlock()
	if s.gate == nil {
		records, err := store.Open(s.lifetime, s.options.Settings.Home)
		if err != nil {
			return nil, err
		}
		settings := s.options.Settings
		if !settings.Runs(!s.options.Remote) { // a shared server is sent strangers' code
			settings.Run = "off"
		}
		s.records = records
		s.gate = gate.New(gate.Options{Settings: settings, Store: records, Model: gate.ModelFor(settings)})
	}
	return s.gate, nil
}
