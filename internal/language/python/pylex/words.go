package pylex

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// namePart has a bit for each ASCII letter, digit and underscore, and for every other character's bytes.
var namePart = [4]uint64{0x03ff000000000000, 0x07fffffe87fffffe, 1<<64 - 1, 1<<64 - 1}

func isNamePart(c byte) bool  { return namePart[c>>6]>>(c&63)&1 != 0 }
func isNameStart(c byte) bool { return c > '9' && isNamePart(c) }
func isDigit(c byte) bool     { return c-'0' < 10 }

// word reads a name, a keyword or a string with a prefix.
func (l *lexer) word() {
	src, start, end := l.src, l.pos, l.pos
	var bits byte
	for ; end < len(src) && isNamePart(src[end]); end++ {
		bits |= src[end]
	}
	if c := l.at(end); (c == '"' || c == '\'') && isStringPrefix(src[start:end]) {
		l.stringLiteral(end)
		return
	}
	k, soft := wordKind(src[start:end])
	if soft {
		// The grammar guesses, and takes `type(x).y = 1` for a type alias. This leaves it
		// no choice. Where the word is a keyword after all, the parser spells it back.
		l.Text[start] = '_'
	} else if bits >= utf8.RuneSelf {
		l.wideName(start, end)
	}
	l.emit(k, start, end)
}

// wideName checks a name that is not ASCII, and respells it for a grammar
// whose Unicode tables are older than Python's.
func (l *lexer) wideName(start, end int) {
	for i, char := range l.src[start:end] {
		if char >= utf8.RuneSelf && !inName(char, i == 0) {
			l.invalidCharacter(start+i, char)
		}
	}
	l.fill(start, end, 'x')
}

// inName follows Unicode's XID_Start and XID_Continue.
func inName(char rune, first bool) bool {
	if !mayBeInName(char, first) {
		return false
	}
	for i, part := range norm.NFKC.String(string(char)) {
		if !mayBeInName(part, first && i == 0) {
			return false
		}
	}
	return true
}

func mayBeInName(char rune, first bool) bool {
	switch {
	case char == '_', unicode.In(char, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return !unicode.Is(unicode.Pattern_Syntax, char)
	case char == '・', char == '･',
		unicode.In(char, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc),
		unicode.In(char, unicode.Other_ID_Continue, unicode.Join_Control):
		return !first
	}
	// What Go's tables do not list may be a letter in Python's newer ones.
	return !unicode.In(char, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf, unicode.Co)
}

func (l *lexer) invalidCharacter(offset int, char rune) {
	if unicode.IsPrint(char) {
		l.fail(offset, "invalid character '%c' (%U)", char, char)
	} else {
		l.fail(offset, "invalid non-printable character %U", char)
	}
}

// spelling returns a name as Python compares it.
func (l *lexer) spelling(name token) string {
	text := l.text(name)
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return norm.NFKC.String(text)
		}
	}
	return text
}
