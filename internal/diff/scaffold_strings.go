package diff

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
)

// enclosingMark returns the mark that opens the string or comment which the
// text starts inside, or "" if it starts in code.
func enclosingMark(language audit.Language, text string) string {
	first, mark := len(text), ""
	for _, kind := range delimitersOf(language) {
		if at := strings.Index(
			text,
			kind.close,
		); kind.multiline && at >= 0 && at < first &&
			closes(language, kind, text, at) {
			first, mark = at, kind.open
		}
	}
	for found := range literals(language, text) {
		// A mark that code quotes, or one inside a later literal, closes nothing.
		properString := !found.isComment && strings.HasSuffix(text[found.start+1:found.end], found.close)
		if found.start < first && first < found.end &&
			(found.multiline || properString || found.isComment && mark == "`") {
			return ""
		}
	}
	return mark
}

var beforeString = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([=(,\[{+%]|["']:|\b(return|yield|else|in))\s*[rRbBfFuUtT]{0,2}$|^\s*[rRbBfFuUtT]{1,2}$`)
})

// closes guesses whether the first mark of a kind, at offset at, ends a literal.
func closes(language audit.Language, kind delimiters, text string, at int) bool {
	if kind.open != kind.close {
		return !strings.Contains(text[:at+1], kind.open)
	}
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	left := text[lineStart:at]
	right, _, _ := strings.Cut(text[at+len(kind.close):], "\n")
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
	asOpening, _ := separate(language, text)
	asClosing, _ := separate(language, kind.open+text)
	return codeScore(asClosing) >= codeScore(asOpening)
}

// codeScore counts the lines that look like code, less those that look like prose.
func codeScore(code string) int {
	score := 0
	for line := range strings.Lines(code) {
		switch {
		case isProse(line):
			score--
		case strings.ContainsAny(line, "=(") && !strings.Contains(line, ">>>"):
			score++
		}
	}
	return score
}

// isProse looks for two words in a row, neither of them a keyword.
func isProse(line string) bool {
	const keywords = " and as assert async await case class const def del elif else except export extends for from func function global " +
		"if import in is lambda let match new nonlocal not of or raise return throw type var while with yield "
	afterWord := false
	for field := range strings.FieldsSeq(line) {
		isKeyword := strings.Contains(keywords, " "+strings.TrimRight(field, ":")+" ")
		if afterWord && !isKeyword && unicode.IsLetter(rune(field[0])) {
			return true
		}
		afterWord = !isKeyword && unicode.IsLetter(rune(field[len(field)-1]))
	}
	return false
}
