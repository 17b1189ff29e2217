package value

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds nesting, so that reading a text takes time in step with its length.
const maxDepth = 40

// Name returns the identifier that the text starts with, or "".
func Name(text string) string {
	for i, c := range text {
		if c != '_' && c != '$' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c)) {
			return text[:i]
		}
	}
	return text
}

func closingQuote(opening rune) rune {
	switch opening {
	case '"', '\'', '`':
		return opening
	case '“':
		return '”'
	case '‘':
		return '’'
	}
	return 0
}

// QuotedLength returns the length of the string literal that the text starts with, or 0.
func QuotedLength(text string) int {
	opening, start := utf8.DecodeRuneInString(text)
	closing := closingQuote(opening)
	if closing == 0 {
		return 0
	}
	escaped := false
	for i, c := range text[start:] {
		switch {
		case c == '\n' && opening != '`':
			return 0
		case c == closing && !escaped:
			return start + i + utf8.RuneLen(c)
		}
		escaped = c == '\\' && !escaped && opening != '`'
	}
	return 0
}

// BracketedLength returns the length of the brackets that the text starts with, or 0 if they do not close.
func BracketedLength(text string) int {
	var closers []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.IndexByte("([{", c) >= 0 && len(closers) < maxDepth:
			closers = append(closers, ")]}"[strings.IndexByte("([{", c)])
		case len(closers) == 0:
			return 0
		case c == closers[len(closers)-1]:
			if closers = closers[:len(closers)-1]; len(closers) == 0 {
				return i + 1
			}
		case strings.IndexByte("([{)]}", c) >= 0:
			return 0
		default:
			i += max(QuotedLength(text[i:])-1, 0)
		}
	}
	return 0
}

// Split cuts the text at each separator that is outside brackets and strings, and trims the parts.
// A separator at the end starts no part.
func Split(text string, separator byte) []string {
	var parts []string
	start := 0
	for i := 0; i < len(text); i++ {
		if text[i] == separator {
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
			continue
		}
		i += max(QuotedLength(text[i:])-1, BracketedLength(text[i:])-1, 0)
	}
	if last := strings.TrimSpace(text[start:]); last != "" {
		parts = append(parts, last)
	}
	return parts
}

// ChainLength returns the length of the chain of names, calls, indexes and Go composite
// literals that the text starts with, such as Cart(["a"]).items[0].name, or 0.
func ChainLength(text string) int {
	end := 0
	for _, keyword := range []string{"new ", "&"} {
		if strings.HasPrefix(text, keyword) {
			end = len(keyword)
		}
	}
	if strings.HasPrefix(text, "(new ") {
		end = BracketedLength(text)
	} else if name := Name(text[end:]); name != "" {
		end += len(name)
	} else if end = goTypeLength(text); end == 0 {
		return 0
	}
	for end > 0 && end < len(text) {
		step := BracketedLength(text[end:])
		if name := Name(text[end+1:]); name != "" && (text[end] == '.' || text[end-1] == ']' && text[end] == '*') {
			step = 1 + len(name)
		} else if text[end-1] == ']' && step == 0 {
			step = len(Name(text[end:])) // map[string]int
		}
		if step == 0 {
			break
		}
		end += step
	}
	return end
}

// goTypeLength measures the start of a slice or array type, such as []int or [2][]string.
func goTypeLength(text string) int {
	rest := strings.TrimLeft(text, "[]*.0123456789")
	if !strings.HasPrefix(text, "[") || Name(rest) == "" || !strings.Contains(text[:len(text)-len(rest)], "]") {
		return 0
	}
	return len(text) - len(rest) + len(Name(rest))
}

// Names returns the identifiers in a piece of code, but for those in strings and after a dot.
func Names(code string) []string {
	var names []string
	for i := 0; i < len(code); {
		name := Name(code[i:])
		if name != "" && (i == 0 || code[i-1] != '.') {
			names = append(names, name)
		}
		i += max(len(name), QuotedLength(code[i:]), 1)
	}
	return names
}
