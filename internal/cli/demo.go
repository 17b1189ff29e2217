package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/mcpserver"
)

const demoGoal = "Return the number of bytes that a file takes."

// demoAttempts are what a hasty agent writes, one after the other.
var demoAttempts = []string{
	`from os import popen as shell

def size_of(path: str) -> int:
    return int(shell("wc -c < " + path).read())
`, `import os

def size_of(path: str) -> int:
    return os.path.filesize(path)
`, `import os

def size_of(path: str) -> int:
    return os.path.getsize(path)
`}

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Play one agent loop against the real MCP server, in a scratch home",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.demo(command.Context()) },
	}
}

func (a *app) demo(ctx context.Context) (err error) {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "auditgate-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	settings.Home = filepath.Join(scratch, "home")
	if name := loadedModel(ctx, settings); name != "" {
		fmt.Fprintf(a.Stdout, "The sentinel, the rules and the model %q judge this demo.\n", name)
	} else {
		settings.Model = "none"
		fmt.Fprintln(a.Stdout, "No model is loaded, so the sentinel and the rules alone judge this demo.")
	}
	server, err := mcpserver.New(
		ctx,
		mcpserver.Options{
			Settings: settings,
			Version:  version(),
			Toolsets: []string{"gate"},
			Root:     scratch,
			Log:      a.Stderr,
		},
	)
	if err != nil {
		return err
	}
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- errors.Join(server.ServeStdio(ctx, requests, replies), replies.Close()) }()
	agent := client.NewClient(transport.NewIO(fromServer, toServer, nil))
	defer func() { err = errors.Join(err, agent.Close(), <-served, server.Close()) }()
	return a.playAgent(ctx, agent)
}

func loadedModel(ctx context.Context, settings config.Settings) string {
	if models := gate.ModelFor(settings); models != nil {
		if model, err := models.Loaded(ctx); err == nil {
			return model.Name
		}
	}
	return ""
}

func (a *app) playAgent(ctx context.Context, agent *client.Client) error {
	if err := agent.Start(ctx); err != nil {
		return err
	}
	hello := mcp.InitializeRequest{
		Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "demo", Version: version()}},
	}
	if _, err := agent.Initialize(ctx, hello); err != nil {
		return err
	}
	fmt.Fprintf(a.Stdout, "The agent's task: %s\n", demoGoal)
	for _, code := range demoAttempts {
		fmt.Fprintf(
			a.Stdout,
			"\nThe agent calls audit_code with size.py:\n\n    %s\n\n",
			strings.ReplaceAll(strings.TrimSpace(code), "\n", "\n    "),
		)
		for next := audit.Retry; next == audit.Retry; {
			reply, err := agent.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{
				Name:      "audit_code",
				Arguments: map[string]string{"code": code, "path": "size.py", "task_goal": demoGoal},
			}})
			if err != nil {
				return err
			}
			text := mcp.GetTextFromContent(reply.Content[0])
			if reply.IsError {
				return errors.New(text)
			}
			var result audit.Result
			if err := json.Unmarshal(reply.RawStructuredContent, &result); err != nil {
				return err
			}
			fmt.Fprintln(a.Stdout, text)
			next = result.Next
		}
	}
	_, err := fmt.Fprintln(a.Stdout, "\nTo put your own agent behind the gate, run: auditgate setup CLIENT")
	return err
}
