package diff

import (
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/lexer"
)

// enclosingMark returns the mark that opens the string or comment which the
// text starts inside, or "" if it starts in code.
func enclosingMark(language audit.Language, text string) string {
	first, mark := len(text), ""
	for _, kind := range lexer.DelimitersOf(language) {
		if at := strings.Index(
			text,
			kind.Close,
		); kind.Multiline && at >= 0 && at < first &&
			closes(language, kind, text, at) {
			first, mark = at, kind.Open
		}
	}
	for found := range lexer.Literals(language, text) {
		// A mark that code quotes, or one inside a later literal, closes nothing.
		properString := !found.IsComment && strings.HasSuffix(text[found.Start+1:found.End], found.Close)
		if found.Start < first && first < found.End &&
			(found.Multiline || properString || found.IsComment && mark == "`") {
			return ""
		}
	}
	return mark
}

var beforeString = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([=(,\[{+%]|["']:|\b(return|yield|else|in))\s*[rRbBfFuUtT]{0,2}$|^\s*[rRbBfFuUtT]{1,2}$`)
})

// closes guesses whether the first mark of a kind, at offset at, ends a literal.
func closes(language audit.Language, kind lexer.Delimiters, text string, at int) bool {
	if kind.Open != kind.Close {
		return !strings.Contains(text[:at+1], kind.Open)
	}
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	left := text[lineStart:at]
	right, _, _ := strings.Cut(text[at+len(kind.Close):], "\n")
	right = strings.TrimSpace(right)
	endsHere := right == "" || strings.ContainsAny(right[:1], "),.;%#]}")
	if strings.TrimSpace(left) != "" {
		tagged := language != audit.Python && right == "" && strings.Contains(left, "=") &&
			!strings.HasSuffix(left, " ")
		return endsHere && !beforeString().MatchString(left) && !tagged
	}
	if right != "" {
		return endsHere
	}
	// A mark alone on its line could do either, so the reading with the likelier code wins.
	asOpening, _ := lexer.Separate(language, text)
	asClosing, _ := lexer.Separate(language, kind.Open+text)
	return codeScore(asClosing) >= codeScore(asOpening)
}

// codeScore counts the lines that look like code, less those that look like prose.
func codeScore(code string) int {
	score := 0
	for line := range strings.Lines(code) {
		switch {
		case lexer.IsProse(line):
			score--
		case strings.ContainsAny(line, "=(") && !strings.Contains(line, ">>>"):
			score++
		}
	}
	return score
}
