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

// mostFunctions is how many a path may lead through and still block. Each is one more chance to have misread.
const mostFunctions = 5

func (w *watcher) isUnsure(u use, mark flow.Mark) bool {
	isQuoted := u.hazard == library.SQL && openQuote(mark.Before) != "" // as only a value is
	return mark.Safety().Has(library.Doubted) || w.IsVetted(mark) ||
		functionsOn(mark.Trail) > mostFunctions && !isQuoted ||
		w.entry.isValidatedFirst(u.hazard, mark) ||
		w.entry.mayBeClient(mark) ||
		w.entry.isStandIn() ||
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
	case words.OneOf(part, "body", "files", "file") && !w.entry.isPython() && w.entry.File.Language != audit.Go &&
		u.hazard == library.HTML:
		return hasTag(u.value.Text()) || strings.Contains(source, "urlencoded")
	}
	return true
}

// isIntended reports whether the code shows that its callers are meant to choose the address, file, template or query.
func (w *watcher) isIntended(u use, mark flow.Mark) bool {
	// What is handed down whole through layers of the program is what those layers are there for.
	const layers = 3
	isFeature := len(w.Stack()) >= layers || w.entry.isForOwners()
	source, isWhole := u.at.File().Source, mark.Before == ""
	switch u.hazard {
	case library.Host:
		return isFeature || w.entry.namesCredential() || checksAddresses(source)
	case library.Path:
		return isWhole && isFeature
	case library.Template: // one of Go's can call only what it is given
		return strings.Contains(source, "Sandboxed") || isWhole && (isFeature || w.entry.File.Language == audit.Go)
	case library.SQL:
		_, last := words.Last(mark.ID)
		return words.OneOf(last, "sql", "query", "statement", "where") && !takesSQLValue(mark.Before) &&
			(isFeature || words.Has(w.entry.text(), "perm", "permission"))
	}
	return false
}

// checksAddresses reports whether a file may refuse private addresses once it has looked them up.
func checksAddresses(source string) bool {
	return words.ContainsAny(source, "is_private", "IsPrivate", "isPrivate", "is_global", "IsLoopback", "NonPublic",
		"SafeTransport", "ssrf", "SSRF", "DialContext:", "httpAgent", "httpsAgent", "dispatcher:")
}

// namesCredential reports whether the handler has a key for the other service, as one that connects to it does.
func (e entry) namesCredential() bool {
	return words.ContainsAny(strings.ToLower(strings.ReplaceAll(e.text(), "_", "")), "apikey", "apitoken",
		"accesstoken")
}

// isForOwners reports whether the handler is for those who run the site, going by its path and its own words.
func (e entry) isForOwners() bool {
	return words.Has(e.Path, "admin", "settings", "setup", "install") ||
		words.Has(e.text(), "admin", "superuser", "staff")
}

// text returns the start of the handler, with its decorators or what its route is registered with.
func (e entry) text() string {
	if e.function == nil {
		return ""
	}
	const longest = 8 << 10
	text := e.function.Whole.Text()
	if route := registration(e.function); isRoute(route) {
		text = route.Text()
	}
	return text[:min(len(text), longest)]
}
