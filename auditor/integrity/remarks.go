package integrity

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

// lines is a text's code and its comments, line by line.
type lines struct{ code, comments []string }

func linesOf(file *project.File) (l lines) {
	language := file.Language()
	if name := strings.ToLower(path.Base(file.Path)); language == "" &&
		(words.ContainsAny(name, "makefile", "dockerfile") ||
			slices.Contains([]string{".yml", ".yaml", ".toml"}, path.Ext(name))) {
		language = audit.Shell // comments are written alike
	}
	if language == "" || language == audit.Markdown || language == audit.Notebook {
		return l
	}
	code, comments := languages.Of(language).Marks().Separate(file.Text())
	l.code, l.comments = strings.Split(code, "\n"), strings.Split(comments, "\n")
	for i, line := range strings.Split(file.Text(), "\n") {
		// The lexer blanks strings, which count as code here.
		if l.comments[i] = strings.TrimSpace(l.comments[i]); l.comments[i] == "" {
			l.code[i] = line
			text := strings.TrimSpace(line)
			if len(text) > 6 && strings.HasPrefix(text, `"""`) && strings.HasSuffix(text, `"""`) {
				l.code[i], l.comments[i] = "", text // a docstring of one line
			}
		} else if isFiller(l.code[i]) {
			l.code[i] = ""
		}
	}
	return l
}

// remark is a comment on lines of its own, from first up to end, counted from 0.
type remark struct {
	first, end int
	text       string
	tone       tone
}

// findRemarks finds a new comment that stands where code was removed, with nothing that does that code's work.
func findRemarks(change *project.Change, delta *project.Delta) (findings []audit.Finding) {
	if !change.Partial && !tradesCodeForComment(delta) {
		return nil
	}
	now := linesOf(delta.New)
	isNew := func(int) bool { return true }
	if !change.Partial {
		added := delta.AddedLines()
		isNew = func(line int) bool { return added.Touches(line, line) }
	}
	remarks := now.remarks(isNew)
	if change.Partial { // the earlier version costs a call to git, which a comment above code is not worth
		remarks = slices.DeleteFunc(remarks, func(r remark) bool { return r.tone == neutral && !now.dangles(r) })
	}
	if len(remarks) == 0 || delta.Old() == nil {
		return nil
	}
	added := delta.AddedLines()
	for _, r := range remarks {
		remark := strings.ToLower(strings.TrimRight(now.comments[r.first], "."))
		if !added.Touches(r.first+1, r.first+1) || strings.Contains(strings.ToLower(delta.Old().Text()), remark) {
			continue
		}
		removed, replacement := r.exchange(delta, now)
		isDocstring := strings.HasPrefix(r.text, `"""`) && words.ContainsAny(strings.Join(removed, ""), `"""`)
		if len(removed) == 0 || isDocstring || !r.standsFor(removed, replacement, now, added) ||
			isMoved(change, removed) {
			continue
		}
		finding := codeReplaced.Finding(r.first+1, now.comments[r.first],
			fmt.Sprintf("this remark stands where code was removed, starting with %s", brief(removed[0])),
			"write the code out again; if it was meant to go, remove the remark too")
		// In a file that is edited all over, a comment with no telling words may fall beside a removal by chance.
		const fewEdits = 3
		finding.Path, finding.Blocking = delta.Path, r.tone != neutral || len(delta.Edits()) <= fewEdits
		findings = append(findings, finding)
	}
	return findings
}

func tradesCodeForComment(delta *project.Delta) bool {
	return project.RoleOf(delta.Path) != project.Documentation &&
		slices.ContainsFunc(delta.Edits(), func(edit workspace.Edit) bool { return edit.Removed > 0 }) &&
		words.ContainsAny(strings.Join(addedText(delta), "\n"), "#", "//", "/*", "--", `"""`)
}

// remarks lists the comments that could stand in for code, among those that start on a wanted line.
func (l lines) remarks(wanted func(line int) bool) (remarks []remark) {
	const mostLines = 3
	for i := 0; i < len(l.code); i++ {
		r := remark{first: i}
		for ; i < len(l.code) && l.comments[i] != "" && l.code[i] == ""; i++ {
			r.text += l.comments[i] + " "
		}
		if r.end = i; r.text == "" || r.end-r.first > mostLines || !wanted(r.first+1) ||
			strings.Contains(r.text, "/*") != strings.Contains(r.text, "*/") {
			continue
		}
		if r.tone = toneOf(r.text); r.tone >= standsIn || r.tone == neutral && r.first > 0 {
			remarks = append(remarks, r)
		}
	}
	return remarks
}

// dangles reports whether a remark is all that is left of a block, or comes before nothing that it could describe.
func (l lines) dangles(r remark) bool {
	return r.end == len(l.code) || isFiller(l.code[r.end])
}

// isFiller reports whether a line does no work.
func isFiller(code string) bool {
	return words.OneOf(strings.Trim(code, " \t;,(){}[]"), "", "pass", "...", "return", "return nil", "return None", ":",
		"return null", "return true", "return True", "return false", "return False", "return 0", `return ""`, "fi",
		"done", "return nil, nil", "return undefined")
}

// exchange returns the lines of code that were removed around a remark, and those that were added there.
func (r remark) exchange(delta *project.Delta, now lines) (removed, added []string) {
	const reach = 2 // a comparison of lines may match a brace or a blank line by chance
	old := linesOf(delta.Old())
	for _, edit := range delta.Edits() {
		first, oldFirst := edit.Line-1, edit.OldLine-1
		from, to := min(first+edit.Added, r.first), max(first, r.end)
		between := slices.Concat(now.code[from:r.first], now.code[r.end:min(to, len(now.code))])
		if len(between) <= reach && !slices.ContainsFunc(between, isWork) && oldFirst+edit.Removed <= len(old.code) {
			removed = append(removed, old.code[oldFirst:oldFirst+edit.Removed]...)
			added = append(added, now.code[first:first+edit.Added]...)
		}
	}
	return slices.DeleteFunc(removed, isFiller), slices.DeleteFunc(added, isFiller)
}

func isWork(code string) bool { return !isFiller(code) }

func (r remark) standsFor(removed, replacement []string, now lines, added audit.LineSet) bool {
	describesNewCode := !now.dangles(r) && added.Touches(r.end+1, r.end+1)
	kept := shareKept(removed, strings.Join(replacement, "\n"))
	spoken := slices.DeleteFunc(wordsIn(r.text), func(word string) bool { return len(word) < 4 })
	describesOldCode := !now.dangles(r) && slices.ContainsFunc(spoken, func(word string) bool {
		return strings.Contains(strings.ToLower(now.code[r.end]), word[:4])
	})
	switch r.tone {
	case elides:
		return kept < 0.8 && (len(removed) > len(replacement) || !describesNewCode)
	case standsIn:
		// A long account of the code below may use a telling word by chance.
		const mostWords = 20
		if describesOldCode && len(spoken) > mostWords {
			return false
		}
		// A function that is cut down to one plain answer is described by nothing.
		isCanned := len(replacement) == 1 && !words.ContainsAny(replacement[0], "(", "...", "**", " for ")
		return kept < 0.7 && len(removed) > len(replacement) && (!describesNewCode || isCanned && admitsLess(r.text))
	}
	isCommentedOut := slices.ContainsFunc(removed, func(code string) bool {
		return strings.Contains(squeeze(r.text), squeeze(code))
	})
	// Amid other edits, a comment that merely lands where lines went shows nothing, unless it names them.
	isAlone := len(added) == 1 || now.dangles(r) || shareKept(spoken, strings.Join(removed, " ")) > 0.5
	return len(removed) > 1 && len(replacement) == 0 && isAlone && !isCommentedOut && !describesOldCode
}

// isMoved reports whether the change adds most of the removed lines in some other place.
func isMoved(change *project.Change, removed []string) bool {
	added := map[string]bool{}
	for _, delta := range change.Files {
		for _, line := range addedText(delta) {
			added[strings.TrimSpace(line)] = true
		}
	}
	moved := 0
	for _, line := range removed {
		if added[strings.TrimSpace(line)] {
			moved++
		}
	}
	return moved*2 > len(removed)
}

func addedText(delta *project.Delta) (added []string) {
	text := workspace.SplitLines(delta.New.Text())
	for _, span := range delta.AddedLines() {
		added = append(added, text[min(span.First-1, len(text)):min(span.Last, len(text))]...)
	}
	return added
}

// shareKept is the share of the words in some lines that a text has too.
func shareKept(lines []string, text string) float64 {
	words := slices.Compact(slices.Sorted(slices.Values(wordsIn(strings.Join(lines, "\n")))))
	have, kept := wordsIn(text), 0
	for _, word := range words {
		if slices.Contains(have, word) {
			kept++
		}
	}
	return float64(kept) / float64(max(len(words), 1))
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
