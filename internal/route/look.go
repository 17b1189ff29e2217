package route

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
)

const (
	linesLookedAt = 60
	longestLine   = 300
	// A line that only one language could have outweighs this many of prose.
	voteWeight = 3
)

// look is what the first lines of a text, comments and docstrings aside, seem to be.
type look struct {
	votes      map[audit.Language]int
	statements int
	prose      int
	sentences  int
	// suites counts the lines that open a block as only Python does.
	suites int
}

func lookAt(text string) look {
	l := look{votes: map[audit.Language]int{}}
	seen, blockEnd := 0, ""
	for line := range strings.Lines(text) {
		inBlock := blockEnd != ""
		blockEnd = openBlock(line, blockEnd)
		line = strings.TrimSpace(line)
		if inBlock || line == "" || isComment(line) {
			continue
		}
		if strings.HasPrefix(line, `"""`) || strings.HasPrefix(line, "'''") {
			l.votes[audit.Python]++
			continue
		}
		l.count(line[:min(len(line), longestLine)])
		if seen++; seen == linesLookedAt {
			break
		}
	}
	return l
}

// openBlock returns the mark that will end the docstring or block comment that
// is open after the line, given the one that was open before it.
func openBlock(line, end string) string {
	for _, quotes := range []string{`"""`, "'''"} {
		if (end == "" || end == quotes) && strings.Count(line, quotes)%2 == 1 {
			return quotes[len(end):]
		}
	}
	if end == "" && strings.HasPrefix(strings.TrimSpace(line), "/*") {
		end = "*/"
	}
	if end == "*/" && strings.Contains(line, end) {
		return ""
	}
	return end
}

func isComment(line string) bool {
	return line[0] == '#' && !strings.HasPrefix(line, "#include") || strings.HasPrefix(line, "//") ||
		strings.HasPrefix(line, "/*")
}

func (l *look) count(line string) {
	marks := lineMarks()
	for _, mark := range marks.languages {
		if mark.pattern.MatchString(line) {
			if l.votes[mark.language]++; mark.language == audit.Python && strings.HasSuffix(line, ":") {
				l.suites++
			}
			return
		}
	}
	switch {
	case isSentence(line):
		l.prose++
		l.sentences++
	case isPhrase(line):
		l.prose++
	case marks.statement.MatchString(line):
		l.statements++
	case !strings.ContainsAny(line[:1], `"'()[]{}.@`):
		l.prose++
	}
}

func (l look) weight() int {
	weight := l.statements
	for _, votes := range l.votes {
		weight += voteWeight * votes
	}
	return weight
}

func (l look) isCode() bool { return l.weight() > 0 && l.weight() >= l.prose }

func (l look) isSentences() bool { return l.sentences > 0 }

// parse reads the text as the likeliest language in which it is valid. Failing
// that, it is code in a language with no parser if a line says so, and else
// broken code in the likeliest.
func (l look) parse(text string) (Piece, error) {
	var fallback Piece
	for i, language := range l.candidates(text) {
		if i > 0 && isOftenQuoted(language) {
			continue
		}
		piece, err := parsed(Piece{Language: language, Source: text})
		if err != nil || piece.isClean() {
			return piece, err
		}
		if i == 0 || piece.File == nil && fallback.File != nil && l.suites == 0 {
			fallback = piece
		}
	}
	return fallback, nil
}

// isOftenQuoted names the languages whose lines stand in the strings of others,
// and so must not excuse broken code.
func isOftenQuoted(language audit.Language) bool {
	return language == audit.Shell || language == "sql" || language == "html" || language == "dockerfile"
}

// validCode is the second opinion on a text that looks like prose: long strings
// can make code look so, but prose hardly ever parses.
func (l look) validCode(text string) (Piece, bool) {
	if l.weight() == 0 && !strings.Contains(text, "(") {
		return Piece{}, false
	}
	for _, language := range append(l.candidates(text), audit.Python) {
		piece, err := parsed(Piece{Language: language, Source: text})
		if err == nil && language != audit.Shell && piece.isClean() && (l.weight() > 0 || hasCall(piece)) {
			return piece, true
		}
	}
	return Piece{}, false
}

// hasCall passes over a title such as "Shop (draft)", which is a call to a parser.
func hasCall(piece Piece) bool {
	for call := range piece.File.Calls() {
		if text := call.Text(); (!unicode.IsUpper(rune(text[0])) || !strings.Contains(text, " (")) &&
			!isUnspacedSentence(text) {
			return true
		}
	}
	return false
}

func (l look) candidates(text string) []audit.Language {
	var languages []audit.Language
	for _, mark := range lineMarks().languages {
		if l.votes[mark.language] > 0 {
			languages = append(languages, mark.language)
		}
	}
	slices.SortStableFunc(languages, func(a, b audit.Language) int { return cmp.Compare(l.votes[b], l.votes[a]) })
	switch {
	case languages != nil:
	case strings.Contains(text, "```"): // JavaScript would take a fence for a string
		languages = []audit.Language{audit.Python}
	default:
		languages = []audit.Language{audit.Python, audit.JavaScript}
	}
	if slices.ContainsFunc(languages, hasTemplates) {
		languages = append(languages, audit.TypeScript, audit.TSX)
	}
	return languages
}
