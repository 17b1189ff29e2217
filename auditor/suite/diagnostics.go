package suite

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
)

var (
	// underHeading matches a line such as "  12:3  error  ...", which ESLint prints below a file's name.
	underHeading = pattern(`^\s+(\d+):\d+\s+\S`)
	// varying matches what differs between runs, or when code moves: addresses, numbers and padding.
	varying = pattern(`0x[0-9a-f]+|\b\d+(?:\.\d+)?(?:m?s)?\b|\s+`)
	// tally matches a count of faults, whose wording changes when one is mended.
	tally = pattern(`(?i)\d+ (?:\w+ )?(?:error|warning|problem|issue|file|test|fail|pass|fix)|` +
		`(?:errors|failures|warnings)[=:] ?\d|^[\s.=_*EFsx-]*(?:\[ *\d+%\])?$`)
	// remark matches what a tool prints without failing for it.
	remark = pattern(`(?:: | - |\d\s+)(?:note|info|information|hint|help)\b`)
)

// diagnostic is one thing that a check reports. Its place is empty if it names none in the project.
type diagnostic struct {
	audit.Place
	text string
}

func (d diagnostic) key() string { return d.Path + " " + varying().ReplaceAllString(d.text, "") }

// diagnostics returns the lines that name a place in the project. The rest of
// such output is quoted source and counts, which change without meaning anything.
// If no line names a place, each line counts.
func diagnostics(output string, tree *project.Tree) []diagnostic {
	var placed, others []diagnostic
	heading, previous := "", ""
	for line := range strings.Lines(output) {
		text := strings.TrimSpace(line)
		places := placesIn(tree, text, ".")
		under := underHeading().FindStringSubmatch(line)
		_, isFile := slices.BinarySearch(tree.Paths(), path.Clean(text))
		switch {
		case remark().MatchString(text):
		case under != nil && heading != "":
			number, _ := strconv.Atoi(under[1])
			placed = append(placed, diagnostic{audit.Place{Path: heading, Line: number}, text})
		case len(places) > 0 && strings.HasPrefix(text, "-->"): // the message stands on the line above
			placed = append(placed, diagnostic{places[0], previous})
		case len(places) > 0 && strings.Index(text, path.Base(places[0].Path)) < len(places[0].Path)+len("::error "):
			placed = append(placed, diagnostic{places[0], text})
		case !tally().MatchString(text):
			others = append(others, diagnostic{text: text})
		}
		if previous = text; isFile {
			heading = path.Clean(text)
		}
	}
	if placed != nil {
		return placed
	}
	return others
}

// newInBoth returns what two runs on the new code both report more often than the run on the old code did.
func newInBoth(first, second, before string, tree *project.Tree) (fresh []diagnostic) {
	old, again := map[string]int{}, map[string]int{}
	for _, d := range diagnostics(before, tree) {
		if d.Path != "" {
			old[d.key()]++
		}
	}
	for line := range strings.Lines(before) { // for when no line with a place is left
		old[diagnostic{text: line}.key()]++
	}
	for _, d := range diagnostics(second, tree) {
		again[d.key()]++
	}
	for _, d := range diagnostics(first, tree) {
		key := d.key()
		if old[key]--; old[key] < 0 && again[key] > 0 {
			fresh = append(fresh, d)
		}
	}
	return fresh
}
