package syntax

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	shell "mvdan.cc/sh/v3/syntax"
)

// ShellStatement is a statement of a shell script, as an exact parser reads it.
type ShellStatement struct {
	*shell.Stmt
	// Base is the offset in File.Source that the statement's positions count from.
	Base int
}

// ShellStatements returns the top-level statements of a shell script. Where the
// script does not parse, it returns those of each line that parses by itself.
func (f *File) ShellStatements() []ShellStatement { return f.shellStatements }

// ReadShell returns the statements of a Bash script up to its first error, which are those that would run.
func ReadShell(script string) []ShellStatement {
	f := File{Source: script}
	_, _ = f.readShell(shell.LangBash, 0, len(script))
	return f.shellStatements
}

// judgeShell reads a script as Bash, and then as zsh or ksh if it shows signs of them.
func (f *File) judgeShell() error {
	variant := shell.LangBash
	if strings.Contains("\n"+f.Source, "\n@test ") {
		variant = shell.LangBats
	}
	read, err := f.readShell(variant, 0, len(f.Source))
	if err == nil || errors.Is(err, ErrLimit) {
		return err
	}
	first := f.LineText(1)
	foreign := errors.As(err, new(shell.LangError)) ||
		strings.HasPrefix(first, "#!") && (strings.Contains(first, "zsh") || strings.Contains(first, "ksh"))
	if foreign {
		for _, variant := range [...]shell.LangVariant{shell.LangZsh, shell.LangMirBSDKorn} {
			f.shellStatements = nil
			if read, err = f.readShell(variant, 0, len(f.Source)); err == nil || errors.Is(err, ErrLimit) {
				return err
			}
		}
	}
	// The parser knows only part of zsh and ksh, and where arithmetic fails
	// Bash reads (( again as two subshells.
	var fault shell.ParseError
	if !foreign && errors.As(err, &fault) && !strings.Contains(f.LineText(f.LineAt(int(fault.Pos.Offset()))), "((") {
		f.addError(int(fault.Pos.Offset()), fault.Text)
	}
	return f.readShellLines(f.LineAt(read))
}

// readShellLines reads each command by itself, and notes those that do not parse so.
func (f *File) readShellLines(from int) error {
	for first := from; first <= f.LineCount(); first++ {
		last := first
		for last < f.LineCount() && continuesCommand(f.LineText(last)) {
			last++
		}
		_, err := f.readShell(shell.LangBash, f.LineStart(first), f.LineStart(last+1))
		if errors.Is(err, ErrLimit) {
			return err
		}
		if err != nil {
			f.unparsed = append(f.unparsed, audit.LineRange{First: first, Last: last})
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
	if runtime.Callers(maxTreeDepth, make([]uintptr, 1)) > 0 {
		return 0, errTooLong
	}
	return r.Reader.Read(into)
}

// readShell keeps the statements from start up to end or the first error, and returns where the last one ends.
func (f *File) readShell(variant shell.LangVariant, start, end int) (int, error) {
	read, source := start, shallowReader{strings.NewReader(f.Source[start:end])}
	var failure error
	for statement, err := range shell.NewParser(shell.Variant(variant)).StmtsSeq(source) {
		// The parser may yield an error twice, even to a loop that has ended, which would panic.
		if failure = cmp.Or(failure, err); failure != nil {
			continue
		}
		f.shellStatements = append(f.shellStatements, ShellStatement{statement, start})
		read = start + int(statement.End().Offset())
	}
	return read, failure
}
