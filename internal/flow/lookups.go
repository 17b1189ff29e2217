package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// MayReturnNothing returns the language's word for what a call gives when it finds nothing.
func (f *Facts) MayReturnNothing(call *shape.Call) string {
	switch {
	case f.File.Language == audit.Python:
		if f.findsOrNone(call) {
			return "None"
		}
	case call.Method == "match" && call.Arg(0).Is(kind.Regex),
		call.Method == "exec" && call.Receiver.Is(kind.Regex):
		return "null"
	case call.Method == "find" && call.Arg(0).IsFunction(),
		call.Method == "get" && isMap(call.Receiver) && len(f.OccurrencesAround(call.Receiver)) == 1:
		return "undefined"
	}
	return ""
}

func (f *Facts) findsOrNone(call *shape.Call) bool {
	noDefault := func() bool {
		fallback := call.Argument(1, "default")
		return call.Arg(0).Exists() && (!fallback.Exists() || fallback.Is(kind.NoneLiteral))
	}
	switch call.Name {
	case "re.match", "re.search", "re.fullmatch":
		return canFailToMatch(call.Arg(0))
	case "re.compile().match", "re.compile().search", "re.compile().fullmatch":
		return call.Receiver.Exists() && canFailToMatch(shape.CallAt(Origin(call.Receiver)).Arg(0))
	case "os.getenv", "os.environ.get", "flask.request.args.get", "flask.request.form.get", "flask.request.headers.get":
		return noDefault() && !f.isAskedBefore(call)
	case "next":
		return call.Arg(1).Is(kind.NoneLiteral)
	case "shutil.which":
		return true
	}
	switch verb := call.Method; verb {
	case "get":
		return noDefault() && f.TypeOf(call.Receiver) == DictType && !f.isAskedBefore(call)
	case "fetchone":
		query, known := f.queryBefore(call).Constant()
		return known && words.Has(query, "where") && !strings.Contains(query, "(") // an aggregate always has a row
	case "first", "one_or_none", "scalar_one_or_none":
		query := call.Receiver.Text()
		return !call.Arg(0).Exists() && words.ContainsAny(query, ".filter(", ".filter_by(", ".where(") &&
			!strings.Contains(query, "func.")
	case "find", "select_one":
		if words.HasAnyPrefix(call.Name, "xml.etree.ElementTree.", "lxml.etree.", "bs4.BeautifulSoup()") {
			return !strings.Contains(call.Name, ".text.")
		}
	}
	// Overloads and coroutines are left out.
	function := CalledFunction(call)
	if function == nil || function.Async {
		return false
	} else if function.Result.Exists() {
		return IsOptional(function.Result)
	}
	endsInOpenChain := function.Body.LastChild().LastChild().Is(kind.ElifClause)
	return endsInOpenChain && function.Whole == function.Node && NeedsValue(call.Node) && f.ReturnsValue(function) &&
		!f.IsGenerator(function) && f.FallsThrough(function)
}

// isMap reports whether a TypeScript parameter is declared to be a Map.
func isMap(n Node) bool {
	b := SoleBinding(n)
	return b != nil && b.Kind == syntax.BindParameter && !b.Unpacked() &&
		strings.HasPrefix(b.Type.Child(0).Text(), "Map<")
}

// queryBefore returns the statement that a cursor last ran.
func (f *Facts) queryBefore(fetch *shape.Call) (query Node) {
	for _, use := range f.OccurrencesAround(fetch.Receiver) {
		if run := shape.MethodCalledOn(use); run.Method == "execute" && use.Start() < fetch.Start() {
			query = run.Arg(0)
		}
	}
	return cmp.Or(query, shape.CallAt(Origin(fetch.Receiver)).Arg(0))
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
func (f *Facts) isAskedBefore(lookup *shape.Call) bool {
	return slices.ContainsFunc(f.OccurrencesAround(lookup.Callee.Child(0)), func(use Node) bool {
		other := shape.MethodCalledOn(use).Node
		key, operator, _ := shape.Operation(shape.Consumer(use))
		return words.OneOf(operator, "in", "not in") && key.Text() == lookup.Arg(0).Text() || shape.IsIterated(use) ||
			other != lookup.Node && other.Text() == lookup.Text() && IsTested(other)
	})
}
