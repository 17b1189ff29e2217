package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/auditgate/auditgate/internal/secrets"
)

// The bounds of List, Read and Grep, whose pages go to a model.
const (
	// PageBytes keeps a page under the smallest limit of the MCP clients.
	PageBytes = 8000
	// BrowseTime is the time that one call may take.
	BrowseTime = 20 * time.Second

	maxPageItems = 200
	maxLineBytes = 1000
)

// ListQuery asks for a page of file names.
type ListQuery struct {
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	Offset  int    `json:"offset,omitempty"`
	Limit   int    `json:"limit,omitempty"`
}

// ListPage is a page of file names.
type ListPage struct {
	Files []string `json:"files"`
	Total int      `json:"total"`
	// NextOffset is 0 on the last page.
	NextOffset int `json:"next_offset,omitempty"`
}

// List returns a page of the files that Walk finds under query.Path and that
// match the glob query.Pattern, if there is one.
func (r *Root) List(ctx context.Context, query ListQuery) (ListPage, error) {
	ctx, cancel := context.WithTimeout(ctx, BrowseTime)
	defer cancel()
	room, err := newPageRoom(query.Offset, query.Limit)
	if err != nil {
		return ListPage{}, err
	}
	files, err := r.matching(ctx, query.Path, query.Pattern)
	if err != nil {
		return ListPage{}, err
	}
	page := ListPage{Files: []string{}, Total: len(files)}
	for _, file := range files[min(query.Offset, len(files)):] {
		if !room.take(len(file)) {
			page.NextOffset = query.Offset + len(page.Files)
			break
		}
		page.Files = append(page.Files, file)
	}
	return page, nil
}

func (p ListPage) String() string {
	var text strings.Builder
	for _, file := range p.Files {
		text.WriteString(oneLine(file) + "\n")
	}
	fmt.Fprintf(&text, "[%d of %d files", len(p.Files), p.Total)
	if p.NextOffset > 0 {
		fmt.Fprintf(&text, "; go on with offset %d", p.NextOffset)
	}
	return text.String() + "]"
}

// matching takes a glob with no slash for a file's name at any depth, and
// another for its path from the root or from sub.
func (r *Root) matching(ctx context.Context, sub, glob string) ([]string, error) {
	if !doublestar.ValidatePattern(glob) || strings.Count(glob, "{") > 4 {
		return nil, fmt.Errorf("%q is not a usable glob: write one like *.py or src/**/*.ts", glob)
	}
	sub, err := r.browsable(sub)
	if err != nil {
		return nil, err
	}
	listing, err := r.Walk(ctx, sub)
	if err != nil || glob == "" {
		return listing.Files, explainTimeout(err)
	}
	glob = strings.TrimPrefix(glob, "./")
	return slices.DeleteFunc(listing.Files, func(file string) bool {
		if !strings.Contains(glob, "/") {
			file = path.Base(file)
		}
		return !doublestar.MatchUnvalidated(glob, file) &&
			!doublestar.MatchUnvalidated(glob, strings.TrimPrefix(file, sub+"/"))
	}), nil
}

// browsable is Rel that also refuses git's own folder, where remotes' credentials lie.
func (r *Root) browsable(name string) (string, error) {
	rel, err := r.Rel(name)
	if err != nil {
		return "", err
	}
	target, _ := within(r.realDir(), Resolve(filepath.Join(r.dir, rel)))
	if slices.Contains(strings.Split(strings.ToLower(target), "/"), ".git") {
		return "", fmt.Errorf("%q is in git's own folder: name one of the project's files", name)
	}
	return rel, nil
}

func explainTimeout(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the search ran out of time: narrow it with a path (%w)", err)
	}
	return err
}

// ReadQuery asks for lines of a file. Lines count from 1, and 0 means the
// file's own start or end.
type ReadQuery struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
}

// ReadPage is a stretch of a file, with its secrets masked.
type ReadPage struct {
	Path       string   `json:"path"`
	StartLine  int      `json:"start_line"`
	Lines      []string `json:"lines"`
	TotalLines int      `json:"total_lines"`
	// NextLine is 0 if the page reaches the last line asked for.
	NextLine int `json:"next_line,omitempty"`
}

// Read returns as many of the lines asked for as fit on a page.
func (r *Root) Read(query ReadQuery) (ReadPage, error) {
	if query.StartLine < 0 || query.EndLine < 0 || query.EndLine > 0 && query.EndLine < query.StartLine {
		return ReadPage{}, fmt.Errorf("lines %d to %d are no range: count from 1, start first",
			query.StartLine, query.EndLine)
	}
	rel, err := r.browsable(query.Path)
	if err != nil {
		return ReadPage{}, err
	}
	text, err := r.readText(rel)
	if err != nil {
		return ReadPage{}, err
	}
	// The whole file is masked, since a range can start in the middle of a key.
	masked := secrets.HideFile(rel, text)
	lines := SplitLines(masked)
	page := ReadPage{Path: rel, StartLine: max(query.StartLine, 1), Lines: []string{}, TotalLines: len(lines)}
	if page.StartLine > max(len(lines), 1) {
		return ReadPage{}, fmt.Errorf("%q has only %d lines: ask for earlier ones", rel, len(lines))
	}
	room := pageRoom{items: maxPageItems, bytes: PageBytes}
	for _, line := range lines[page.StartLine-1 : min(cmp.Or(query.EndLine, len(lines)), len(lines))] {
		if line = excerpt(line, 0, maxLineBytes); !room.take(len(line)) {
			page.NextLine = page.StartLine + len(page.Lines)
			break
		}
		page.Lines = append(page.Lines, line)
	}
	return page, nil
}

func (p ReadPage) String() string {
	var text strings.Builder
	for i, line := range p.Lines {
		fmt.Fprintf(&text, "%d| %s\n", p.StartLine+i, line)
	}
	fmt.Fprintf(&text, "[%s: %d of %d lines", oneLine(p.Path), len(p.Lines), p.TotalLines)
	if p.NextLine > 0 {
		fmt.Fprintf(&text, "; go on with start_line %d", p.NextLine)
	}
	return text.String() + "]"
}

// pageRoom is what a page can still hold.
type pageRoom struct{ items, bytes int }

func newPageRoom(offset, limit int) (pageRoom, error) {
	if offset < 0 || limit < 0 {
		return pageRoom{}, errors.New("offset and limit cannot be negative")
	}
	return pageRoom{items: min(cmp.Or(limit, maxPageItems), maxPageItems), bytes: PageBytes}, nil
}

// take always admits a first item, so that paging moves on.
func (room *pageRoom) take(size int) bool {
	const framing = 8 // a line number, or JSON's quotes
	if room.items == 0 || size+framing > room.bytes && room.bytes < PageBytes {
		return false
	}
	room.items--
	room.bytes -= size + framing
	return true
}

// excerpt cuts a long line to about size bytes near the offset at.
func excerpt(line string, at, size int) string {
	if len(line) <= size {
		return line
	}
	start := max(at-size/4, 0)
	end := min(start+size, len(line))
	cut := strings.ToValidUTF8(line[start:end], "")
	if start > 0 {
		cut = "…" + cut
	}
	if end < len(line) {
		cut += fmt.Sprintf("… [%d more bytes]", len(line)-end)
	}
	return cut
}

// oneLine keeps an odd file name from passing for several entries.
func oneLine(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
