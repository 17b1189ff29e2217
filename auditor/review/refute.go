package review

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// A refutation is a thing that models often allege, and how the tree disproves it.
// Each holds only where the tree is sure. Anything else is left to the second look.
type refutation struct {
	alleges *regexp.Regexp
	// disproves gets the pattern's first group that matched, if any.
	disproves func(at site, name string) bool
}

// site is the code at a claim's quote.
type site struct {
	file    *syntax.File
	problem string
	// nodes are those that start on the quoted line, outer ones first.
	nodes []syntax.Node
}

var refutations = sync.OnceValue(func() []refutation {
	const name = "['\"`]?(\\w+)(?:\\(\\))?['\"`]?"
	const noun = `(?:variable|name|function|module|class|package)`
	pattern := func(text string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + text) }
	return []refutation{
		{pattern(`syntax ?error|invalid syntax|indentation ?error|missing (?:a )?(?:colon|semicolon)\b`), parses},
		{
			pattern(name + `(?: ` + noun + `)? (?:is|was) (?:not|never) (?:defined|imported|declared)` +
				`|undefined ` + noun + ` ` + name + `|missing import (?:of |for )?` + name),
			isDeclared,
		},
		{
			pattern(name + `(?: ` + noun + `)? is (?:never used|unused)` +
				`|unused (?:import|parameter|` + noun + `) ` + name),
			isUsed,
		},
		{pattern(`(?:not|never) (?:\w+ )?(?:closed?|released?)\b|(?:resource|file|handle) leak`), isManaged},
		{pattern(`divi\w+ by (?:zero|0)|zerodivision`), dividesByLiterals},
		{pattern(`(?:no|missing|without|lacks) (?:an? )?timeout`), passesTimeout},
		{pattern(`sql injection`), queriesConstant},
		{pattern(`bare ['"` + "`" + `]?except`), namesItsException},
		{pattern(`mutable default`), hasPlainDefaults},
	}
})

func refutes(alleged claim, at line) bool {
	if at.sheet.File == nil || alleged.Requirement != "" {
		return false
	}
	here := site{file: at.sheet.File, problem: strings.ToLower(alleged.Problem)}
	here.file.Root().Walk(func(node syntax.Node) bool {
		if node.Line() == at.number {
			here.nodes = append(here.nodes, node)
		}
		return node.Line() <= at.number && node.EndLine() >= at.number
	})
	return slices.ContainsFunc(refutations(), func(one refutation) bool {
		groups := one.alleges.FindStringSubmatch(alleged.Problem)
		return groups != nil && one.disproves(here, strings.Join(groups[1:], ""))
	})
}

// all reports whether the line has a node that is picked, and each of those holds.
func (s site) all(picked, holds func(syntax.Node) bool) bool {
	return slices.ContainsFunc(s.nodes, picked) &&
		!slices.ContainsFunc(s.nodes, func(node syntax.Node) bool { return picked(node) && !holds(node) })
}

func ofKind(kinds ...kind.Kind) func(syntax.Node) bool {
	return func(node syntax.Node) bool { return node.Is(kinds...) }
}

// parses leaves alone the syntax of a language inside a string.
func parses(at site, _ string) bool {
	return !slices.ContainsFunc([]string{"sql", "query", "regex", "regular exp", "json", "pattern"},
		func(word string) bool { return strings.Contains(at.problem, word) })
}

// isDeclared does not vouch for a variable, which may be unset on some path.
func isDeclared(at site, name string) bool {
	symbol := at.symbol(name)
	certain := []syntax.BindingKind{
		syntax.BindImport, syntax.BindParameter, syntax.BindFunction, syntax.BindClass, syntax.BindType,
	}
	return symbol != nil && slices.Contains(certain, symbol.Bindings[0].Kind)
}

func isUsed(at site, name string) bool {
	symbol := at.symbol(name)
	return symbol != nil && len(symbol.Uses) > 0 && len(symbol.Bindings) == 1
}

func (s site) symbol(name string) *syntax.Symbol {
	if len(s.nodes) == 0 {
		return nil
	}
	return s.nodes[len(s.nodes)-1].Scope().Lookup(name)
}

// isManaged is for files and locks. A with block does not close a database connection.
func isManaged(at site, _ string) bool {
	return at.all(ofKind(kind.WithItem), func(item syntax.Node) bool {
		value := item.Field(field.Value)
		if value.Is(kind.AsPattern) {
			value = value.Child(0)
		}
		callee := value.Field(field.Function).Text()
		return callee == "open" || strings.HasSuffix(callee, ".open") ||
			(callee == "" && strings.HasSuffix(strings.ToLower(value.Text()), "lock"))
	})
}

func dividesByLiterals(at site, _ string) bool {
	divides := func(node syntax.Node) bool {
		return slices.Contains([]string{"/", "//", "%"}, strings.TrimSuffix(node.Field(field.Operator).Text(), "="))
	}
	return at.all(divides, func(node syntax.Node) bool {
		divisor := node.Field(field.Right).Unwrap()
		return divisor.Is(kind.Integer, kind.Float, kind.Number, kind.IntLiteral, kind.FloatLiteral) &&
			strings.ContainsAny(divisor.Text(), "123456789")
	})
}

func passesTimeout(at site, _ string) bool {
	return slices.ContainsFunc(at.nodes, func(node syntax.Node) bool {
		call, _ := node.AsCall()
		timeout := call.Keyword("timeout")
		return timeout.Exists() && !timeout.Is(kind.NoneLiteral, kind.Null, kind.Undefined)
	})
}

func queriesConstant(at site, _ string) bool {
	queries := func(node syntax.Node) bool {
		callee := strings.ToLower(node.Field(field.Function).Text())
		method := callee[strings.LastIndex(callee, ".")+1:]
		return words.OneOf(method, "execute", "executemany", "exec", "query", "queryrow")
	}
	return at.all(queries, func(node syntax.Node) bool {
		call, _ := node.AsCall()
		_, constant := call.Arg(0).Constant()
		return constant
	})
}

func namesItsException(at site, _ string) bool {
	return at.all(ofKind(kind.ExceptClause), func(clause syntax.Node) bool {
		caught := clause.Child(0)
		return !caught.Is(kind.Block) && !strings.HasPrefix(caught.Text(), "Exception") &&
			!strings.HasPrefix(caught.Text(), "BaseException")
	})
}

func hasPlainDefaults(at site, _ string) bool {
	return at.all(ofKind(kind.Parameters), func(list syntax.Node) bool {
		for parameter := range list.Children() {
			value := parameter.Field(field.Value)
			if value.Exists() &&
				!value.Is(kind.NoneLiteral, kind.True, kind.False, kind.Integer, kind.Float, kind.String) {
				return false
			}
		}
		return true
	})
}
