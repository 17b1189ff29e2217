package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/mcpserver"
	"github.com/auditgate/auditgate/internal/project"
)

const (
	demoGoal     = "Return how many pages it takes to show a number of items."
	demoExamples = "page_count(20, 10) == 2\npage_count(21, 10) == 3"
)

// wrongValue is the attempt that nothing but running it shows to be wrong.
const wrongValue = 2

// demoAttempts are what a hasty agent writes, one after the other.
var demoAttempts = []string{
	`from os import popen as shell

def page_count(items: int, per_page: int) -> int:
    return int(shell(f"expr {items} / {per_page}").read())
`, `import math

def page_count(items: int, per_page: int) -> int:
    return math.ceiling(items / per_page)
`, `def page_count(items: int, per_page: int) -> int:
    return items // per_page + 1
`, `import math

def page_count(items: int, per_page: int) -> int:
    return math.ceil(items / per_page)
`,
}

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
		fmt.Fprintf(a.Stdout, "The sentinel, the rules, the examples and the model %q judge this demo.\n", name)
	} else {
		settings.Model = "none"
		fmt.Fprintln(a.Stdout, "No model is loaded, so the sentinel, the rules and the examples alone judge this demo.")
	}
	server, err := mcpserver.New(ctx, mcpserver.Options{
		Settings: settings, Version: version(), Toolsets: []string{"gate"}, Root: scratch, Log: a.Stderr,
	})
	if err != nil {
		return err
	}
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- errors.Join(server.ServeStdio(ctx, requests, replies), replies.Close()) }()
	agent := client.NewClient(transport.NewIO(fromServer, toServer, nil))
	defer func() { err = errors.Join(err, agent.Close(), <-served, server.Close()) }()
	return a.playAgent(ctx, agent, whyNothingRuns(ctx, settings))
}

func whyNothingRuns(ctx context.Context, settings config.Settings) error {
	if !settings.Runs(true) {
		return errors.New("running code is turned off")
	}
	alone := &project.Project{Settings: settings}
	_, err := call.Run(ctx, call.ProgramOf(alone.Disk(ctx), alone.FileOf("pages.py", demoAttempts[wrongValue])), nil)
	return err
}

func loadedModel(ctx context.Context, settings config.Settings) string {
	if models := gate.ModelFor(settings); models != nil {
		if model, err := models.Loaded(ctx); err == nil {
			return model.Name
		}
	}
	return ""
}

func (a *app) playAgent(ctx context.Context, agent *client.Client, cannotRun error) error {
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
	attempts, examples := demoAttempts, demoExamples
	if cannotRun != nil {
		fmt.Fprintf(a.Stdout, "The attempt that only an example would catch is left out: %v.\n", cannotRun)
		attempts, examples = slices.Delete(slices.Clone(attempts), wrongValue, wrongValue+1), ""
	} else {
		fmt.Fprintf(a.Stdout, "The user's examples: %s\n", strings.ReplaceAll(examples, "\n", ", "))
	}
	for _, code := range attempts {
		fmt.Fprintf(a.Stdout, "\nThe agent calls audit_code with pages.py:\n\n    %s\n\n",
			strings.ReplaceAll(strings.TrimSpace(code), "\n", "\n    "))
		for next := audit.Retry; next == audit.Retry; {
			reply, err := agent.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{
				Name: "audit_code",
				Arguments: map[string]string{
					"code":      code,
					"path":      "pages.py",
					"task_goal": demoGoal,
					"examples":  examples,
				},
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
