// Package pylex reads Python source as CPython 3.14's tokenizer and parser do,
// before tree-sitter sees it.
//
// The bundled grammar accepts much that Python refuses, and refuses some that it
// accepts, so this pass is the judge of Python syntax. It checks indentation
// and the order of clauses from line to line, and each logical line against
// Python's grammar. It builds no tree: faults that depend on scopes, such as
// a return outside a function, are left to internal/language/python/pyvalid.
//
// It also rewrites the text, byte for byte, into a form that the grammar reads
// rightly and quickly. Time and memory grow in proportion to the source.
package pylex

import "fmt"

// Prepared is the outcome of the lexical pass.
type Prepared struct {
	// Text is for the parser alone. It has the source's length and offsets, but
	// not its lines or spelling: read names, literals and line numbers from the
	// source. Comments and line breaks inside a statement are blanks, strings
	// hold no escapes, and forms that the grammar lacks are mapped to ones it has.
	Text []byte
	// Comments are in source order. Each starts at its '#' and ends before its line break.
	Comments []Span
	// Errors holds the fault to mend first, if there is one. Later faults are
	// mostly its echoes.
	Errors []Error
	// TooDeep is set, with an error, if nesting passes CPython's limits. The
	// pass stops there, and Text should not be parsed.
	TooDeep bool
}

// Span is a range of bytes in the source.
type Span struct{ Start, End int }

// Error is a syntax error at a byte offset of the source.
type Error struct {
	Offset  int
	Message string
}

// Prepare runs the lexical pass over UTF-8 source with LF line ends.
func Prepare(source string) Prepared {
	l := &lexer{src: source, tokens: make([]token, 0, 256), blocks: make([]block, 1, 16)}
	l.Text = []byte(source)
	l.line.lexer = l
	for l.pos < len(l.src) {
		l.logicalLine()
	}
	l.endOfFile()
	return l.Prepared
}

type lexer struct {
	Prepared
	src string
	pos int

	tokens   []token // of the logical line
	brackets []int   // the offset of each open bracket
	fstrings int     // how many f-strings are open
	line     parser
	blocks   []block // the module, then each open indented block
}

// fail records a fault unless an earlier one is known.
func (l *lexer) fail(offset int, format string, args ...any) {
	if len(l.Errors) == 0 {
		l.Errors = []Error{{Offset: offset, Message: fmt.Sprintf(format, args...)}}
	}
}

func (l *lexer) giveUp(offset int, message string) {
	l.fail(offset, "%s", message)
	l.TooDeep = true
	l.pos = len(l.src)
}

// at returns the source's byte at an offset, or 0 past the end.
func (l *lexer) at(offset int) byte {
	if offset < len(l.src) {
		return l.src[offset]
	}
	return 0
}

// fill overwrites a range of the parser's text.
func (l *lexer) fill(start, end int, with byte) {
	text := l.Text[start:end]
	for i := range text {
		text[i] = with
	}
}
