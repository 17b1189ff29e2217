package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/diff/lint"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

func (s *Server) addDiffTools() {
	text := mcp.WithString("diff_text",
		mcp.Description("A unified diff. Omit it to take the change from the project's git repository"))
	rev := mcp.WithString("rev",
		mcp.Description("What the work tree is compared with (default HEAD), or a range such as main...HEAD"))
	staged := mcp.WithBoolean("staged", mcp.Description("Take the index, not the work tree"))
	addTool(s, mcp.NewTool("analyze_diff", localTool(false),
		mcp.WithDescription("Review what a change introduces, at the new files' lines. "+
			"Answers APPROVED, REJECTED with fixes, or INCOMPLETE (not checked). Do what NEXT says."),
		text, rev, staged,
	), s.analyzeDiff)
	addTool(s, mcp.NewTool("summarize_pr", localTool(true),
		mcp.WithDescription("Summarize a change for its reviewers: files by kind, risk, "+
			"and a checklist of what was and was not checked."),
		text, rev, staged,
	), s.summarizePR)
	addTool(s, mcp.NewTool("lint_file", localTool(true),
		mcp.WithDescription("List a saved file's findings at once, with no model: the sentinel, the rules, "+
			"and ruff where it is installed. It is not a verdict."),
		mcp.WithString("path", mcp.Required(), mcp.Description("The file, inside the project")),
		mcp.WithNumber("offset", mcp.Description("Where to go on, from the previous page")),
	), lintFile)
}

type changeArguments struct {
	Text   *string `json:"diff_text"`
	Rev    string  `json:"rev"`
	Staged bool    `json:"staged"`
}

func (s *Server) analyzeDiff(ctx context.Context, call toolCall, args changeArguments) (*mcp.CallToolResult, error) {
	answer := func(ctx context.Context, change *project.Change) (*mcp.CallToolResult, error) {
		return s.await(ctx, call, func(ctx context.Context) (audit.Result, error) { return s.gate.Audit(ctx, change) })
	}
	return s.withChange(ctx, call, args, answer)
}

func (s *Server) summarizePR(ctx context.Context, call toolCall, args changeArguments) (*mcp.CallToolResult, error) {
	answer := func(ctx context.Context, change *project.Change) (*mcp.CallToolResult, error) {
		result, err := s.gate.Judge(gate.WithPatience(ctx, s.options.Settings.Wait), change)
		if err != nil {
			return nil, err
		}
		summary := diff.Summarize(change, result)
		return mcp.NewToolResultStructured(summary, summary.Markdown()), nil
	}
	return s.withChange(ctx, call, args, answer)
}

// withChange keeps the change that the arguments name open while it is answered for.
func (s *Server) withChange(
	ctx context.Context, call toolCall, args changeArguments,
	answer func(context.Context, *project.Change) (*mcp.CallToolResult, error),
) (*mcp.CallToolResult, error) {
	g, err := s.openGate()
	if err != nil {
		return nil, err
	}
	root, policy, err := openWithPolicy(call.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	source := diff.Source{Rev: args.Rev, Staged: args.Staged, Patch: args.Text}
	terms := project.Terms{Run: project.RunTests, Progress: s.stageProgressOf(ctx, call)}
	change, err := diff.Open(ctx, g.Project(root, policy), source, terms)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	return answer(ctx, change.Change)
}

type lintArguments struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
}

func lintFile(ctx context.Context, call toolCall, args lintArguments) (*mcp.CallToolResult, error) {
	root, policy, err := openWithPolicy(call.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	found, err := lint.File(ctx, root, policy, args.Path, args.Offset)
	if err != nil {
		return nil, err
	}
	return mcp.NewToolResultStructured(found, found.String()), nil
}

func openWithPolicy(dir string) (*workspace.Root, config.Policy, error) {
	policy, err := catalog.LoadPolicy(dir)
	if err != nil {
		return nil, policy, err
	}
	root, err := workspace.Open(dir)
	return root, policy, err
}
