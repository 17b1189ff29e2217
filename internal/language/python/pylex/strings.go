package pylex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quoting describes an open string literal.
type quoting struct {
	kind  kind
	quote string // one or three quotes
	raw   bool
}

// name is what messages call a string with replacement fields.
func (q *quoting) name() string {
	if q.kind == tTString {
		return "t-string"
	}
	return "f-string"
}

func isStringPrefix(word string) bool {
	if len(word) > 2 {
		return false
	}
	switch strings.ToLower(word) {
	case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// stringLiteral reads a string whose prefix runs from the current position to its quote.
// The tokens of its replacement fields follow its own.
func (l *lexer) stringLiteral(quoteAt int) {
	start, index := l.pos, len(l.tokens)
	q := l.prefix(quoteAt)
	if c := l.src[quoteAt]; l.at(quoteAt+1) == c && l.at(quoteAt+2) == c {
		q.quote = l.src[quoteAt : quoteAt+3]
	}
	l.emit(q.kind, start, quoteAt+len(q.quote))
	switch {
	case l.stringBody(&q, 0):
		l.pos += len(q.quote)
	case len(q.quote) == 3:
		l.fail(start, "unterminated triple-quoted string literal")
	default:
		l.fail(start, "unterminated string literal")
	}
	l.tokens[index].end = int32(l.pos)
}

func (l *lexer) prefix(quoteAt int) quoting {
	q := quoting{kind: tString, quote: l.src[quoteAt : quoteAt+1]}
	for i := l.pos; i < quoteAt; i++ {
		switch l.src[i] | 0x20 {
		case 'r':
			q.raw = true
		case 'b':
			q.kind = tBytes
		case 'f':
			q.kind = tFString
		case 't':
			q.kind = tTString
			l.Text[i] = 'f' // the grammar lacks t-strings
		}
	}
	return q
}

// stringBody reads up to the closing quote and reports whether there is one. In
// a format specifier, where depth is above 0, it also stops at a '}'.
func (l *lexer) stringBody(q *quoting, depth int) bool {
	for l.skipPlainText(); l.pos < len(l.src); l.skipPlainText() {
		switch c := l.src[l.pos]; {
		case c == q.quote[0] && strings.HasPrefix(l.src[l.pos:], q.quote):
			return true
		case c == '\n' && len(q.quote) == 1:
			return false
		case c == '\\':
			l.escape(q)
		case c == '}' && depth > 0:
			return true
		case (c == '{' || c == '}') && q.kind >= tFString:
			l.brace(q, depth)
		case c >= utf8.RuneSelf && q.kind == tBytes:
			l.fail(l.pos, "bytes can only contain ASCII literal characters")
			l.pos++
		default:
			if c == '\n' || c == '"' || c == '\'' {
				l.Text[l.pos] = '_' // so that every line break left ends a logical line
			}
			l.pos++
		}
	}
	return false
}

func (l *lexer) skipPlainText() {
	src, pos := l.src, l.pos
	for ; pos < len(src); pos++ {
		if c := src[pos]; c == '"' || c == '\'' || c == '\n' || c == '\\' || c >= '{' {
			break
		}
	}
	l.pos = pos
}

// escape checks a backslash and what it escapes, and hides both from the parser.
func (l *lexer) escape(q *quoting) {
	start := l.pos
	l.pos++
	switch c := l.at(l.pos); {
	case c == '\\' || c == '\n' || c == '"' || c == '\'':
		l.pos++
	case q.raw:
	case c == 'x':
		l.hexEscape(2)
	case q.kind == tBytes:
	case c == 'u':
		l.hexEscape(4)
	case c == 'U':
		l.hexEscape(8)
	case c == 'N':
		l.namedEscape()
	}
	l.fill(start, l.pos, '_')
}

func (l *lexer) hexEscape(length int) {
	digits := l.src[l.pos+1 : min(l.pos+1+length, len(l.src))]
	code, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) < length {
		const advice = `for a plain backslash write \\ or use a raw string`
		l.fail(l.pos, `truncated \%c escape: it takes %d hex digits; `+advice, l.src[l.pos], length)
	} else if code > unicode.MaxRune {
		l.fail(l.pos, `illegal Unicode character in \U escape`)
	}
}

func (l *lexer) namedEscape() {
	end := l.pos + 2
	for c := l.at(end); isDigit(c) || (c|0x20)-'a' < 26 || c == ' ' || c == '-'; c = l.at(end) {
		end++
	}
	if l.at(l.pos+1) != '{' || l.at(end) != '}' || end == l.pos+2 {
		l.fail(l.pos, `malformed \N character escape; for a plain backslash write \\ or use a raw string`)
		return
	}
	l.pos = end + 1
}
