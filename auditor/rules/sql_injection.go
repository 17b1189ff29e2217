package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var sqlInjection = &Rule{
	Name:      "sql-injection",
	Category:  audit.Security,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       89,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds SQL that is built from values by interpolation, +, % or format, and then run.",
		Why:     "Whoever chooses the value can rewrite the statement.",
		Example: "def find(db, name):\n    db.execute(f\"SELECT * FROM users WHERE name = '{name}'\")",
		Instead: "def find(db, name):\n    db.execute(\"SELECT * FROM users WHERE name = ?\", (name,))",
	},
	On: []kind.Kind{kind.ReturnStatement},
	Run: func(p *Pass, n Node) {
		// What is returned may only be shown, so it takes a quoted parameter, and is advice.
		if built := n.Child(0); strings.Contains(built.Quote(), "'") &&
			words.HasAnyPrefix(strings.TrimLeft(built.Quote(), "f\"`("), "SELECT ", "INSERT ", "UPDATE ", "DELETE ") {
			for _, h := range flow.TemplateOf(built).Holes {
				if strings.Count(h.Before, "'")%2 == 1 && flow.IsParameter(h.Value) &&
					!isSafeInSQL(p, h.Value, shape.LongestPath) {
					p.Report(built, injectionNote(h).doubted())
				}
			}
		}
	},
	RunCall: func(p *Pass, call *shape.Call) {
		statement := sqlArgument(call)
		if symbol := statement.Symbol(); symbol != nil {
			type examined *syntax.Symbol
			if firstTime(p, examined(symbol)) {
				checkSQLVariable(p, symbol)
			}
		} else if statement.Exists() {
			if built := flow.TemplateOf(statement); len(built.Holes) > 0 && startsAsSQL(built.Text) {
				checkSQLHoles(p, statement, built)
			}
		}
	},
}

func sqlArgument(call *shape.Call) Node {
	switch call.Method {
	case "execute", "executemany", "executescript", "exec_driver_sql", "raw", "text", "read_sql", "read_sql_query",
		"sql", "fetch", "fetchrow", "fetchval", "fetch_all", "fetch_one", "query", "prepare", "exec", "all", "run",
		"$queryRawUnsafe", "$executeRawUnsafe", "Query", "QueryRow", "Exec", "Prepare", "Raw":
		if call.Field(field.Arguments).Is(kind.TemplateString) { // a tag binds its values
			return Node{}
		}
		return cmp.Or(call.Arg(0), call.Keyword("sql"), call.Keyword("query")).Unwrap()
	case "QueryContext", "QueryRowContext", "ExecContext", "PrepareContext":
		return call.Arg(1).Unwrap()
	}
	return Node{}
}

func checkSQLVariable(p *Pass, symbol *syntax.Symbol) {
	isSQL := false
	for _, b := range symbol.Bindings {
		if b.Unpacked() || !b.Value.Exists() {
			continue
		}
		built := flow.TemplateOf(b.Value)
		if isSQL = isSQL || startsAsSQL(built.Text); isSQL {
			built.Holes = slices.DeleteFunc(built.Holes, func(h flow.Hole) bool { return h.Value.Symbol() == symbol })
			checkSQLHoles(p, b.Value, built)
		}
	}
}

// startsAsSQL wants a statement's first two keywords, since "select a file" is no SQL.
func startsAsSQL(text string) bool {
	const keywordsWithin = 1 << 10
	text = strings.TrimLeft(text, " \t\n(")
	text = text[:min(len(text), keywordsWithin)]
	first, rest := text, ""
	if space := strings.IndexAny(text, " \t\n"); space > 0 {
		first, rest = text[:space], text[space:]
	}
	switch strings.ToLower(first) {
	case "select": // a long list of columns may push the rest out of reach
		return words.Has(rest, "from") || len(text) == keywordsWithin
	case "delete":
		return words.Has(rest, "from")
	case "insert", "replace", "merge":
		return words.Has(rest, "into")
	case "update":
		return words.Has(rest, "set")
	case "with":
		return words.Has(rest, "select")
	case "create", "drop", "alter", "truncate":
		return words.Has(rest, "table", "index", "view", "database", "schema", "user")
	}
	return strings.EqualFold(first, "pragma")
}

func injectionNote(h flow.Hole) Note {
	return Note{Message: shape.Brief(h.Value) + " is placed in the SQL as text", Fix: "pass it as a bound parameter"}
}

// checkSQLHoles reports the worst of the values in one statement.
func checkSQLHoles(p *Pass, at Node, built flow.Template) {
	var worst Note
	for _, h := range built.Holes {
		if isSafeInSQL(p, h.Value, shape.LongestPath) {
			continue
		}
		note := injectionNote(h)
		requested := p.FromRequest(h.Value)
		switch {
		case !takesSQLValue(h.Before) && !requested:
			// A name cannot be bound, and is mostly the program's own.
			note.Fix, note.Advice, note.Severity = "check it against a fixed list of names first", true, audit.Low
		case !requested && !flow.IsParameter(shape.PathRoot(h.Value)) || words.OneOf(shape.PathRoot(h.Value).Text(), "self", "cls"):
			note.Advice, note.Severity = true, audit.Medium
		default:
			note.Severity = audit.High
		}
		if worst.Message == "" || note.Severity.Rank() < worst.Severity.Rank() {
			worst = note
		}
	}
	if worst.Message != "" {
		p.Report(at, worst)
	}
}

// takesSQLValue reports whether what follows this much of a statement is a value, which could have been bound.
func takesSQLValue(before string) bool {
	if words.Has(before[:min(len(before), len("pragma"))], "pragma", "alter", "create") { // which bind nothing
		return false
	}
	before = strings.TrimRight(before, " \n\t")
	last := before[strings.LastIndexAny(before, " \n\t")+1:]
	return strings.Count(before, "'")%2 == 1 || strings.EqualFold(last, "like") ||
		strings.TrimRight(last, "=<>") != last
}

// isSafeInSQL reports whether a value is a number, is made of the program's own literals, or has been checked or quoted.
func isSafeInSQL(p *Pass, n Node, depth int) bool {
	n = n.Unwrap()
	safe := func(part Node) bool { return isSafeInSQL(p, part, depth-1) }
	unsafe := func(part Node) bool { return !safe(part) }
	known := p.TypeOf(n)
	switch {
	case depth == 0:
		return false
	case shape.IsScalar(n),
		known == flow.IntegerType,
		known == flow.FloatType,
		p.ElementType(n) == flow.IntegerType,
		words.IsConstantName(shape.LastName(n)) &&
			!n.Is(shape.IndexKinds...):
		return true
	case n.Is(kind.Identifier):
		return isSafeVariableInSQL(p, n)
	case shape.IsCall(n):
		return isSafeCallInSQL(shape.CallAt(n), safe)
	case n.Is(kind.ConditionalExpression):
		return safe(n.Child(0)) && safe(n.Child(2))
	case n.Is(kind.TernaryExpression):
		return safe(n.Child(1)) && safe(n.Child(2))
	case n.Is(shape.IndexKinds...), shape.IsComprehension(n), n.Is(kind.Interpolation, kind.TemplateSubstitution):
		return safe(n.Child(0))
	case n.Is(kind.Pair, kind.ArrowFunction):
		return safe(n.LastChild())
	case n.Is(kind.BinaryOperator) && n.HasToken("*"):
		return safe(n.Child(0)) || shape.IsString(n.Child(1))
	case shape.IsString(n),
		n.Is(kind.List, kind.Tuple, kind.Set, kind.Dictionary, kind.Array, kind.Object),
		n.Is(shape.BinaryKinds...):
		return !shape.AnyChild(n, unsafe)
	}
	return n.Is(kind.StringStart, kind.StringContent, kind.StringEnd, kind.StringFragment, kind.EscapeSequence) ||
		shape.LastName(n) == "value" && flow.IsClosedChoice(n.Child(0)) || p.IsVetted(n)
}

func isSafeCallInSQL(call shape.Call, safe func(Node) bool) bool {
	switch verb := call.Method; verb {
	case "replace": // doubling the quotes is how a name is escaped
		return words.OneOf(call.Arg(1).Text(), `'""'`, `"''"`)
	case "Number", "parseInt", "Itoa", "isoformat", "Repeat":
		return true
	case "join", "Join":
		return safe(cmp.Or(call.Receiver, call.Arg(0))) && (!call.Arg(0).Exists() || safe(call.Arg(0))) ||
			call.Name == "strings.Join" && safe(call.Arg(0))
	case "map", "fill", "str":
		return safe(cmp.Or(call.Arg(1), call.Arg(0)))
	case "get", "upper", "lower", "keys":
		return safe(call.Receiver)
	}
	return words.Has(call.Method, "quote", "escape", "sanitize", "identifier", "validate", "placeholders", "safe")
}

func isSafeVariableInSQL(p *Pass, name Node) bool {
	type safeVariable *syntax.Symbol
	if name.Symbol() == nil {
		return false
	}
	return flow.Follow(p.Facts, safeVariable(name.Symbol()), func() bool {
		if p.IsVetted(name) || words.Has(name.Text(), "placeholders") {
			return true
		}
		given := slices.ContainsFunc(flow.BindingsOf(name), func(b syntax.Binding) bool {
			if b.Kind == syntax.BindParameter {
				return !strings.Contains(b.Type.Text(), "Literal") &&
					!strings.Contains(flow.Origin(b.Type.Child(0)).Text(), "Literal[")
			}
			return !isSafeInSQL(p, b.Value, shape.LongestPath)
		})
		return !given && !slices.ContainsFunc(flow.UsesOf(name.Symbol()), func(use Node) bool {
			added := shape.MethodCalledOn(use)
			return words.OneOf(added.Method, "append", "push", "extend") &&
				!isSafeInSQL(p, added.Arg(0), shape.LongestPath)
		})
	})
}
