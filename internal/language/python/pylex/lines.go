package pylex

import "strings"

const tabSize = 8

// indent is a line's indentation, measured with tabs of 8 and of 1. Python
// accepts only comparisons on which the two agree.
type indent struct{ columns, chars int }

// logicalLine reads one line, with the lines that brackets and backslashes join to it.
func (l *lexer) logicalLine() {
	width := l.indentation()
	if l.at(l.pos) == '#' {
		l.comment()
	}
	if l.pos < len(l.src) && l.src[l.pos] != '\n' {
		l.enterBlock(width)
		l.tokenizeLine()
		l.checkOrder(l.line.parse())
	}
	l.pos++
}

func (l *lexer) tokenizeLine() {
	l.tokens = l.tokens[:0]
	for l.skipSpace(); l.pos < len(l.src) && l.src[l.pos] != '\n'; l.skipSpace() {
		l.token()
	}
	if len(l.brackets) > 0 {
		l.neverClosed()
	}
	l.emit(tEnd, l.pos, l.pos)
}

func (l *lexer) indentation() indent {
	start := l.pos
	l.skipBlanks()
	if c := l.at(l.pos); c != '\t' && c != '\f' && c != '\\' {
		return indent{l.pos - start, l.pos - start}
	}
	l.pos = start
	return l.mixedIndentation()
}

func (l *lexer) skipBlanks() {
	src, pos := l.src, l.pos
	for pos < len(src) && src[pos] == ' ' {
		pos++
	}
	l.pos = pos
}

// mixedIndentation measures indentation that holds tabs, form feeds or backslashes.
func (l *lexer) mixedIndentation() indent {
	var width, beforeBackslash indent
	for start := l.pos; ; l.pos++ {
		switch c := l.at(l.pos); {
		case c == ' ':
			width.columns++
			width.chars++
		case c == '\t':
			width.columns += tabSize - width.columns%tabSize
			width.chars++
		case c == '\f':
			width = indent{}
		case c == '\\' && l.at(l.pos+1) == '\n' && l.pos+2 < len(l.src):
			// The first backslash fixes the indentation, wherever the statement then starts.
			if beforeBackslash.columns == 0 {
				beforeBackslash = indent{width.columns, width.columns}
			}
			l.pos++
		default:
			if beforeBackslash.columns > 0 {
				width = beforeBackslash
			}
			blanks := max(start, l.pos-width.chars)
			l.fill(start, blanks, '\n')
			l.fill(blanks, l.pos, ' ')
			return width
		}
	}
}

// skipSpace moves to the next token, or to the line break that ends the statement.
func (l *lexer) skipSpace() {
	for l.skipBlanks(); l.pos < len(l.src); l.skipBlanks() {
		switch l.src[l.pos] {
		case '\t', '\f':
			l.pos++
		case '#':
			l.comment()
		case '\\':
			l.continuation()
		case '\n':
			if len(l.brackets) == 0 {
				return
			}
			// The grammar would take a shallow line inside brackets for a dedent.
			l.Text[l.pos] = ' '
			l.pos++
		default:
			return
		}
	}
}

func (l *lexer) comment() {
	end := len(l.src)
	if length := strings.IndexByte(l.src[l.pos:], '\n'); length >= 0 {
		end = l.pos + length
	}
	l.Comments = append(l.Comments, Span{l.pos, end})
	l.fill(l.pos, end, ' ')
	l.pos = end
}

func (l *lexer) continuation() {
	start := l.pos
	l.pos++
	if l.at(l.pos) == '\n' {
		l.pos++
	} else if l.pos < len(l.src) {
		l.fail(start, "unexpected character after line continuation character")
	}
	if l.pos == len(l.src) {
		l.fail(start, "the file ends after a line continuation character")
	}
	l.fill(start, l.pos, ' ')
}

// lineOf serves the message of the first fault only, which keeps the pass linear.
func (l *lexer) lineOf(offset int) int {
	if len(l.Errors) > 0 {
		return 0
	}
	return 1 + strings.Count(l.src[:offset], "\n")
}
