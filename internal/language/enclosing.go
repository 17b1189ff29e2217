package language

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// enclosing returns the mark that opens the string or comment which the text
// starts inside, or "" if it starts in code.
func (m Marks) enclosing(text string) string {
	first, open := len(text), ""
	for _, mark := range m {
		at := strings.Index(text, mark.Close)
		if mark.Multiline && at >= 0 && at < first && m.closes(mark, text, at) {
			first, open = at, mark.Open
		}
	}
	for found := range m.Literals(text) {
		// A mark that code quotes, or one inside a later literal, closes nothing.
		if found.Start < first && first < found.End && (found.Multiline || !found.Comment || open == "`") {
			return ""
		}
	}
	return open
}

var beforeString = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([=(,\[{+%]|["']:|\b(return|yield|else|in))\s*[rRbBfFuUtT]{0,2}$|^\s*[rRbBfFuUtT]{1,2}$`)
})

// closes guesses whether the first mark of a kind, at offset at, ends a literal.
func (m Marks) closes(mark Mark, text string, at int) bool {
	if mark.Open != mark.Close {
		return !strings.Contains(text[:at+1], mark.Open)
	}
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	left := text[lineStart:at]
	right, _, _ := strings.Cut(text[at+len(mark.Close):], "\n")
	right = strings.TrimSpace(right)
	endsHere := right == "" || strings.ContainsAny(right[:1], "),.;%#]}")
	if strings.TrimSpace(left) != "" {
		tagged := mark.Open == "`" && right == "" && strings.Contains(left, "=") &&
			!strings.HasSuffix(left, " ")
		return endsHere && !beforeString().MatchString(left) && !tagged
	}
	if right != "" {
		return endsHere
	}
	// A mark alone on its line could do either, so the reading with the likelier code wins.
	asOpening, _ := m.Separate(text)
	asClosing, _ := m.Separate(mark.Open + text)
	return codeScore(asClosing) >= codeScore(asOpening)
}

// codeScore counts the lines that look like code, less those that look like prose.
func codeScore(code string) int {
	score := 0
	for line := range strings.Lines(code) {
		switch {
		case IsProse(line):
			score--
		case strings.ContainsAny(line, "=(") && !strings.Contains(line, ">>>"):
			score++
		}
	}
	return score
}

// IsProse looks for two words in a row, neither of them a keyword.
func IsProse(line string) bool {
	const keywords = " and as assert async await case class const def del elif else except export extends for from " +
		"func function global if import in is lambda let match new nonlocal not of or raise return throw type var " +
		"while with yield "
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
