package pylex

import "strings"

const maxBrackets = 200 // CPython's MAXLEVEL

type token struct {
	start, end int32
	kind       kind
}

func (l *lexer) text(t token) string { return l.src[t.start:t.end] }

func (l *lexer) emit(k kind, start, end int) {
	l.tokens = append(l.tokens, token{int32(start), int32(end), k})
	l.pos = end
}

// token reads the token at the current position.
func (l *lexer) token() {
	start := l.pos
	c := l.src[start]
	if isNameStart(c) {
		l.word()
		return
	}
	switch c {
	case '(':
		l.open(tParen)
	case '[':
		l.open(tBracket)
	case '{':
		l.open(tBrace)
	case ')', ']', '}':
		l.close(c)
	case ',':
		l.emit(tComma, start, start+1)
	case '"', '\'':
		l.stringLiteral(start)
	case '.':
		l.dot()
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		l.emit(tNumber, start, l.number())
	default:
		k, length := l.operator(c)
		l.emit(k, start, start+length)
	}
}

func (l *lexer) dot() {
	switch start := l.pos; {
	case isDigit(l.at(start + 1)):
		l.emit(tNumber, start, l.number())
	case strings.HasPrefix(l.src[start:], "..."):
		l.emit(tEllipsis, start, start+3)
	default:
		l.emit(tDot, start, start+1)
	}
}

func (l *lexer) open(k kind) {
	start := l.pos
	l.emit(k, start, start+1)
	if l.brackets = append(l.brackets, start); len(l.brackets) > maxBrackets {
		l.giveUp(start, "too many nested parentheses")
	}
}

func (l *lexer) close(closer byte) {
	start := l.pos
	l.emit(tCloser, start, start+1)
	if len(l.brackets) == 0 {
		l.fail(start, "unmatched '%c'", closer)
		return
	}
	open := l.brackets[len(l.brackets)-1]
	l.brackets = l.brackets[:len(l.brackets)-1]
	if opener := l.src[open]; closer != opener+1 && closer != opener+2 { // ASCII keeps each pair together
		l.fail(start, "closing '%c' does not match opening '%c' on line %d", closer, opener, l.lineOf(open))
	}
}

// neverClosed handles the end of the file inside brackets.
func (l *lexer) neverClosed() {
	innermost := l.brackets[len(l.brackets)-1]
	l.fail(innermost, "'%c' was never closed", l.src[innermost])
	// With its lines back, tree-sitter can still recover the statements that follow.
	for i := l.brackets[0]; i < len(l.src); i++ {
		if l.src[i] == '\n' {
			l.Text[i] = '\n'
		}
	}
	l.brackets = l.brackets[:0]
}
