package taint

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// This file finds what is unsafe with no request in sight.

// note is what is said of such a place.
type note struct {
	at           Node
	message, fix string
	severity     audit.Severity
	blocks       bool
}

func (w *watcher) judgePlain(u use, value *flow.Value) {
	switch {
	case u.hazard == library.SQL && startsAsSQL(value.Text()):
		w.judgeSQL(u, value)
	case len(w.Stack()) > 0: // that function has a run of its own
	case u.hazard == library.Path && u.certain:
		w.judgePath(u, value)
	case u.hazard == library.Deserialization:
		w.judgeLoad(u, value)
	}
}

// isOpen reports whether a part may be any text.
func isOpen(mark flow.Mark, hazard library.Safety) bool {
	return mark.From != flow.Outside && mark.Safety()&(hazard|library.Doubted) == 0
}

// judgeSQL reports the worst of the values in a statement.
func (w *watcher) judgeSQL(u use, statement *flow.Value) {
	var worst note
	for _, mark := range statement.Marks() {
		if !isOpen(mark, library.SQL|library.Without(`'"`)) || !mark.Placed.Exists() ||
			words.Has(mark.Placed.Quote(), "placeholders") {
			continue
		}
		n := injectionNote(mark)
		if n.at.File() != w.entry.File || !w.entry.holds(n.at) && mark.From == flow.Parameter {
			n.at = u.at
		}
		switch {
		case len(w.Stack()) > 0 && !w.entry.holds(n.at):
			continue
		case !takesSQLValue(mark.Before):
			// A name cannot be bound, and is mostly the program's own.
			n.fix, n.severity = "check it against a fixed list of names first", audit.Low
		case mark.From == flow.Parameter && !getsOnlyLiterals(w.entry.function):
			n.severity, n.blocks = audit.High, true
		}
		if worst.message == "" || n.severity.Rank() < worst.severity.Rank() {
			worst = n
		}
	}
	if worst.message != "" {
		w.reportPlain(u, worst)
	}
}

// getsOnlyLiterals reports whether an inner function, all of whose callers are in sight, is given nothing else.
func getsOnlyLiterals(function *syntax.Function) bool {
	if function == nil || function.Parent == nil {
		return false
	}
	uses := flow.UsesOf(function.Node.Field(field.Name).Symbol())
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use Node) bool {
		return use.Role() != field.Function ||
			shape.AnyChild(use.Parent().Field(field.Arguments), func(given Node) bool { return !shape.IsScalar(given) })
	})
}

func injectionNote(mark flow.Mark) note {
	built := mark.Placed
	for up := range shape.Above(built) {
		if shape.IsString(up) || up.Is(shape.BinaryKinds...) || up.Is(kind.Interpolation, kind.TemplateSubstitution) ||
			words.OneOf(shape.CallAt(up).Method, "format", "Sprintf") {
			built = up
		} else if !up.Is(kind.ParenthesizedExpression, kind.Tuple, kind.ArgumentList, kind.KeywordArgument,
			kind.Dictionary) {
			break
		}
	}
	return note{
		at:       built,
		message:  shape.Brief(mark.Placed) + " is placed in the SQL as text",
		fix:      "pass it as a bound parameter",
		severity: audit.Medium,
	}
}

// judgeReturnedSQL takes only a quoted parameter, and gives advice, since what is returned may only be shown.
func (w *watcher) judgeReturnedSQL(at Node, value *flow.Value) {
	for _, mark := range value.Marks() {
		if mark.From == flow.Parameter && isOpen(mark, library.SQL|library.Without("'")) && at.Contains(mark.Placed) &&
			openQuote(mark.Before) == "'" && startsAsSQL(value.Text()) &&
			words.IsConstantName(value.Text()[:len("WITH")]) {
			n := injectionNote(mark)
			n.severity = audit.Low
			w.reportPlain(use{hazard: library.SQL, at: n.at}, n)
		}
	}
}

// judgePath reports a text parameter that is joined to a fixed folder.
func (w *watcher) judgePath(u use, path *flow.Value) {
	for _, mark := range path.Marks() {
		isFixed := !strings.Contains(mark.Before, flow.Hole) || strings.Contains(w.entry.File.Source, "tools/call") ||
			words.Has(mark.ID, "user", "requested", "upload", "uploaded", "untrusted")
		if mark.From == flow.Parameter && isOpen(mark, library.Path|library.NoParent|library.Without("/")) &&
			strings.HasSuffix(mark.Before, "/") && isFixed && w.entry.function != nil &&
			slices.ContainsFunc(w.entry.function.Parameters, func(p syntax.Parameter) bool {
				return p.Target.Text() == mark.ID && isTextParameter(p)
			}) {
			w.reportPlain(u, note{
				at:       u.at,
				message:  "this name can lead outside its folder",
				fix:      kindOf(library.Path).fix,
				severity: audit.Low,
			})
		}
	}
}

func (w *watcher) judgeLoad(u use, data *flow.Value) {
	isYAML := strings.HasPrefix(u.call.Name, "yaml.")
	if maker := u.value.Maker(); !isYAML && (maker != nil && maker.Method == "dumps" || checksSignature(u.at)) ||
		len(data.Marks()) == 0 && !strings.HasSuffix(u.call.Name, "open") && !strings.HasSuffix(u.call.Name, "load") ||
		len(data.Marks()) == 0 && isYAML {
		return // the program's own data
	}
	n := note{
		at:       u.at,
		message:  shape.Brief(u.at.Child(0)) + " lets the data run code",
		fix:      kindOf(library.Deserialization).fix,
		severity: audit.Low,
	}
	// A program's own cache is a fair use, and the file does not show whose the data is.
	if isYAML || shape.Glance(flow.Origin(u.call.NodeOf(u.value)), namesOutsideData).Exists() {
		n.severity, n.blocks = audit.High, true
	}
	if isYAML {
		n.fix = "use yaml.safe_load"
	}
	w.reportPlain(u, n)
}

func namesOutsideData(n Node) bool {
	return n.Is(kind.Identifier) &&
		words.Has(n.Text(), "cookie", "cookies", "upload", "uploaded", "untrusted", "request")
}

func checksSignature(at Node) bool {
	const longest = 16 << 10
	function := shape.FrameOf(at)
	return function.IsFunction() &&
		strings.Contains(function.Text()[:min(len(function.Text()), longest)], "compare_digest(")
}

// holds reports whether a node is in the entry's own code.
func (e entry) holds(n Node) bool {
	return n.File() == e.File && (shape.FunctionOf(n) == e.function || e.function != nil && e.function.Node.Contains(n))
}

func (e entry) isTool() bool { return e.handlerKind(e.function) == toolHandler }
