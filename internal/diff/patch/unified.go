package patch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

// ErrNoDiff says that a text holds no diff.
var ErrNoDiff = errors.New("the text is not a unified diff: give the output of `git diff` or `diff -u`")

var (
	colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })
	hunkRanges = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^@@ *-(\d{1,9})(?:,(\d{1,9}))? +\+(\d{1,9})(?:,(\d{1,9}))?(?: |@|$)`)
	})
	commitStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(From|commit) [0-9a-f]{40}`) })
)

// Parse reads a unified diff or a Codex patch. Prose, mail headers and code
// fences around it are passed over, as are colours, CRLF and a common indent.
func Parse(text string) ([]File, error) {
	p := parser{lines: cleanLines(text)}
	if first := slices.IndexFunc(p.lines, isHeader); first >= 0 && isCodexHeader(p.lines[first]) {
		return parseCodex(p.lines)
	}
	for p.at < len(p.lines) {
		if err := p.step(); err != nil {
			return nil, fmt.Errorf("line %d of the diff: %w", p.at+1, err)
		}
	}
	if len(p.files) == 0 {
		return nil, ErrNoDiff
	}
	// Only a diff that names its blobs is taken to count rightly, and a paste can lose blank context at its end.
	const context = 3
	last := &p.files[len(p.files)-1]
	last.CutShort = last.OldBlob != "" && min(p.unread.old, p.unread.new) >= 0 &&
		(p.unread.old != p.unread.new || p.unread.old > context)
	for _, file := range p.files {
		if len(file.Hunks) > 0 && file.OldPath != "" && !slices.ContainsFunc(file.Hunks, changes) {
			return nil, fmt.Errorf("no line of %q starts with + or -: give all of the diff, made without --word-diff",
				file.OldPath)
		}
	}
	return p.files, nil
}

func cleanLines(text string) []string {
	// Among LF line ends, a lone CR is part of a file's line.
	if !strings.Contains(strings.TrimSpace(text), "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	lines := workspace.SplitLines(text)
	// A file's own lines start with a mark, so they cannot pass for a coloured header.
	coloured := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "\x1b[") })
	for i, line := range lines {
		if coloured {
			line = colourCode().ReplaceAllString(line, "")
		}
		lines[i] = strings.TrimRight(line, "\r")
	}
	first := slices.IndexFunc(lines, func(line string) bool { return isHeader(strings.TrimLeft(line, " \t")) })
	if first >= 0 && !slices.ContainsFunc(lines, isHeader) {
		indent := strings.TrimSuffix(lines[first], strings.TrimLeft(lines[first], " \t"))
		for i, line := range lines {
			lines[i] = strings.TrimPrefix(line, indent)
		}
	}
	return lines
}

func isHeader(line string) bool {
	return words.HasAnyPrefix(line, "diff --git ", "+++ ") || isCodexHeader(line)
}

type parser struct {
	lines []string
	at    int
	files []File
	// unread is what the last hunk of the last file promised and did not hold.
	unread counts
}

func (p *parser) line(ahead int) string {
	if p.at+ahead < len(p.lines) {
		return p.lines[p.at+ahead]
	}
	return ""
}

func (p *parser) atNames() bool {
	return strings.HasPrefix(p.line(0), "--- ") && strings.HasPrefix(p.line(1), "+++ ")
}

// atNewName finds a file that is named by a "+++" line alone, as models write.
func (p *parser) atNewName() bool {
	return strings.HasPrefix(p.line(0), "+++ ") && strings.HasPrefix(p.line(1), "@@")
}

func (p *parser) step() error {
	switch line := p.line(0); {
	case words.HasAnyPrefix(line, "diff --cc ", "diff --combined ", "@@@ "):
		return errors.New("a merge's combined diff cannot be read: diff against one parent, as `git diff HEAD` does")
	case strings.HasPrefix(line, "diff --git ") || p.atNames() || p.atNewName():
		return p.readFile()
	case strings.HasPrefix(line, "@@") && len(p.files) > 0:
		last := &p.files[len(p.files)-1]
		last.Hunks = append(last.Hunks, p.readHunk())
	case hunkRanges().MatchString(line):
		return errors.New("the hunk names no file: put `--- a/PATH` and `+++ b/PATH` above it")
	case strings.HasPrefix(line, "Only in ") && strings.Contains(line, ": ") && languages.OfPath(line) != "":
		return errors.New("a source file is named and not shown: make the diff with `diff -ruN`")
	case strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		names := strings.TrimSuffix(strings.TrimPrefix(line, "Binary files "), " differ")
		before, after, _ := strings.Cut(names, " and ")
		file := File{Binary: true}
		file.OldPath, file.NewPath = plainPaths(readName(before), readName(after))
		p.files = append(p.files, file)
		p.at++
	default:
		p.at++
	}
	return nil
}

func (p *parser) readFile() error {
	var h header
	start := p.at
	p.unread = counts{}
	if names, ok := strings.CutPrefix(p.line(0), "diff --git "); ok {
		h.readGitNames(names)
		for p.at++; h.readExtended(p.line(0)); p.at++ {
		}
	}
	hasNames := p.atNames()
	if hasNames {
		h.readNames(p.line(0)[4:], p.line(1)[4:])
		p.at += 2
	} else if p.atNewName() {
		h.NewPath = strings.TrimPrefix(readName(p.line(0)[4:]), "b/")
		p.at++
	}
	file, isBare := h.file(), p.at == start+1
	for p.at < len(p.lines) && p.line(0) == "" {
		p.at++
	}
	switch line := p.line(0); {
	case file.OldPath == "" && file.NewPath == "":
		return errors.New("the header above names no file: write `--- a/PATH` and `+++ b/PATH`")
	case strings.HasPrefix(line, "@@") || hasNames && isMarked(line):
		file.Hunks = append(file.Hunks, p.readHunk())
	case (hasNames || h.edited || isBare) && !file.Binary && file.NewPath != "":
		return fmt.Errorf("no hunk follows the header of %q: the diff is cut short, so give all of it", file.NewPath)
	}
	p.files = append(p.files, file)
	return nil
}

// counts is how many lines of each side a hunk's header still promises.
type counts struct{ old, new int }

func (c *counts) take(mark byte) {
	if mark != Added {
		c.old--
	}
	if mark != Removed {
		c.new--
	}
}

func (p *parser) readHunk() Hunk {
	hunk, left := readRanges(p.line(0))
	if strings.HasPrefix(p.line(0), "@@") {
		p.at++
	}
	// Lines past the promised ones stay only as far as they look like a diff's.
	keep, inProse := 0, false
	for ; p.at < len(p.lines) && !p.endsHunk(left); p.at++ {
		text := p.line(0)
		if strings.HasPrefix(text, `\`) {
			continue
		}
		line := readLine(text)
		inProse = inProse || !isMarked(text) && left.old <= 0 && left.new <= 0
		left.take(line.Mark)
		hunk.Lines = append(hunk.Lines, line)
		if line.Mark == Added || isMarked(text) && !inProse {
			keep, inProse = len(hunk.Lines), false
		}
	}
	hunk.Lines, p.unread = hunk.Lines[:keep], left
	return hunk
}

func (p *parser) endsHunk(left counts) bool {
	line, done := p.line(0), left.old <= 0 && left.new <= 0
	if p.atNames() {
		// These could be the removal of "-- a" and the addition of "++ b".
		return done || strings.HasPrefix(p.line(2), "@@") && left != counts{1, 1}
	}
	if p.atNewName() {
		return left != counts{0, 1} // else it is the addition of "++ b"
	}
	if isMarked(line) || line == "" {
		return done && line == "-- " && !isMarked(p.line(1)) // a mail's signature
	}
	return words.HasAnyPrefix(line, "@@", "diff -", "Binary files ", "Only in ") || commitStart().MatchString(line) ||
		strings.HasPrefix(line, "```") && (done || !strings.HasPrefix(p.line(1), "+"))
}

func readRanges(header string) (Hunk, counts) {
	found := hunkRanges().FindStringSubmatch(header)
	if found == nil {
		return Hunk{}, counts{}
	}
	var hunk Hunk
	var left counts
	hunk.OldStart, left.old = readRange(found[1], found[2])
	hunk.NewStart, left.new = readRange(found[3], found[4])
	return hunk, left
}

func readRange(startText, countText string) (start, count int) {
	start, _ = strconv.Atoi(startText) // the pattern admits only digits
	count, err := strconv.Atoi(countText)
	if err != nil {
		count = 1
	}
	if count == 0 {
		start++
	}
	return max(start, 1), count
}
