package golang

import (
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// withoutBodies blanks what prune would take out of a file anyway, so that it need not be parsed. It goes by
// gofmt's layout, leaves alone what is laid out in any other way, and keeps the number of each line.
func withoutBodies(text string) string {
	var kept strings.Builder
	for inRawString := false; text != ""; {
		end := strings.IndexByte(text, '\n') + 1
		if end == 0 {
			end = len(text)
		}
		line := text[:end]
		kept.WriteString(line)
		inRawString = inRawString != (strings.Count(line, "`")%2 == 1)
		if text = text[end:]; !inRawString && opensBody(line) {
			size, lines := indentedBlock(text)
			kept.WriteString(strings.Repeat("\n", lines))
			text = text[size:]
		}
	}
	return kept.String()
}

// opensBody is true of a line that starts a function's body, or the elements of a variable's literal.
func opensBody(line string) bool {
	return words.HasAnyPrefix(line, "func ", ") ", "var ") && strings.HasSuffix(line, "{\n") &&
		!words.HasAnySuffix(strings.TrimRight(line, " \t{\n"), "struct", "interface") &&
		!words.ContainsAny(line, "[...]", "//", "/*", "`")
}

// indentedBlock measures the indented lines before a lone closing brace. It gives zeros if anything else
// comes first, or if a raw string or a block comment could hide where the block ends.
func indentedBlock(text string) (size, lines int) {
	for line := range strings.Lines(text) {
		if line == "}\n" && !words.ContainsAny(text[:size], "`", "/*", "*/") {
			return size, lines
		} else if line[0] != '\t' && line != "\n" {
			break
		}
		size, lines = size+len(line), lines+1
	}
	return 0, 0
}
