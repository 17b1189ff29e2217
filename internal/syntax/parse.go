package syntax

import (
	"errors"
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
)

const (
	// MaxBrackets is how deep brackets may nest, as in CPython.
	MaxBrackets = 200
	// MaxTreeDepth lets callers recurse over any tree.
	MaxTreeDepth = 10_000
	// maxNodes bounds the memory of every later pass. Ordinary code of 2 MiB has half as many.
	maxNodes = 1_800_000
	// maxWork ends the error recoveries that take tree-sitter quadratic time, after
	// about a second. Ordinary code of 2 MiB needs a third of it.
	maxWork = 50_000_000
)

// ErrLimit is wrapped by the error for code that is too deep or too costly to check.
var ErrLimit = errors.New("the code is past a limit")

// The limits that a dialect may meet too.
var (
	ErrTooDense = fmt.Errorf("%w: it is too dense or too broken to parse\nsplit it into smaller files", ErrLimit)
	ErrTooLong  = fmt.Errorf("%w: an expression or statement chains too many parts\nsplit it up", ErrLimit)
)

// Parse parses source, which is UTF-8 with LF line ends. An error means that
// the code could not be checked; syntax errors are in File.Errors.
func Parse(language audit.Language, source string) (*File, error) {
	dialect := dialectOf(language)
	if dialect == nil {
		return nil, fmt.Errorf("there is no parser for %q", language)
	}
	return ParseAs(dialect, source)
}

// ParseAs is Parse for a caller that has the dialect in hand.
func ParseAs(dialect Dialect, source string) (*File, error) {
	f := &File{Source: source, lineStarts: lineStarts(source), dialect: dialect, traits: dialect.Traits()}
	f.Language, f.resolver.file = f.traits.Language, f
	b := &Builder{f}
	if err := dialect.Build(b); err != nil {
		return nil, err
	}
	f.bind()
	if err := dialect.Judge(b); err != nil {
		return nil, err
	}
	return f, nil
}
