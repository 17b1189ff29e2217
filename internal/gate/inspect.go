package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/rules"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/sentinel"
	"github.com/auditgate/auditgate/sentinel/pyvalid"
)

// ErrEmpty is the error for a submission with nothing in it.
var ErrEmpty = errors.New("the input is empty; give code or a specification")

// ErrTooLarge is the error for a submission past the size limit.
var ErrTooLarge = fmt.Errorf(
	"the input is larger than %d MiB; split it into smaller files",
	audit.MaxSubmissionBytes>>20,
)

// Inspection is what the stages that need no model found.
type Inspection struct {
	// Text is the submission, decoded and masked, with LF line ends.
	Text     string
	Mode     audit.Mode
	Language audit.Language
	// Pieces number their lines on from one to the next. SubmittedLine turns
	// those into lines of Text, from which they differ in fences and notebooks.
	Pieces     []review.Piece
	Findings   []audit.Finding
	CheckedBy  []audit.Stage
	Suppressed int

	routed []route.Piece
	// recorded is Text with the line ends that it came with.
	recorded string
	// unmasked is the decoded text with its secrets. It never leaves this package.
	unmasked string
	// changed is nil unless there is an earlier version.
	changed audit.LineSet
}

// Inspect runs the stages that need no model, and applies the policy. It does
// no I/O. An error means that the text could not be checked.
func Inspect(request Request) (*Inspection, error) {
	in, err := inspect(request)
	if err != nil {
		return nil, err
	}
	in.dropOld(request)
	return in, nil
}

func inspect(request Request) (*Inspection, error) {
	if len(request.Content) > audit.MaxSubmissionBytes {
		return nil, ErrTooLarge
	}
	request.Language = audit.Language(secrets.Hide(string(request.Language)))
	decoded, err := syntax.Decode(request.Content, cmp.Or(route.Declared(request.Path, request.Language), audit.Python))
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(decoded) == "" {
		return nil, ErrEmpty
	}
	in := &Inspection{unmasked: decoded}
	in.recorded, in.Findings = secrets.Mask(decoded)
	secrets.HideCopies(request.Goal+"\n"+request.Rules, &in.recorded)
	in.Text = audit.LineFeeds(in.recorded)
	way, err := route.Find(
		route.Input{
			Text:     in.Text,
			Path:     request.Path,
			Language: request.Language,
			Mode:     request.Mode,
			Pasted:   request.Pasted,
		},
	)
	if err != nil {
		return nil, err
	}
	in.Mode, in.Language, in.routed = way.Mode, way.Language, way.Pieces
	in.check(request)
	in.Findings = in.underPolicy(request, in.Findings)
	return in, nil
}

func (in *Inspection) check(request Request) {
	parsed, valid, firstLine := in.Mode == audit.ModeSpec, false, 1
	for _, piece := range in.routed {
		in.Pieces = append(
			in.Pieces,
			review.Piece{Language: piece.Language, Source: piece.Source, File: piece.File, FirstLine: firstLine},
		)
		firstLine += len(piece.Lines)
		if piece.File == nil {
			continue
		}
		parsed = true
		found := slices.DeleteFunc(sentinel.Check(piece.File), func(f audit.Finding) bool {
			return isSyntax(f) && (request.Fragment || in.Language == audit.Notebook && isFineInACell(f))
		})
		if in.Mode == audit.ModeCode && !request.SentinelOnly && !slices.ContainsFunc(found, isSyntax) &&
			!fillsResult(request, found) {
			valid = true
			found = joined(
				found,
				rules.Check(piece.File, rules.Options{Path: request.Path, Fragment: request.Fragment}),
			)
		}
		for i := range found {
			found[i].Line = piece.SubmittedLine(found[i].Line)
		}
		in.Findings = joined(in.Findings, found)
	}
	switch {
	case valid:
		in.CheckedBy = []audit.Stage{audit.StageSentinel, audit.StageRules}
	case parsed:
		in.CheckedBy = []audit.Stage{audit.StageSentinel}
	default:
		in.CheckedBy = []audit.Stage{audit.StageSecrets}
	}
}

// fillsResult holds if the sentinel's findings leave no room for those of the
// rules, because nothing can lift them and there are too many.
func fillsResult(request Request, found []audit.Finding) bool {
	return len(found) > maxFindings && request.Before == nil && len(request.Policy.Allow) == 0
}

// joined copies nothing where it need not: a list can hold half a million findings.
func joined(first, second []audit.Finding) []audit.Finding {
	if len(first) == 0 {
		return second
	}
	return append(first, second...)
}

func isSyntax(f audit.Finding) bool { return f.Rule == audit.RuleSyntax }

// isFineInACell knows a top-level await and a late __future__ import, which are
// errors only in a file.
func isFineInACell(f audit.Finding) bool {
	return pyvalid.IsTopLevelAwait(f.Message) || strings.Contains(f.Message, "beginning of the file")
}

// underPolicy places findings in their file and applies the policy. Nothing in
// a specification blocks.
func (in *Inspection) underPolicy(request Request, findings []audit.Finding) []audit.Finding {
	for i := range findings {
		findings[i].Path = request.Path
	}
	kept, suppressed := request.Policy.Apply(findings)
	in.Suppressed += suppressed
	shownPath := secrets.Hide(request.Path)
	for i := range kept {
		kept[i].Path = shownPath
		kept[i].Blocking = kept[i].Blocking && in.Mode == audit.ModeCode
	}
	audit.SortFindings(kept)
	return kept
}

// SubmittedLine turns a line as Pieces number it into a line of Text.
func (in *Inspection) SubmittedLine(line int) int {
	for i, piece := range slices.Backward(in.Pieces) {
		if line >= piece.FirstLine {
			return in.routed[i].SubmittedLine(line - piece.FirstLine + 1)
		}
	}
	return line
}
