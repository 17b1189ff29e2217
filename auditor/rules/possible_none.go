package rules

import (
	"cmp"
	"regexp"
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
	RunCall: func(p *Pass, call *shape.Call) {
		if nothing := mayReturnNothing(p, call); nothing != "" {
			use := call.Node
			if !needsValue(use) {
				use = uncheckedUse(p, flow.AssignedName(use))
			}
			reportPossibleNone(p, use, nothing)
		}
	},
	On: []kind.Kind{kind.NoneLiteral},
	Run: func(p *Pass, none Node) {
		name, value := shape.NamedValue(none.Parent())
		if value == none && none.Parent().Is(kind.Assignment) &&
			isSetOnlyInLoops(name) {
			if use := uncheckedUse(p, name); !flow.Repeater(use).Exists() {
				reportPossibleNone(p, use, "None")
			}
		}
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		for _, parameter := range function.Parameters {
			if isOptional(parameter.Type) && !parameter.Variadic && len(flow.BindingsOf(parameter.Target)) == 1 {
				// Under a condition, another argument may imply that it is set.
				use := uncheckedUse(p, parameter.Target)
				if !flow.IsConditional(use) &&
					!shape.Nearest(use, shape.OfKind(kind.BooleanOperator)).Exists() {
					reportPossibleNone(p, use, "None")
				}
			}
		}
	},
}

func reportPossibleNone(p *Pass, use Node, nothing string) {
	if use.Exists() && !flow.IsExpectedToRaise(use, "AttributeError", "TypeError") {
		p.Report(
			use,
			Note{
				Message: shape.Brief(use) + " may be " + nothing + " here",
				Fix:     "check for " + nothing + " first, or give a default",
			},
		)
	}
}

// mayReturnNothing returns the language's word for what a call gives when it finds nothing.
func mayReturnNothing(p *Pass, call *shape.Call) string {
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

func findsOrNone(p *Pass, call *shape.Call) bool {
	noDefault := func() bool {
		fallback := call.Argument(1, "default")
		return call.Arg(0).Exists() && (!fallback.Exists() || fallback.Is(kind.NoneLiteral))
	}
	switch call.Name {
	case "re.match", "re.search", "re.fullmatch":
		return canFailToMatch(call.Arg(0))
	case "re.compile().match", "re.compile().search", "re.compile().fullmatch":
		return call.Receiver.Exists() && canFailToMatch(shape.CallAt(flow.Origin(call.Receiver)).Arg(0))
	case "os.getenv", "os.environ.get", "flask.request.args.get", "flask.request.form.get", "flask.request.headers.get":
		return noDefault() && !isAskedBefore(p, call)
	case "next":
		return call.Arg(1).Is(kind.NoneLiteral)
	case "shutil.which":
		return true
	}
	switch verb := call.Method; verb {
	case "get":
		return noDefault() && p.TypeOf(call.Receiver) == flow.DictType && !isAskedBefore(p, call)
	case "fetchone":
		query, known := queryBefore(p, call).Constant()
		return known && words.Has(query, "where") && !strings.Contains(query, "(") // an aggregate always has a row
	case "find", "select_one":
		if words.HasAnyPrefix(call.Name, "xml.etree.ElementTree.", "lxml.etree.", "bs4.BeautifulSoup()") {
			return !strings.Contains(call.Name, ".text.")
		}
	}
	// Overloads and coroutines are left out.
	function := flow.CalledFunction(call)
	return function != nil && isOptional(function.Result) && !function.Async
}

// queryBefore returns the statement that a cursor last ran.
func queryBefore(p *Pass, fetch *shape.Call) (query Node) {
	for _, use := range p.OccurrencesAround(fetch.Receiver) {
		if run := shape.MethodCalledOn(use); run.Method == "execute" && use.Start() < fetch.Start() {
			query = run.Arg(0)
		}
	}
	return cmp.Or(query, shape.CallAt(flow.Origin(fetch.Receiver)).Arg(0))
}

func isOptional(annotation Node) bool {
	head, arguments := flow.AnnotationParts(annotation)
	return head == "Optional" || head == "Union" && strings.HasSuffix(arguments, "None")
}

// isSetOnlyInLoops reports whether a local name keeps its first value if no loop runs.
func isSetOnlyInLoops(name Node) bool {
	bindings := flow.BindingsOf(name)
	return len(bindings) > 1 && bindings[0].Name == name && name.Symbol().Scope.Kind == syntax.FunctionScope &&
		!slices.ContainsFunc(bindings[1:], func(b syntax.Binding) bool {
			loop := flow.Repeater(b.Name)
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
func isAskedBefore(p *Pass, lookup *shape.Call) bool {
	return slices.ContainsFunc(p.OccurrencesAround(lookup.Callee.Child(0)), func(use Node) bool {
		other := shape.MethodCalledOn(use).Node
		key, operator, _ := shape.Operation(shape.Consumer(use))
		return words.OneOf(operator, "in", "not in") && key.Text() == lookup.Arg(0).Text() || shape.IsIterated(use) ||
			other != lookup.Node && other.Text() == lookup.Text() && flow.IsTested(other)
	})
}

// needsValue reports whether the code around an expression fails on None.
func needsValue(n Node) bool {
	_, operator, _ := shape.Operation(shape.Consumer(n))
	return shape.IsDereferenced(n) || shape.IsIterated(n) || n.File().Language == audit.Python &&
		(words.OneOf(operator, "+", "-", "*", "/", "//") || shape.IsOrdering(operator) || words.OneOf(shape.CallTaking(n).Name, "int", "float", "len", "pathlib.Path", "open", "json.loads"))
}

// uncheckedUse returns the first use of a local name that needs a value, unless a check guards it.
func uncheckedUse(p *Pass, name Node) Node {
	uses := flow.UsesOf(name.Symbol())
	uses = uses[:min(len(uses), shape.MostUses)]
	first := slices.IndexFunc(uses, needsValue)
	if first < 0 {
		return Node{}
	}
	for _, use := range uses {
		taker := shape.CallTaking(use)
		mayCheck := shape.IsDiscarded(taker.Node) && !flow.IsLogging(taker) && use.Start() < uses[first].Start()
		elsewhere := shape.FrameOf(use) != shape.FrameOf(uses[0]) ||
			name.Symbol().Scope.Kind == syntax.ModuleScope && shape.FrameOf(use).IsFunction()
		if mayCheck || elsewhere || flow.IsTested(use) && !needsValue(use) && p.Guards(use, uses[first]) {
			return Node{}
		}
	}
	return uses[first]
}
