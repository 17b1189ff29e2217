package syntax

import (
	"errors"
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const (
	// MaxBrackets is how deep brackets may nest, as in CPython.
	MaxBrackets = 200
	// maxTreeDepth lets callers recurse over any tree.
	maxTreeDepth = 10_000
	// maxNodes bounds the memory of every later pass. Ordinary code of 2 MiB has half as many.
	maxNodes = 1_800_000
	// maxWork ends the error recoveries that take tree-sitter quadratic time, after
	// about a second. Ordinary code of 2 MiB needs a third of it.
	maxWork = 50_000_000
)

// ErrLimit is wrapped by the error for code that is too deep or too costly to check.
var ErrLimit = errors.New("the code is past a limit")

var (
	errTooDense = fmt.Errorf("%w: it is too dense or too broken to parse\nsplit it into smaller files", ErrLimit)
	errTooLong  = fmt.Errorf("%w: an expression or statement chains too many parts\nsplit it up", ErrLimit)
)

// Parse parses source, which is UTF-8 with LF line ends. An error means that
// the code could not be checked; syntax errors are in File.Errors.
func Parse(language audit.Language, source string) (*File, error) {
	dialect, ok := dialectOf(language)
	if !ok {
		return nil, fmt.Errorf("there is no parser for %q", language)
	}
	return ParseAs(dialect, source)
}

// ParseAs is Parse for a caller that has the dialect in hand.
func ParseAs(dialect Dialect, source string) (*File, error) {
	f, err := parseTree(dialect, source)
	if err != nil {
		return nil, err
	}
	if err := dialect.judge(f); err != nil {
		return nil, err
	}
	return f, nil
}

func parseTree(dialect Dialect, source string) (*File, error) {
	f := &File{Source: source, lineStarts: lineStarts(source), dialect: dialect, traits: dialect.traits()}
	f.Language, f.resolver.file = f.traits.language, f
	if err := dialect.build(f); err != nil {
		return nil, err
	}
	f.bind()
	return f, nil
}

// buildWhole parses a text that has the source's offsets, in one piece.
func (f *File) buildWhole(text []byte) error {
	if err := f.buildTree(1, func(int) piece { return piece{text: text} }, f.traits.grammar.Parse); err != nil {
		return err
	}
	return f.checkBrackets()
}

// checkBrackets counts tokens, so that brackets in strings and comments do not count.
func (f *File) checkBrackets() error {
	depth := 0
	for i := range f.nodes {
		token := f.NodeAt(i)
		if token.Kind() != kind.Token {
			continue
		}
		switch token.Text() {
		case "(", "[", "{", "${", "$(", "<(", ">(", "$[", "((", "$((", "[[":
			if depth++; depth > MaxBrackets {
				return f.tooDeep(Error{token.Start(), fmt.Sprintf("brackets nest more than %d deep", MaxBrackets)})
			}
		case ")", "]", "}", "))", "]]":
			depth = max(depth-1, 0)
		}
	}
	return nil
}

func (f *File) tooDeep(fault Error) error {
	return fmt.Errorf(
		"%w: line %d: %s\nmove the inner parts into names of their own",
		ErrLimit,
		f.LineAt(fault.Offset),
		fault.Message,
	)
}

func (f *File) addError(offset int, message string) {
	f.Errors = append(f.Errors, Error{min(max(offset, 0), len(f.Source)), message})
}
