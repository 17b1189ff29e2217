package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/words"
)

// replacement has each of its first three fields twice: VS Code spells them in its own way.
type replacement struct {
	FilePath      string  `json:"file_path"`
	Old           *string `json:"old_string"`
	New           string  `json:"new_string"`
	VSCodePath    string  `json:"filePath"`
	VSCodeOld     *string `json:"oldString"`
	VSCodeNew     string  `json:"newString"`
	ReplaceAll    bool    `json:"replace_all"`
	AllowMultiple bool    `json:"allow_multiple"`
	Expected      int     `json:"expected_replacements"`
}

// toolInput holds the arguments of every client's editing tools.
type toolInput struct {
	Path     string  `json:"path"`
	Content  *string `json:"content"`
	Contents *string `json:"contents"`
	replacement
	Edits []replacement `json:"edits"`
	// Replacements are VS Code's, and each names its file.
	Replacements []replacement `json:"replacements"`
	// Code is what VS Code is to merge into the file.
	Code *string `json:"code"`
	// Command is the text of Codex's patch, and Input that of VS Code's.
	Command string `json:"command"`
	Input   string `json:"input"`
}

func (e *event) tool() string { return strings.ToLower(strings.ReplaceAll(e.ToolName, "_", "")) }

func isVSCodeTool(tool string) bool {
	return words.OneOf(tool,
		"createfile", "replacestringinfile", "multireplacestringinfile", "inserteditintofile", "editnotebookfile")
}

// edits returns what the tool is about to do, or nothing if it edits no file.
func (e *event) edits() ([]diff.Edit, error) {
	tool := e.tool()
	if !isVSCodeTool(tool) &&
		!words.OneOf(tool, "write", "writefile", "edit", "multiedit", "replace", "strreplace", "applypatch", "delete") {
		return nil, nil
	}
	var input toolInput
	if err := json.Unmarshal(e.ToolInput, &input); err != nil {
		return nil, fmt.Errorf("the edit was not checked: the input of %s is not as expected: %w", e.ToolName, err)
	}
	if input.Old != nil || input.VSCodeOld != nil {
		input.Edits = append(input.Edits, input.replacement)
	}
	path, content := cmp.Or(input.file(), input.Path), cmp.Or(input.Content, input.Contents)
	switch {
	case tool == "applypatch":
		edits, err := diff.Patched(cmp.Or(input.Command, input.Input))
		if err != nil {
			return nil, fmt.Errorf("the patch was not checked: %w", err)
		}
		return edits, nil
	case len(input.Replacements) > 0:
		return editsByFile(input.Replacements, path), nil
	case path == "":
		return nil, fmt.Errorf("the edit was not checked: %s names no file", e.ToolName)
	case tool == "delete", tool == "editnotebookfile": // a cell is read with its notebook, at the end of the turn
		return []diff.Edit{diff.Delete(path)}, nil
	case len(input.Edits) > 0:
		return []diff.Edit{diff.Replace(path, replacementsOf(input.Edits)...)}, nil
	case content != nil:
		return []diff.Edit{diff.Write(path, *content)}, nil
	case input.Code != nil:
		return []diff.Edit{diff.Insert(path, *input.Code)}, nil
	}
	// Whatever it does, it must not be done to the policy.
	err := fmt.Errorf("the edit of %s was not checked: %s gives no content", path, e.ToolName)
	return []diff.Edit{diff.Delete(path)}, err
}

// file also takes a file: address for the path.
func (r replacement) file() string {
	name := cmp.Or(r.FilePath, r.VSCodePath)
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		name = address.Path
	}
	return withoutSlashBeforeDrive(name)
}

// withoutSlashBeforeDrive mends /C:/Users, which Cursor and VS Code write on Windows.
func withoutSlashBeforeDrive(name string) string {
	if drive := strings.TrimPrefix(name, "/"); filepath.VolumeName(drive) != "" {
		return drive
	}
	return name
}

// editsByFile keeps a file's replacements together, since one can build on another.
func editsByFile(replacements []replacement, fallback string) (edits []diff.Edit) {
	var paths []string
	byPath := map[string][]replacement{}
	for _, r := range replacements {
		path := cmp.Or(r.file(), fallback)
		if byPath[path] == nil {
			paths = append(paths, path)
		}
		byPath[path] = append(byPath[path], r)
	}
	for _, path := range paths {
		edits = append(edits, diff.Replace(path, replacementsOf(byPath[path])...))
	}
	return edits
}

func replacementsOf(edits []replacement) []diff.Replacement {
	replacements := make([]diff.Replacement, len(edits))
	for i, edit := range edits {
		replacements[i] = diff.Replacement{
			Old: *cmp.Or(edit.Old, edit.VSCodeOld, new("")),
			New: cmp.Or(edit.New, edit.VSCodeNew),
			All: edit.ReplaceAll || edit.AllowMultiple || edit.Expected > 1,
		}
	}
	return replacements
}
