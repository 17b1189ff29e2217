package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/llm/schema"
	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	claudeTime   = 20 * time.Minute
	claudeClaims = 30
)

// claudeResult is what `claude --print --output-format json` ends with.
type claudeResult struct {
	Subtype    string                     `json:"subtype"`
	IsError    bool                       `json:"is_error"`
	Result     string                     `json:"result"`
	Turns      int                        `json:"num_turns"`
	ModelUsage map[string]json.RawMessage `json:"modelUsage"`
	Structured *struct {
		Findings []claim `json:"findings"`
	} `json:"structured_output"`
}

// reviewWithClaude runs the CLI in an empty folder, where it meets none of the
// repository's settings, hooks or instructions. Its own tools are off, and it
// reads through this program's files toolset.
func reviewWithClaude(ctx context.Context, root *workspace.Root, options Options) (Outcome, error) {
	scratch, err := os.MkdirTemp("", "auditgate-claude-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(scratch)
	servers := filepath.Join(scratch, "servers.json")
	if err := writeServers(servers, root.Dir()); err != nil {
		return Outcome{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, claudeTime,
		fmt.Errorf("claude did not finish in %s; lower --max-turns", claudeTime))
	defer cancel()
	command := process.Command(ctx, 0, "claude", "--print", "--output-format", "json", "--no-session-persistence",
		"--tools", "", "--strict-mcp-config", "--mcp-config", servers, "--permission-mode", "dontAsk", "--allowedTools",
		"mcp__repo__list_files,mcp__repo__get_file,mcp__repo__grep_repo", "--setting-sources", "user", "--settings",
		`{"disableAllHooks":true}`, "--disable-slash-commands", "--max-turns", strconv.Itoa(options.MaxTurns),
		"--max-budget-usd", strconv.FormatFloat(options.MaxBudgetUSD, 'f', -1, 64), "--json-schema",
		string(schema.Object("findings", claimsSchema(claudeClaims))))
	// In a prompt, "@name" attaches that file, and the names come from the repository.
	command.Stdin = strings.NewReader(mission + "\n\n" + strings.ReplaceAll(startingPoint(options.Focus), "@", "(at)"))
	command.Dir = scratch
	options.Progress(1)
	output, stderr, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return Outcome{}, errors.New("the claude command is not on PATH; install Claude Code, or use --backend openai")
	}
	var result claudeResult
	if unreadable := json.Unmarshal(output, &result); unreadable != nil {
		return Outcome{}, fmt.Errorf("claude gave no result: %w: %s",
			cmp.Or(context.Cause(ctx), err, unreadable), report.Shorten(report.OneLine(stderr), 300))
	}
	return result.outcome()
}

func (r claudeResult) outcome() (Outcome, error) {
	outcome := Outcome{Model: strings.Join(slices.Sorted(maps.Keys(r.ModelUsage)), ", "), Turns: r.Turns}
	switch {
	case r.Subtype == "error_max_turns":
		return outcome, nil
	case r.Subtype == "error_max_budget_usd":
		return outcome, errors.New("claude spent its budget before it finished; raise --max-budget-usd")
	case r.IsError || r.Structured == nil:
		return outcome, fmt.Errorf("claude gave no review: %s",
			report.Shorten(report.OneLine(cmp.Or(r.Result, r.Subtype)), 300))
	}
	outcome.Finished = true
	outcome.add(r.Structured.Findings)
	return outcome, nil
}

func writeServers(file, root string) error {
	type server struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	content, err := json.Marshal(map[string]map[string]server{
		"mcpServers": {"repo": {self, []string{"serve", "--toolsets", "files", "--root", root}}},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}
