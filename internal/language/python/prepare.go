package python

import (
	"bytes"
	"slices"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// pieceBytes is about how much text tree-sitter is given at once.
const pieceBytes = 16 << 10

// split returns the bounds of the pieces of prepared text, whose lines are
// whole statements or headers. It cuts between top-level statements. A large file
// is then parsed on every core, and tree-sitter's own tree, a hundred times the
// size of its text, stays small.
func split(text []byte) []int {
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

// pieceOf returns prepared text from an offset on. It keeps every byte of invalid code,
// where the parser has to guess from them.
func pieceOf(source []byte, from int, valid bool) syntax.Piece {
	a := abridger{source: source, at: from}
	if valid {
		a.abridge(source, from)
	} else {
		a.keep(len(source))
		a.Origins = append(a.Origins, uint32(len(source)))
	}
	return a.Piece
}

// abridge replaces the piece with valid source from an offset on.
func (a *abridger) abridge(source []byte, from int) {
	room := (len(source)-from)/3 + 16
	a.Text, a.Origins = slices.Grow(a.Text[:0], room), slices.Grow(a.Origins[:0], room)
	for a.source, a.at, a.indents = source, from, a.indents[:0]; a.at < len(source); {
		switch c := source[a.at]; {
		case c <= ' ':
			a.blanks()
		case isQuote(c):
			a.quoted()
		case words.IsWordByte(c):
			a.word()
		default:
			a.put(c, a.at+1)
		}
	}
	a.Origins = append(a.Origins, uint32(len(source)))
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
	if length := bytes.IndexByte(a.source[a.at:], quote); length > 0 {
		a.put('_', a.at+length)
	}
	a.keep(min(a.at+marks, len(a.source)))
}

func (a *abridger) word() {
	end, number := a.at, a.source[a.at] <= '9'
	for end < len(a.source) && (words.IsWordByte(a.source[end]) || number && a.source[end] == '.') {
		end++
	}
	word := a.source[a.at:end]
	beforeQuote := end < len(a.source) && isQuote(a.source[end])
	switch {
	case beforeQuote && bytes.ContainsAny(word, "fF"): // its fields may hold more strings
		line, _, _ := bytes.Cut(a.source[a.at:], []byte("\n"))
		a.keep(a.at + len(bytes.TrimRight(line, " \t\f")))
	case !beforeQuote && number && isPlainInteger(word):
		a.put('0', end)
	case beforeQuote || number || isGrammarKeyword(word):
		a.keep(end)
	default:
		a.put('x', end)
	}
}

func isPlainInteger(word []byte) bool {
	if digits, ok := bytes.CutPrefix(word, []byte("0x")); ok {
		return len(bytes.TrimLeft(digits, "0123456789abcdefABCDEF")) == 0
	}
	return word[0] != '0' && len(bytes.TrimLeft(word, "0123456789")) == 0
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
