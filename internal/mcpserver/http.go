package mcpserver

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

const (
	headerTimeout = 10 * time.Second
	bodyTimeout   = time.Minute
	idleTimeout   = 2 * time.Minute
	sessionIdle   = time.Hour
	keepAlive     = 30 * time.Second
	// shutdownGrace is how long calls in flight may take to finish.
	shutdownGrace = 5 * time.Second
)

// ListenHTTP serves streamable HTTP at /mcp, SSE at /sse and /healthz until ctx
// ends, and then lets the calls in flight finish.
func (s *Server) ListenHTTP(ctx context.Context, address string) error {
	if s.options.Settings.Token == "" {
		return errors.New("--http needs a bearer token; " +
			"set AUDITGATE_TOKEN to a long random string, and give it to the clients")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	// The token, not the Host header, is what stops DNS rebinding; a proxy may set any host.
	streamable := server.NewStreamableHTTPServer(s.mcp,
		server.WithMaxRequestBodyBytes(maxMessageBytes),
		server.WithDisableLocalhostProtection(true),
		server.WithSessionIdleTTL(sessionIdle),
		server.WithHeartbeatInterval(keepAlive),
	)
	events := server.NewSSEServer(s.mcp, server.WithSSEMaxRequestBodyBytes(maxMessageBytes),
		server.WithSSEDisableLocalhostProtection(true), server.WithKeepAliveInterval(keepAlive))
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	routes.Handle("/mcp", s.guarded(ctx, streamable))
	routes.Handle("/sse", s.guarded(ctx, events.SSEHandler()))
	routes.Handle("/message", s.guarded(ctx, events.MessageHandler()))

	logger := log.New(s.options.Log, "auditgate: ", 0)
	web := &http.Server{
		Handler:           routes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          logger,
	}
	logger.Printf("serving MCP at http://%s/mcp", listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Stopped reviews answer "retry", which frees the calls that wait for them.
	s.stopReviews()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if web.Shutdown(grace) != nil {
		return web.Close()
	}
	return streamable.Shutdown(grace)
}

// guarded admits a request with the token and no foreign origin. An event
// stream has no end of its own, so it ends with serving.
func (s *Server) guarded(serving context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if origin := request.Header.Get("Origin"); origin != "" && !s.admitsOrigin(origin, request) {
			http.Error(w, fmt.Sprintf("the origin %q is not in allowed_origins", origin), http.StatusForbidden)
			return
		}
		scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") ||
			subtle.ConstantTimeCompare([]byte(token), []byte(s.options.Settings.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", `Bearer realm="auditgate"`)
			http.Error(w, "send the server's AUDITGATE_TOKEN as a bearer token", http.StatusUnauthorized)
			return
		}
		if request.Method == http.MethodGet {
			ctx, cancel := context.WithCancel(request.Context())
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			request = request.WithContext(ctx)
		}
		next.ServeHTTP(w, withCaller(request))
	})
}

// admitsOrigin takes the server's own origin from its socket: the Host header
// of a rebound name would match the foreign origin.
func (s *Server) admitsOrigin(origin string, request *http.Request) bool {
	own := fmt.Sprint("http://", request.Context().Value(http.LocalAddrContextKey))
	return origin == own || slices.Contains(s.options.Settings.AllowedOrigins, origin)
}
