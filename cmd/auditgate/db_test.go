package main

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

func TestDatabaseToolset(t *testing.T) {
	box := newSandbox(t)
	box.env = append(box.env, "DATABASE_URL=sqlite:///shop.db")
	if output, err := box.command(t.Context(), "db", "demo").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	agent, err := client.NewStdioMCPClientWithOptions("auditgate", nil, nil,
		transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) {
			return box.command(t.Context(), "serve", "--toolsets", "db"), nil
		}))
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()

	// saying checks that a reply's JSON holds the parts.
	saying := func(parts ...string) func(any, error) {
		return func(reply any, err error) {
			t.Helper()
			encoded, _ := json.Marshal(reply)
			for _, part := range parts {
				if err != nil || !strings.Contains(string(encoded), part) {
					t.Errorf("want %s, got %s (%v)", part, encoded, err)
				}
			}
		}
	}
	call := func(tool string, arguments map[string]string) (any, error) {
		return agent.CallTool(t.Context(),
			mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	}
	read := func(uri string) (any, error) {
		return agent.ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	}
	saying("auditgate")(agent.Initialize(t.Context(), mcp.InitializeRequest{}))
	query := func(sql string) (any, error) { return call("execute_safe_query", map[string]string{"sql": sql}) }
	saying(`"rows":[[200]]`, "| 200 ")(query("SELECT count(*) FROM users"))
	saying(`"isError":true`, "refused (forbidden)")(query("DROP TABLE users"))
	saying(`"kind":"outliers"`)(call("profile_table", map[string]string{"table_name": "invoices"}))
	saying(`"no_primary_key":["audit_events"]`)(call("get_database_health", map[string]string{}))
	saying("erDiagram", "5 tables")(read("schema://current"))
	saying("## audit_events", "1 table,")(read("schema://table/audit%5Fevents"))
	saying("get_database_health", `table \"users\"`)(agent.GetPrompt(t.Context(), mcp.GetPromptRequest{
		Params: mcp.GetPromptParams{
			Name:      "audit_database_anomalies",
			Arguments: map[string]string{"table_name": "users"},
		},
	}))
}
