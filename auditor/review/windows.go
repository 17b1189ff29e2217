package review

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
)

// windows cuts lines into runs of at most target tokens. A longer line stands
// alone, and one longer than limit is an error.
func windows(lines excerpt, target, limit int) ([]excerpt, error) {
	var parts []excerpt
	for len(lines) > 0 {
		fitting, used := 1, lines[0].tokens()
		if used > limit {
			return nil, fmt.Errorf("%w: line %d alone takes about %d tokens\n"+
				"break the line up, or load the model with a larger context window",
				llm.ErrTooLong, lines[0].submitted(), used)
		}
		for ; fitting < len(lines); fitting++ {
			if used += lines[fitting].tokens(); used > target {
				fitting = seam(lines, fitting)
				break
			}
		}
		parts, lines = append(parts, lines[:fitting:fitting]), lines[fitting:]
	}
	return parts, nil
}

// seam picks where the next window starts: in the second half of what fits, before
// the least indented line, best of all after a blank one. That is usually a new
// function, and usually the same one after an edit further up.
func seam(lines excerpt, fitting int) int {
	cost := func(i int) int {
		cost := 2 * len(lines[i].indent())
		if lines[i].number == lines[i-1].number+1 {
			cost++
		}
		if strings.IndexAny(strings.TrimSpace(lines[i].text), "})]") == 0 {
			cost += 1000 // it belongs with what it closes
		}
		return cost
	}
	best := fitting
	for i := fitting - 1; i > fitting/2; i-- {
		if cost(i) < cost(best) {
			best = i
		}
	}
	return best
}
