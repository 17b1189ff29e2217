package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/turn"
)

// beforeEdit takes the edits that could be read, and the error for those that could not.
func beforeEdit(ctx context.Context, edits []diff.Edit, err error, dir string) answer {
	var findings []audit.Finding
	for _, edit := range edits {
		if edit.TouchesPolicy(dir) {
			return answer{objection: "auditgate denied this edit: " + turn.OwnerOnly + ".\n" +
				"NEXT: leave that file alone. If the task needs an exception, tell the user which one and why."}
		}
		found, editErr := edit.Introduces(ctx, dir)
		findings, err = append(findings, found...), errors.Join(err, editErr)
	}
	var said answer
	if err != nil {
		said = tell("%v", err)
	}
	if len(findings) > 0 {
		said.objection = "auditgate denied this edit, and nothing was written.\n" +
			report.Verdict(audit.Result{Status: audit.Rejected, Findings: findings}) +
			"NEXT: make the edit again with these fixed. If that cannot be done, tell the user: " + turn.OwnerOnly + "."
	}
	return said
}

type replacement struct {
	Old           *string `json:"old_string"`
	New           string  `json:"new_string"`
	ReplaceAll    bool    `json:"replace_all"`
	AllowMultiple bool    `json:"allow_multiple"`
	Expected      int     `json:"expected_replacements"`
}

// toolInput holds the arguments of every client's editing tools.
type toolInput struct {
	FilePath string  `json:"file_path"`
	Path     string  `json:"path"`
	Content  *string `json:"content"`
	Contents *string `json:"contents"`
	replacement
	Edits []replacement `json:"edits"`
	// Command is the text of Codex's patch.
	Command string `json:"command"`
}

// edits returns what the tool is about to do, or nothing if it edits no file.
func (e *event) edits() ([]diff.Edit, error) {
	tool := strings.ToLower(strings.ReplaceAll(e.ToolName, "_", ""))
	switch tool {
	case "write", "writefile", "edit", "multiedit", "replace", "strreplace", "applypatch", "delete":
	default:
		return nil, nil
	}
	var input toolInput
	if err := json.Unmarshal(e.ToolInput, &input); err != nil {
		return nil, fmt.Errorf("the edit was not checked: the input of %s is not as expected: %w", e.ToolName, err)
	}
	if input.Old != nil {
		input.Edits = append(input.Edits, input.replacement)
	}
	path, content := cmp.Or(input.FilePath, input.Path), cmp.Or(input.Content, input.Contents)
	switch {
	case tool == "applypatch":
		edits, err := diff.Patched(input.Command)
		if err != nil {
			return nil, fmt.Errorf("the patch was not checked: %w", err)
		}
		return edits, nil
	case path == "":
		return nil, fmt.Errorf("the edit was not checked: %s names no file", e.ToolName)
	case tool == "delete":
		return []diff.Edit{diff.Delete(path)}, nil
	case len(input.Edits) > 0:
		return []diff.Edit{diff.Replace(path, replacementsOf(input.Edits)...)}, nil
	case content != nil:
		return []diff.Edit{diff.Write(path, *content)}, nil
	}
	// Whatever it does, it must not be done to the policy.
	return []diff.Edit{
			diff.Delete(path),
		}, fmt.Errorf(
			"the edit of %s was not checked: %s gives no content",
			path,
			e.ToolName,
		)
}

func replacementsOf(edits []replacement) []diff.Replacement {
	replacements := make([]diff.Replacement, len(edits))
	for i, edit := range edits {
		replacements[i] = diff.Replacement{
			Old: *cmp.Or(edit.Old, new("")),
			New: edit.New,
			All: edit.ReplaceAll || edit.AllowMultiple || edit.Expected > 1,
		}
	}
	return replacements
}
