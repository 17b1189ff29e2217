package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	RunCall: func(p *Pass, call *Call) {
		release := releaseFor(call.Method)
		taking := call.Node
		if consumer(taking).Is(kind.Await) {
			taking = consumer(taking)
		}
		if release == "" || !isDiscarded(taking) && taking.Role() != field.Condition && !leavesIfNotTaken(taking) ||
			!pathRoot(call.Receiver).Exists() {
			return
		}
		held := holding{taken: taking, handle: call.Receiver}
		for _, use := range p.occurrencesAround(call.Receiver) {
			if _, name := use.Parent().Member(); name.Text() == release {
				held.releases = append(held.releases, use.Parent())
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

// leavesIfNotTaken matches `if not lock.acquire(timeout=1): return`.
func leavesIfNotTaken(taking Node) bool {
	negation := consumer(taking)
	return negation.Is(kind.NotOperator) && negation.Role() == field.Condition && alwaysJumps(negation.Next())
}

func lockFault(p *Pass, call *Call, held holding) (Note, bool) {
	lock, function := brief(call.Receiver), p.functionOf(call.Node)
	note := Note{Fix: "hold it in a with statement, or release it in finally"}
	if p.family == golang {
		note.Fix = "defer the unlock"
	}
	switch {
	case function == nil,
		hasWord(function.Name, "acquire", "lock", "enter", "aenter", "begin"): // holding it is the point
		return note, false
	case len(held.releases) == 0:
		note.Message = lock + " is never released"
		// A rate limiter has an acquire too, and nothing to release.
		isLock := hasWord(lock, "lock", "mutex", "mu") || strings.Contains(call.Name, "Lock()") ||
			strings.Contains(call.Name, "Semaphore()")
		return note.doubted(), isLock && !releasedByOthers(p)[lastName(call.Receiver)]
	case held.releases[0].Start() < call.Start(): // taken again for a caller or a defer
		return note, false
	}
	how, certain := held.leak()
	note.Message = lock + " is still held " + how
	if !certain || p.family == golang { // Go code does hand a held lock to its caller
		note = note.doubted()
	}
	return note, how != ""
}

// releasedByOthers returns the names of the locks that some function releases without having taken them.
func releasedByOthers(p *Pass) map[string]bool {
	type unpaired struct{}
	return memo(p, unpaired{}, func() map[string]bool {
		taken, released := map[Node]bool{}, map[string]bool{}
		for n := range p.File.Nodes() {
			if lock, method := n.Member(); releaseFor(method.Text()) != "" {
				taken[frameOf(n)] = true
			} else if oneOf(method.Text(), "release", "Unlock", "RUnlock") && !taken[frameOf(n)] {
				released[lastName(lock)] = true
			}
		}
		return released
	})
}
