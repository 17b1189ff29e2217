package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/language"
)

// Scaffold opens the brackets and the blocks that the code starts inside.
func (python) Scaffold(hunk language.Hunk) (above, below []string) {
	code, above, below := hunk.Code, hunk.Above, hunk.Below
	unopened, unclosed := language.Unbalanced(code)
	// lead is the start of the statement that the code starts in the middle of.
	lead, rest := "", code
	if len(above) > 0 {
		lead, rest = above[0], code[strings.IndexAny(code[1:], `"'`)+1:]
	}
	for _, at := range unopened {
		lead, rest = "_"+language.Partner(code[at])+lead, code[at:]
		if code[at] == '}' {
			lead = lead[1:]
		}
	}
	above = nil
	statements := statementsIn(code)
	if lead != "" {
		tail, _, _ := strings.Cut(rest, "\n")
		if strings.HasSuffix(strings.TrimSpace(tail), ":") && strings.HasPrefix(lead, "_(") {
			lead = "def " + lead
		}
		statements = statementsIn(rest[len(tail):])
		lastLine := code[strings.LastIndexByte(code[:len(code)-len(rest)], '\n')+1:]
		lead = leadIndent(lead, indentOf(lastLine), statements) + lead
		above, statements = []string{lead}, slices.Insert(statements, 0, lead)
	}
	if len(unclosed) > 0 {
		below = append(below, language.Closers(code, unclosed))
	}
	if len(statements) > 0 {
		below = finishStatement(statements[len(statements)-1], code, len(unclosed) > 0, below)
	}
	return append(enclosingBlocks(statements, hunk.Async()+"def _():"), above...), below
}

// statementsIn returns the first line of each statement.
func statementsIn(code string) []string {
	var statements []string
	depth, continued := 0, false
	for line := range strings.Lines(code) {
		line = strings.TrimRight(line, " \n")
		bare := strings.TrimLeft(line, " \t")
		// A quote alone is the end of a string that started above.
		endsString := strings.Count(bare, `"`)+strings.Count(bare, `'`) == 1
		if depth == 0 && !continued && bare != "" && !endsString {
			statements = append(statements, line)
		}
		unopened, unclosed := language.Unbalanced(line)
		depth, continued = max(depth-len(unopened), 0)+len(unclosed), strings.HasSuffix(line, `\`)
	}
	return statements
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// leadIndent guesses the indent of a statement from that of its last line and of the next statement.
func leadIndent(lead, lastIndent string, following []string) string {
	if len(following) == 0 {
		return lastIndent
	}
	next := indentOf(following[0])
	if strings.HasPrefix(lead, "def ") && len(lastIndent) >= len(next) {
		return next[:len(next)/2]
	}
	if !strings.HasPrefix(lead, "def ") && continuesBlock(following[0]) == "" {
		return next
	}
	return lastIndent
}

// continuesBlock returns the header that must come before a clause such as else.
func continuesBlock(statement string) string {
	switch word, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(statement), ":", " "), " "); word {
	case "else", "elif":
		return "if _:"
	case "except", "except*", "finally":
		return "try:"
	}
	return ""
}

// enclosingBlocks returns a header for each indent that the statements fall back to.
func enclosingBlocks(statements []string, function string) []string {
	if len(statements) == 0 {
		return nil
	}
	var headers []string
	least := indentOf(statements[0])
	if header := continuesBlock(statements[0]); header != "" {
		headers = append(headers, least+header+" _")
	}
	for _, statement := range statements {
		if indent := indentOf(statement); len(indent) < len(least) {
			headers, least = append(headers, indent+cmp.Or(continuesBlock(statement), function)), indent
		}
	}
	if least != "" {
		headers = append(headers, function)
	}
	slices.Reverse(headers)
	return headers
}

// finishStatement gives a body to a header that the code ends in.
func finishStatement(last, code string, inBrackets bool, below []string) []string {
	word, _, _ := strings.Cut(strings.TrimSpace(last), " ")
	headers := []string{"def", "async", "class", "if", "elif", "while", "for", "with", "except"}
	switch {
	case strings.HasPrefix(word, "@"):
		return append(below, indentOf(last)+"def _(): _")
	case inBrackets && slices.Contains(headers, word):
		below[len(below)-1] += ": _"
	case len(below) == 0 && strings.HasSuffix(strings.TrimSpace(code), ":"):
		return []string{indentOf(last) + " _"}
	}
	return below
}
