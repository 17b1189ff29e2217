package route

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

type notebookFile struct {
	Cells []struct {
		Type   string          `json:"cell_type"`
		Source json.RawMessage `json:"source"`
	} `json:"cells"`
	Metadata struct {
		Kernel struct{ Language string } `json:"kernelspec"`
		Info   struct{ Name string }     `json:"language_info"`
	} `json:"metadata"`
}

func isNotebook(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && strings.Contains(text, `"cell_type"`) &&
		json.Valid([]byte(text))
}

// notebook reads the code cells as one program, and their shell escapes
// as one script. Findings point at the lines of the notebook's JSON.
func notebook(text string) (Route, error) {
	var file notebookFile
	err := json.Unmarshal([]byte(text), &file)
	if err == nil && file.Cells == nil {
		err = errors.New(`it has no "cells"`)
	}
	kernel := labelOf(cmp.Or(file.Metadata.Kernel.Language, file.Metadata.Info.Name))
	found := cells{kernel: cmp.Or(audit.Language(kernel), audit.Python)}
	place := cursor{text: text, line: 1}
	for _, cell := range file.Cells {
		source, cellErr := place.readSource(cell.Source)
		if err = cmp.Or(err, cellErr); cell.Type == "code" {
			found.addCell(source)
		}
	}
	if err != nil {
		return Route{}, fmt.Errorf("the notebook cannot be read: %w; save it again from Jupyter", err)
	}
	others := found.blocks
	found.blocks = nil
	found.add(found.kernel, found.main)
	for i := range found.blocks {
		found.blocks[i].Cell = true
	}
	found.addProgram(audit.Shell, found.shell, false)
	found.addProgram(audit.Python, found.fields, true)
	found.blocks = append(found.blocks, others...)
	return found.route(audit.Notebook)
}

// cursor finds the line of each JSON value, given them in order.
type cursor struct {
	text string
	line int
}

func (c *cursor) seek(value json.RawMessage) {
	if at := strings.Index(c.text, string(value)); at >= 0 {
		c.line += strings.Count(c.text[:at], "\n")
		c.text = c.text[at:]
	}
}

// readSource takes a cell's source, which is a string or a list of strings.
func (c *cursor) readSource(raw json.RawMessage) (source excerpt, err error) {
	c.seek(raw)
	parts := []json.RawMessage{raw}
	if len(raw) == 0 || raw[0] == '[' && json.Unmarshal(raw, &parts) != nil {
		return source, nil
	}
	open := false
	for _, part := range parts {
		var text string
		if err := json.Unmarshal(part, &text); err != nil {
			return source, err
		}
		c.seek(part)
		c.text = strings.TrimPrefix(c.text, string(part))
		for line := range strings.Lines(audit.LineFeeds(text)) {
			content := strings.TrimSuffix(line, "\n")
			if open {
				source.lines[len(source.lines)-1] += content
			} else {
				source.add(content, c.line)
			}
			open = content == line
		}
	}
	return source, nil
}
