package syntax

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Shell returns the dialect of Bash and its relatives. It binds no names.
func Shell() Dialect { return shellDialect{} }

type shellDialect struct{ plainNames }

func (shellDialect) traits() traits {
	return traits{language: audit.Shell, grammar: treesitter.Bash, readsOwnTree: true}
}

func (shellDialect) build(f *File) error {
	text := []byte(f.Source + "\n")
	prepareShell(text)
	return f.buildWhole(text)
}

func (shellDialect) judge(f *File) error                    { return f.judgeShell() }
func (shellDialect) bind(*binder, Node)                     {}
func (shellDialect) global(name string) string              { return name }
func (shellDialect) called(*resolver, string, Call) []value { return nil }
