package pymodules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// question picks files by their text. Its name and word tell it from others.
type question struct {
	name string
	// word, unless it is "", is one that every such text has, in the way that use says.
	word   string
	use    use
	passes func(text string) bool
}

// asksFor is the question whether a text uses a word in one way.
func asksFor(u use, word string) question {
	return question{name: string(u), word: word, use: u, passes: func(text string) bool { return u.isIn(text, word) }}
}

// matching returns the files whose text answers a question.
func (m *Modules) matching(files []string, q question) []string {
	files = m.mayAnswer(files, q)
	found := make([]string, len(files))
	parallel.Each(files, func(i int, file string) {
		if text, _ := m.text(file); q.passes(text) {
			found[i] = file
		}
	})
	return slices.Clone(slices.DeleteFunc(found, func(file string) bool { return file == "" }))
}

// Registers reports whether a file of the project may put a module of this name in sys.modules.
func (m *Modules) Registers(name string) bool {
	type key struct{}
	const table, reach, longestName = "sys.modules", 80, 256
	passages := project.Shared(m.tree, key{}, func() (passages []string) {
		mentions := question{passes: func(text string) bool { return words.Contains(text, table) }}
		for _, file := range m.matching(m.ownFiles(), mentions) {
			rest, _ := m.text(file)
			for at := words.Index(rest, table); at >= 0; at = words.Index(rest, table) {
				passages = append(passages, strings.Clone(rest[at:min(at+reach+longestName, len(rest))]))
				rest = rest[at+len(table):]
			}
		}
		return passages
	})
	return slices.ContainsFunc(passages, func(passage string) bool {
		return words.MentionsWhere(passage, name, func(before, after string) bool {
			return words.HasAnyPrefix(after, `"`, "'") && len(table) <= len(before) && len(before) <= reach
		})
	})
}

// Importing lists the project's files whose text imports a top-level module.
func (m *Modules) Importing(module string) []string {
	imports := func(text string) bool { return Imports(text, module) }
	return m.matching(m.ownFiles(), question{word: module, passes: imports})
}

// Imports reports whether a text seems to import a top-level module.
func Imports(text, module string) bool {
	return words.MentionsWhere(text, module, func(before, _ string) bool {
		line := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], "\ufeff \t")
		return line == "from " || strings.HasPrefix(line, "import ") && !strings.HasSuffix(line, ".")
	})
}
