package workspace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPagesCoverEverythingOnce(t *testing.T) {
	files := map[string]string{"long.txt": strings.Repeat("needle and some more text\r\n", 500)}
	for i := range 250 {
		files[fmt.Sprintf("src/%03d.py", i)] = "needle\n"
	}
	root := project(t, files)
	names, matches, lines := map[string]int{}, map[Match]int{}, 0
	for offset, more := 0, true; more; more = offset > 0 {
		page, err := root.List(t.Context(), ListQuery{Pattern: "*.py", Offset: offset})
		checkPage(t, page, err)
		for _, name := range page.Files {
			names[name]++
		}
		offset = page.NextOffset
	}
	for offset, more := 0, true; more; more = offset > 0 {
		page, err := root.Grep(t.Context(), GrepQuery{Pattern: "^NEEDLE", IgnoreCase: true, Offset: offset})
		checkPage(t, page, err)
		for _, match := range page.Matches {
			matches[match]++
		}
		offset = page.NextOffset
	}
	for line := 1; line > 0; {
		page, err := root.Read(ReadQuery{Path: "long.txt", StartLine: line})
		checkPage(t, page, err)
		lines, line = lines+len(page.Lines), page.NextLine
	}
	if len(names) != 250 || names["src/200.py"] != 1 || len(matches) != 750 || lines != 500 {
		t.Errorf("%d names, %d matches, %d lines", len(names), len(matches), lines)
	}
}

func checkPage(t *testing.T, page fmt.Stringer, err error) {
	t.Helper()
	if err != nil || len(page.String()) > PageBytes+200 {
		t.Fatalf("a page of %d bytes: %v", len(page.String()), err)
	}
}

func TestSecretsAreNeitherShownNorMatched(t *testing.T) {
	token := "ghp_" + "Zq8x1LmN4vB7cR2tY5wK9dF3" + "gH6jP0sA1eU4"
	root := project(t, map[string]string{"settings.py": "TOKEN = '" + token + "'\n"})
	page, err := root.Read(ReadQuery{Path: "settings.py"})
	if err != nil || !strings.Contains(page.String(), "TOKEN") || strings.Contains(page.String(), token[10:]) {
		t.Errorf("Read: %s, %v", page, err)
	}
	for pattern, want := range map[string]int{"TOKEN": 1, token[:20]: 0} {
		found, err := root.Grep(t.Context(), GrepQuery{Pattern: pattern})
		if err != nil || len(found.Matches) != want || strings.Contains(found.String(), token[10:]) {
			t.Errorf("Grep(%q): %s, %v", pattern, found, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	root := project(t, map[string]string{"a.txt": "one\ntwo\n", "logo.png": "\x00\x01", ".git/config": "[remote]"})
	link(t, root, "alias", ".git")
	for _, query := range []ReadQuery{
		{Path: "logo.png"}, {Path: ".git/config"}, {Path: "alias/config"}, {Path: ""},
		{Path: "a.txt", StartLine: 3}, {Path: "a.txt", StartLine: 2, EndLine: 1}, {Path: "a.txt", StartLine: -1},
	} {
		if page, err := root.Read(query); err == nil {
			t.Errorf("%+v gave %s", query, page)
		}
	}
	page, err := root.Read(ReadQuery{Path: "a.txt", StartLine: 2, EndLine: 9})
	if err != nil || !slices.Equal(page.Lines, []string{"two"}) {
		t.Errorf("a range past the end: %s, %v", page, err)
	}
}

func TestGrepShowsTheMatchInALongLine(t *testing.T) {
	root := project(t, map[string]string{"min.js": strings.Repeat("é", 20000) + "call(x)" + strings.Repeat("y", 5000)})
	page, err := root.Grep(t.Context(), GrepQuery{Pattern: "call(", Literal: true})
	if err != nil || !strings.Contains(page.String(), "call(x)") || len(page.String()) > 400 {
		t.Errorf("%s, %v", page, err)
	}
}
