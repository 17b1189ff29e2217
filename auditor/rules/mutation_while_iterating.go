package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var mutationWhileIterating = &Rule{
	Name:      "mutation-while-iterating",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       664,
	Languages: everyLanguage,
	Doc: audit.Doc{
		What:    "Finds a loop that changes the size of the container that it runs over.",
		Why:     "A list then skips elements, and a dict or set raises RuntimeError.",
		Example: "for job in jobs:\n    if job.done:\n        jobs.remove(job)",
		Instead: "jobs = [job for job in jobs if not job.done]",
	},
	On: []kind.Kind{
		kind.ForStatement, kind.ForInStatement, kind.ListComprehension, kind.SetComprehension,
		kind.DictionaryComprehension,
	},
	Run: func(p *Pass, loop Node) {
		if p.family != python && loop.Is(kind.ForStatement) {
			checkCountedLoop(p, loop)
			return
		}
		container, keyed := containerIterated(p, loop)
		body := loop.Field(field.Body)
		if !container.Exists() || flow.BoundIn(container, body) {
			return
		}
		for _, use := range p.Occurrences(container, body) {
			resizes, certain := resizing(p, use, loop, keyed)
			if resizes && shape.FrameOf(use) == shape.FrameOf(loop) && !p.LeavesLoopAfter(use, loop) &&
				!iteratesItsOwnWay(container) {
				note := resizedNote(container, true)
				// What has no type in sight may be a mail message or the like, which iterates over a copy.
				if !certain ||
					!flow.IsParameter(container) && p.TypeOf(container) == flow.UnknownType &&
						shape.IsDeleted(use.Parent()) {
					note = note.doubted()
				}
				p.Report(use.Parent(), note)
			}
		}
	},
	Callees: []string{"forEach"},
	RunCall: func(p *Pass, call *shape.Call) {
		callback := call.Arg(0)
		if p.family != script || !callback.IsFunction() {
			return
		}
		for _, use := range p.Occurrences(call.Receiver, callback) {
			if resizesArray(shape.MethodCalledOn(use)) && shape.FrameOf(use) == callback {
				p.Report(use.Parent(), resizedNote(use, false))
			}
		}
	},
}

// iteratesItsOwnWay is true of an instance of a class with its own __iter__, which may run over a copy.
func iteratesItsOwnWay(container Node) bool {
	return slices.ContainsFunc(container.Definitions(), func(class Node) bool {
		return class.Is(kind.ClassDefinition) && shape.Holds(class, func(n Node) bool {
			return n.Is(kind.FunctionDefinition) && n.Field(field.Name).Text() == "__iter__"
		})
	})
}

// resizedNote is not certain of a removal by index, whose author may know that the item it skips does not matter.
func resizedNote(container Node, certain bool) Note {
	return Note{
		Message: shape.Brief(container) + " changes size while the loop runs over it",
		Fix:     "loop over a copy, or build a new container",
		Advice:  !certain,
	}
}

// checkCountedLoop reports the removal of the current item where the index moves on regardless, past the next one.
func checkCountedLoop(p *Pass, loop Node) {
	header, body := cmp.Or(loop.ChildOfKind(kind.ForClause, kind.RangeClause), loop), loop.Field(field.Body)
	index, sign, _ := flow.StepOf(cmp.Or(header.Field(field.Increment), header.Field(field.Update)))
	if header.Is(kind.RangeClause) {
		index = header.Field(field.Left).Child(0)
	} else if sign != "+" || flow.BoundIn(index, body) {
		return
	}
	condition := header.Field(field.Condition)
	if condition.Is(kind.ExpressionStatement) {
		condition = condition.Child(0)
	}
	_, _, limit := shape.Operation(condition)
	container := cmp.Or(flow.Iterated(loop), shape.Measured(limit))
	for _, use := range p.Occurrences(container, body) {
		if removal := removalAt(use, index); removal.Exists() && shape.FrameOf(use) == shape.FrameOf(loop) &&
			!p.LeavesLoopAfter(removal, loop) {
			p.Report(removal, resizedNote(container, false))
		}
	}
}

// removalAt returns the call, with this use of a container in it, that takes an index's item out of the container.
func removalAt(use, index Node) Node {
	if call := shape.MethodCalledOn(use); call.Method == "splice" && shape.SamePath(call.Arg(0), index) &&
		shape.IsNumber(call.Arg(1), 1) && !call.Arg(2).Exists() {
		return call.Node
	}
	_, call := shape.NamedValue(shape.StatementOf(use))
	if !call.Contains(use) || use.File().Language != audit.Go {
		return Node{}
	}
	names := strings.NewReplacer("S", use.Text(), "I", index.Text())
	if words.OneOf(strings.ReplaceAll(shape.StatementOf(use).Text(), " ", ""),
		names.Replace("S=append(S[:I],S[I+1:]...)"), names.Replace("S=slices.Delete(S,I,I+1)")) {
		return call
	}
	return Node{}
}

// resizesArray is false of a splice that puts in as many items as it takes out.
func resizesArray(call shape.Call) bool {
	return call.Method == "shift" ||
		call.Method == "splice" && !shape.IsNumber(call.Arg(1), float64(call.Field(field.Arguments).ChildCount()-2))
}

// containerIterated looks through the views that do not copy. keyed marks a dict or set.
func containerIterated(p *Pass, loop Node) (container Node, keyed bool) {
	source := flow.Iterated(loop)
	switch call := shape.CallAt(source); {
	case call.Name == "enumerate":
		source = call.Arg(0)
	case call.Name == "range" && !call.Arg(1).Exists() &&
		len(p.Occurrences(loop.Field(field.Left), loop)) > 0: // not a mere count
		source = shape.Measured(call.Arg(0))
	case p.family == python && words.OneOf(call.Method, "items", "keys", "values"):
		source, keyed = call.Receiver, true
	}
	if !shape.PathRoot(source).Exists() || source.Text() == "self" {
		return Node{}, false
	}
	known := p.TypeOf(source)
	return source, keyed || known == flow.DictType || known == flow.SetType
}

// resizing allows append on a function's own list: that is how a work queue is written.
func resizing(p *Pass, use, loop Node, keyed bool) (resizes, certain bool) {
	method := shape.MethodCalledOn(use).Method
	if p.family == script {
		return resizesArray(shape.MethodCalledOn(use)), true
	}
	if container, key := shape.Indexing(use.Parent()); container == use {
		if shape.IsDeleted(use.Parent()) {
			return true, true
		}
		// Storing under the loop's own key adds nothing.
		fresh := keyed && use.Parent().Parent().Is(kind.Assignment) && shape.IsStoredTo(use.Parent())
		return fresh && isNewKey(key, loop), false
	}
	at, operator, removed := shape.Operation(shape.MethodCalledOn(use).Arg(0))
	if method == "pop" && operator == "-" && shape.SamePath(at, loop.Field(field.Left)) && flow.BoundIn(removed, loop) {
		return false, false // items.pop(i - removed) allows for what has gone
	}
	if method == "append" {
		return flow.IsParameter(use) && !slices.ContainsFunc(p.Occurrences(use, loop), flow.IsTested), false
	}
	if method == "add" { // the loop's own item is there already
		return keyed && !shape.SamePath(shape.MethodCalledOn(use).Arg(0), loop.Field(field.Left)), true
	}
	return words.OneOf(method, "remove", "pop", "popitem", "popleft", "discard", "clear", "insert"), method != "insert"
}

func isNewKey(key, loop Node) bool {
	if target := loop.Field(field.Left); target.Is(kind.PatternList) && shape.SamePath(key, target.Child(1)) {
		return true
	}
	if key = flow.Origin(key); shape.PathRoot(key).Exists() || shape.IsScalar(key) {
		return false
	}
	return shape.Glance(key, func(n Node) bool { return flow.BoundIn(n, loop.Field(field.Left)) }).Exists()
}
