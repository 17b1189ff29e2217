package route

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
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
	seen       int
	statements int
	prose      int
	sentences  int
	// suites counts the lines that open a block as only Python does.
	suites int
}

// asides are the comments and docstrings of a text whose language is not yet known.
func asides() language.Marks {
	hash := language.LineComment("#", language.FirstInLine)
	hash.Not = "#include"
	return language.Marks{
		language.LongQuote(`"""`), language.LongQuote("'''"), hash,
		language.LineComment("//", language.FirstInLine), language.BlockComment("/*", "*/", language.FirstInLine),
	}
}

var (
	// likely are the languages that code with no sign of its own is tried as.
	likely = sync.OnceValue(func() []audit.Language {
		return languages.Those(func(one language.Parsed) bool { return one.Signs().Likely })
	})
	// documentedByStrings is the language that a string on lines of its own is a sign of.
	documentedByStrings = sync.OnceValue(func() audit.Language {
		return languages.Those(func(one language.Parsed) bool { return one.Marks().HasDocStrings() })[0]
	})
)

func lookAt(text string) look {
	l, done := look{votes: map[audit.Language]int{}}, 0
	for aside := range asides().Literals(text) {
		// A line counts as what it starts with.
		if done <= aside.Start {
			before := text[done:aside.Start]
			if startsLine := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) == ""; !startsLine {
				before += aside.Open
			} else if !aside.Comment {
				l.votes[documentedByStrings()]++
			}
			l.read(before)
		}
		if aside.End > done {
			rest, _, _ := strings.Cut(text[aside.End:], "\n")
			done = aside.End + len(rest)
		}
		if l.seen == linesLookedAt {
			return l
		}
	}
	l.read(text[done:])
	return l
}

func (l *look) read(text string) {
	for line := range strings.Lines(text) {
		if l.seen == linesLookedAt {
			return
		}
		if line = strings.TrimSpace(line); line != "" {
			l.count(line[:min(len(line), longestLine)])
		}
	}
}

func (l *look) count(line string) {
	l.seen++
	switch signed := signOf(line); {
	case signed != "":
		if l.votes[signed]++; languages.Parsed(signed) && strings.HasSuffix(line, ":") {
			l.suites++
		}
	case isSentence(line):
		l.prose++
		l.sentences++
	case isPhrase(line):
		l.prose++
	case statement().MatchString(line):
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
	for i, name := range l.candidates(text) {
		if i > 0 && isOftenQuoted(name) {
			continue
		}
		piece, err := parsed(Piece{Language: name, Source: text})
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
func isOftenQuoted(name audit.Language) bool { return languages.Of(name).Signs().Quoted }

// validCode is the second opinion on a text that looks like prose: long strings
// can make code look so, but prose hardly ever parses.
func (l look) validCode(text string) (Piece, bool) {
	if l.weight() == 0 && !strings.Contains(text, "(") {
		return Piece{}, false
	}
	for _, name := range append(l.candidates(text), likely()[0]) {
		if isOftenQuoted(name) { // nearly any prose is valid shell
			continue
		}
		piece, err := parsed(Piece{Language: name, Source: text})
		if err == nil && piece.isClean() && (l.weight() > 0 || hasCall(piece)) {
			return piece, true
		}
	}
	return Piece{}, false
}

// guessed reads a text whose label is not known as the language in which it is valid.
// With no sign of that language but a call, it is a fragment: it may be in another after all.
func guessed(label audit.Language, text string) (Piece, bool) {
	if languages.Named(string(label)) != "" || isDataLabel(label) || !strings.ContainsAny(text, "( ") {
		return Piece{}, false
	}
	look := lookAt(text)
	if len(look.votes) > 0 && look.isCode() {
		if piece, err := look.parse(text); err == nil && piece.isClean() {
			return piece, true
		}
	}
	piece, ok := look.validCode(text)
	piece.Fragment = len(look.votes) == 0
	return piece, ok && (!piece.Fragment || hasCall(piece))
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

// candidates returns the languages that the text may be in, the likeliest first.
func (l look) candidates(text string) []audit.Language {
	var names []audit.Language
	for _, sign := range signs() {
		if l.votes[sign.language] > 0 {
			names = append(names, sign.language)
		}
	}
	weight := func(name audit.Language) int {
		if isOftenQuoted(name) { // which loses a tie
			return 2*l.votes[name] - 1
		}
		return 2 * l.votes[name]
	}
	slices.SortStableFunc(names, func(a, b audit.Language) int { return cmp.Compare(weight(b), weight(a)) })
	if names == nil {
		names = slices.Clone(likely())
		if strings.Contains(text, "```") { // which some would take for a string
			names = slices.DeleteFunc(names, hasTemplates)
		}
	}
	for _, name := range slices.Clone(names) {
		names = append(names, languages.Of(name).Signs().Wider...)
	}
	return names
}
