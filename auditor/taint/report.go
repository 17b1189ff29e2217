package taint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// fault is a finding, with what tells it from a second account of the same thing.
type fault struct {
	audit.Finding
	// sink is where the harm is done.
	sink spot
	// input names the input, within the run that found it.
	input string
}

type spot struct {
	path   string
	offset int
}

type faultKey struct {
	hazard library.Safety
	// read is where the input was read, if the place is not the handler's own.
	at, read Node
}

func (w *watcher) spotOf(n Node) spot { return spot{w.UnitOf(n).Path, n.Start()} }

func (w *watcher) placeOf(n Node, message string) audit.Place {
	place := audit.Place{Path: w.UnitOf(n).Path, Line: n.Line(), Message: message}
	if n.File() == w.piece.File {
		place.Line = w.piece.SubmittedLine(place.Line)
	}
	return place
}

func (w *watcher) newFault(u use, at Node, message, fix string) fault {
	found := kindOf(u.hazard).Finding(at.Line(), at.Quote(), message, fix)
	found.Path, found.Span, found.Subject = w.entry.Path, at.Span(), shape.Subject(u.at)
	w.piece.Place(&found)
	return fault{Finding: found, sink: w.spotOf(u.at)}
}

// keep adds a fault, unless one as grave has been found there.
func (w *watcher) keep(key faultKey, found fault) {
	w.Heed()
	if w.reported == nil {
		w.reported = map[faultKey]int{}
	}
	if i, known := w.reported[key]; !known {
		w.reported[key], w.faults = len(w.faults), append(w.faults, found)
	} else if found.Severity.Rank() < w.faults[i].Severity.Rank() {
		w.faults[i] = found
	}
}

func (w *watcher) reportPlain(u use, n note) {
	found := w.newFault(u, n.at, n.message, n.fix)
	found.Source, found.Severity, found.Blocking = audit.StageRules, n.severity, n.blocks
	found.Identity = shape.Identity(n.at)
	w.keep(faultKey{hazard: u.hazard, at: n.at}, found)
}

// reportFlow reports input at the call that it reaches or, where that is in another file, at the call that leads there.
func (w *watcher) reportFlow(u use, mark flow.Mark, blocks bool) {
	if u.hazard == library.Deserialization && checksSignature(u.at) {
		return
	}
	var trail []*flow.Step
	for step := mark.Trail; step != nil; step = step.Previous {
		trail = append(trail, step)
	}
	slices.Reverse(trail)
	// A function that reads the input itself is a handler in its own right, with a run of its own.
	if reader := w.Reader(mark); reader != w.entry.function && w.entry.isPython() && reader != nil &&
		len(siteOf(w.UnitOf(reader.Node)).frameworks) > 0 && w.readsAlone(trail[0].At) {
		return
	}
	at := u.at
	for _, call := range slices.Backward(w.Stack()) {
		if at.File() != w.entry.File {
			at = call
		}
	}
	of := kindOf(u.hazard)
	input := inputName(mark, trail[0].At)
	message := input + " " + of.harm
	if u.hazard == library.Path && mark.Before == "" && w.entry.isTool() {
		message = "the tool's caller can name any file"
	}
	if at != u.at {
		sink := w.placeOf(u.at, "")
		message += ", in " + sink.Path
	}
	found := w.newFault(u, at, message, of.fix)
	found.Blocking = blocks && of.Blocking
	if !found.Blocking && of.Blocking {
		found.Severity = audit.Medium
	}
	if !found.Blocking && u.hazard == library.Redirect && isSetByBrowser(mark) { // going back is an idiom
		found.Severity = audit.Low
	}
	found.Steps = w.steps(input, trail, u.at)
	// What the input is called outlasts a move, a new variable on the way, and another argument at the end.
	found.Identity = mark.ID + " " + cmp.Or(shape.CallAt(u.at).Method, u.at.Kind().String())
	found.input = fmt.Sprint(found.Rule, mark.ID, w.entry.line())
	key := faultKey{hazard: u.hazard, at: at}
	if at == u.at && len(w.Stack()) > 0 { // each caller of a function in this file is a fault of its own
		key.read = trail[0].At
	}
	w.keep(key, found)
}

// readsAlone reports whether input is read from a global, or from a parameter that is named as a request.
func (w *watcher) readsAlone(read Node) bool {
	return isRequestName(shape.PathRoot(read).Text()) || shape.PathRoot(read).Text() == "flask"
}

func inputName(mark flow.Mark, read Node) string {
	name := strings.NewReplacer(".key*", "", ".value*", "", ".*", "", ".:", "", ".ending", "").Replace(mark.ID)
	if strings.Contains(name, "/") {
		return shape.Brief(read)
	}
	return name
}

func (w *watcher) steps(input string, trail []*flow.Step, sink Node) (places []audit.Place) {
	const mostSteps = 16
	for i, step := range trail {
		place := w.placeOf(step.At, "it "+step.What)
		if i == 0 {
			place.Message = input + " comes from outside"
		}
		if last := len(places) - 1; last < 0 || place.Line != places[last].Line || place.Path != places[last].Path {
			places = append(places, place)
		}
	}
	if len(places) > mostSteps {
		places = slices.Delete(places, mostSteps/2, len(places)-mostSteps/2)
	}
	return append(places, w.placeOf(sink, "it reaches "+shape.Brief(sink)))
}

// distinct keeps one finding for each fault: the whole path and not its end alone, and the certain and not the doubt.
func distinct(faults []fault) (findings []audit.Finding) {
	type ending struct {
		rule string
		spot
	}
	plain, reached, told := map[ending]*fault{}, map[ending]bool{}, map[string]bool{}
	for i := range faults {
		switch f := &faults[i]; {
		case f.Steps == nil:
			plain[ending{f.Rule, f.sink}] = f
		case f.Blocking:
			told[f.Path+f.input] = true
		}
	}
	for _, f := range faults {
		end := ending{f.Rule, f.sink}
		if f.Steps == nil || !f.Blocking && (told[f.Path+f.input] || plain[end] != nil && plain[end].Blocking) {
			continue
		}
		if alone := plain[end]; alone != nil && !reached[end] { // what is left if the input no longer comes here
			f.Milder = alone.Identity
		}
		reached[end], told[f.Path+f.input] = true, true
		if !slices.ContainsFunc(findings, f.isRepeatOf) {
			findings = append(findings, f.Finding)
		}
	}
	for _, f := range faults {
		if f.Steps == nil && !reached[ending{f.Rule, f.sink}] {
			findings = append(findings, f.Finding)
		}
	}
	audit.SortFindings(findings)
	return findings
}

func (f *fault) isRepeatOf(other audit.Finding) bool {
	return f.Span == other.Span && f.Path == other.Path && f.Identity == other.Identity && f.Rule == other.Rule &&
		f.Blocking == other.Blocking && f.Steps[0] == other.Steps[0]
}

// Fold gives the steps of an injection to the sentinel's finding on the same call, which the policy has not allowed.
func Fold(findings []audit.Finding) []audit.Finding {
	if !slices.ContainsFunc(findings, func(f audit.Finding) bool { return f.Steps != nil }) {
		return findings
	}
	refused := map[audit.Place]int{}
	for i, f := range findings {
		if f.Blocking && (f.Rule == audit.RuleProcess || f.Rule == audit.RuleDynamicCode) {
			refused[audit.Place{Path: f.Path, Line: f.Line}] = i
		}
	}
	repeats := func(f audit.Finding) (int, bool) {
		if f.Rule != kindOf(library.Command).Name && f.Rule != kindOf(library.Code).Name {
			return 0, false
		}
		end := f.Steps[len(f.Steps)-1]
		i, ok := refused[audit.Place{Path: end.Path, Line: end.Line}]
		return i, ok
	}
	for _, f := range findings {
		if i, ok := repeats(f); ok {
			findings[i].Steps, findings[i].CWE = f.Steps, f.CWE
		}
	}
	return slices.DeleteFunc(findings, func(f audit.Finding) bool {
		_, ok := repeats(f)
		return ok
	})
}
