package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unreleasedLock = &Rule{
	Name:      "unreleased-lock",
	Category:  audit.Concurrency,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       667,
	Languages: python | golang,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a path on which a lock is taken and not released.",
		Why:     "The next caller waits for ever.",
		Example: "def claim(job):\n    lock.acquire()\n    if job.taken:\n        return\n    lock.release()",
		Instead: "def claim(job):\n    with lock:\n        if job.taken:\n            return",
	},
	Callees: []string{"acquire", "Lock", "RLock"},
	RunCall: func(p *Pass, call *shape.Call) {
		release := releaseFor(call.Method)
		taking := call.Node
		if shape.Consumer(taking).Is(kind.Await) {
			taking = shape.Consumer(taking)
		}
		if release == "" ||
			!shape.IsDiscarded(taking) && !flow.IsCondition(taking) ||
			!shape.PathRoot(call.Receiver).Exists() {
			return
		}
		held := flow.Holding{Taken: taking, Handle: call.Receiver}
		for _, use := range p.OccurrencesAround(call.Receiver) {
			if _, name := use.Parent().Member(); name.Text() == release {
				held.Releases = append(held.Releases, use.Parent())
			}
		}
		if note, found := lockFault(p, call, held); found {
			p.Report(call.Node, note)
		}
	},
}

func releaseFor(method string) string {
	switch method {
	case "acquire":
		return "release"
	case "Lock":
		return "Unlock"
	case "RLock":
		return "RUnlock"
	}
	return ""
}

func lockFault(p *Pass, call *shape.Call, held flow.Holding) (Note, bool) {
	lock, function := shape.Brief(call.Receiver), shape.FunctionOf(call.Node)
	note := Note{Fix: "hold it in a with statement, or release it in finally"}
	if p.family == golang {
		note.Fix = "defer the unlock"
	}
	switch {
	case function == nil,
		words.Has(function.Name, "acquire", "lock", "enter", "aenter", "begin"): // holding it is the point
		return note, false
	case len(held.Releases) == 0:
		note.Message = lock + " is never released"
		// A rate limiter has an acquire too, and nothing to release.
		isLock := words.Has(lock, "lock", "mutex", "mu") || strings.Contains(call.Name, "Lock()") ||
			strings.Contains(call.Name, "Semaphore()")
		return note.doubted(), isLock && !releasedByOthers(p)[shape.LastName(call.Receiver)]
	case held.Releases[0].Start() < call.Start(): // taken again for a caller or a defer
		return note, false
	}
	how, certain := p.Leak(held)
	note.Message = lock + " is still held " + how
	// Go code does hand a held lock to its caller, and any code may leave a permit for another function to return.
	if !certain || p.family == golang || releasedByOthers(p)[shape.LastName(call.Receiver)] ||
		slices.ContainsFunc(p.OccurrencesAround(call.Receiver), isHandedOn) {
		note = note.doubted()
	}
	// A count of permits may be taken in a loop, and given back one by one.
	return note, how != "" && shape.FrameOf(held.Releases[0]) == function.Node
}

// isHandedOn reports whether a use of a lock gives it to other code, which may be the one to release it.
func isHandedOn(use Node) bool {
	return use.Parent().Is(kind.ArgumentList, kind.KeywordArgument, kind.Tuple, kind.List, kind.ExpressionList,
		kind.ReturnStatement)
}

// releasedByOthers returns the names of the locks that some function releases without having taken them.
func releasedByOthers(p *Pass) map[string]bool {
	type unpaired struct{}
	return memo(p, unpaired{}, func() map[string]bool {
		taken, released := map[Node]bool{}, map[string]bool{}
		for n := range p.File.Nodes() {
			if lock, method := n.Member(); releaseFor(method.Text()) != "" {
				taken[shape.FrameOf(n)] = true
			} else if words.OneOf(method.Text(), "release", "Unlock", "RUnlock") && !taken[shape.FrameOf(n)] {
				released[shape.LastName(lock)] = true
			}
		}
		return released
	})
}
