// Package examples runs the examples of a change in the sandbox: those in its
// goal, those that the caller lists, and the doctests in its code.
//
// A finding shows a call with the value that was expected and the one that came.
// An example that cannot be read, made or compared with certainty is counted and left out.
package examples

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
)

var rule = audit.RuleInfo{
	Name:      "example-fails",
	Stage:     audit.StageRun,
	Category:  audit.Logic,
	Severity:  audit.High,
	Blocking:  true,
	Languages: []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go},
	Doc: audit.Doc{
		What:    "Runs the examples in the goal, the caller's examples and the doctests in changed code.",
		Why:     "A call that gives the wrong value, raises or hangs is proof that the code does not do its task.",
		Example: "def half(n: int) -> int:\n    \"\"\"\n    >>> half(8)\n    4\n    \"\"\"\n    return n // 4",
		Instead: "def half(n: int) -> int:\n    \"\"\"\n    >>> half(8)\n    4\n    \"\"\"\n    return n // 2",
	},
}

// Rules describes the stage's one rule.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{rule} }

// origin is where an example was found.
type origin int

const (
	inGoal origin = iota
	inList
	inCode
)

// example is an example with all that its verdict depends on.
type example struct {
	reader.Example
	origin origin
	hints  hints
	// earlier marks one that only an earlier attempt sent.
	earlier bool
	// subject is the name in the code that it is about, and line is where a finding stands.
	subject string
	line    int
	// shaky marks arguments that were matched to a function, not written in a call.
	shaky bool
}

// Check runs the examples of a change.
func Check(ctx context.Context, change *project.Change) (found audit.Report) {
	if change.Run == project.RunNothing {
		return found
	}
	task := readTask(change.Terms)
	targets := targetsOf(change, len(task.examples) > 0)
	targets, left := assign(change, task.examples, targets)
	targets = slices.DeleteFunc(targets, func(t *target) bool { return len(t.examples)+len(t.doctests) == 0 })
	if change.Run == project.RunOff {
		for _, t := range targets {
			found.Skip(t.file.Path, notRun(slices.Concat(t.examples, t.doctests), "running code is turned off"))
		}
		if len(targets) == 0 && change.Examples != "" {
			found.Skip("", "the examples were not run: running code is turned off")
		}
		return found
	}
	found.Gaps = task.notes
	if len(task.unread) > 0 {
		found.Skip("", counted(task.unread, "could not be read with certainty"))
	}
	noteLeftOver(&found, change, left)
	reports := make([]audit.Report, len(targets))
	parallel.Each(targets, func(i int, t *target) { reports[i] = t.check(ctx) })
	for _, one := range reports {
		found.Add(one)
	}
	return found
}

// noteLeftOver accounts for the examples that are about no code here.
func noteLeftOver(found *audit.Report, change *project.Change, left []example) {
	left = slices.DeleteFunc(left, func(e example) bool { return e.Expects == reader.Runs })
	if len(left) == 0 {
		return
	}
	if slices.ContainsFunc(change.Files, func(delta *project.Delta) bool { return call.Runs(delta.New.Language()) }) {
		found.Skip("", counted(textsOf(left), "could not be tied to a function of this code"))
		return
	}
	found.Gaps = append(found.Gaps, audit.Gap{
		Reason: notRun(left, "only Python, JavaScript, TypeScript and Go can be run"),
		Required: hasListed(left) && slices.ContainsFunc(change.Files, func(delta *project.Delta) bool {
			return delta.New.Language() != "" && delta.New.Language() != audit.Markdown
		}),
	})
}

// check runs one file's examples and doctests.
func (t *target) check(ctx context.Context) (found audit.Report) {
	all := slices.Concat(t.examples, t.doctests)
	verdicts, err := t.run(ctx, t.program, all)
	var load *call.LoadError
	switch {
	case errors.As(err, &load) && t.isAtFault(ctx, load):
		found.Examine(audit.StageRun)
		found.Findings = append(found.Findings, t.loadFinding(load.Result, all))
		return found
	case err != nil:
		reason := notRun(all, strings.TrimSuffix(brief(err.Error()), "."))
		required := hasListed(all) && (load == nil || !t.awaitsTheRest(load))
		found.Gaps = append(found.Gaps, audit.Gap{Path: t.file.Path, Reason: reason, Required: required})
		return found
	}
	t.secondThoughts(ctx, all, verdicts)
	t.account(&found, all, verdicts)
	return found
}

// run makes the calls in a version of the file, and judges each.
func (t *target) run(ctx context.Context, program *call.Program, all []example) ([]verdict, error) {
	calls := make([]call.Call, len(all))
	for i, e := range all {
		calls[i] = e.call(program)
	}
	results, err := call.Run(ctx, program, calls)
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(all))
	broken, masked := map[int]bool{}, map[int]bool{}
	for i, e := range all {
		verdicts[i] = judge(e, results[i], program.Dialect())
		masked[e.Scope] = masked[e.Scope] && e.origin == inCode || secrets.HoldsMask(e.Text+" "+e.Written)
		if masked[e.Scope] && (verdicts[i].outcome == failed || verdicts[i].outcome == doubted) {
			verdicts[i].outcome, verdicts[i].why = skipped, "needs a credential that was masked"
		}
		// What follows a step that was not carried out runs in a state that nobody meant.
		if broken[e.Scope] && verdicts[i].outcome == failed {
			verdicts[i].outcome, verdicts[i].why = skipped, "came after a step that could not be carried out"
		}
		if results[i].Ended != call.Returned && verdicts[i].outcome != passed &&
			(e.Expects == reader.Runs || e.origin == inCode) {
			broken[e.Scope] = true
		}
	}
	return verdicts, nil
}

func hasListed(all []example) bool {
	return slices.ContainsFunc(all, func(e example) bool { return e.origin == inList })
}

func textsOf(all []example) (texts []string) {
	for _, e := range all {
		if e.Expects != reader.Runs {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

func notRun(all []example, why string) string {
	count := max(len(textsOf(all)), 1)
	if count == 1 {
		return "1 example was not run: " + why
	}
	return fmt.Sprintf("%d examples were not run: %s", count, why)
}

// counted says what became of some examples, and quotes the first.
func counted(texts []string, fate string) string {
	if len(texts) == 1 {
		return "the example " + quoted(texts[0]) + " " + fate
	}
	return fmt.Sprintf("%d examples, such as %s, %s", len(texts), quoted(texts[0]), fate)
}

func quoted(text string) string { return "`" + report.Shorten(report.OneLine(text), 80) + "`" }

func brief(text string) string { return report.Shorten(report.OneLine(text), 300) }
