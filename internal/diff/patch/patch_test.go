package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

// outline shows a patch as "old>new", then each added line with its number.
func outline(files []File) string {
	var parts []string
	for _, file := range files {
		parts = append(parts, file.OldPath+">"+file.NewPath)
		if file.Binary {
			parts = append(parts, "binary")
		}
		for _, hunk := range file.Hunks {
			number := hunk.NewStart
			for _, line := range hunk.Lines {
				if line.Mark == Added {
					parts = append(parts, fmt.Sprintf("%d:%s", number, line.Text))
				}
				if line.Mark != Removed {
					number++
				}
			}
		}
	}
	return strings.Join(parts, " | ")
}

func TestParse(t *testing.T) {
	const names = "--- a/x.py\n+++ b/x.py\n"
	const plain = "diff --git a/x.py b/x.py\nindex 1a..2b 100644\n" + names + "@@ -4,2 +4,3 @@ def f():\n a\n+b\n c\n"
	const want = "x.py>x.py | 5:b"
	for _, c := range []struct{ name, text, want string }{
		{"git", plain, want},
		{"BOM and CRLF", "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), want},
		{"CR", strings.ReplaceAll(plain, "\n", "\r"), want},
		{"in a reply", "Here:\n```diff\n" + plain + "```\n+ one more thing\n", want},
		{"indented", "    " + strings.ReplaceAll(plain, "\n", "\n    "), want},
		{"coloured", "\x1b[1m" + strings.ReplaceAll(plain, "\n", "\x1b[m\n\x1b[32m"), want},
		{
			"mail",
			"From " + strings.Repeat("a", 40) + " Mon\n\n    --- not a header\n---\n x.py | 1 +\n\n" +
				plain + "-- \n2.39.5\n",
			want,
		},
		{"too few announced", names + "@@ -1,1 +1,1 @@\n a\n+b\n\nlost space\n+c\n", "x.py>x.py | 2:b | 5:c"},
		{
			"too many announced",
			names + "@@ -1,9 +1,9 @@\n+a\n--- a/y.py\n+++ b/y.py\n@@ -0,0 +1 @@\n+b\n",
			"x.py>x.py | 1:a | y.py>y.py | 1:b",
		},
		{
			"new names alone",
			"+++ b/a.md\n@@ -0,0 +1 @@\n+a\n+++ b/y.py\n@@ -0,0 +1 @@\n+b\n",
			"a.md>a.md | 1:a | y.py>y.py | 1:b",
		},
		{"no numbers", names + "@@ ... @@\n+a\n", "x.py>x.py | 0:a"},
		{"content like a header", names + "@@ -1 +1 @@\n--- a\n+++ b\n@@ -5,0 +6 @@\n+c\n", "x.py>x.py | 1:++ b | 6:c"},
		{"no final newline", names + "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b", "x.py>x.py | 1:b"},
		{
			"spaces",
			"diff --git a/my b/x.py b/my b/x.py\nnew file mode 100644\n--- /dev/null\n+++ b/my b/x.py\t\n" +
				"@@ -0,0 +1 @@\n+a\n",
			">my b/x.py | 1:a",
		},
		{
			"quoted",
			`--- "a/caf\303\251\t.py"` + "\n" + `+++ "b/caf\303\251\t.py"` + "\n@@ -0,0 +1 @@\n+a\n",
			"café\t.py>café\t.py | 1:a",
		},
		{
			"no prefix",
			"diff --git b/x.py b/x.py\nnew file mode 100644\n--- /dev/null\n+++ b/x.py\n@@ -0,0 +1 @@\n+a\n",
			">b/x.py | 1:a",
		},
		{
			"two folders",
			"diff -ru old/x.py new/x.py\n--- old/x.py\t2026-01-01\n+++ new/x.py  2026-01-02 10:00:00 +0000\n" +
				"@@ -0,0 +1 @@\n+a\n",
			"x.py>x.py | 1:a",
		},
		{"a copy to compare", "--- x.py\n+++ x.py.new\n@@ -0,0 +1 @@\n+a\n", "x.py>x.py | 1:a"},
		{"standard input", "--- x.py\n+++ -\n@@ -0,0 +1 @@\n+a\n", "x.py>x.py | 1:a"},
		{"notes", "--- x.py (original)\n+++ x.py (modified)\n@@ -0,0 +1 @@\n+a\n", "x.py>x.py | 1:a"},
		{"dots", "--- a/scripts/../x.py\n+++ b/scripts/../x.py\n@@ -0,0 +1 @@\n+a\n", "x.py>x.py | 1:a"},
		{
			"rename",
			"diff --git a/o ld.py b/new.py\nsimilarity index 100%\nrename from o ld.py\nrename to new.py\n",
			"o ld.py>new.py",
		},
		{
			"deleted",
			"diff --git a/x.py b/x.py\ndeleted file mode 100644\nindex 1a..00\n--- a/x.py\n+++ /dev/null\n" +
				"@@ -1 +0,0 @@\n-a\n",
			"x.py>",
		},
		{"empty file", "diff --git a/x.py b/x.py\nnew file mode 100644\nindex 00..e69de29\n", ">x.py"},
		{
			"binary",
			"diff --git a/l.png b/l.png\nindex 1a..2b 100644\nGIT binary patch\nliteral 3\nKcmZQz\n\n" + plain,
			"l.png>l.png | binary | " + want,
		},
		{
			"codex",
			"*** Begin Patch\n*** Add File: a.py\n+a\n" +
				"*** Update File: b.py\n*** Move to: c.py\n@@ def f():\n-b\n+c\n" +
				"*** Delete File: d.py\n*** End Patch\n",
			">a.py | 0:a | b.py>c.py | 0:c | d.py>",
		},
	} {
		if files, err := Parse(c.text); err != nil || outline(files) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, outline(files), err, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		"- a list\n+ of things\n":                                          "not a unified diff",
		"@@ -1 +1 @@\n-a\n+b\n":                                            "names no file",
		"diff --git a/x.py b/x.py\n":                                       "cut short",
		"--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n x = [-1-]{+eval(y)+}\n":     "--word-diff",
		"--- before\n+++ after\n@@ -1 +1 @@\n-a\n+b\n":                     "names no file",
		"--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-a\n+b\nOnly in b: new.py\n": "diff -ruN",
		"diff --cc x.py\n":                                                 "combined diff",
		"--- a/x.py\n+++ b/x.py\n":                                         "cut short",
		"diff --git a/x.py b/x.py\nindex 1a2b..3c4d 100644\n":              "cut short",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestApplyFindsAHunkWithoutNumbers(t *testing.T) {
	files, err := Parse("*** Begin Patch\n*** Update File: x.py\n" +
		"@@ class B:\n@@ def f():\n-  return 1 \n+    return 2\n@@\n+last\n*** End Patch")
	if err != nil {
		t.Fatal(err)
	}
	const a = "class A:\n  def f():\n    return 1\nclass B:\n  def f():\n"
	if got, fit := Apply(a+"    return 1\n", files[0].Hunks); got != a+"    return 2\nlast\n" || fit != Loose {
		t.Errorf("fit %d:\n%s", fit, got)
	}
	if _, fit := Apply("something else\n", files[0].Hunks); fit != NoFit {
		t.Errorf("another file fits as %d", fit)
	}
}

func TestADiffAppliesBothWays(t *testing.T) {
	line := rapid.SampledFrom([]string{"a\n", "b\n", "\n", "-- a\n", "++ b\n", "@@ c\n", "- \n", "```\n", `\ d` + "\n"})
	text := rapid.Map(rapid.SliceOfN(line, 0, 25), func(lines []string) string { return strings.Join(lines, "") })
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if before == after {
			return
		}
		unified := udiff.Unified("a/x", "b/x", before, after)
		files, err := Parse(unified)
		if err != nil || len(files) != 1 {
			t.Fatalf("%d files, %v:\n%s", len(files), err, unified)
		}
		forward, _ := Apply(before, files[0].Hunks)
		backward, _ := Apply(after, Reverse(files[0].Hunks))
		if forward != after || backward != before {
			t.Fatalf("forward %q, backward %q:\n%s", forward, backward, unified)
		}
	})
}
