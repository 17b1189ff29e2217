package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/auditor/rules"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/sentinel"
)

// checkSentinel gives the sentinel each piece of a file's code, and names what has no parser.
func checkSentinel(_ context.Context, change *project.Change) (report audit.Report) {
	file := change.Files[0].New
	if file.Content().IsBlank() {
		return report
	}
	way, err := file.Content().Route()
	if err != nil {
		report.Miss(file.Path, err.Error())
		return report
	}
	report.Gaps = unparsed(file, way)
	if way.Mode == audit.ModeSpec {
		report.Examine(audit.StageSentinel)
	}
	for _, piece := range way.Pieces {
		if piece.File == nil {
			continue
		}
		report.Examine(audit.StageSentinel)
		options := sentinel.Options{Cell: piece.Cell, Fragment: file.Fragment || piece.Fragment}
		report.Add(placed(file, piece, sentinel.Check(piece.File, options)))
		if !rules.Reads(piece.Language) && !file.Fragment {
			report.Gaps = append(report.Gaps, unreadLines(change.Files[0], piece)...)
		}
	}
	return report
}

// unparsed names the parts of a file that no parser reads.
func unparsed(file *project.File, way route.Route) []audit.Gap {
	gaps := slices.Clone(way.Gaps)
	switch {
	case way.Mode == audit.ModeSpec:
	case len(way.Pieces) == 0 && len(gaps) == 0:
		gaps = append(gaps, audit.Gap{Reason: "not source code, so no call in it was looked at", Routine: true})
	case len(gaps) == 0 && way.Pieces[0].File == nil:
		const reason = "there is no parser for %s, so the sentinel and the rules did not read it"
		gaps = append(gaps, audit.Gap{Reason: fmt.Sprintf(reason, way.Language)})
	case file.Fragment:
		gaps = append(gaps, audit.Gap{Reason: "only the hunks were read, since no file here fits them"})
	}
	for i := range gaps {
		gaps[i].Path = file.Path
	}
	return gaps
}

// checkRules gives the rules each piece of a file's code.
func checkRules(_ context.Context, change *project.Change) (report audit.Report) {
	delta := change.Files[0]
	file := delta.New
	if change.Mode() == audit.ModeSpec || file.Content().IsBlank() {
		return report
	}
	for _, piece := range file.Pieces() {
		if piece.File == nil || !rules.Reads(piece.Language) {
			continue
		}
		options := rules.Options{Path: file.Path, Role: file.Role(), Fragment: file.Fragment || piece.Fragment}
		if change.Root != nil {
			options.Project = func() *pymodules.Modules { return pymodules.Of(change.After) }
		}
		if len(piece.File.Errors) > 0 && !options.Fragment {
			gap := audit.Gap{Path: file.Path, Line: piece.SubmittedLine(piece.File.LineAt(piece.File.Errors[0].Offset))}
			// A new error rejects the file, and what the rules made of the rest would be noise.
			if !delta.Old().IsMalformed() {
				gap.Reason = "the rules did not read the code, because of a syntax error"
				report.Gaps = append(report.Gaps, gap)
				continue
			}
			gap.Reason = "the rules read only the code that parses, because of a syntax error that was there before"
			report.Gaps, options.Fragment = append(report.Gaps, gap), true
		} else if !file.Fragment {
			report.Gaps = append(report.Gaps, unreadLines(delta, piece)...)
		}
		options.TooTangled = func(line int) {
			report.Gaps = append(report.Gaps, audit.Gap{
				Path: file.Path, Line: piece.SubmittedLine(line), Routine: true,
				Reason: "a function has too many paths for the rules to follow them all",
			})
		}
		report.Examine(audit.StageRules)
		found := rules.Check(piece.File, options)
		report.Add(placed(file, piece, found))
	}
	return report
}

// unreadLines names the first new lines where the grammar left a gap in a piece's tree.
func unreadLines(delta *project.Delta, piece route.Piece) []audit.Gap {
	for _, lines := range piece.File.Unread() {
		first, last := piece.SubmittedLine(lines.First), piece.SubmittedLine(lines.Last)
		if delta.AddedLines().Touches(first, last) {
			reason := "code that the grammar does not know was not fully read"
			return []audit.Gap{{Path: delta.Path, Line: first, Reason: reason}}
		}
	}
	return nil
}

// placed puts the findings of one piece on the lines of its file.
func placed(file *project.File, piece route.Piece, findings []audit.Finding) audit.Report {
	for i := range findings {
		findings[i].Path = file.Path
		piece.Place(&findings[i])
	}
	return audit.Report{Findings: findings}
}
