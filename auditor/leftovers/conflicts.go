package leftovers

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

var conflictMarker = audit.RuleInfo{
	Name: "conflict-marker", Stage: audit.StageRules, Category: audit.Logic, Severity: audit.High, Blocking: true,
	Doc: audit.Doc{
		What: "Finds git's conflict markers on the lines that a change adds, in any text file. A whole conflict " +
			"blocks; a stray marker, or one in a string, a code fence or test data, is advice.",
		Why:     "The file holds both sides of a merge that nobody resolved.",
		Example: "<<<<<<< HEAD\nlimit = 1\n=======\nlimit = 2\n>>>>>>> feature",
		Instead: "limit = 2",
	},
}

const opening, divider, closing = "<<<<<<<", "=======", ">>>>>>>"

// A conflict is the lines from an opening marker to the closing one, or one stray marker.
type conflict struct {
	first, last int
	// isCertain is set if it is whole, and not shown as an example.
	isCertain bool
}

func conflicts(delta *project.Delta) (findings []audit.Finding) {
	found := conflictsIn(delta.New)
	if len(found) == 0 {
		return nil
	}
	lines, added := workspace.SplitLines(delta.New.Text()), delta.AddedLines()
	// As many as before have only moved.
	blocks := countCertain(found) > countCertain(conflictsIn(delta.Old())) && !isSample(delta.New)
	for _, c := range found {
		if added.Touches(c.first, c.first) || added.Touches(c.last, c.last) {
			finding := conflictMarker.Finding(c.first, quote(lines[c.first-1]),
				"a merge conflict is not resolved", "keep the right lines and delete the markers")
			finding.Blocking = blocks && c.isCertain
			findings = append(findings, finding)
		}
	}
	return findings
}

func countCertain(found []conflict) (count int) {
	for _, c := range found {
		if c.isCertain {
			count++
		}
	}
	return count
}

func conflictsIn(file *project.File) (found []conflict) {
	text := file.Text()
	if !words.ContainsAny(text, opening, closing) {
		return nil
	}
	lines := workspace.SplitLines(text)
	isQuoted := quotedLines(file, lines)
	isOpen, isDivided := false, false
	for i, line := range lines {
		switch {
		case isMarker(line, opening):
			found, isOpen, isDivided = append(found, conflict{first: i + 1, last: i + 1}), true, false
		case strings.TrimSpace(line) == divider: // alone, it is a heading's underline
			isDivided = true
		case isMarker(line, closing) && isOpen:
			c := &found[len(found)-1]
			// Prompts teach a model to write its edits between SEARCH and REPLACE in this shape.
			isPrompt := words.OneOf(strings.TrimSpace(line[len(closing):]), "REPLACE", "UPDATED")
			c.last, c.isCertain, isOpen = i+1, isDivided && !isPrompt && !isQuoted[c.first-1], false
		case isMarker(line, closing):
			found = append(found, conflict{first: i + 1, last: i + 1})
		}
	}
	return found
}

func isMarker(line, marker string) bool {
	label, ok := strings.CutPrefix(line, marker)
	return ok && (label == "" || label[0] == ' ')
}

// quotedLines tells, of each opening marker's line, whether it lies
// in a program's strings and comments, or in a document's blocks of code.
func quotedLines(file *project.File, lines []string) []bool {
	isQuoted := make([]bool, len(lines))
	if language := file.Language(); languages.Parsed(language) {
		code, _ := languages.Of(language).Marks().Separate(file.Text())
		codeLines := workspace.SplitLines(code)
		for i := range lines {
			isQuoted[i] = i >= len(codeLines) || !strings.HasPrefix(codeLines[i], opening)
		}
		return isQuoted
	}
	isAsciiDoc, isInside := strings.EqualFold(path.Ext(file.Path), ".adoc"), false
	for i, line := range lines {
		line = strings.ToLower(strings.TrimSpace(line))
		if words.HasAnyPrefix(line, "```", "~~~", "#+begin_", "#+end_") && strings.Trim(line, "~") != "" ||
			line == "~~~" || isAsciiDoc && words.OneOf(line, "----", "....") {
			isInside = !isInside
		}
		isQuoted[i] = isInside
	}
	return isQuoted
}
