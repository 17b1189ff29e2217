package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

const patchLabel audit.Language = "diff"

func isPatch(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	return strings.HasPrefix(first, "diff --git ") || strings.HasPrefix(first, "@@ -") ||
		strings.HasPrefix(first, "*** Begin Patch") ||
		strings.HasPrefix(first, "--- ") && strings.HasPrefix(rest, "+++ ")
}

// addPatch takes the code that a patch leaves. A patch in a message is written by
// hand, so it may lack its headers, and its counts mean nothing.
func (g *gathering) addPatch(patch excerpt) {
	g.skip(patch.numbers[0], "only the lines of a patch were read, not the files that it changes")
	name, hunks := "", []excerpt{{}}
	for i, line := range patch.lines {
		if next, startsFile := patchedFile(patch.lines, i); startsFile {
			g.addHunks(name, hunks)
			name, hunks = next, []excerpt{{}}
			continue
		}
		switch open := &hunks[len(hunks)-1]; {
		case strings.HasPrefix(line, "@@"):
			hunks = append(hunks, excerpt{})
		case strings.HasPrefix(line, "+"), strings.HasPrefix(line, " "):
			open.add(line[1:], patch.numbers[i])
		case !strings.HasPrefix(line, "-") && !isPatchHeader(line):
			open.add(line, patch.numbers[i])
		}
	}
	g.addHunks(name, hunks)
}

// patchedFile returns the path that a patch's line names, if a file's hunks start there.
func patchedFile(lines []string, at int) (name string, startsFile bool) {
	if name, ok := strings.CutPrefix(lines[at], "+++ "); ok && (at == 0 || strings.HasPrefix(lines[at-1], "--- ")) {
		name, _, _ = strings.Cut(name, "\t")
		return strings.Trim(name, `" `), true
	}
	if strings.HasPrefix(lines[at], "*** ") {
		_, name, startsFile = strings.Cut(lines[at], " File: ")
	}
	return strings.TrimSpace(name), startsFile
}

func isPatchHeader(line string) bool {
	return slices.ContainsFunc([]string{
		"diff -",
		"index ",
		"Index: ",
		"====",
		`\ `,
		"*** ",
		"new file mode",
		"deleted file mode",
		"old mode",
		"new mode",
		"similarity index",
		"rename from",
		"rename to",
	}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// addHunks takes one file's hunks as one program, each completed so that it parses.
func (g *gathering) addHunks(path string, hunks []excerpt) {
	var bare, code excerpt
	for _, hunk := range hunks {
		bare.extend(hunk)
	}
	if bare.isBlank() {
		return
	}
	name := languages.OfFile(path, bare.text())
	switch look := lookAt(bare.text()); {
	case name != "":
	case path != "":
		name = kindOfFile(path)
	case languages.Parsed(g.declared):
		name = g.declared
	default:
		piece, _ := look.parse(bare.text()) // a limit is met again, and reported, when the piece is parsed
		name = piece.Language
	}
	for _, hunk := range slices.DeleteFunc(hunks, func(hunk excerpt) bool { return hunk.isBlank() }) {
		above, below := language.Scaffold(languages.Of(name), hunk.text(), false)
		for _, line := range above {
			code.add(line, hunk.numbers[0])
		}
		code.extend(hunk)
		for _, line := range below {
			code.add(line, hunk.numbers[len(hunk.numbers)-1])
		}
	}
	if holdsOtherCode(name) { // a hunk does not show which part of such a file it is in
		g.addUnparsed(name, code)
		return
	}
	g.addProgram(cmp.Or(name, "text"), code, true)
}
