package taint

import "testing"

func TestImportsAloneAreAllOrNothing(t *testing.T) {
	const wholeFile = "(parse it whole)"
	for text, want := range map[string]string{
		"import a.b as c\ndef f():\n\tfrom . import d\n":       "a.b .d ",
		"from a import (  # one )\n    b,\n    c,\n)\nx = 1\n": "a.b a.c ",
		"from a \\\n    import b\n":                            "a.b ",
		"'''\nimport a\n'''\nx = 'import b'  # import c\n":     "",
		"import a\nif a: import b\n":                           wholeFile,
		"x = (yield\n     from a)\nimport b\n":                 wholeFile,
	} {
		got := wholeFile
		if tree := importsAlone(text); tree != nil {
			got = ""
			for _, imported := range tree.Imports() {
				got += imported.Target + " "
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
