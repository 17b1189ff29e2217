package syntax

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Unread returns the lines where the tree has a gap, so that a rule may have
// missed a fault there. Valid code has such lines only where the grammar lags
// behind the language.
func (f *File) Unread() (lines audit.LineSet) {
	if f.traits.ReadsOwnTree {
		return f.unparsed
	}
	f.Root().Walk(func(n Node) bool {
		if !n.HasError() {
			return false
		}
		if n.Kind() != kind.Error && !n.IsMissing() && hasChildWithError(n) {
			return true
		}
		if last := len(lines) - 1; last >= 0 && n.Line() <= lines[last].Last+1 {
			lines[last].Last = max(lines[last].Last, n.EndLine())
		} else {
			lines = append(lines, audit.LineRange{First: n.Line(), Last: n.EndLine()})
		}
		return false
	})
	return lines
}

func hasChildWithError(n Node) bool {
	for child := range n.Children() {
		if child.HasError() {
			return true
		}
	}
	return false
}
