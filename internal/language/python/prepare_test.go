package python

import (
	"slices"
	"testing"

	"github.com/auditgate/auditgate/internal/language/python/pylex"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

var ample = treesitter.Limits{Work: 1 << 30, Bytes: 64 << 20, Nodes: 1 << 20}

func TestAbridgedPythonGivesTheSameTree(t *testing.T) {
	for _, source := range []string{
		"# remark\n\nfrom __future__ import annotations\nclass Größe(Base):\n\t'''It's\n" +
			"\t\"here\"'''\n\n\tdef size(self):\n\t\treturn ''  # end\n\n\n",
		"if a:\n        if b:\n         c = 1.e5 + 0x_f + 1..real + 2.j if\"a\"else rb'\\''\nelse:\n \f  pass",
		"name = f'{a['key']!r:>{width}} and {{b}}' \"\" '''''' + t\"\"\"{c\n" +
			"}\n\"\"\"   \nlast = (first,\n  second) \\\n  + third\n",
		"match subject:\n    case [_, *_] | None: print(type, exec, match_, is_not)\ntype Pair[T] = tuple[T, T]\n",
	} {
		prepared := pylex.Prepare(source)
		if len(prepared.Errors) > 0 {
			t.Fatal(prepared.Errors)
		}
		var trees [2][]treesitter.Node
		for i, p := range []syntax.Piece{{Text: prepared.Text}, pieceOf(prepared.Text, 0, true)} {
			tree, err := grammar.Parse(p.Text, ample)
			if err != nil {
				t.Fatal(err)
			}
			trees[i] = p.Placed(tree.Nodes)
		}
		if !slices.Equal(trees[0], trees[1]) {
			t.Errorf("%q: the tree\n%v became\n%v", source, trees[0], trees[1])
		}
	}
}
