package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
			hasAnyPrefix(strings.TrimLeft(built.Quote(), "f\"`("), "SELECT ", "INSERT ", "UPDATE ", "DELETE ") {
			for _, h := range templateOf(built).holes {
				if strings.Count(h.before, "'")%2 == 1 && isParameter(h.value) &&
					!isSafeInSQL(p, h.value, longestPath) {
					p.Report(built, injectionNote(h).doubted())
				}
			}
		}
	},
	RunCall: func(p *Pass, call *Call) {
		statement := sqlArgument(call)
		if symbol := statement.Symbol(); symbol != nil {
			type examined *syntax.Symbol
			if firstTime(p, examined(symbol)) {
				checkSQLVariable(p, symbol)
			}
		} else if statement.Exists() {
			if built := templateOf(statement); len(built.holes) > 0 && startsAsSQL(built.text) {
				checkSQLHoles(p, statement, built)
			}
		}
	},
}

func sqlArgument(call *Call) Node {
	switch call.Method {
	case "execute",
		"executemany",
		"executescript",
		"exec_driver_sql",
		"raw",
		"text",
		"read_sql",
		"read_sql_query",
		"sql",
		"fetch",
		"fetchrow",
		"fetchval",
		"fetch_all",
		"fetch_one",
		"query",
		"prepare",
		"exec",
		"all",
		"run",
		"$queryRawUnsafe",
		"$executeRawUnsafe",
		"Query",
		"QueryRow",
		"Exec",
		"Prepare",
		"Raw":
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
		built := templateOf(b.Value)
		if isSQL = isSQL || startsAsSQL(built.text); isSQL {
			built.holes = slices.DeleteFunc(built.holes, func(h hole) bool { return h.value.Symbol() == symbol })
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
		return hasWord(rest, "from") || len(text) == keywordsWithin
	case "delete":
		return hasWord(rest, "from")
	case "insert", "replace", "merge":
		return hasWord(rest, "into")
	case "update":
		return hasWord(rest, "set")
	case "with":
		return hasWord(rest, "select")
	case "create", "drop", "alter", "truncate":
		return hasWord(rest, "table", "index", "view", "database", "schema", "user")
	}
	return strings.EqualFold(first, "pragma")
}

func injectionNote(h hole) Note {
	return Note{Message: brief(h.value) + " is placed in the SQL as text", Fix: "pass it as a bound parameter"}
}

// checkSQLHoles reports the worst of the values in one statement.
func checkSQLHoles(p *Pass, at Node, built template) {
	var worst Note
	for _, h := range built.holes {
		if isSafeInSQL(p, h.value, longestPath) {
			continue
		}
		note := injectionNote(h)
		requested := p.fromRequest(h.value)
		switch {
		case !takesSQLValue(h.before) && !requested:
			// A name cannot be bound, and is mostly the program's own.
			note.Fix, note.Advice, note.Severity = "check it against a fixed list of names first", true, audit.Low
		case !requested && !isParameter(pathRoot(h.value)) || oneOf(pathRoot(h.value).Text(), "self", "cls"):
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
	if hasWord(before[:min(len(before), len("pragma"))], "pragma", "alter", "create") { // which bind nothing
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
	known := p.typeOf(n)
	switch {
	case depth == 0:
		return false
	case isScalar(n),
		known == integerType,
		known == floatType,
		p.elementType(n) == integerType,
		isConstantName(lastName(n)) &&
			!n.Is(indexKinds...):
		return true
	case n.Is(kind.Identifier):
		return isSafeVariableInSQL(p, n)
	case isCall(n):
		return isSafeCallInSQL(callAt(n), safe)
	case n.Is(kind.ConditionalExpression):
		return safe(n.Child(0)) && safe(n.Child(2))
	case n.Is(kind.TernaryExpression):
		return safe(n.Child(1)) && safe(n.Child(2))
	case n.Is(indexKinds...), isComprehension(n), n.Is(kind.Interpolation, kind.TemplateSubstitution):
		return safe(n.Child(0))
	case n.Is(kind.Pair, kind.ArrowFunction):
		return safe(n.LastChild())
	case n.Is(kind.BinaryOperator) && n.HasToken("*"):
		return safe(n.Child(0)) || isString(n.Child(1))
	case isString(n),
		n.Is(kind.List, kind.Tuple, kind.Set, kind.Dictionary, kind.Array, kind.Object),
		n.Is(binaryKinds...):
		return !anyChild(n, unsafe)
	}
	return n.Is(kind.StringStart, kind.StringContent, kind.StringEnd, kind.StringFragment, kind.EscapeSequence) ||
		lastName(n) == "value" && isClosedChoice(n.Child(0)) || p.isVetted(n)
}

func isSafeCallInSQL(call Call, safe func(Node) bool) bool {
	switch verb := call.Method; verb {
	case "replace": // doubling the quotes is how a name is escaped
		return oneOf(call.Arg(1).Text(), `'""'`, `"''"`)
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
	return hasWord(call.Method, "quote", "escape", "sanitize", "identifier", "validate", "placeholders", "safe")
}

func isSafeVariableInSQL(p *Pass, name Node) bool {
	type safeVariable *syntax.Symbol
	if name.Symbol() == nil {
		return false
	}
	return follow(p, safeVariable(name.Symbol()), func() bool {
		if p.isVetted(name) || hasWord(name.Text(), "placeholders") {
			return true
		}
		given := slices.ContainsFunc(bindingsOf(name), func(b syntax.Binding) bool {
			if b.Kind == syntax.BindParameter {
				return !strings.Contains(b.Type.Text(), "Literal") &&
					!strings.Contains(origin(b.Type.Child(0)).Text(), "Literal[")
			}
			return !isSafeInSQL(p, b.Value, longestPath)
		})
		return !given && !slices.ContainsFunc(usesOf(name.Symbol()), func(use Node) bool {
			added := methodCalledOn(use)
			return oneOf(added.Method, "append", "push", "extend") && !isSafeInSQL(p, added.Arg(0), longestPath)
		})
	})
}
