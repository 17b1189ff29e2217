package patch

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/workspace"
)

// stepsPerLine bounds the search, which is quadratic in a file of equal lines.
const stepsPerLine = 64

// Fit says how well hunks match a text. A greater fit is better.
type Fit int

// The fits.
const (
	NoFit Fit = iota
	// Loose: some hunk is not at its stated line, or differs in white space.
	Loose
	Exact
)

// Apply returns text with the hunks applied and LF line ends.
func Apply(text string, hunks []Hunk) (string, Fit) {
	s := search{lines: workspace.SplitLines(text), fit: Exact}
	s.steps = stepsPerLine * (len(s.lines) + 1000)
	var result []string
	for _, hunk := range hunks {
		done := s.from
		at, found := s.locate(&hunk)
		if !found {
			return "", NoFit
		}
		result = append(result, s.lines[done:at]...)
		for _, line := range hunk.Lines {
			switch line.Mark {
			case Added:
				result = append(result, line.Text)
			case Context:
				result = append(result, s.lines[at])
				at++
			default:
				at++
			}
		}
		s.from = at
	}
	return strings.Join(append(append(result, s.lines[s.from:]...), ""), "\n"), s.fit
}

// Reverse returns the hunks that undo these.
func Reverse(hunks []Hunk) []Hunk {
	reversed := slices.Clone(hunks)
	for i := range reversed {
		hunk := &reversed[i]
		hunk.OldStart, hunk.NewStart, hunk.Lines = hunk.NewStart, hunk.OldStart, slices.Clone(hunk.Lines)
		for j, line := range hunk.Lines {
			if line.Mark != Context {
				hunk.Lines[j].Mark = Added + Removed - line.Mark
			}
		}
	}
	return reversed
}

type search struct {
	lines []string
	// from is the first line that no hunk has used.
	from  int
	steps int
	fit   Fit
}

func (s *search) locate(hunk *Hunk) (int, bool) {
	for _, heading := range hunk.Below {
		if at, found := s.nearest([]string{heading}, s.from, equalTrimmed); found {
			s.from = at
		}
	}
	old, stated := hunk.Old(), hunk.OldStart-1
	if hunk.AtEnd || len(old) == 0 && hunk.OldStart == 0 {
		stated = len(s.lines) - len(old)
	}
	if s.matches(old, stated, equal) {
		return stated, true
	}
	s.fit = Loose
	if len(old) == 0 {
		return 0, false
	}
	if at, found := s.nearest(old, stated, equal); found {
		return at, true
	}
	return s.nearest(old, stated, equalTrimmed)
}

func (s *search) nearest(want []string, stated int, same func(a, b string) bool) (int, bool) {
	stated = min(max(stated, s.from), len(s.lines))
	for distance := 0; s.steps > 0 && (stated+distance < len(s.lines) || stated-distance >= s.from); distance++ {
		for _, at := range [2]int{stated + distance, stated - distance} {
			if s.matches(want, at, same) {
				return at, true
			}
		}
	}
	return 0, false
}

func (s *search) matches(want []string, at int, same func(a, b string) bool) bool {
	s.steps--
	return at >= s.from && at+len(want) <= len(s.lines) &&
		slices.EqualFunc(want, s.lines[at:at+len(want)], func(a, b string) bool {
			s.steps--
			return same(a, b)
		})
}

// equal passes over a byte order mark, which git shows as part of the first line.
func equal(a, b string) bool { return strings.TrimPrefix(a, "\ufeff") == b }

func equalTrimmed(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
