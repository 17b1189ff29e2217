package language

import (
	"iter"
	"slices"
	"strings"
)

// A parser cannot say where strings and comments lie in a hunk that starts inside
// one, or in a language that it lacks. This rough lexer stands in for it there.

// Mark is how a string or a comment opens and closes. A line comment closes with "\n".
type Mark struct {
	Open, Close string
	Comment     bool
	// Multiline is unset for a string that must close on its line.
	Multiline bool
	// Raw is set where a backslash escapes nothing.
	Raw bool
	// Doc is set for a string that documents the code when it stands alone.
	Doc bool
	// Stands is where Open must be to count.
	Stands Position
	// Not is a longer text that starts with Open and opens nothing.
	Not string
}

// Position is a place in a line.
type Position int

// The positions, each narrower than the one before.
const (
	Anywhere Position = iota
	AfterSpace
	FirstInLine
)

// LineComment is a comment that runs from open to the end of its line.
func LineComment(open string, stands Position) Mark {
	return Mark{Open: open, Close: "\n", Comment: true, Raw: true, Stands: stands}
}

// BlockComment is a comment that may run over several lines.
func BlockComment(open, end string, stands Position) Mark {
	return Mark{Open: open, Close: end, Comment: true, Multiline: true, Raw: true, Stands: stands}
}

// Quote is a string on one line.
func Quote(mark string) Mark { return Mark{Open: mark, Close: mark} }

// LongQuote is a string that may run over several lines.
func LongQuote(mark string) Mark { return Mark{Open: mark, Close: mark, Multiline: true} }

// RawQuote is a LongQuote with no escapes.
func RawQuote(open, end string) Mark { return Mark{Open: open, Close: end, Multiline: true, Raw: true} }

// Marks are tried in order, so a mark comes before any that it starts with.
type Marks []Mark

// Literal is a string or a comment, with its marks.
type Literal struct {
	Mark
	Start, End int
	// Unclosed is set for one of several lines that the text ends in.
	Unclosed bool
}

// Literals yields a text's strings and comments in order. A quote that its line
// does not close, such as an apostrophe or Rust's lifetime, opens nothing.
func (m Marks) Literals(text string) iter.Seq[Literal] {
	return func(yield func(Literal) bool) {
		var starts [256]bool
		for _, mark := range m {
			starts[mark.Open[0]] = true
		}
		for at := 0; at < len(text); at++ {
			if starts[text[at]] {
				if found, ok := m.literalAt(text, at); ok {
					if !yield(found) {
						return
					}
					at = found.End - 1
				}
			} else if text[at] == '\\' {
				at++
			}
		}
	}
}

func (m Marks) literalAt(text string, start int) (Literal, bool) {
	for _, mark := range m {
		if mark.opensAt(text, start) {
			return mark.read(text, start)
		}
	}
	return Literal{}, false
}

func (m Mark) opensAt(text string, at int) bool {
	switch {
	case !strings.HasPrefix(text[at:], m.Open), m.Not != "" && strings.HasPrefix(text[at:], m.Not):
		return false
	case m.Stands == AfterSpace:
		return at == 0 || strings.IndexByte(" \t\n;)}", text[at-1]) >= 0
	case m.Stands == FirstInLine:
		return startsLine(text, at)
	}
	return true
}

func (m Mark) read(text string, start int) (Literal, bool) {
	for at := start + len(m.Open); at < len(text); at++ {
		switch {
		case text[at] == '\n' && !m.Multiline:
			return Literal{Mark: m, Start: start, End: at}, m.Comment
		case text[at] == '\\' && !m.Raw:
			at++
		case strings.HasPrefix(text[at:], m.Close):
			return Literal{Mark: m, Start: start, End: at + len(m.Close)}, true
		}
	}
	return Literal{Mark: m, Start: start, End: len(text), Unclosed: m.Multiline}, m.Comment || m.Multiline
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// StandsAlone reports whether the literal shares no line with other text.
func (l Literal) StandsAlone(text string) bool {
	after := strings.TrimLeft(text[l.End:], " \t")
	return startsLine(text, l.Start) && (after == "" || after[0] == '\n')
}

// Separate returns a text's code and its comments, each with spaces in place
// of the rest, so that lines and offsets hold. A string leaves its quotes in the code.
func (m Marks) Separate(text string) (code, comments string) {
	codeBytes, commentBytes := []byte(text), []byte(text)
	done := 0
	for found := range m.Literals(text) {
		if found.Comment {
			blank(commentBytes[done:found.Start])
			blank(codeBytes[found.Start:found.End])
			done = found.End
		} else if found.End-found.Start > 2 {
			blank(codeBytes[found.Start+1 : found.End-1])
		}
	}
	blank(commentBytes[done:])
	return string(codeBytes), string(commentBytes)
}

func blank(text []byte) {
	for i, char := range text {
		if char != '\n' {
			text[i] = ' '
		}
	}
}

// HasDocStrings reports whether a string that stands alone can document the code.
func (m Marks) HasDocStrings() bool {
	return slices.ContainsFunc(m, func(mark Mark) bool { return mark.Doc })
}
