package python

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/auditor/rules"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// inspection is the check of one file against one version of the project.
type inspection struct {
	*pymodules.View
	audit.Report
	review  *review
	facts   *flow.Facts
	earlier func() *pymodules.View
}

func (r *review) inspect(ctx context.Context, view *pymodules.View) *inspection {
	in := &inspection{
		View: view, review: r, facts: flow.Of(view.File),
		earlier: sync.OnceValue(func() *pymodules.View { return view.Among(r.before()) }),
	}
	alone := sync.OnceValue(func() map[syntax.Node]uses.Certainty {
		found := map[syntax.Node]uses.Certainty{}
		for _, fault := range uses.Check(view.Among(nil), nil) {
			found[fault.At] = fault.Certainty
		}
		return found
	})
	for _, fault := range uses.Check(in.View, in.earlier) {
		fault.Certainty = in.weighAbsentModule(ctx, fault)
		if fault.Certainty > uses.Excused && fault.Certainty > alone()[fault.At] {
			in.addFault(ruleFor(fault), fault)
		}
	}
	in.checkAwaits()
	in.checkPackages(ctx)
	return in
}

func ruleFor(fault uses.Fault) *audit.RuleInfo {
	switch {
	case fault.Module:
		return &broken.Import
	case fault.Kind == uses.WrongCall:
		return &broken.Call
	case fault.Kind == uses.AbstractInstance:
		return &abstractInstance
	}
	return &broken.Member
}

func (in *inspection) addFault(rule *audit.RuleInfo, fault uses.Fault) {
	at, definition := fault.At, fault.Owner.Definition()
	finding := rule.Finding(at.Line(), in.File.QuoteLine(at.Line()), fault.Message, fault.Fix)
	finding.Path, finding.Span, finding.Subject = in.Path, at.Span(), cmp.Or(fault.Name, fault.Owner.String())
	if at.Is(kind.Call) {
		finding.Subject = shape.LastName(at.Child(0))
	}
	// The name that is missing tells one fault from another. What lacks it may be renamed or moved.
	finding.Identity = fmt.Sprint(rule.Name, " ", finding.Subject, " ", fault.Name)
	switch {
	case fault.Owner.IsInstalled():
		_, inside, _ := strings.Cut(definition.Path, "-packages/")
		finding.Message += fmt.Sprintf(" (as installed: %s)", cmp.Or(inside, path.Base(definition.Path)))
	case pymodules.IsModulePath(definition.Path):
		definition.Message = fault.Owner.String() + " is defined here"
		if fault.Removed && !fault.Module && fault.Name != "" {
			definition.Message = fmt.Sprintf("the change takes %s away from %s", fault.Name, fault.Owner)
		}
		finding.Related = []audit.Place{definition}
	}
	if fault.Certainty != uses.Certain {
		finding.Blocking, finding.Severity = false, audit.Medium
		if fault.Certainty == uses.Doubtful {
			finding.Severity = audit.Low
		}
	}
	// The sender may be about to write what is missing.
	if in.review.change.Partial && fault.Addable && !fault.Owner.IsInstalled() && definition.Path != in.Path {
		broken.Pending(&finding)
	}
	in.Findings = append(in.Findings, finding)
}

func (in *inspection) checkAwaits() {
	if _, standsAlone := in.Suspects(); standsAlone && !words.ContainsAny(in.File.Source, "async", "await") {
		return
	}
	for call := range in.File.Calls() {
		if !in.Involves(call.Node) {
			continue
		}
		called, awaited := in.Value(call.Callee), shape.Consumer(call.Node).Is(kind.Await)
		if !awaited && !called.IsAsync() {
			continue
		}
		fault := uses.Fault{At: call.Node, Owner: called}
		switch {
		case awaited && called.IsImmediate():
			fault.Message, fault.Fix = called.String()+"() is not async, and gives nothing to await", "remove the await"
			fault.Certainty = uses.Holds(in.View, call, called, pymodules.Object.IsImmediate)
			fault.Addable = true
		case !awaited && rules.NeedsAwait(call.Node) && !rules.SeesAwaitable(in.facts, call.Node):
			fault.Message, fault.Fix = called.String()+"() is async, and is not awaited", "put await before the call"
			if caller := shape.FunctionOf(call.Node); caller == nil || !caller.Async {
				fault.Fix = "await it in an async function, or run it with asyncio.run"
			}
			fault.Certainty = uses.Holds(in.View, call, called, pymodules.Object.IsAsync)
		default:
			continue
		}
		fault.Certainty = uses.Guarded(in.facts, call.Node, "TypeError", fault.Certainty)
		if fault.Certainty > uses.Excused {
			in.addFault(&awaitMismatch, fault)
		}
	}
}

func (in *inspection) checkCycles() {
	standing := in.review.change.Standing
	if !standing && !in.Modules.MayStartCycle(in.review.before(), in.Path) {
		return
	}
	cycle := in.Modules.CycleThrough(in.Path)
	// Many projects live with a cycle that is always entered at the right end, so only a new one is worth a word.
	if cycle == nil || !cycle.Always && (standing || in.review.before().CycleThrough(in.Path) != nil) {
		return
	}
	var line int
	var files []string
	var related []audit.Place
	for _, step := range cycle.Imports {
		if files = append(files, step.Path); step.Path == in.Path {
			line = step.Line
		} else {
			step.Message = "this line is part of the cycle"
			related = append(related, step)
		}
	}
	cycle.Definition.Message = cycle.Name + " is defined only here"
	related = append(related, cycle.Definition)
	finding := importCycle.Finding(line, in.File.QuoteLine(line),
		fmt.Sprintf("%s is needed before %s has defined it: %s imports %[2]s",
			cycle.Name, files[0], strings.Join(files, " imports ")),
		"import inside the function that needs it, or under TYPE_CHECKING, or move what both need to a third module")
	finding.Path, finding.Subject, finding.Related = in.Path, cycle.Name, related
	finding.Identity = fmt.Sprint(importCycle.Name, cycle.Always)
	if !cycle.Always {
		finding.Blocking, finding.Severity = false, audit.Medium
		finding.Message += ", when that is imported first"
	} else if in.review.change.Partial {
		broken.Pending(&finding) // the other end may be about to go
	}
	in.Findings = append(in.Findings, finding)
}
