package mcpserver

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/scan"
)

func (s *Server) newScanService() *scan.Service {
	service := scan.NewService(s.lifetime, s.options.Settings)
	s.closers = append(s.closers, service.Close)
	return service
}

func (s *Server) addScanTools() {
	service := s.newScanService()
	offline := mcp.WithBoolean("offline", mcp.Description("Download no advisories; use a cached copy if there is one."))
	addTool(s, mcp.NewTool("scan_repo", localTool(false),
		mcp.WithOpenWorldHintAnnotation(true),
		mcp.WithDescription("Start a health scan of a repository: security, dead code, dependencies and tests, "+
			"with a score. It runs in the background; get_report waits for it."),
		mcp.WithString("target",
			mcp.Description("A folder of the project, or an https or ssh git address. Default: the project.")),
		mcp.WithString("commit", mcp.Description("Scan this commit, branch or tag.")),
		mcp.WithString("subdir", mcp.Description("Scan only this folder of the target.")),
		mcp.WithBoolean("no_model", mcp.Description("Leave out the model's review, which takes minutes.")),
		offline,
	), func(_ context.Context, call toolCall, request scan.Request) (*mcp.CallToolResult, error) {
		progress, err := service.Start(call.root, request)
		return mcp.NewToolResultStructured(progress, progress.String()), err
	})
	addTool(s, mcp.NewTool("get_report", localTool(true),
		mcp.WithDescription("Get a scan's score and findings, worst first. "+
			"Waits a while for a running scan; call again if it still runs."),
		mcp.WithString("id", mcp.Description("From scan_repo or list_reports. Default: the latest.")),
		mcp.WithString("severity", mcp.Enum("critical", "high", "medium", "low", "info"),
			mcp.Description("Leave out anything milder.")),
		mcp.WithString("category",
			mcp.Description("Only this category, such as security, dead-code, dependencies or coverage.")),
		pageOffset(),
	), func(ctx context.Context, call toolCall, query scan.ReportQuery) (*mcp.CallToolResult, error) {
		return textOf(service.Report(ctx, call.root, query))
	})
	addTool(s, mcp.NewTool("list_reports", localTool(true),
		mcp.WithDescription("List this project's latest scans, with their ids and scores."),
	), func(_ context.Context, call toolCall, _ struct{}) (*mcp.CallToolResult, error) {
		return textOf(service.List(call.root))
	})
	s.addFolderTool(service.Dependencies, "scan_dependencies", offline, mcp.WithOpenWorldHintAnnotation(true),
		mcp.WithDescription("Find unpinned dependencies and known vulnerabilities. "+
			"They are matched locally against OSV's export, so no package name is sent."))
}

// addProjectTools adds the tools of the files toolset that rest on the scan.
func (s *Server) addProjectTools() {
	service := s.newScanService()
	s.addFolderTool(service.DependencyTree, "get_dependency_tree",
		mcp.WithDescription("Show the dependencies in the project's manifests, "+
			"with the versions and indirect ones from its lock files."))
	s.addFolderTool(service.Coverage, "get_test_coverage",
		mcp.WithDescription("Show the test frameworks and the uncovered lines, "+
			"from the coverage reports that the project has. Runs no tests."))
}

func (s *Server) addFolderTool(
	look func(context.Context, string, scan.FolderQuery) (scan.Page, error), name string, options ...mcp.ToolOption,
) {
	shared := []mcp.ToolOption{
		localTool(true),
		mcp.WithString("path", mcp.Description("A folder of the project. Default: all of it.")),
		pageOffset(),
	}
	tool := mcp.NewTool(name, append(shared, options...)...)
	addTool(s, tool, func(ctx context.Context, call toolCall, query scan.FolderQuery) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(ctx, s.options.Settings.Wait)
		defer cancel()
		return textOf(look(ctx, call.root, query))
	})
}

func pageOffset() mcp.ToolOption {
	return mcp.WithNumber("offset", mcp.Description("Where to go on, as the last reply said."))
}

func textOf(reply fmt.Stringer, err error) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(reply.String()), err
}
