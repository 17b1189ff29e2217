package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
	"github.com/auditgate/auditgate/protocol"
)

func (s *Server) addGateTools() error {
	rules := mcp.WithString("strict_rules", mcp.Description("The user's own rules, one a line"))
	addTool(s, mcp.NewTool("audit_code", localTool(false),
		mcp.WithDescription("Review code before you keep or present it, and run its examples. "+
			"Answers APPROVED, REJECTED with fixes (five attempts), "+
			"INCOMPLETE (not checked), or PLANNING for a specification. Do what NEXT says."),
		mcp.WithString("code", mcp.Description("The whole file's text. Omit it to read the saved file at path")),
		mcp.WithString("path", mcp.Description("The file's path in the project")),
		mcp.WithString("task_goal", mcp.Description("What this code must do")),
		rules,
		mcp.WithString("examples", mcp.Description("Every input and result in the user's request, one a line: "+
			"triple(2) == 6, or triple(None) raises TypeError. Never copy them from the code's output")),
		mcp.WithString("language", mcp.Description("Only if path does not tell")),
		mcp.WithString("task_id", mcp.Description("Keep it the same across attempts. Default: path")),
	), s.auditCode)
	addTool(s, mcp.NewTool("plan_architecture", localTool(false),
		mcp.WithDescription("Turn a specification into components, directories, risks and ordered phases, "+
			"before you write code."),
		mcp.WithString("spec", mcp.Required(), mcp.Description("What to build, in prose")),
		mcp.WithString("task_goal", mcp.Description("The aim, in a sentence")),
		rules,
	), s.planArchitecture)
	s.addHistoryTool()
	s.closers = append(s.closers, call.KeepWarm())
	s.mcp.AddPrompt(mcp.NewPrompt("agent_loop_protocol", mcp.WithPromptDescription("How to work with the gate")),
		func(context.Context, mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			message := mcp.NewPromptMessage(mcp.RoleUser,
				mcp.NewTextContent(protocol.Snippet(!s.options.Settings.NoModel())))
			return mcp.NewGetPromptResult("The Agent Loop Protocol", []mcp.PromptMessage{message}), nil
		})
	_, err := s.openGate() // a damaged home should stop the server now, not fail each call
	return err
}

// lines is a string, though agents often send a list of them.
type lines string

func (r *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) == nil {
		*r = lines(strings.Join(list, "\n"))
		return nil
	}
	return json.Unmarshal(data, (*string)(r))
}

type auditArguments struct {
	Code     string `json:"code"`
	Path     string `json:"path"`
	Goal     string `json:"task_goal"`
	Rules    lines  `json:"strict_rules"`
	Examples lines  `json:"examples"`
	Language string `json:"language"`
	TaskID   string `json:"task_id"`
}

func (s *Server) auditCode(ctx context.Context, call toolCall, args auditArguments) (*mcp.CallToolResult, error) {
	request := gate.Request{Working: true, Run: project.RunExamples, Submission: audit.Submission{
		Content: args.Code, Pasted: args.Code != "", Language: audit.Language(args.Language),
		Goal: args.Goal, Rules: string(args.Rules), Examples: string(args.Examples),
	}}
	var err error
	switch {
	case request.Pasted:
		request.Path = s.pathLabel(call.root, args.Path)
	case args.Path == "":
		return nil, errors.New("audit_code needs code, or the path of a saved file")
	case s.options.Remote:
		return nil, errors.New("a shared server reads no files; send the file's text as code")
	default:
		if request.Path, request.Content, err = readSubmission(call.root, args.Path); err != nil {
			return nil, err
		}
	}
	request.Task.Name = cmp.Or(args.TaskID, request.Path, args.Goal, s.connectionOf(ctx))
	return s.submit(ctx, call, request)
}

type planArguments struct {
	Spec  string `json:"spec"`
	Goal  string `json:"task_goal"`
	Rules lines  `json:"strict_rules"`
}

func (s *Server) planArchitecture(ctx context.Context, call toolCall, args planArguments) (*mcp.CallToolResult, error) {
	return s.submit(ctx, call, gate.Request{Submission: audit.Submission{
		Content: args.Spec, Goal: args.Goal, Rules: string(args.Rules), Mode: audit.ModeSpec,
	}})
}

func (s *Server) submit(ctx context.Context, call toolCall, request gate.Request) (*mcp.CallToolResult, error) {
	root, policy, err := openWithPolicy(call.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	request.Task.Project = projectOf(ctx, call)
	if request.Task.Project != call.root || s.options.Remote && policy.Baseline == "" {
		root = nil // the caller's files and history are not here
	}
	request.Disk, request.Progress = s.gate.Project(root, policy).Disk(ctx), s.stageProgressOf(ctx, call)
	return s.await(ctx, call, func(ctx context.Context) (audit.Result, error) {
		return s.gate.Audit(ctx, s.gate.Submit(ctx, request))
	})
}

// pathLabel is the name under which pasted code is judged: relative to the root
// where it lies inside, so that the policy and the count see one name for it.
func (s *Server) pathLabel(root, name string) string {
	if name == "" {
		return ""
	}
	if !s.options.Remote {
		absolute := name
		if !filepath.IsAbs(name) {
			absolute = filepath.Join(root, name)
		}
		if relative, err := filepath.Rel(root, workspace.Resolve(absolute)); err == nil {
			name = relative
		}
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func readSubmission(dir, name string) (relative, content string, err error) {
	root, err := workspace.Open(dir)
	if err != nil {
		return "", "", err
	}
	defer root.Close()
	if relative, err = root.Rel(name); err != nil {
		return "", "", err
	}
	file, err := root.OpenFile(relative)
	if err != nil {
		return "", "", fmt.Errorf("%w; paths start at %s, and unsaved text goes in code", err, dir)
	}
	defer file.Close()
	data, err := gate.Read(file)
	return relative, string(data), err
}
