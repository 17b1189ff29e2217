package python

import (
	"bytes"
	"slices"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// split returns the bounds of the pieces of prepared text, whose lines are
// whole statements or headers. It cuts between top-level statements. A large file
// is then parsed on every core, and tree-sitter's own tree, a hundred times the
// size of its text, stays small.
func split(text []byte) []int {
	const pieceBytes = 16 << 10
	if len(text) < 2*pieceBytes {
		return []int{0, len(text)}
	}
	cuts, at, quotes, decorated := []int{0}, 0, 0, false
	for line := range bytes.Lines(text) {
		if first := line[0]; first > ' ' && quotes%2 == 0 {
			if at-cuts[len(cuts)-1] >= pieceBytes && !decorated && !continuesStatement(line) {
				cuts = append(cuts, at)
			}
			decorated = first == '@'
		}
		at += len(line)
		quotes += bytes.Count(line, []byte(`"`)) + bytes.Count(line, []byte(`'`))
	}
	return append(cuts, len(text))
}

func continuesStatement(line []byte) bool {
	return slices.ContainsFunc([]string{"else", "elif", "except", "finally"}, func(keyword string) bool {
		return bytes.HasPrefix(line, []byte(keyword))
	})
}

// abridger writes prepared Python with one byte for each name, integer, string body,
// run of blanks and level of indentation. That gives the same tree from a quarter of
// the text, most of which tree-sitter reads several times.
type abridger struct {
	syntax.Piece
	source  []byte
	at      int
	indents []int // the widths of the open blocks
}

func newAbridger(source []byte, room int) abridger {
	piece := syntax.Piece{Text: make([]byte, 0, room), Origins: make([]uint32, 0, room+1)}
	return abridger{Piece: piece, source: source}
}

// abridge keeps every byte of invalid code, where the parser has to guess from them.
func abridge(source []byte, from int, valid bool) syntax.Piece {
	room := (len(source)-from)/3 + 16
	a := newAbridger(source, room)
	a.at = from
	if !valid {
		a.keep(len(source))
	}
	for a.at < len(source) {
		switch c := source[a.at]; {
		case c <= ' ':
			a.blanks()
		case c == '"' || c == '\'':
			a.quoted()
		case words.IsWordByte(c):
			a.word()
		default:
			a.put(c, a.at+1)
		}
	}
	a.Origins = append(a.Origins, uint32(len(source)))
	return a.Piece
}

// put writes one byte in place of the source up to end.
func (a *abridger) put(c byte, end int) {
	a.Text, a.Origins, a.at = append(a.Text, c), append(a.Origins, uint32(a.at)), end
}

func (a *abridger) keep(end int) {
	for a.at < end {
		a.put(a.source[a.at], a.at+1)
	}
}

func (a *abridger) blanks() {
	end, width, newLine := a.at, 0, len(a.Text) == 0
	for ; end < len(a.source) && a.source[end] <= ' '; end++ {
		switch a.source[end] {
		case '\n':
			width, newLine = 0, true
		case '\f':
			width = 0
		default: // Python wants the levels in the same order whatever a tab's width
			width++
		}
	}
	if !newLine {
		a.put(' ', end)
		return
	}
	level, _ := slices.BinarySearch(a.indents, width)
	if a.indents = a.indents[:level]; width > 0 {
		a.indents = append(a.indents, width)
	}
	a.put('\n', end)
	for range a.indents {
		a.put(' ', end)
	}
}

// quoted reads a string without fields, which holds no quote once it is prepared.
func (a *abridger) quoted() {
	quote := a.source[a.at]
	marks := 1
	if bytes.HasPrefix(a.source[a.at:], []byte{quote, quote, quote}) {
		marks = 3
	}
	a.keep(a.at + marks)
	end := a.at
	for end < len(a.source) && a.source[end] != quote && a.source[end] != '\n' {
		end++
	}
	if end > a.at {
		a.put('_', end)
	}
	for ; marks > 0 && a.at < len(a.source) && a.source[a.at] == quote; marks-- {
		a.put(quote, a.at+1)
	}
}

func (a *abridger) word() {
	end, number := a.at, a.source[a.at] <= '9'
	for end < len(a.source) && (words.IsWordByte(a.source[end]) || number && a.source[end] == '.') {
		end++
	}
	word := a.source[a.at:end]
	beforeQuote := end < len(a.source) && (a.source[end] == '"' || a.source[end] == '\'')
	switch {
	case beforeQuote && bytes.ContainsAny(word, "fF"): // its fields may hold more strings
		line, _, _ := bytes.Cut(a.source[a.at:], []byte("\n"))
		a.keep(a.at + len(bytes.TrimRight(line, " ")))
	case !beforeQuote && number && word[0] != '0' && len(bytes.TrimLeft(word, "0123456789")) == 0:
		a.put('0', end)
	case beforeQuote || number || isGrammarKeyword(word):
		a.keep(end)
	default:
		a.put('x', end)
	}
}

func isGrammarKeyword(word []byte) bool {
	switch string(word) {
	case "False", "None", "True", "_", "__future__", "and", "as", "assert", "async", "await", "break", "case", "class",
		"continue", "def", "del", "elif", "else", "except", "exec", "finally", "for", "from", "global", "if", "import",
		"in", "is", "lambda", "match", "nonlocal", "not", "or", "pass", "print", "raise", "return", "try", "type",
		"while", "with", "yield":
		return true
	}
	return false
}
