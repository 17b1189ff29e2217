package shell

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Statement is a statement of a shell script, as an exact parser reads it.
type Statement struct {
	*shell.Stmt
	// Base is the offset in File.Source that the statement's positions count from.
	Base int
}

// reader gathers the top-level statements of a script. Where the script does
// not parse, they are those of each line that parses by itself.
type reader struct {
	*syntax.File
	statements []Statement
	unparsed   audit.LineSet
}

func (dialect) Judge(b *syntax.Builder) error {
	r := reader{File: b.File}
	err := r.judge(b)
	b.KeepOwnTree(r.statements, r.unparsed)
	return err
}

// Read returns the statements of a Bash script up to its first error, which are those that would run.
func Read(script string) []Statement {
	r := reader{File: &syntax.File{Source: script}}
	_, _ = r.read(shell.LangBash, 0, len(script))
	return r.statements
}

// judge reads a script as Bash, and then as zsh or ksh if it shows signs of them.
func (r *reader) judge(b *syntax.Builder) error {
	variant := shell.LangBash
	if strings.Contains("\n"+r.Source, "\n@test ") {
		variant = shell.LangBats
	}
	read, err := r.read(variant, 0, len(r.Source))
	if err == nil || errors.Is(err, syntax.ErrLimit) {
		return err
	}
	first := r.LineText(1)
	foreign := errors.As(err, new(shell.LangError)) ||
		strings.HasPrefix(first, "#!") && (strings.Contains(first, "zsh") || strings.Contains(first, "ksh"))
	if foreign {
		for _, variant := range [...]shell.LangVariant{shell.LangZsh, shell.LangMirBSDKorn} {
			r.statements = nil
			if read, err = r.read(variant, 0, len(r.Source)); err == nil || errors.Is(err, syntax.ErrLimit) {
				return err
			}
		}
	}
	// The parser knows only part of zsh and ksh.
	var fault shell.ParseError
	if !foreign && errors.As(err, &fault) && !r.mayNotBeArithmetic(int(fault.Pos.Offset())) {
		b.AddError(int(fault.Pos.Offset()), fault.Text)
	}
	return r.readLines(r.LineAt(read))
}

// mayNotBeArithmetic is true where the parser expects a sum and Bash need not: it reads
// (( again as two subshells, and takes any text for the key of an associative array.
func (r *reader) mayNotBeArithmetic(offset int) bool {
	line := r.LineAt(offset)
	text := r.LineText(line)
	before, after := text[:min(offset-r.LineStart(line), len(text))], text[min(offset-r.LineStart(line), len(text)):]
	open := strings.LastIndexByte(before, '[')
	inKey := open >= 0 && !strings.ContainsAny(before[open:], " ]") && strings.Contains(after, "]")
	return inKey || strings.Contains(text, "((")
}

// readLines reads each command by itself, and notes those that do not parse so.
func (r *reader) readLines(from int) error {
	for first := from; first <= r.LineCount(); first++ {
		last := first
		for last < r.LineCount() && continuesCommand(r.LineText(last)) {
			last++
		}
		_, err := r.read(shell.LangBash, r.LineStart(first), r.LineStart(last+1))
		if errors.Is(err, syntax.ErrLimit) {
			return err
		}
		if err != nil {
			r.unparsed = append(r.unparsed, audit.LineRange{First: first, Last: last})
		}
		first = last
	}
	return nil
}

func continuesCommand(line string) bool {
	line = strings.TrimRight(line, " \t")
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "|") || strings.HasSuffix(line, "&&")
}

// shallowReader fails once its caller has recursed too far. The shell parser
// has no limit of its own, and a stack overflow would end the whole program.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if runtime.Callers(syntax.MaxTreeDepth, make([]uintptr, 1)) > 0 {
		return 0, syntax.ErrTooLong
	}
	return r.Reader.Read(into)
}

// read keeps the statements from start up to end or the first error, and returns where the last one ends.
func (r *reader) read(variant shell.LangVariant, start, end int) (int, error) {
	read, source := start, shallowReader{strings.NewReader(r.Source[start:end])}
	var failure error
	for statement, err := range shell.NewParser(shell.Variant(variant)).StmtsSeq(source) {
		// The parser may yield an error twice, even to a loop that has ended, which would panic.
		if failure = cmp.Or(failure, err); failure != nil {
			continue
		}
		r.statements = append(r.statements, Statement{statement, start})
		read = start + int(statement.End().Offset())
	}
	return read, failure
}
