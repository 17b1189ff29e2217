// Package lexer finds the strings and comments in text that cannot be parsed.
package lexer

import (
	"iter"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
)

// The parser cannot say where strings and comments lie in a hunk that starts
// inside one, or in a language that it lacks. This rough lexer stands in for it
// there; no verdict rests on it alone.

// Delimiters are the marks of a string or a comment.
type Delimiters struct {
	Open, Close string
	IsComment   bool
	// Multiline is unset for what a line's end closes too.
	Multiline bool
}

func DelimitersOf(language audit.Language) []Delimiters {
	quotes := []Delimiters{{Open: `"`, Close: `"`}, {Open: `'`, Close: `'`}}
	tripled := []Delimiters{{Open: `"""`, Close: `"""`, Multiline: true}, {Open: `'''`, Close: `'''`, Multiline: true}}
	comment := func(mark string) Delimiters { return Delimiters{Open: mark, Close: "\n", IsComment: true} }
	switch language {
	case audit.Python:
		return append(append(tripled, quotes...), comment("#"))
	case audit.Shell, "ruby", "perl", "r", "elixir", "powershell":
		return append(quotes, comment("#"))
	case "sql", "lua", "haskell":
		return append(quotes, comment("--"))
	}
	return append(quotes, comment("//"), Delimiters{Open: "/*", Close: "*/", IsComment: true, Multiline: true},
		Delimiters{Open: "`", Close: "`", Multiline: true})
}

// Literal is a string or a comment, with its marks.
type Literal struct {
	Delimiters
	Start, End int
	Unclosed   bool
}

func Literals(language audit.Language, text string) iter.Seq[Literal] {
	kinds := DelimitersOf(language)
	var starts [256]bool
	for _, kind := range kinds {
		starts[kind.Open[0]] = true
	}
	return func(yield func(Literal) bool) {
		for at := 0; at < len(text); at++ {
			if !starts[text[at]] {
				continue
			}
			for _, kind := range kinds {
				if strings.HasPrefix(text[at:], kind.Open) {
					found := readLiteral(kind, text, at, language)
					if !yield(found) {
						return
					}
					at = found.End - 1
					break
				}
			}
		}
	}
}

func readLiteral(kind Delimiters, text string, start int, language audit.Language) Literal {
	escapes := !kind.IsComment && (language != audit.Go || !kind.Multiline)
	for at := start + len(kind.Open); at < len(text); at++ {
		switch {
		case text[at] == '\n' && !kind.Multiline:
			return Literal{Delimiters: kind, Start: start, End: at}
		case text[at] == '\\' && escapes:
			at++
		case strings.HasPrefix(text[at:], kind.Close):
			return Literal{Delimiters: kind, Start: start, End: at + len(kind.Close)}
		}
	}
	return Literal{Delimiters: kind, Start: start, End: len(text), Unclosed: kind.Multiline}
}

// Separate returns a text's code and its comments, each with spaces in place
// of the rest, so that lines and offsets hold. A string leaves its quotes in the code.
func Separate(language audit.Language, text string) (code, comments string) {
	codeBytes, commentBytes := []byte(text), []byte(text)
	done := 0
	for found := range Literals(language, text) {
		if found.IsComment {
			blank(commentBytes[done:found.Start])
			blank(codeBytes[found.Start:found.End])
			done = found.End
		} else if found.End-found.Start > 2 {
			blank(codeBytes[found.Start+1 : found.End-1])
		}
	}
	blank(commentBytes[done:])
	return string(codeBytes), string(commentBytes)
}

func blank(text []byte) {
	for i, char := range text {
		if char != '\n' {
			text[i] = ' '
		}
	}
}

// IsProse looks for two words in a row, neither of them a keyword.
func IsProse(line string) bool {
	const keywords = " and as assert async await case class const def del elif else except export extends for from func function global " +
		"if import in is lambda let match new nonlocal not of or raise return throw type var while with yield "
	afterWord := false
	for field := range strings.FieldsSeq(line) {
		isKeyword := strings.Contains(keywords, " "+strings.TrimRight(field, ":")+" ")
		if afterWord && !isKeyword && unicode.IsLetter(rune(field[0])) {
			return true
		}
		afterWord = !isKeyword && unicode.IsLetter(rune(field[len(field)-1]))
	}
	return false
}
