package python

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// After a comma, the grammar also tries to read a list of targets. That reading may win by running on into
// the next line, or by taking `lambda: b` for an annotated name, and so bind names that the code only uses.
// These marks rule it out. They take no room in the source, and leave no nodes.
const (
	endMark    = "\t;"
	lambdaMark = "/"
)

var bareLambda = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`,\s*lambda\s*:`) })

// marked returns abridged text with the marks put in.
func marked(p syntax.Piece) (out syntax.Piece) {
	copied, end := 0, 0
	insert := func(at int, mark string) {
		out.Text = append(append(out.Text, p.Text[copied:at]...), mark...)
		out.Origins, copied = append(out.Origins, p.Origins[copied:at]...), at
		for range mark {
			out.Origins = append(out.Origins, p.Origins[at])
		}
	}
	for text := range bytes.Lines(p.Text) {
		for _, found := range bareLambda().FindAllIndex(text, -1) {
			insert(end+found[1]-1, lambdaMark)
		}
		end += len(text)
		if bytes.HasSuffix(text, []byte("\n")) && isOpenEnded(bytes.TrimSpace(text)) {
			insert(end-1, endMark)
		}
	}
	return syntax.Piece{
		Text: append(out.Text, p.Text[copied:]...), Origins: append(out.Origins, p.Origins[copied:]...),
	}
}

// isOpenEnded holds for a line that has a comma, and ends in a simple statement with no semicolon.
func isOpenEnded(text []byte) bool {
	return bytes.IndexByte(text, ',') >= 0 && text[0] != '@' && text[len(text)-1] != ':' && text[len(text)-1] != ';'
}

// parseMarked gives the marks' nodes a kind that the builder drops.
func parseMarked(text []byte, limits treesitter.Limits) (treesitter.Tree, error) {
	tree, err := grammar.Parse(text, limits)
	for i, n := range tree.Nodes {
		if n.Kind == kind.LambdaParameters && string(text[n.Start:n.End]) == lambdaMark ||
			n.Kind == kind.Token && bytes.HasSuffix(text[:n.End], []byte(endMark)) {
			for at := uint32(i); at < n.After; at++ {
				tree.Nodes[at].Kind = kind.LineContinuation
			}
		}
	}
	return tree, err
}
