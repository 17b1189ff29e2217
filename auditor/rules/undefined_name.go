package rules

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/words"
)

var undefinedName = &Rule{
	Name:      "undefined-name",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       457,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds names that nothing defines or imports. It is quiet where a star import or globals() could " +
			"supply " +
			"them, and gives advice on names that a host such as Databricks or SCons provides.",
		Why:     "The line raises NameError whenever it runs.",
		Example: "text = json.dumps([1, 2])",
		Instead: "import json\n\ntext = json.dumps([1, 2])",
	},
	RunFile: func(p *Pass) {
		for _, n := range p.File.Unbound() {
			name := n.Identifier()
			if isProvidedName(name) || secrets.HoldsMask(name) || mayBeStarImported(p, name) ||
				p.view().Tricks().AnyGlobal ||
				p.view().Tricks().Assigned[name] && assignsBuiltins(p) ||
				p.mayBeBoundUnread(name) ||
				p.projectAdds("builtins", name) {
				continue
			}
			note := Note{
				Message: name + " is not defined",
				Fix:     undefinedNameFix(p, n, name),
				Advice:  isHostedName(p.Path, name) || uses.IsUnevaluatedAnnotation(p.Facts, n),
			}
			if mayBeForPython2(p, name) {
				note = note.doubted()
			}
			p.reportFailure(n, "NameError", note)
		}
	},
}

// isProvidedName is true of the names that need no definition.
func isProvidedName(name string) bool {
	if _, ok := stdlib.Builtin(name); ok {
		return true
	}
	switch name {
	case "_", // gettext.install and the interactive prompt
		"display", "get_ipython", "In", "Out", // IPython
		"reveal_type", "reveal_locals", // type checkers
		"_IncompleteInputError":
		return true
	}
	// Interpreters, compilers and installers each add some of these.
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// isHostedName is true where a tool runs the file with names of its own.
func isHostedName(path, name string) bool {
	switch name {
	case "spark", "sc", "sqlContext", "dbutils", "displayHTML", "snakemake", "get_config", "profile", "ngettext":
		return true
	}
	base := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.HasPrefix(base, "scons") || base == "conf.py" && name == "tags" ||
		strings.HasSuffix(base, "_config.py") && name == "c"
}

// mayBeForPython2 is true of Python 2's built-ins in a file that asks which Python it is on.
func mayBeForPython2(p *Pass, name string) bool {
	type key struct{}
	return words.OneOf(name, "unicode", "unichr", "basestring", "long", "xrange", "raw_input", "cmp", "buffer",
		"reload", "execfile") &&
		memo(p, key{}, func() bool {
			return words.ContainsAny(p.File.Source, "version_info[0]", "version_info.major", "PY2", "PY3",
				"str is not bytes", "str is bytes")
		})
}

func assignsBuiltins(p *Pass) bool {
	type key struct{}
	return memo(p, key{}, func() bool { return words.Contains(p.File.Source, "builtins") })
}

func mayBeStarImported(p *Pass, name string) bool {
	const mostRead = 16
	stars := p.File.Module().StarImports
	return len(stars) > mostRead || slices.ContainsFunc(stars, func(path string) bool {
		module, _ := stdlib.Import(path)
		_, presence := module.Member(name)
		return presence != stdlib.Absent || uses.MayBeOwnModule(p.Facts, module.Package())
	})
}

func undefinedNameFix(p *Pass, n syntax.Node, name string) string {
	if right := pythonNameFor(name); right != "" {
		return "write " + right
	}
	if n.Role() == field.Object && stdlib.IsStandard(name) {
		return "add `import " + name + "`, or define " + name
	}
	if likely := p.didYouMean(name, visibleNames(n.Scope())); likely != "" {
		return spelling.Suggest(likely, "")
	}
	if home := uses.StandardHomeOf(name); home != "" {
		return fmt.Sprintf("add `from %s import %s`, or define %[2]s", home, name)
	}
	return "define or import " + name + ", and send the whole file"
}

func visibleNames(innermost *syntax.Scope) iter.Seq[string] {
	return func(yield func(string) bool) {
		for scope := innermost; scope != nil; scope = scope.Parent {
			if scope != innermost && scope.Kind == syntax.ClassScope {
				continue
			}
			for _, symbol := range scope.Symbols {
				if !yield(symbol.Name) {
					return
				}
			}
		}
	}
}

// pythonNameFor translates a name from Python 2 or another language.
func pythonNameFor(name string) string {
	switch name {
	case "true":
		return "True"
	case "false":
		return "False"
	case "null", "nil", "none", "undefined":
		return "None"
	case "this":
		return "self"
	case "xrange":
		return "range"
	case "unicode", "basestring":
		return "str"
	case "long":
		return "int"
	case "raw_input":
		return "input"
	}
	return ""
}
