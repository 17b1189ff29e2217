package syntax

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// dialect is all that the binder and the resolver need to know about a language.
type dialect struct {
	grammar treesitter.Grammar
	// bind declares the scopes and names that one node introduces.
	bind func(*binder, Node)
	// global qualifies a name that the file does not bind.
	global func(name string) string
	// member qualifies an attribute of a qualified name.
	member func(owner, name string) string
	// called returns the result of a function that looks up or passes on a
	// module, an attribute or a callable, and nil for any other.
	called func(r *resolver, name string, call Call) []value
	// indexed is the same for owner[key].
	indexed func(r *resolver, owner, key string, at Node) []value

	hoistsImports   bool
	declaresInOrder bool // a name is visible only after its declaration
}

func dialectOf(language audit.Language) (dialect, bool) {
	plain := dialect{
		grammar: treesitter.Bash,
		bind:    func(*binder, Node) {},
		global:  func(name string) string { return name },
		member:  func(owner, name string) string { return owner + "." + name },
		called:  func(*resolver, string, Call) []value { return nil },
		indexed: func(*resolver, string, string, Node) []value { return nil },
	}
	script := dialect{
		bind: bindJavaScript, global: scriptGlobal, member: scriptMember, called: scriptCalled, indexed: scriptIndexed,
		hoistsImports: true,
	}
	switch language {
	case audit.Python:
		return dialect{
			grammar: treesitter.Python,
			bind:    bindPython,
			global:  pythonGlobal,
			member:  pythonMember,
			called:  pythonCalled,
			indexed: pythonIndexed,
		}, true
	case audit.JavaScript:
		script.grammar = treesitter.JavaScript
		return script, true
	case audit.TypeScript:
		script.grammar = treesitter.TypeScript
		return script, true
	case audit.TSX:
		script.grammar = treesitter.TSX
		return script, true
	case audit.Go:
		plain.grammar, plain.bind, plain.global, plain.called = treesitter.Go, bindGo, goGlobal, goCalled
		plain.hoistsImports, plain.declaresInOrder = true, true
		return plain, true
	}
	return plain, language == audit.Shell
}

// goGlobal reads a snippet that leaves out its imports as its author means it.
func goGlobal(name string) string {
	switch name {
	case "exec", "signal":
		return "os/" + name
	case "http", "url":
		return "net/" + name
	}
	return name
}

func goCalled(r *resolver, name string, call Call) []value {
	if name == "new" {
		return r.instances(r.values(call.Arg(0)))
	}
	return nil
}
