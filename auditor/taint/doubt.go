package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// This file says when a whole path is only advice: some step is not understood, or the program seems to mean it.

// How many functions a path may lead through and still block. Each is one more chance to have misread, and an address
// that is handed down through layers is mostly one that the program is there to fetch.
const (
	mostFunctions       = 5
	mostFunctionsToHost = 3
)

func (w *watcher) isUnsure(u use, mark flow.Mark) bool {
	functions := functionsOn(mark.Trail)
	isQuoted := u.hazard == library.SQL && openQuote(mark.Before) != "" // as only a value is
	return mark.Safety().Has(library.Doubted) || w.IsVetted(mark) || functions > mostFunctions && !isQuoted ||
		u.hazard == library.Host && functions > mostFunctionsToHost ||
		w.entry.isValidatedFirst(mark) || w.entry.mayBeClient(mark) || w.entry.isStandIn() ||
		u.hazard&(library.HTML|library.Redirect) != 0 && !w.comesByLink(u, mark)
}

func functionsOn(step *flow.Step) int {
	var met []*syntax.Function
	for ; step != nil && len(met) <= mostFunctions; step = step.Previous {
		function := shape.FunctionOf(step.At)
		if function != nil && !words.OneOf(function.Name, "", "__init__", "constructor") &&
			!slices.Contains(met, function) {
			met = append(met, function)
		}
	}
	return len(met)
}

// mayBeClient reports whether a Go function, which has no way to reply, reads what a request of its own has too.
func (e entry) mayBeClient(mark flow.Mark) bool {
	return e.File.Language == audit.Go && e.function != nil &&
		words.HasAnyPrefix(mark.ID, "request.Header", "request.Body", "request.URL", "request.Host") &&
		!slices.ContainsFunc(e.function.Parameters, func(p syntax.Parameter) bool {
			return isGoContext(p) || strings.HasSuffix(p.Type.Text(), "ResponseWriter")
		})
}

// isStandIn reports whether the handler's folder is one of servers for tests to talk to, as Go's httptest is.
func (e entry) isStandIn() bool {
	folder := path.Dir(e.Path)
	return words.Has(folder, "mock", "mocks", "fake", "fakes", "testutil", "testutils", "testing", "testhelpers") ||
		e.File.Language == audit.Go && strings.HasSuffix(folder, "test") && !words.Has(folder, "latest", "contest")
}

// comesByLink reports whether another site can make a visitor's browser send the input, as an attack on the visitor
// needs. It can choose an address and a form, and not JSON, a header of the program's own, or the program's cookie.
func (w *watcher) comesByLink(u use, mark flow.Mark) bool {
	source := w.entry.File.Source
	_, part, _ := strings.Cut(mark.ID, ".")
	part, key, _ := strings.Cut(part, ".")
	key, _, _ = strings.Cut(key, ".")
	switch part = strings.ToLower(part); {
	case strings.HasPrefix(part, "cookie"):
		return key == "" || !words.ContainsAny(source, `ookie("`+key+`",`, `ookie('`+key+`',`)
	case strings.Contains(part, "header"):
		return key == "" ||
			words.Has(key, "agent", "referer", "referrer", "host", "forwarded", "language", "key", "value")
	case words.OneOf(part, "body", "files", "file") && !w.entry.isPython() && w.entry.File.Language != audit.Go && u.hazard == library.HTML:
		return hasTag(u.value.Text()) || strings.Contains(source, "urlencoded")
	}
	return true
}

// isIntended reports whether the code shows that its callers are meant to choose the address, file, template or query.
func (w *watcher) isIntended(u use, mark flow.Mark) bool {
	source, isWhole := u.at.File().Source, mark.Before == ""
	switch u.hazard {
	case library.Host: // the addresses may be checked once they are looked up
		return w.entry.isForOwners() || words.ContainsAny(source, "is_private", "IsPrivate", "isPrivate", "is_global",
			"IsLoopback", "NonPublic", "SafeTransport", "ssrf", "SSRF")
	case library.Path:
		return isWhole && w.entry.isForOwners()
	case library.Template: // one of Go's can call only what it is given
		return strings.Contains(source, "Sandboxed") ||
			isWhole && (w.entry.File.Language == audit.Go || w.entry.isForOwners())
	case library.SQL:
		_, last := words.Last(mark.ID)
		return words.OneOf(last, "sql", "query", "statement") &&
			!takesSQLValue(mark.Before) && (w.entry.isForOwners() || w.entry.mentions("perm", "permission"))
	}
	return false
}

// isForOwners reports whether the handler is for those who run the site, going by its path and its own words.
func (e entry) isForOwners() bool {
	return words.Has(e.Path, "admin", "settings", "setup", "install") || e.mentions("admin", "superuser", "staff")
}

// mentions looks for a word in the handler, its decorators, and what its route is registered with.
func (e entry) mentions(wanted ...string) bool {
	if e.function == nil {
		return false
	}
	const longest = 8 << 10
	text := e.function.Whole.Text()
	if route := registration(e.function); isRoute(route) {
		text = route.Text()
	}
	return words.Has(text[:min(len(text), longest)], wanted...)
}
