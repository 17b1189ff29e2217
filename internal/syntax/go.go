package syntax

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Go returns Go's dialect.
func Go() Dialect { return goDialect{} }

type goDialect struct{ plainNames }

func (goDialect) traits() traits {
	return traits{language: audit.Go, grammar: treesitter.Go, hoistsImports: true, declaresInOrder: true}
}

// build ends the last statement, as the grammar wants.
func (goDialect) build(f *File) error { return f.buildWhole([]byte(f.Source + "\n")) }

func (goDialect) judge(f *File) error {
	f.judgeGo()
	return nil
}

func (goDialect) bind(b *binder, n Node) { bindGo(b, n) }

// global reads a snippet that leaves out its imports as its author means it.
func (goDialect) global(name string) string {
	switch name {
	case "exec", "signal":
		return "os/" + name
	case "http", "url":
		return "net/" + name
	}
	return name
}

func (goDialect) called(r *resolver, name string, call Call) []value {
	if name == "new" {
		return r.instances(r.values(call.Arg(0)))
	}
	return nil
}
