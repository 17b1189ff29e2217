package rules

import (
	"iter"

	"github.com/auditgate/auditgate/internal/spelling"
)

// didYouMean returns the candidate that a wrong name most likely stands for, or "".
func (p *Pass) didYouMean(wrong string, candidates iter.Seq[string]) string {
	const mostFindings = 100 // past this the search would not be worth its time
	if len(p.findings) > mostFindings {
		return ""
	}
	return spelling.Nearest(wrong, candidates)
}

func suggesting(likely, otherwise string) string { return spelling.Suggest(likely, otherwise) }
