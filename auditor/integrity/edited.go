package integrity

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

// readEdited reads the two versions of a file without most of the tests that no edit comes near. That spares parsing
// them a second time. The first of each run of such tests stays, and shows whatever stops a whole class, group or file.
func readEdited(delta *project.Delta) (old, now *testfile.File) {
	tree := treeOf(delta.New)
	if tree == nil || delta.Old() == nil || delta.Old().Language() != tree.Language || delta.Old().Path != delta.Path {
		return readWhole(delta)
	}
	now = testfile.Outline(delta.Path, tree)
	touched, added := workspace.TouchedLines(delta.Edits()), strings.Join(addedText(delta), "\n")
	var untouched []*testfile.Unit
	var previous syntax.Node
	for _, test := range now.Units {
		if test.Kind != testfile.Test || test.Parent != nil {
			continue
		}
		statement := test.Statement()
		if touched.Touches(statement.Line(), statement.EndLine()) || strings.Contains(added, test.Title) {
			continue
		}
		if statement.Prev() == previous && previous.Exists() && previous.EndLine() < statement.Line() &&
			statement.Next().Line() != statement.EndLine() && statement.Parent().EndLine() > statement.Line() {
			untouched = append(untouched, test)
		}
		previous = statement
	}
	if len(untouched) == 0 || actsAtADistance(delta, now) {
		return readWhole(delta)
	}
	earlier, err := syntax.Parse(tree.Language, without(untouched, delta))
	if err != nil || earlier.Root().HasError() {
		return readWhole(delta)
	}
	old = testfile.Read(delta.Path, earlier)
	old.IsSupport = true // the callers of its helpers may be among what was left out
	now.ReadBut(untouched)
	return old, now
}

func readWhole(delta *project.Delta) (old, now *testfile.File) {
	return readTests(delta.Old()), readTests(delta.New)
}

// actsAtADistance reports whether a new line, outside any test, could mock or skip for some tests and not for others.
func actsAtADistance(delta *project.Delta, file *testfile.File) bool {
	for _, span := range delta.AddedLines() {
		for line := span.First; line <= min(span.Last, file.Syntax.LineCount()); line++ {
			text := strings.ToLower(file.Syntax.LineText(line))
			if words.ContainsAny(text, "mock", "patch", "spyon", "stub", "skip", "__test__", "lambda") &&
				!strings.Contains(text, "import") && !slices.ContainsFunc(file.Units, func(u *testfile.Unit) bool {
				return u.Kind == testfile.Test && u.Node.Line() <= line && line <= u.Node.EndLine()
			}) {
				return true
			}
		}
	}
	return false
}

// without returns the earlier text with empty lines in place of tests of the later one, which are in order.
func without(tests []*testfile.Unit, delta *project.Delta) string {
	lines, edits, shift := strings.Split(delta.Old().Text(), "\n"), delta.Edits(), 0
	for _, test := range tests {
		first, last := test.Statement().Line(), test.Statement().EndLine()
		for ; len(edits) > 0 && edits[0].Line <= first; edits = edits[1:] {
			shift += edits[0].Removed - edits[0].Added
		}
		clear(lines[min(first-1+shift, len(lines)):min(last+shift, len(lines))])
	}
	return strings.Join(lines, "\n")
}
