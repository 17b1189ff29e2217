package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var possibleNone = &Rule{
	Name:      "possible-none",
	Category:  audit.Logic,
	Severity:  audit.Low,
	CWE:       476,
	Languages: python | script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a match, a lookup or an optional parameter that is used with no check for None.",
		Why:     "The code fails on the first input that does not match.",
		Example: `major = re.match(r"v(\d+)", tag).group(1)`,
		Instead: "found = re.match(r\"v(\\d+)\", tag)\nmajor = found.group(1) if found else \"0\"",
	},
	RunCall: func(p *Pass, call *Call) {
		if nothing := mayReturnNothing(p, call); nothing != "" {
			use := call.Node
			if !needsValue(use) {
				use = uncheckedUse(p, assignedName(use))
			}
			reportPossibleNone(p, use, nothing)
		}
	},
	On: []kind.Kind{kind.NoneLiteral},
	Run: func(p *Pass, none Node) {
		if name, value := namedValue(
			none.Parent(),
		); value == none && none.Parent().Is(kind.Assignment) &&
			isSetOnlyInLoops(name) {
			if use := uncheckedUse(p, name); !repeater(use).Exists() {
				reportPossibleNone(p, use, "None")
			}
		}
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		for _, parameter := range function.Parameters {
			if isOptional(parameter.Type) && !parameter.Variadic && len(bindingsOf(parameter.Target)) == 1 {
				// Under a condition, another argument may imply that it is set.
				if use := uncheckedUse(
					p,
					parameter.Target,
				); !isConditional(use) &&
					!nearest(use, ofKind(kind.BooleanOperator)).Exists() {
					reportPossibleNone(p, use, "None")
				}
			}
		}
	},
}

func reportPossibleNone(p *Pass, use Node, nothing string) {
	if use.Exists() && !isExpectedToRaise(use, "AttributeError", "TypeError") {
		p.Report(
			use,
			Note{
				Message: brief(use) + " may be " + nothing + " here",
				Fix:     "check for " + nothing + " first, or give a default",
			},
		)
	}
}

// mayReturnNothing returns the language's word for what a call gives when it finds nothing.
func mayReturnNothing(p *Pass, call *Call) string {
	switch {
	case p.family == script && call.Method == "match" && call.Arg(0).Is(kind.Regex),
		call.Method == "exec" && call.Receiver.Is(kind.Regex):
		return "null"
	case p.family == script && call.Method == "find" && call.Arg(0).IsFunction():
		return "undefined"
	case p.family == python && findsOrNone(p, call):
		return "None"
	}
	return ""
}

func findsOrNone(p *Pass, call *Call) bool {
	noDefault := func() bool {
		fallback := call.Argument(1, "default")
		return call.Arg(0).Exists() && (!fallback.Exists() || fallback.Is(kind.NoneLiteral))
	}
	switch call.Name {
	case "re.match", "re.search", "re.fullmatch":
		return canFailToMatch(call.Arg(0))
	case "re.compile().match", "re.compile().search", "re.compile().fullmatch":
		return call.Receiver.Exists() && canFailToMatch(callAt(origin(call.Receiver)).Arg(0))
	case "os.getenv", "os.environ.get", "flask.request.args.get", "flask.request.form.get", "flask.request.headers.get":
		return noDefault() && !isAskedBefore(p, call)
	case "next":
		return call.Arg(1).Is(kind.NoneLiteral)
	case "shutil.which":
		return true
	}
	switch verb := call.Method; verb {
	case "get":
		return noDefault() && p.typeOf(call.Receiver) == dictType && !isAskedBefore(p, call)
	case "fetchone":
		query, known := queryBefore(p, call).Constant()
		return known && hasWord(query, "where") && !strings.Contains(query, "(") // an aggregate always has a row
	case "find", "select_one":
		if hasAnyPrefix(call.Name, "xml.etree.ElementTree.", "lxml.etree.", "bs4.BeautifulSoup()") {
			return !strings.Contains(call.Name, ".text.")
		}
	}
	// Overloads and coroutines are left out.
	function := p.calledFunction(call)
	return function != nil && isOptional(function.Result) && !function.Async
}

// queryBefore returns the statement that a cursor last ran.
func queryBefore(p *Pass, fetch *Call) (query Node) {
	for _, use := range p.occurrencesAround(fetch.Receiver) {
		if run := methodCalledOn(use); run.Method == "execute" && use.Start() < fetch.Start() {
			query = run.Arg(0)
		}
	}
	return cmp.Or(query, callAt(origin(fetch.Receiver)).Arg(0))
}

func isOptional(annotation Node) bool {
	head, arguments := annotationParts(annotation)
	return head == "Optional" || head == "Union" && strings.HasSuffix(arguments, "None")
}

// isSetOnlyInLoops reports whether a local name keeps its first value if no loop runs.
func isSetOnlyInLoops(name Node) bool {
	bindings := bindingsOf(name)
	return len(bindings) > 1 && bindings[0].Name == name && name.Symbol().Scope.Kind == syntax.FunctionScope &&
		!slices.ContainsFunc(bindings[1:], func(b syntax.Binding) bool {
			loop := repeater(b.Name)
			return !loop.Is(kind.ForStatement) || loop.Field(field.Alternative).Exists()
		})
}

// canFailToMatch is false for a pattern that matches the empty string.
func canFailToMatch(pattern Node) bool {
	const longest = 200
	text, known := pattern.Constant()
	if !known || len(text) > longest {
		return true
	}
	matches, _ := regexp.MatchString(text, "")
	return !matches
}

// isAskedBefore reports whether the function has already looked for the key.
func isAskedBefore(p *Pass, lookup *Call) bool {
	return slices.ContainsFunc(p.occurrencesAround(lookup.Callee.Child(0)), func(use Node) bool {
		other := methodCalledOn(use).Node
		key, operator, _ := operation(consumer(use))
		return oneOf(operator, "in", "not in") && key.Text() == lookup.Arg(0).Text() || isIterated(use) ||
			other != lookup.Node && other.Text() == lookup.Text() && isTested(other)
	})
}

// needsValue reports whether the code around an expression fails on None.
func needsValue(n Node) bool {
	_, operator, _ := operation(consumer(n))
	return isDereferenced(n) || isIterated(n) || n.File().Language == audit.Python &&
		(oneOf(operator, "+", "-", "*", "/", "//") || isOrdering(operator) || oneOf(callTaking(n).Name, "int", "float", "len", "pathlib.Path", "open", "json.loads"))
}

// uncheckedUse returns the first use of a local name that needs a value, unless a check guards it.
func uncheckedUse(p *Pass, name Node) Node {
	uses := usesOf(name.Symbol())
	uses = uses[:min(len(uses), mostUses)]
	first := slices.IndexFunc(uses, needsValue)
	if first < 0 {
		return Node{}
	}
	for _, use := range uses {
		taker := callTaking(use)
		mayCheck := isDiscarded(taker.Node) && !isLogging(taker) && use.Start() < uses[first].Start()
		elsewhere := frameOf(use) != frameOf(uses[0]) ||
			name.Symbol().Scope.Kind == syntax.ModuleScope && frameOf(use).IsFunction()
		if mayCheck || elsewhere || isTested(use) && !needsValue(use) && p.guards(use, uses[first]) {
			return Node{}
		}
	}
	return uses[first]
}
