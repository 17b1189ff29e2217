package report

import (
	"strings"
	"unicode"
)

// Printable replaces what could steer a terminal or reorder text: control
// characters but for line feeds and tabs, and bidirectional overrides.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// OneLine is Printable for text that must not start a line of its own.
func OneLine(text string) string {
	if isPlainLine(text) {
		return text
	}
	return strings.Join(strings.Fields(Printable(text)), " ")
}

// isPlainLine holds for words of printable ASCII with one space between them.
func isPlainLine(text string) bool {
	previous := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || (c-' ')|(previous-' ') == 0 {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// Shorten cuts text to at most limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, cut := 0, 0
	for at := range text {
		if count++; count == limit {
			cut = at
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// MarkdownText makes one line of Markdown that reads as the text, in a table's cell too.
func MarkdownText(text string) string {
	var out strings.Builder
	line := []rune(OneLine(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(line) && (unicode.IsLetter(line[i]) || unicode.IsDigit(line[i]))
	}
	for i, r := range line {
		switch {
		case r == '_' && inWord(i-1) && inWord(i+1): // cannot start emphasis
		case strings.ContainsRune("\\`*_[]<>|~&#", r), i == 0 && strings.ContainsRune("-+=", r):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Fence wraps code in a Markdown fence that it cannot close.
func Fence(language, code string) string {
	longest, run := 2, 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimSuffix(code, "\n") + "\n" + fence + "\n"
}
