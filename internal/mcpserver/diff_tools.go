package mcpserver

import (
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/diff/lint"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/workspace"
)

// changeTime is what reading and parsing a change may take, beyond the wait for the model.
const changeTime = 30 * time.Second

func (s *Server) addDiffTools() {
	text := mcp.WithString(
		"diff_text",
		mcp.Description("A unified diff. Omit it to take the change from the project's git repository"),
	)
	rev := mcp.WithString(
		"rev",
		mcp.Description("What the work tree is compared with (default HEAD), or a range such as main...HEAD"),
	)
	staged := mcp.WithBoolean("staged", mcp.Description("Take the index, not the work tree"))
	addTool(s, mcp.NewTool(
		"analyze_diff",
		localTool(false),
		mcp.WithDescription(
			"Review what a change introduces, at the new files' lines. Answers APPROVED, REJECTED with fixes, "+
				"or INCOMPLETE (not checked). Do what NEXT says.",
		),
		text,
		rev,
		staged,
	), s.analyzeDiff)
	addTool(s, mcp.NewTool(
		"summarize_pr",
		localTool(true),
		mcp.WithDescription(
			"Summarize a change for its reviewers: files by kind, risk, and a checklist of what was and was not checked.",
		),
		text,
		rev,
		staged,
	), s.summarizePR)
	addTool(s, mcp.NewTool(
		"lint_file",
		localTool(true),
		mcp.WithDescription(
			"List a saved file's findings at once, with no model: the sentinel, the rules, and ruff where it is installed. "+
				"It is not a verdict.",
		),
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
	g, err := s.openGate()
	if err != nil {
		return nil, err
	}
	return s.await(ctx, call, func(ctx context.Context, progress func(done, total int)) (audit.Result, error) {
		review, err := s.reviewChange(ctx, g, call, args, progress)
		if err != nil {
			return audit.Result{}, err
		}
		return review.Record(ctx, g)
	})
}

func (s *Server) summarizePR(ctx context.Context, call toolCall, args changeArguments) (*mcp.CallToolResult, error) {
	g, err := s.openGate()
	if err != nil {
		return nil, err
	}
	review, err := s.reviewChange(
		gate.WithPatience(ctx, s.options.Settings.Wait),
		g,
		call,
		args,
		s.progressOf(ctx, call),
	)
	if err != nil {
		return nil, err
	}
	summary := review.Summary()
	return mcp.NewToolResultStructured(summary, summary.Markdown()), nil
}

func (s *Server) reviewChange(
	ctx context.Context,
	g *gate.Gate,
	call toolCall,
	args changeArguments,
	progress func(done, total int),
) (diff.Review, error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Settings.Wait+changeTime)
	defer cancel()
	root, policy, err := openWithPolicy(call.root)
	if err != nil {
		return diff.Review{}, err
	}
	defer root.Close()
	var change *diff.Change
	switch {
	case args.Text == nil:
		change, err = diff.FromGit(ctx, root, diff.Source{Rev: args.Rev, Staged: args.Staged})
	case args.Rev != "" || args.Staged:
		err = errors.New("diff_text, and rev or staged, name two changes; give one of them")
	default:
		change, err = diff.FromPatch(ctx, root, *args.Text)
	}
	if err != nil {
		return diff.Review{}, err
	}
	defer change.Close()
	return change.Review(ctx, g, diff.Options{Policy: policy, Progress: progress}), nil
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
	policy, err := config.LoadPolicy(dir)
	if err != nil {
		return nil, policy, err
	}
	root, err := workspace.Open(dir)
	return root, policy, err
}
