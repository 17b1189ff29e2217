package diff

import (
	"errors"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/language/lexer"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// comparison is one text file, read on both sides of a change.
type comparison struct {
	versions
	path string
	// language is empty for a file that is not source code.
	language audit.Language
	// isNew says that nothing in the file counts as already there.
	isNew bool
	// oldText and masked are the two sides, decoded. Only the latter is masked.
	oldText, masked string
	edits           []workspace.Edit
	added           audit.LineSet
	// newSecrets serve where the gate does not read the file.
	newSecrets []audit.Finding
}

// compare fails only with syntax.ErrBinary.
func compare(oldPath, newPath string, v versions, policy config.Policy) (*comparison, error) {
	text, err := workspace.Text(newPath, v.after)
	if err != nil {
		return nil, err
	}
	c := &comparison{versions: v, path: newPath, language: audit.LanguageOfFile(newPath, text)}
	oldText, err := workspace.Text(oldPath, v.before)
	// What was harmless as prose, or allowed in its old place, has not been checked as what it is now.
	c.isNew = err != nil || oldPath == "" || losesAllowance(policy, oldPath, newPath) ||
		c.language != "" && audit.LanguageOfFile(oldPath, oldText) == ""
	if !c.isNew {
		c.oldText = oldText
	}
	if c.edits = workspace.Edits(c.oldText, text); len(c.edits) == 0 {
		return c, nil
	}
	c.added = workspace.AddedLines(c.edits)
	var found []audit.Finding
	if c.masked, found = secrets.Mask(text); len(found) > 0 {
		c.newSecrets = c.introduced(found)
	}
	return c, nil
}

func losesAllowance(policy config.Policy, oldPath, newPath string) bool {
	return oldPath != newPath && slices.ContainsFunc(policy.Allow, func(allow config.Allow) bool {
		everywhere := config.Policy{Allow: []config.Allow{{Rule: allow.Rule, Path: allow.Path}}}
		return everywhere.Allows(audit.Finding{Rule: allow.Rule, Path: oldPath}) &&
			!everywhere.Allows(audit.Finding{Rule: allow.Rule, Path: newPath})
	})
}

// introduced keeps the secrets that the earlier text did not have.
func (c *comparison) introduced(found []audit.Finding) []audit.Finding {
	_, earlier := secrets.Mask(c.oldText)
	found = audit.Introduced(found, earlier, c.added)
	for i := range found {
		found[i].Path = c.path
	}
	return found
}

func (c *comparison) request(policy config.Policy) gate.Request {
	request := gate.Request{
		Submission: audit.Submission{Content: c.after, Path: c.path, Language: c.language, Mode: audit.ModeCode},
		Policy:     policy, Fragment: c.excerpt != nil,
	}
	if !c.isNew {
		request.Before = &c.before
	}
	return request
}

// place gives findings the file's path and lines, and lets only what the change
// answers for block.
func (c *comparison) place(findings []audit.Finding) []audit.Finding {
	var code []string
	if c.excerpt != nil && c.language == audit.Python {
		text, _ := lexer.Separate(c.language, c.masked)
		code = workspace.SplitLines(text)
	}
	var placed []audit.Finding
	for _, finding := range findings {
		first, last := finding.Line, finding.Line+strings.Count(finding.Evidence, "\n")
		switch {
		case finding.Source == audit.StageRules && first > 0 && first <= len(code) && lexer.IsProse(code[first-1]):
			continue // the hunk lies wholly inside a docstring
		case first == 0 || c.added.Touches(first, last):
		case finding.Source == audit.StageReview:
			// The model reads a whole function, and can fault a line that was always there.
			finding.Blocking = finding.Blocking && c.bordersDeletion(first, last)
		case finding.Source == audit.StageRules && c.excerpt != nil:
			continue // it may come from the lines that are not shown
		}
		if c.excerpt != nil && finding.Source == audit.StageRules && finding.Category == audit.Truthfulness {
			finding.Blocking = false // a name can be bound to something else in the lines not shown
		}
		if finding.Path, finding.Line = c.path, c.excerpt.newLine(first); finding.Line > 0 || first == 0 {
			placed = append(placed, finding)
		}
	}
	return placed
}

// bordersDeletion reports whether lines were deleted next to or among these, as a guard may be.
func (c *comparison) bordersDeletion(first, last int) bool {
	return slices.ContainsFunc(c.edits, func(edit workspace.Edit) bool {
		return edit.Added == 0 && first <= edit.Line && edit.Line <= last+1
	})
}

// unchecked returns the gate's error unless it only says that the file is blank.
func unchecked(err error) error {
	if errors.Is(err, gate.ErrEmpty) {
		return nil
	}
	return err
}
