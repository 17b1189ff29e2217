package workspace

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
)

const (
	maxPatternBytes = 1000
	maxMatchBytes   = 240
)

// GrepQuery asks for a page of the lines that match Pattern, an RE2 expression
// unless Literal is set, in the files under Path that match Glob.
type GrepQuery struct {
	Pattern    string `json:"pattern"`
	Path       string `json:"path,omitempty"`
	Glob       string `json:"glob,omitempty"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Literal    bool   `json:"literal,omitempty"`
	Offset     int    `json:"offset,omitempty"`
	Limit      int    `json:"limit,omitempty"`
}

// Match is a line that matched, cut short if it is long.
type Match struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// GrepPage is a page of matches, in order of path and line.
type GrepPage struct {
	Matches []Match `json:"matches"`
	// NextOffset is 0 on the last page.
	NextOffset int `json:"next_offset,omitempty"`
	// Unsearched counts the files passed over as too large or unreadable.
	Unsearched int `json:"unsearched,omitempty"`
}

// Grep searches text files. It matches the masked text, so no series of
// patterns can spell out a secret.
func (r *Root) Grep(ctx context.Context, query GrepQuery) (GrepPage, error) {
	ctx, cancel := context.WithTimeout(ctx, BrowseTime)
	defer cancel()
	room, err := newPageRoom(query.Offset, query.Limit)
	if err != nil {
		return GrepPage{}, err
	}
	pattern, err := query.compile()
	if err != nil {
		return GrepPage{}, err
	}
	files, err := r.matching(ctx, query.Path, query.Glob)
	if err != nil {
		return GrepPage{}, err
	}
	page, seen := GrepPage{Matches: []Match{}}, 0
	for batch := range slices.Chunk(files, 2*parallel.Cores()) {
		matches, unsearched := r.grepFiles(ctx, batch, pattern)
		if ctx.Err() != nil {
			return GrepPage{}, explainTimeout(ctx.Err())
		}
		page.Unsearched += unsearched
		for _, match := range matches {
			if seen++; seen <= query.Offset {
				continue
			}
			if !room.take(len(match.Path) + len(match.Text) + len(`{"path":,"line":,"text":}`)) {
				page.NextOffset = seen - 1
				return page, nil
			}
			page.Matches = append(page.Matches, match)
		}
	}
	return page, nil
}

func (q *GrepQuery) compile() (*regexp.Regexp, error) {
	if q.Pattern == "" || len(q.Pattern) > maxPatternBytes {
		return nil, fmt.Errorf("give a pattern of 1 to %d bytes", maxPatternBytes)
	}
	expression := q.Pattern
	if q.Literal {
		expression = regexp.QuoteMeta(expression)
	}
	if q.IgnoreCase {
		expression = "(?i)" + expression
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("%w: write an RE2 expression, or set literal", err)
	}
	return pattern, nil
}

func (r *Root) grepFiles(ctx context.Context, files []string, pattern *regexp.Regexp) (all []Match, unsearched int) {
	matches, errs := make([][]Match, len(files)), make([]error, len(files))
	parallel.Each(files, func(i int, file string) { matches[i], errs[i] = r.grepFile(ctx, file, pattern) })
	for _, err := range errs {
		if err != nil && !errors.Is(err, syntax.ErrBinary) {
			unsearched++
		}
	}
	return slices.Concat(matches...), unsearched
}

func (r *Root) grepFile(ctx context.Context, file string, pattern *regexp.Regexp) ([]Match, error) {
	text, err := r.readText(file)
	if prefix, _ := pattern.LiteralPrefix(); err != nil || !strings.Contains(text, prefix) {
		return nil, err
	}
	masked := secrets.HideFile(file, text)
	var matches []Match
	for i, line := range SplitLines(masked) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if at := find(ctx, pattern, line); at != nil {
			matches = append(matches, Match{Path: file, Line: i + 1, Text: excerpt(line, at[0], maxMatchBytes)})
		}
	}
	return matches, nil
}

// find can be interrupted within a long line, where a large pattern takes minutes.
func find(ctx context.Context, pattern *regexp.Regexp, line string) []int {
	if len(line) < 16<<10 {
		return pattern.FindStringIndex(line)
	}
	return pattern.FindReaderIndex(interruptible{ctx.Done(), strings.NewReader(line)})
}

type interruptible struct {
	done <-chan struct{}
	text *strings.Reader
}

func (r interruptible) ReadRune() (rune, int, error) {
	select {
	case <-r.done:
		return 0, 0, context.Canceled
	default:
		return r.text.ReadRune()
	}
}

func (p GrepPage) String() string {
	var text strings.Builder
	for _, match := range p.Matches {
		fmt.Fprintf(&text, "%s:%d: %s\n", oneLine(match.Path), match.Line, match.Text)
	}
	fmt.Fprintf(&text, "[%d matches", len(p.Matches))
	if p.NextOffset > 0 {
		fmt.Fprintf(&text, "; go on with offset %d", p.NextOffset)
	}
	if p.Unsearched > 0 {
		fmt.Fprintf(&text, "; %d files were too large or unreadable", p.Unsearched)
	}
	return text.String() + "]"
}
