package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/secrets"
)

// toolCall is what a handler knows of its caller.
type toolCall struct {
	// root is the absolute path of the project's root.
	root    string
	request mcp.CallToolRequest
}

// addTool registers a handler whose arguments arrive decoded into A. An unknown
// or missing argument, and any error of the handler, becomes a tool error that
// the agent can read.
func addTool[A any](s *Server, tool mcp.Tool, handle func(context.Context, toolCall, A) (*mcp.CallToolResult, error)) {
	s.mcp.AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments, err := decodeArguments[A](tool, request)
		if err != nil {
			return toolError(err), nil
		}
		root, question := s.projectRoot(ctx, request)
		if question != nil {
			return question, nil
		}
		result, err := handle(gate.WithClient(ctx, clientName(ctx)), toolCall{root, request}, arguments)
		if err != nil {
			return toolError(err), nil
		}
		return result, nil
	})
}

func decodeArguments[A any](tool mcp.Tool, request mcp.CallToolRequest) (A, error) {
	var arguments A
	given := request.GetArguments()
	for _, name := range tool.InputSchema.Required {
		if given[name] == nil {
			return arguments, fmt.Errorf("%s needs the argument %q", tool.Name, name)
		}
	}
	if len(given) == 0 {
		return arguments, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(request.Params.RawArguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&arguments); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return arguments, fmt.Errorf("%s: the argument %q is a JSON %s, where its type is %s",
				tool.Name, wrong.Field, wrong.Value, wrong.Type.Kind())
		}
		names := slices.Sorted(maps.Keys(tool.InputSchema.Properties))
		return arguments, fmt.Errorf("wrong arguments for %s: %w; it takes %s",
			tool.Name, err, strings.Join(names, ", "))
	}
	return arguments, nil
}

func toolError(err error) *mcp.CallToolResult {
	return mcp.NewToolResultError(secrets.Hide(err.Error()))
}

// localTool marks a tool as harmless and confined to this machine, where the
// library's default is destructive and open to the world. readOnly is false for
// one that writes a record.
func localTool(readOnly bool) mcp.ToolOption {
	return mcp.WithToolAnnotation(mcp.ToolAnnotation{
		ReadOnlyHint: &readOnly, DestructiveHint: new(false), OpenWorldHint: new(false),
	})
}
