package syntax_test

import (
	"fmt"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

func TestUnreadNamesOnlyRealGaps(t *testing.T) {
	for _, test := range []struct {
		language     audit.Language
		source, want string
	}{
		{audit.Python, "def f(a: float[:], *b: list[int[:, ::1]]) -> Grid[int][0]: pass\nc: A[b] & C = 1\n", "[]"},
		{audit.TypeScript, "export type * from 'a'\ninterface A<in out T, /* c */ out U> {}\n", "[]"},
		{audit.TypeScript, "interface A {\n  <T>(a: T): B<T>\n  // c\n  <U>(): void\n  in2?: number\n}\n", "[]"},
		{audit.TypeScript, "let a = 1\nlet b = = 2\nlet c = 3\n", "[{2 2}]"},
		{audit.Shell, "#!/bin/zsh\nls\nfor a (1 2) print $a\nls\n", "[{3 3}]"},
	} {
		file, err := syntax.Parse(test.language, test.source)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(file.Unread()); got != test.want {
			t.Errorf("%q: got %s, want %s", test.source, got, test.want)
		}
	}
}

func TestARespelledAnnotationKeepsItsNames(t *testing.T) {
	file, err := syntax.Parse(audit.Python, "def f(a: Matrix[:]): return fee\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(file.Unbound()); got != "[value:(identifier Matrix) (identifier fee)]" {
		t.Errorf("got %s", got)
	}
}
