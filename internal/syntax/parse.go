package syntax

import (
	"errors"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/pylex"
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
	f, err := parseTree(language, source)
	if err != nil {
		return nil, err
	}
	// Tree-sitter's grammars both refuse valid code and accept invalid code,
	// so each language's errors come from a parser that is exact.
	switch language {
	case audit.Go:
		f.judgeGo()
	case audit.Shell:
		err = f.judgeShell()
	case audit.JavaScript, audit.TypeScript, audit.TSX:
		err = f.judgeScript()
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func parseTree(language audit.Language, source string) (*File, error) {
	dialect, ok := dialectOf(language)
	if !ok {
		return nil, fmt.Errorf("there is no parser for %q", language)
	}
	f := &File{Language: language, Source: source, lineStarts: lineStarts(source), dialect: dialect}
	f.resolver.file = f
	build := f.buildPlain
	if language == audit.Python {
		build = f.buildPython
	}
	if err := build(); err != nil {
		return nil, err
	}
	f.bind()
	return f, nil
}

func (f *File) buildPython() error {
	prepared := pylex.Prepare(f.Source)
	for _, fault := range prepared.Errors {
		f.Errors = append(f.Errors, Error(fault))
	}
	if prepared.TooDeep {
		return f.tooDeep(f.Errors[0])
	}
	f.Comments = slices.Grow(f.Comments, len(prepared.Comments))
	for _, comment := range prepared.Comments {
		f.addComment(comment.Start, comment.End)
	}
	cuts := splitPython(prepared.Text)
	err := f.buildTree(
		len(cuts)-1,
		func(i int) piece { return abridge(prepared.Text[:cuts[i+1]], cuts[i], len(f.Errors) == 0) },
	)
	if err != nil && len(f.Errors) > 0 {
		return fmt.Errorf("%w, and mend line %d: %s", err, f.LineAt(f.Errors[0].Offset), f.Errors[0].Message)
	}
	return err
}

func (f *File) buildPlain() error {
	text := []byte(f.Source + "\n") // Go's grammar wants the last statement ended
	if f.Language == audit.Shell {
		prepareShell(text)
	}
	if err := f.buildTree(1, func(int) piece { return piece{text: text} }); err != nil {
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
