package pylex

import "strings"

const (
	maxFStrings  = 149 // one below CPython's MAXFSTRINGLEVEL
	maxSpecDepth = 2   // fields inside format specifiers
)

// brace reads a brace in the text of an f-string or t-string.
func (l *lexer) brace(q *quoting, depth int) {
	switch c := l.src[l.pos]; {
	case depth == 0 && l.at(l.pos+1) == c:
		l.fill(l.pos, l.pos+2, '_')
		l.pos += 2
	case c == '}':
		l.fail(l.pos, "%s: single '}' is not allowed; write '}}'", q.name())
		l.pos++
	default:
		l.field(q, depth)
	}
}

// field reads a replacement field: {expression=!conversion:specifier}.
func (l *lexer) field(q *quoting, depth int) {
	start, outer := l.pos, len(l.brackets)
	if depth > maxSpecDepth {
		l.fail(start, "%s: expressions nested too deeply", q.name())
	}
	l.open(tField)
	if l.fstrings++; l.fstrings > maxFStrings {
		l.giveUp(start, "too many nested f-strings or t-strings")
	}
	l.fieldExpression(q)
	if l.at(l.pos) == '=' {
		l.pos++
		l.skipSpace()
	}
	if l.at(l.pos) == '!' {
		l.conversion(q)
	}
	if l.at(l.pos) == ':' {
		l.specifier(q, depth)
	}
	if l.at(l.pos) == '}' {
		l.pos++
	} else {
		l.fail(start, "%s: expecting '}'", q.name())
	}
	l.fstrings--
	l.brackets = l.brackets[:outer]
}

func (l *lexer) fieldExpression(q *quoting) {
	level := len(l.brackets)
	for l.skipSpace(); l.pos < len(l.src); l.skipSpace() {
		if len(l.brackets) == level && l.endsField(q) {
			break
		}
		l.token()
	}
	l.emit(tFieldEnd, l.pos, l.pos)
}

func (l *lexer) endsField(q *quoting) bool {
	switch l.src[l.pos] {
	case '}', ':', ')', ']':
		return true
	case '!', '=':
		return l.at(l.pos+1) != '='
	}
	// After a value, this can only be the end of a string whose '}' was forgotten.
	last := l.tokens[len(l.tokens)-1].kind
	return (last == tName || last == tNumber || last == tCloser) && strings.HasPrefix(l.src[l.pos:], q.quote)
}

func (l *lexer) conversion(q *quoting) {
	start := l.pos
	for l.pos++; isNamePart(l.at(l.pos)); {
		l.pos++
	}
	if name := l.src[start+1 : l.pos]; name != "s" && name != "r" && name != "a" {
		l.fail(start, "%s: invalid conversion character: expected 's', 'r' or 'a' right after '!'", q.name())
	}
	l.skipSpace()
}

func (l *lexer) specifier(q *quoting, depth int) {
	if l.pos++; l.at(l.pos) == '=' {
		l.Text[l.pos] = '_' // or the grammar would read ':='
	}
	l.stringBody(q, depth+1)
}
