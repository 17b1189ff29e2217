package route

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
)

type notebookFile struct {
	Cells []struct {
		Type   string          `json:"cell_type"`
		Source json.RawMessage `json:"source"`
	} `json:"cells"`
	Metadata struct {
		Kernel struct{ Language string } `json:"kernelspec"`
	} `json:"metadata"`
}

func isNotebook(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && strings.Contains(text, `"cell_type"`) &&
		json.Valid([]byte(text))
}

// notebook reads the code cells as one Python program, and their shell escapes
// as one script. Findings point at the lines of the notebook's JSON.
func notebook(text string) (Route, error) {
	var file notebookFile
	err := json.Unmarshal([]byte(text), &file)
	if err == nil && file.Cells == nil {
		err = errors.New(`it has no "cells"`)
	}
	var python, shell excerpt
	place := cursor{text: text, line: 1}
	for _, cell := range file.Cells {
		source, cellErr := place.readSource(cell.Source)
		if err = cmp.Or(err, cellErr); cell.Type == "code" && len(source.lines) > 0 {
			splitCell(source, &python, &shell)
		}
	}
	if err != nil {
		return Route{}, fmt.Errorf("the notebook cannot be read: %w; save it again from Jupyter", err)
	}
	var blocks []Piece
	if python.lines != nil {
		kernel := cmp.Or(file.Metadata.Kernel.Language, string(audit.Python))
		blocks = append(blocks, python.piece(cmp.Or(audit.LanguageNamed(kernel), audit.Language(kernel))))
	}
	if shell.lines != nil {
		blocks = append(blocks, shell.piece(audit.Shell))
	}
	pieces, err := parseTogether(blocks)
	for i := range pieces {
		pieces[i].Cell = true
	}
	return Route{Mode: audit.ModeCode, Language: audit.Notebook, Pieces: pieces}, err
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

// magicLine captures the indentation and any assignment, the mark, and the rest.
var magicLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^(\s*(?:[\w.]+(?:, *[\w.]+)* *= *)?)(?:(!)([^=].*)|(%time(?:it)?(?: +-\w ?\d*)*) +(.*)|` +
			`%+[a-zA-Z].*|\?*[\w.]+\?+|\?+[\w.]+)$`,
	)
})

// autoMagic is a cell of one line that IPython runs as a magic without its "%".
var autoMagic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:ls|pwd)$|(?:pip|conda|cd|ls|cat|mkdir) +[\w.~/-].*$)`)
})

// splitCell turns IPython's magics into the Python and the shell that they run.
func splitCell(cell excerpt, python, shell *excerpt) {
	text := strings.TrimSpace(cell.text())
	first, _, _ := strings.Cut(text, "\n")
	if magic, ok := strings.CutPrefix(first, "%%"); ok {
		switch name, rest, _ := strings.Cut(strings.TrimPrefix(magic, "script "), " "); {
		case name == "bash", name == "sh":
			after := slices.IndexFunc(cell.lines, func(line string) bool { return strings.Contains(line, first) }) + 1
			shell.lines, shell.numbers = append(
				shell.lines,
				cell.lines[after:]...), append(
				shell.numbers,
				cell.numbers[after:]...)
			return
		case !runsPython(name, rest):
			return
		}
	}
	if autoMagic().MatchString(text) {
		return
	}
	if !slices.ContainsFunc(cell.lines, magicLine().MatchString) || isPython(cell.text()) {
		python.lines, python.numbers = append(python.lines, cell.lines...), append(python.numbers, cell.numbers...)
		return
	}
	for i := 0; i < len(cell.lines); i++ {
		line, number := cell.lines[i], cell.numbers[i]
		switch magic := magicLine().FindStringSubmatch(line); {
		case magic == nil:
			python.add(line, number)
		case magic[4] != "":
			python.add(magic[1]+magic[5], number)
		default:
			python.add(magic[1]+"str()", number)
			command := magic[3]
			for strings.HasSuffix(cell.lines[i], `\`) && i+1 < len(cell.lines) {
				i++
				command = strings.TrimSuffix(command, `\`) + cell.lines[i]
			}
			if magic[2] != "" {
				shell.add(command, number)
			}
		}
	}
}

func runsPython(cellMagic, arguments string) bool {
	switch cellMagic {
	case "time", "timeit", "capture", "prun", "python", "python3":
		return true
	}
	return cellMagic == "writefile" && audit.LanguageOfPath(arguments) == audit.Python
}

// isPython tells a cell whose "%" or "!" only starts a line of a string or a formula.
func isPython(source string) bool {
	piece, err := parsed(Piece{Language: audit.Python, Source: source})
	return err == nil && piece.isClean()
}
