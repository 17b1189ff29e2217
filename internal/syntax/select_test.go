package syntax_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func TestNodesOfAgreesWithALoop(t *testing.T) {
	kinds := []kind.Kind{kind.Module, kind.Call, kind.Identifier}
	for lines := range 80 {
		file, err := syntax.Parse(audit.Python, strings.Repeat("a.b(c, 1)\n", lines))
		if err != nil {
			t.Fatal(err)
		}
		want := slices.DeleteFunc(slices.Collect(file.Nodes()), func(n syntax.Node) bool { return !n.Is(kinds...) })
		if got := slices.Collect(file.NodesOf(kinds...)); !slices.Equal(got, want) {
			t.Fatalf("%d lines: got %d nodes, want %d", lines, len(got), len(want))
		}
	}
}
