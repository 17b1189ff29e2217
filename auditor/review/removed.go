package review

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/report"
)

// Removal is a run of lines that a change deleted.
type Removal struct {
	// Line is the submitted line that they stood before, or one past the last.
	Line int
	// Lines are masked, and have no line ends.
	Lines []string
}

// loss is deleted code, without its comments, and the line that is left nearest to it.
type loss struct {
	lines []string
	near  line
}

// seat is a line of a unit.
type seat struct {
	line
	unit *unit
}

// placeRemovals gives each removal to the unit that it was taken from, showing at
// most room tokens to any one. It returns what the model will not be shown.
func (c *code) placeRemovals(removals []Removal, room int) (gaps []audit.Gap) {
	if len(removals) == 0 || len(c.sheets) == 0 {
		return nil
	}
	seats, used := c.seats(), map[*unit]int{}
	for _, removal := range removals {
		lines := codeOf(removal.Lines, c.sheets[0].Language)
		if len(lines) == 0 {
			continue
		}
		if len(seats) == 0 {
			return []audit.Gap{{Reason: "the change leaves no code in the file, so its removal was not reviewed"}}
		}
		at := seatFor(seats, removal.Line, lines[0])
		fitting := 0
		for ; fitting < len(lines); fitting++ {
			if used[at.unit] += llm.Tokens(lines[fitting]) + 1; used[at.unit] > room {
				gaps = append(gaps, audit.Gap{
					Line: at.submitted(), Reason: "the model had room for only part of the lines that were removed",
				})
				break
			}
		}
		at.unit.losses = append(at.unit.losses, loss{lines[:fitting], at.line})
	}
	return gaps
}

// seats returns the lines of all units, in the order of the submission.
func (c *code) seats() []seat {
	var seats []seat
	for _, u := range c.units {
		for _, one := range u.lines {
			if !one.gap {
				seats = append(seats, seat{one, u})
			}
		}
	}
	slices.SortStableFunc(seats, func(a, b seat) int { return cmp.Compare(a.submitted(), b.submitted()) })
	return seats
}

// seatFor picks the line after a removal, such as the function that lost its
// decorator. Lines that were indented further ended the block before it.
func seatFor(seats []seat, before int, firstRemoved string) seat {
	next := sort.Search(len(seats), func(i int) bool { return seats[i].submitted() >= before })
	if next == len(seats) || next > 0 && len(line{text: firstRemoved}.indent()) > len(seats[next].indent()) {
		next--
	}
	return seats[next]
}

// codeOf drops the comments and the blank lines.
func codeOf(lines []string, language audit.Language) []string {
	bare, _ := withoutComments(Piece{Language: language, Source: strings.Join(lines, "\n")})
	var code []string
	for text := range strings.Lines(bare) {
		if text = strings.TrimRight(text, " \t\n"); text != "" {
			code = append(code, text)
		}
	}
	return code
}

// removedNote tells the model what the unit has lost. It is empty for most units.
func (u *unit) removedNote() string {
	var lines []string
	for _, lost := range u.losses {
		lines = append(lines, lost.lines...)
	}
	if len(lines) == 0 {
		return ""
	}
	return "These lines were removed from, or next to, \"" + u.label + "\". " +
		"That is a fault only if the code that is left needs them:\n" +
		report.Fence(string(u.sheet.Language), strings.Join(lines, "\n")+"\n")
}

// locate finds a quote among the scene's lines. One from removed lines stands for
// the line that is left in their place.
func (s *scene) locate(quote string, claimed int) (int, bool) {
	if index, found := s.lines.locate(quote, claimed); found {
		return index, true
	}
	for _, lost := range s.losses {
		if _, match := Locate(strings.Join(lost.lines, "\n"), quote, 1); match != Missing {
			return slices.Index(s.lines, lost.near), true
		}
	}
	return 0, false
}
