package taint

import (
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/words"
)

// level says how sure it is that a part of a value can do harm.
type level uint8

const (
	harmless level = iota
	doubtful
	certain
)

func (w *watcher) danger(u use, mark flow.Mark) level {
	if mark.Safety().Has(u.hazard) || isSetByServer(mark) {
		return harmless
	}
	found := certain
	switch u.hazard {
	case library.Path:
		found = w.pathDanger(mark)
	case library.Host, library.Redirect:
		found = addressDanger(u, mark)
	case library.Command:
		namesProgram := mark.Before == "" && strings.HasPrefix(u.value.Text(), flow.Hole) ||
			strings.HasSuffix(mark.Before, "/") && !strings.Contains(mark.Before, " ")
		if staysInPlace(u.hazard, mark) || u.isProgram && !namesProgram {
			return harmless
		}
	case library.Template:
		if staysInPlace(u.hazard, mark) {
			return harmless
		}
	case library.Trust:
		if mark.Safety().Has(library.Doubted) {
			return harmless
		}
	default:
		if staysInPlace(u.hazard, mark) {
			return harmless
		}
	}
	if found == certain && (w.isUnsure(u, mark) || w.isIntended(u, mark)) {
		return doubtful
	}
	return found
}

// isSetByServer knows the entries of Django's request.META that are no part of what the client sent.
func isSetByServer(mark flow.Mark) bool {
	key, found := strings.CutPrefix(mark.ID, "request.META.")
	return found && words.HasAnyPrefix(key, "REMOTE_ADDR", "SERVER_", "SCRIPT_NAME")
}

// isSetByBrowser knows the headers that a link cannot choose: the page that the visitor came from, and the site's name.
func isSetByBrowser(mark flow.Mark) bool {
	isHeader := words.HasAnyPrefix(mark.ID, "request.header", "request.Header", "request.META.", "request.get.",
		"context.headers", "context.get.", "context.GetHeader")
	return words.Has(mark.ID, "referer", "referrer") ||
		isHeader && words.Has(mark.ID, "host", "origin") || mark.ID == "request.origin"
}

// staysInPlace reports whether a part lacks the characters that would end its place in the text.
func staysInPlace(hazard library.Safety, mark flow.Mark) bool {
	lacks := func(characters string) bool { return mark.Safety().Has(library.Without(characters)) }
	quote := openQuote(mark.Before)
	switch hazard {
	case library.SQL, library.XPath:
		return quote != "" && lacks(quote) || lacks("'\" (")
	case library.Code:
		return quote != "" && lacks(quote) || lacks("(") ||
			mark.Safety().Has(library.Quoted) && (lacks("'") || lacks(`"`))
	case library.Command:
		return quote == "'" && lacks("'") || lacks(";|&$`")
	case library.LDAP:
		return lacks("(*")
	case library.Template:
		return lacks("{")
	case library.XML:
		return lacks("<")
	case library.HTML:
		if tag := strings.LastIndexByte(mark.Before, '<'); tag > strings.LastIndexByte(mark.Before, '>') &&
			openQuote(mark.Before[tag:]) != "" { // in an attribute
			return lacks(openQuote(mark.Before[tag:]))
		}
		return lacks("<") || mark.Safety().Has(library.Serialized) && !strings.Contains(mark.Before, "<")
	}
	return false
}

// openQuote returns the quote that a text leaves open, or "".
func openQuote(text string) (open string) {
	for _, character := range text {
		if open == "" && (character == '\'' || character == '"') {
			open = string(character)
		} else if open == string(character) {
			open = ""
		}
	}
	return open
}

func (w *watcher) pathDanger(mark flow.Mark) level {
	known := mark.Safety()
	cannotClimb := known&(library.NoParent|library.Without(".")) != 0
	mayBeAbsolute := (mark.Before == "" || mark.Restarts) && !known.Has(library.NotRooted)
	switch {
	case known.Has(library.Without("/")), cannotClimb && !mayBeAbsolute:
		return harmless
	case mark.Before == "" && w.entry.isTool(): // to reach any file may be what the tool is for
		return doubtful
	case cannotClimb && mark.Before == "", known.Has(library.Segment),
		known.Has(library.Routed) && !words.Has(mark.ID, "path", "filepath") && !strings.Contains(mark.ID, "Param.*"):
		return doubtful
	}
	return certain
}

func addressDanger(u use, mark flow.Mark) level {
	known, before := mark.Safety(), mark.Before
	switch {
	case library.FixesHost(before), known.Has(library.Without("/.")), known.Has(library.Rooted | library.NotHosted):
		return harmless
	case u.hazard == library.Redirect && (isSetByBrowser(mark) || before == "" && known.Has(library.Without("/"))):
		return doubtful
	case before == "/": // one more slash names a host
		if u.hazard == library.Host || known&(library.NotRooted|library.Without("/")) != 0 {
			return harmless
		}
		if known&(library.Segment|library.Routed) != 0 {
			return doubtful
		}
	case before == "", strings.HasSuffix(before, "//"), strings.HasSuffix(before, "."):
	case known.Has(library.Rooted):
		return harmless
	case strings.Contains(before, "//") && !strings.ContainsAny(before, flow.Hole+flow.OwnHole):
		// "https://shop.example" goes on as well with ".other.example" as with a path.
	default:
		return doubtful
	}
	return certain
}
