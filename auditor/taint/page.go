package taint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var tag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`</[a-z][a-z0-9]*>|<(?:br|img|input|a|div|p|h\d|html|body|meta|li|span|b)\b`)
})

var typeKeyword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:mimetype|content_type|media_type)=["'][^"']*`)
})

func hasTag(text string) bool { return strings.Contains(text, "<") && tag().MatchString(text) }

// isPage reports whether a browser will read a reply's body as HTML. By default it does so for a "page", does not
// for what is "typed", and otherwise goes by the text.
func (w *watcher) isPage(condition string, u *use) bool {
	if u.call != nil {
		u.value = w.bodyOf(u.value, u.call.NodeOf(u.value))
	}
	if u.value.IsObject() && (u.value.Name() == "" || !w.isList(u.value) && !u.value.IsOutside()) || !isText(u.value) {
		return false
	}
	isHTML, isOther := w.declaredType(u)
	switch {
	case isHTML || isOther:
		return isHTML
	case condition == "typed":
		return false
	case condition == "page":
		return true
	case condition == "markup":
		return hasTag(u.value.Text())
	}
	start := strings.TrimLeft(u.value.Text(), " \n\t")
	return strings.HasPrefix(start, "<") || hasTag(start) ||
		slices.ContainsFunc(u.value.Marks(), func(mark flow.Mark) bool {
			return mark.From == flow.Outside && mark.Before == ""
		})
}

// isText is false of a request's whole form or document, which a framework sends back as JSON.
func isText(v *flow.Value) bool {
	return v.Sort() == flow.TextSort || slices.ContainsFunc(v.Marks(), func(mark flow.Mark) bool {
		_, last, _ := strings.Cut(mark.ID, "request.")
		return !words.OneOf(last, "args", "form", "values", "json", "get_json", "query", "params", "body", "headers",
			"cookies")
	})
}

// declaredType looks for a content type in the call, and else in the functions that are open.
func (w *watcher) declaredType(u *use) (isHTML, isOther bool) {
	if u.call != nil {
		given := cmp.Or(u.call.Keyword("content_type"), u.call.Keyword("mimetype"), u.call.Keyword("media_type"))
		if given != nil {
			isHTML = words.ContainsAny(given.Text(), "html", "svg")
			return isHTML, !isHTML
		}
	}
	places := []Node{u.at}
	if u.call != nil { // a text that is returned as it is has nothing to set a type on
		places = append(places, shape.FrameOf(u.at))
	}
	for _, call := range slices.Backward(w.Stack()) {
		places = append(places, shape.FrameOf(call))
	}
	for _, place := range places {
		const longest = 16 << 10
		text := place.Text()[:min(len(place.Text()), longest)]
		text = typeKeyword().ReplaceAllString(text, "") // that of another reply
		isHTML = words.ContainsAny(text, "text/html", "type('html", `type("html`)
		isOther = words.ContainsAny(text, "text/plain", "text/csv", "application/", "image/", "text/event-stream",
			"type('text", `type("text`, "type('json", `type("json`, "type('txt", `type("txt`, "attachment")
		if isHTML || isOther {
			return isHTML, isOther
		}
	}
	// Fastify sends text as text.
	return false, w.entry.uses("fastify") || strings.HasPrefix(u.at.Text(), "reply.")
}

// bodyOf returns the first part of a reply that Flask takes as a tuple, with a status or headers.
func (w *watcher) bodyOf(reply *flow.Value, at Node) *flow.Value {
	if items, _ := w.Items(reply); len(items) > 1 && at.Is(kind.Tuple, kind.ExpressionList) {
		return items[0]
	}
	return reply
}
