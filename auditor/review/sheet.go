package review

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/report"
)

// sheet is a piece, line by line. Lines count from 1 within the piece.
type sheet struct {
	Piece
	index   int      // among the pieces
	written []string // as submitted
	bare    []string // without comments
	shown   []string // one of the two, as the model sees it
	tokens  []int    // of shown
	// inString marks the lines inside a string, where a blank one is content.
	inString map[int]bool
	// mentions holds, by line, the outside names that it uses. A member's starts with a dot.
	mentions map[int][]string
}

func newSheet(piece Piece, index int, showComments bool) *sheet {
	bare, inString := withoutComments(piece)
	s := &sheet{
		Piece:    piece,
		index:    index,
		inString: inString,
		written:  strings.Split(piece.Source, "\n"),
		bare:     strings.Split(bare, "\n"),
	}
	visible := s.bare
	if showComments {
		visible = s.written
	}
	for _, text := range visible {
		text = strings.TrimRight(text, " \t")
		s.shown, s.tokens = append(s.shown, text), append(s.tokens, llm.Tokens(text))
	}
	return s
}

// line is a line as the model sees it.
type line struct {
	text   string
	sheet  *sheet
	number int
	// gap marks the "..." that stands for the lines left out, up to number.
	gap bool
}

func (l line) asGap() line { return line{l.indent() + "...", l.sheet, l.number, true} }

// excerpt is a run of lines to show.
type excerpt []line

// excerpt leaves out blank lines, so that layout changes neither prompt nor cache key.
func (s *sheet) excerpt(first, last int) excerpt {
	var lines excerpt
	for number := first; number <= min(last, len(s.shown)); number++ {
		if text := s.shown[number-1]; text != "" || s.inString[number] {
			lines = append(lines, line{text: text, sheet: s, number: number})
		}
	}
	return lines
}

func (s *sheet) hasComment(number int) bool { return s.bare[number-1] != s.written[number-1] }

func (s *sheet) hasCode(number int) bool { return strings.TrimSpace(s.bare[number-1]) != "" }

// submitted is the line's number in the submission.
func (l line) submitted() int { return l.sheet.SubmittedLine(l.number) }

func (l line) indent() string { return l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t"))] }

// tokens allows for the line's number and its end.
func (l line) tokens() int {
	const margin = 6
	if l.gap {
		return llm.Tokens(l.text) + margin
	}
	return l.sheet.tokens[l.number-1] + margin
}

func (e excerpt) tokens() int {
	total := 0
	for _, one := range e {
		total += one.tokens()
	}
	return total
}

// String is the lines, as they are.
func (e excerpt) String() string {
	var text strings.Builder
	for _, one := range e {
		text.WriteString(one.text)
		text.WriteByte('\n')
	}
	return text.String()
}

func (e excerpt) fenced() string { return e.fence(e.String()) }

// numbered counts within the excerpt, so moving a function changes no prompt.
func (e excerpt) numbered() string {
	var text strings.Builder
	for i, one := range e {
		text.WriteString(strconv.Itoa(i+1) + "|" + one.text + "\n")
	}
	return e.fence(text.String())
}

func (e excerpt) fence(text string) string {
	return report.Fence(string(e[0].sheet.Language), text)
}

// locate returns the index of the line that a quote starts on.
func (e excerpt) locate(quote string, claimed int) (int, bool) {
	found, match := Locate(e.String(), quote, claimed)
	return found - 1, match != Missing && !e[found-1].gap
}

// inSourceOrder sorts lines and drops repeats. Where a body is shown, its gap goes.
func inSourceOrder(lines excerpt) excerpt {
	place := func(a, b line) int {
		return cmp.Or(cmp.Compare(a.sheet.index, b.sheet.index), cmp.Compare(a.number, b.number))
	}
	var sorted excerpt
	for _, gaps := range []bool{false, true} {
		for _, one := range lines {
			if one.gap == gaps {
				sorted = append(sorted, one)
			}
		}
	}
	slices.SortStableFunc(sorted, place)
	return slices.CompactFunc(sorted, func(a, b line) bool { return place(a, b) == 0 })
}
