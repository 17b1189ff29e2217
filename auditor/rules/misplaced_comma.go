package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var misplacedComma = &Rule{
	Name: "misplaced-comma", Category: audit.Logic, Severity: audit.Medium, Languages: python,
	Doc: audit.Doc{
		What: "Finds two words of a list that a missing comma joins, and an assignment that a stray comma makes " +
			"a tuple.",
		Why:     "Python accepts both, and the value is not the one that the code seems to give.",
		Example: "roles = [\n    \"admin\",\n    \"editor\"\n    \"viewer\",\n]",
		Instead: "roles = [\n    \"admin\",\n    \"editor\",\n    \"viewer\",\n]",
	},
	On: []kind.Kind{kind.ConcatenatedString, kind.ExpressionList},
	Run: func(p *Pass, n Node) {
		first, parent := n.Child(0), n.Parent()
		if n.Is(kind.ExpressionList) {
			target := parent.Child(0)

			if !first.Next().Exists() && parent.Is(kind.Assignment) && n.Role() == field.Right &&
				target.Is(kind.Attribute) &&
				first.Text() == shape.LastName(target) {
				p.Report(n, Note{Message: "the comma makes this a tuple", Fix: "remove it"})
			}
			return
		}
		if parent.Is(kind.List, kind.Tuple, kind.Set) && n.ChildCount() == 2 && first.Line() != first.Next().Line() &&
			isWord(first) && isWord(first.Next()) && (isWord(n.Prev()) || isWord(n.Next())) {
			p.Report(n, Note{
				Message: "with no comma between them, these two strings are one",
				Fix:     "put a comma after the first",
			})
		}
	},
}

// isWord is true of a string too short to have been split over two lines on purpose.
func isWord(n Node) bool {
	const longest = 30
	text, _ := shape.StringLiteral(n)
	return n.Is(kind.String) && text != "" && len(text) <= longest && !strings.ContainsAny(text, " \n,=()") &&
		words.IsWordByte(text[len(text)-1]) &&
		!strings.Contains(n.Text(), `\`)
}
