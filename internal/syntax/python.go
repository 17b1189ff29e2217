package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/pylex"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Python returns Python's dialect.
func Python() Dialect { return pythonDialect{} }

type pythonDialect struct{}

func (pythonDialect) traits() traits {
	return traits{language: audit.Python, grammar: treesitter.Python, normalizesNames: true, namesItsCoding: true}
}

func (pythonDialect) bind(b *binder, n Node) { bindPython(b, n) }

// judge has nothing left to do: the lexical pass found the errors before the tree was built.
func (pythonDialect) judge(*File) error { return nil }

// exports knows the names that standard modules share with a dangerous callable,
// where it matters which of two star imports came last.
func (pythonDialect) exports(module, name string) bool {
	var names string
	switch module {
	case "os":
		names = "system popen execl execle execlp execlpe execv execve execvp execvpe spawnl spawnle spawnv spawnve"
	case "subprocess":
		names = "run call check_call check_output Popen getoutput getstatusoutput"
	case "platform":
		names = "system"
	case "asyncio", "cProfile", "profile", "pdb":
		names = "run"
	case "unittest.mock":
		names = "call"
	case "itertools", "numpy":
		names = "repeat"
	case "threading":
		names = "Timer"
	case "timeit":
		names = "timeit repeat Timer"
	case "pty":
		names = "spawn"
	case "builtins":
		names = "eval exec"
	}
	return slices.Contains(strings.Fields(names), name)
}
func (pythonDialect) build(f *File) error {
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
	parse := treesitter.Python.Parse
	if len(f.Errors) == 0 {
		parse = pythonPhrases.parse
	}
	err := f.buildTree(
		len(cuts)-1,
		func(i int) piece { return abridge(prepared.Text[:cuts[i+1]], cuts[i], len(f.Errors) == 0) },
		parse,
	)
	if err != nil && len(f.Errors) > 0 {
		return fmt.Errorf("%w, and mend line %d: %s", err, f.LineAt(f.Errors[0].Offset), f.Errors[0].Message)
	}
	return err
}
