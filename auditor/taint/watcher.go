package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// watcher judges what the runs over one piece of code do.
type watcher struct {
	*flow.Machine
	tree   *project.Tree
	piece  route.Piece
	entry  entry
	faults []fault
	// reported holds the places of faults, by what they are faults of.
	reported map[faultKey]int
	// expandsEntities holds the calls that made an XML parser which has since been told to.
	expandsEntities map[Node]bool
}

// use is a value at a place where it can do harm.
type use struct {
	hazard library.Safety
	at     Node
	value  *flow.Value
	// certain is false where the harm depends on something that the code does not show.
	certain bool
	// isProgram is set for the name of a program, which no shell reads.
	isProgram bool
	// call is nil for an assignment or a return.
	call *flow.Invocation
}

// Call judges the arguments that the tables name.
func (w *watcher) Call(call *flow.Invocation) {
	if feature := call.Arg(0); call.Method == "setFeature" && call.Receiver.Maker() != nil &&
		words.ContainsAny(feature.Name()+feature.Text(), "external_ges", "external_pes", "external-") {
		w.expandsEntities[call.Receiver.Maker().Node] = isTrue(call.Arg(1))
	}
	for _, sink := range call.Sinks {
		for _, argument := range sink.Arguments {
			u := use{hazard: sink.Hazard, at: call.Node, value: w.argument(call, argument), certain: true, call: call}
			if u.value != nil && !isFalseLead(u) && w.meets(sink.When, &u) {
				w.judge(u)
			}
		}
	}
}

// isFalseLead knows a pattern's methods, a buffer in place of a path, and markup that is made only to be read.
func isFalseLead(u use) bool {
	return u.call.Receiver.Sort() == flow.PatternSort ||
		u.hazard == library.Path && strings.HasSuffix(u.value.Name(), "IO()") ||
		u.hazard == library.HTML && words.OneOf(shape.MethodCalledOn(u.at).Method, "unescape", "striptags")
}

func (w *watcher) argument(call *flow.Invocation, which string) *flow.Value {
	if position, err := strconv.Atoi(which); err == nil {
		// In JavaScript, an object in that place holds options.
		if v := call.Arg(position); !v.IsObject() || v.Name() != "" || w.entry.isPython() || w.isList(v) {
			return v
		}
		return nil
	}
	if which == "self" {
		return call.Receiver
	}
	return w.Option(call, which)
}

func (w *watcher) isList(v *flow.Value) bool {
	items, _ := w.Items(v)
	return items != nil
}

// Store judges what is put in a page, a header or a session.
func (w *watcher) Store(target Node, owner, key, value *flow.Value) {
	u := use{at: target, value: value, certain: true}
	switch name, _ := key.Constant(); {
	case name == "innerHTML" || name == "outerHTML":
		u.hazard = library.HTML
	case strings.EqualFold(name, "location") && words.Has(target.Text(), "headers", "response", "resp"):
		u.hazard = library.Redirect
	case name == "body" && owner.Name() == library.Context && hasTag(value.Text()):
		u.hazard = library.HTML
	case words.OneOf(owner.Name(), "flask.session", library.Request+".session"):
		w.judge(use{hazard: library.Trust, at: target, value: key})
		u.hazard, u.certain = library.Trust, false
	default:
		return
	}
	w.judge(u)
}

// Return judges what a handler sends back.
func (w *watcher) Return(at Node, value *flow.Value) {
	w.judgeReturnedSQL(at, value)
	if !w.entry.isPython() || w.entry.function == nil {
		return
	}
	// A reply's headers come last, in a map.
	if items, _ := w.Items(value); len(items) > 1 && at.Child(0).Is(kind.Tuple, kind.ExpressionList) &&
		items[len(items)-1].IsObject() && !w.isList(items[len(items)-1]) && w.entry.uses("flask", "quart") &&
		w.entry.handlerKind(w.entry.function) != noHandler {
		w.judge(use{hazard: library.Redirect, at: at, value: w.Under(items[len(items)-1], "Location"), certain: true})
	}
	value = w.bodyOf(value, at.Child(0))
	u := use{hazard: library.HTML, at: at, value: value, certain: true}
	called := w.entry.handlerKind(w.entry.function)
	header := w.entry.File.Source[w.entry.function.Whole.Start():w.entry.function.Body.Start()]
	switch isRoute := called == routeHandler || called == viewHandler; {
	case called == toolHandler:
		return
	case isRoute && strings.Contains(header, "RedirectResponse") && value.Sort() == flow.TextSort:
		u.hazard = library.Redirect
	case isRoute && strings.Contains(header, "FileResponse") && value.Sort() == flow.TextSort:
		u.hazard = library.Path
	case isRoute && strings.Contains(header, "HTMLResponse"),
		isRoute && w.entry.uses("flask", "quart", "bottle") && !w.entry.uses("flask_rest", "fastapi"),
		isRoute && strings.Contains(header, ".route(") && len(w.entry.frameworks) == 0:
		if !w.meets("page", &u) {
			return
		}
	case w.entry.uses("fastapi", "django") && isRoute, !hasTag(value.Text()):
		return
	default: // its caller may well send it
		u.certain = false
	}
	w.judge(u)
}

// judge reports the worst part of a value, if any can do harm.
func (w *watcher) judge(u use) {
	flat := w.Flatten(u.value)
	var worst flow.Mark
	level := harmless
	for _, mark := range flat.Marks() {
		if mark.From != flow.Outside {
			continue
		}
		if mark.IsChecked() { // which the next caller's may not be
			w.Heed()
		}
		if its := w.danger(u, mark); its > level {
			worst, level = mark, its
		}
	}
	if level > harmless {
		w.reportFlow(u, worst, level == certain && u.certain)
	} else if u.call != nil {
		w.judgePlain(u, flat)
	}
}

// meets reports whether a sink's further condition holds. It may change the value to judge, or leave a doubt.
func (w *watcher) meets(condition string, u *use) bool {
	call := u.call
	switch condition {
	case "probe":
		u.certain = false
	case "engine": // many a class has a from_string
		return words.Has(call.Name+" "+shape.CallAt(u.at).Receiver.Text(),
			"jinja", "env", "environment", "engine", "engines", "template", "templates")
	case "statement":
		if u.value.Sort() != flow.TextSort &&
			strings.HasPrefix(u.value.Name(), "sqlalchemy.") { // an object, which binds
			return false
		}
		return startsAsSQL(u.value.Text()) || isDatabase(call) && u.value == cmp.Or(statementOf(call), u.value)
	case "clause":
		return u.value.Sort() == flow.TextSort &&
			(strings.Trim(u.value.Text(), flow.Hole) != "" || call.Method == "Order") &&
			!strings.Contains(call.Name, "Group") &&
			!strings.HasPrefix(u.value.Text(), "/")
	case "filter":
		return strings.Contains(u.value.Text(), "=") && strings.Contains(u.value.Text(), "(") ||
			words.Has(call.Name, "ldap", "ldapjs", "ldapts") && u.value.Sort() != flow.NumberSort
	case "page", "markup", "typed", "sniffed":
		return w.isPage(condition, u)
	case "location":
		header, _ := call.Arg(0).Constant()
		return strings.EqualFold(header, "location")
	case "headers":
		u.value = w.Under(u.value, "Location")
		return call.Keyword("headers").IsObject()
	case "last":
		return u.value == call.Arg(len(call.Args)-1) || call.Arg(1).Sort() == flow.NumberSort
	case "rooted":
		return w.Option(call, "root") == nil
	case "upload":
		return call.Receiver.IsOutside() || words.Has(shape.CallAt(u.at).Receiver.Text(), "file", "upload", "image") &&
			u.value.Sort() == flow.TextSort
	case "served": // ServeFile refuses a request whose own path climbs
		return !slices.ContainsFunc(u.value.Marks(),
			func(m flow.Mark) bool { return strings.HasSuffix(m.ID, "URL.Path") })
	case "shell":
		u.value, u.isProgram = w.commandOf(call, u.value)
		return u.value != nil
	case "loader":
		loader := call.Argument(1, "Loader")
		return loader == nil && !call.Spreads() ||
			words.OneOf(loader.Name(), "yaml.Loader", "yaml.CLoader", "yaml.UnsafeLoader", "yaml.CUnsafeLoader")
	case "pickled":
		weightsOnly, known := call.Keyword("weights_only").Truth()
		return known && !weightsOnly || isTrue(call.Keyword("allow_pickle"))
	case "entities":
		return w.readsEntities(u)
	}
	return true
}

func isTrue(v *flow.Value) bool {
	truth, _ := v.Truth()
	return truth
}

// commandOf returns the part of a call that a shell reads, or else the program's name.
func (w *watcher) commandOf(call *flow.Invocation, first *flow.Value) (command *flow.Value, isProgram bool) {
	hasShell, known := w.Option(call, "shell").Truth()
	hasShell = hasShell || !known && w.Option(call, "shell") != nil
	line := call.Args[max(slices.Index(call.Args, first), 0):]
	isInOrder := true
	if items, certain := w.Items(first); len(items) > 0 {
		line, isInOrder = items, certain || len(items[0].Marks()) < 2
	} else if items, _ := w.Items(call.Arg(1)); len(items) > 0 {
		if line = slices.Concat([]*flow.Value{first}, items); hasShell {
			return call.Arg(1), false
		}
	} else if len(line) == 0 || w.entry.isPython() {
		return first, !hasShell
	}
	for i, word := range line[:len(line)-1] {
		if i > 0 && words.OneOf(strings.ToLower(word.Text()), "-c", "/c", "-command", "-lc") &&
			words.ContainsAny(line[0].Text(), "sh", "cmd", "python") {
			return line[i+1], false
		}
	}
	if !isInOrder { // any of its words may stand first
		return nil, false
	}
	return line[0], !hasShell
}

// readsEntities reports whether an XML parser may read the files and addresses that a document names.
func (w *watcher) readsEntities(u *use) bool {
	call := u.call
	if isTrue(w.Option(call, "noent")) || isTrue(call.Keyword("resolve_entities")) {
		return true
	}
	parser := cmp.Or(call.Argument(1, "parser"), call.Receiver).Maker()
	if resolves := parser.Keyword("resolve_entities"); resolves != nil {
		return isTrue(resolves) && resolves.Sort() != flow.TextSort
	}
	if parser != nil && w.expandsEntities[parser.Node] {
		return true
	}
	u.certain = false // lxml did so by default until version 5
	return strings.HasPrefix(call.Name, "lxml.")
}
