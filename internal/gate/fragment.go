package gate

import (
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// fragment is a file of which a pasted diff shows only the hunks.
type fragment struct {
	*project.Delta
	added func() audit.LineSet
	// code is its text with the strings and comments blanked, if its language has docstrings.
	code func() []string
}

func isFragment(delta *project.Delta) bool { return delta.New != nil && delta.New.Fragment }

func fragmentsOf(change *project.Change) map[string]fragment {
	fragments := map[string]fragment{}
	for _, delta := range change.Files {
		if !isFragment(delta) {
			continue
		}
		fragments[delta.Path] = fragment{delta, sync.OnceValue(delta.AddedLines), sync.OnceValue(func() []string {
			marks := languages.Of(delta.New.Language()).Marks()
			if !marks.HasDocStrings() {
				return nil
			}
			code, _ := marks.Separate(delta.New.Text())
			return workspace.SplitLines(code)
		})}
	}
	return fragments
}

// provedByHunks keeps what the hunks alone can prove. The rules answer only for
// added lines, since the rest may depend on what is not shown.
func provedByHunks(change *project.Change, findings []audit.Finding) []audit.Finding {
	fragments, kept := fragmentsOf(change), findings[:0]
	if len(fragments) == 0 {
		return findings
	}
	for _, finding := range findings {
		f, inFragment := fragments[finding.Path]
		switch {
		case !inFragment || finding.Line == 0:
		case f.New.WholeLine(finding.Line) == 0:
			continue
		case finding.Source == audit.StageRules:
			if !f.added().Touches(finding.Line, lastLine(finding)) || f.isProse(finding.Line) {
				continue
			}
			// A name can be bound to something else in the lines not shown.
			finding.Blocking = finding.Blocking && finding.Category != audit.Truthfulness
		}
		kept = append(kept, finding)
	}
	return kept
}

// isProse knows the lines of a hunk that lies wholly inside a docstring.
func (f fragment) isProse(line int) bool {
	return line <= len(f.code()) && language.IsProse(f.code()[line-1])
}

// toWholeFiles moves the findings in fragments to their files' lines.
func toWholeFiles(change *project.Change, findings []audit.Finding) {
	fragments := fragmentsOf(change)
	for i := range findings {
		if f, inFragment := fragments[findings[i].Path]; inFragment {
			findings[i].Line, findings[i].Span = f.New.WholeLine(findings[i].Line), audit.Span{}
		}
	}
}

func lastLine(finding audit.Finding) int { return finding.Line + strings.Count(finding.Evidence, "\n") }
