package mcpserver

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/workspace"
)

func (s *Server) addFileTools() {
	under := mcp.WithString("path", mcp.Description("A folder or file in the project. Default: all of it."))
	offset := mcp.WithNumber("offset", mcp.Description("Where to go on, from the previous page."))
	limit := mcp.WithNumber("limit", mcp.Description("The most entries on a page, up to 200."))
	const glob = "A glob that files must match, such as *.py or src/**/*.ts."

	addPagedTool(s, mcp.NewTool("list_files", localTool(true),
		mcp.WithDescription("List the project's files, sorted and paged. "+
			"Ignored files, links and installed dependencies are left out."),
		under,
		mcp.WithString("pattern", mcp.Description(glob)),
		offset, limit,
	), (*workspace.Root).List)

	addPagedTool(s, mcp.NewTool("get_file", localTool(true),
		mcp.WithDescription("Read a text file of the project, with line numbers, a page at a time. "+
			"Secrets are masked."),
		mcp.WithString("path", mcp.Required(), mcp.Description("The file, inside the project.")),
		mcp.WithNumber("start_line", mcp.Description("The first line, from 1.")),
		mcp.WithNumber("end_line", mcp.Description("The last line. Default: as many as fit.")),
	), func(root *workspace.Root, _ context.Context, query workspace.ReadQuery) (workspace.ReadPage, error) {
		return root.Read(query)
	})

	addPagedTool(s, mcp.NewTool("grep_repo", localTool(true),
		mcp.WithDescription("Find the lines of the project's text files that match a pattern, paged. "+
			"Secrets are masked and cannot be searched for."),
		mcp.WithString("pattern", mcp.Required(),
			mcp.Description("An RE2 regular expression, matched within one line.")),
		under,
		mcp.WithString("glob", mcp.Description(glob)),
		mcp.WithBoolean("ignore_case", mcp.Description("Match either letter case.")),
		mcp.WithBoolean("literal", mcp.Description("Take the pattern as plain text.")),
		offset, limit,
	), (*workspace.Root).Grep)
}

// addPagedTool answers in text alone: a page says how to go on, and sending it twice would double its cost.
func addPagedTool[Q any, P fmt.Stringer](
	s *Server, tool mcp.Tool, ask func(*workspace.Root, context.Context, Q) (P, error),
) {
	addTool(s, tool, func(ctx context.Context, call toolCall, query Q) (*mcp.CallToolResult, error) {
		root, err := workspace.Open(call.root)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		page, err := ask(root, ctx, query)
		if err != nil {
			return nil, err
		}
		return mcp.NewToolResultText(page.String()), nil
	})
}
