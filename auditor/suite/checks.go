package suite

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

// notFoundStatus is a shell's status for a command that is not there.
const notFoundStatus = 127

func runChecks(ctx context.Context, change *project.Change) (report audit.Report) {
	checks := change.Policy.Checks
	defer progress(change, len(checks), len(checks))
	for i, check := range checks {
		progress(change, i, len(checks))
		found, err := runCheck(ctx, change, check)
		if errors.Is(err, toolchain.ErrNotFound) {
			err = fmt.Errorf("%w; install it, or take the check out of %s", err, config.PolicyFile)
		}
		if report.Add(found); err != nil {
			report.Miss("", fmt.Sprintf("the check %q could not be run: %s", check.Name, withRemedy(err)))
		} else {
			report.Examine(audit.StageTests)
		}
	}
	return report
}

func runCheck(ctx context.Context, change *project.Change, check config.Check) (report audit.Report, err error) {
	first, err := runCommand(ctx, change.After, check)
	if err != nil || first.Passed() {
		return report, err
	}
	if err := hindrance(first, change); err != nil {
		return report, err
	}
	var second, before sandbox.Outcome
	var both parallel.Group
	both.Go(func() (err error) {
		second, err = runCommand(ctx, change.After, check)
		return err
	})
	before, noEarlier := runCommand(ctx, change.Before, check)
	if err := both.Wait(); err != nil {
		return report, err
	}
	fresh := newInBoth(first.Output, second.Output, withNewNames(before.Output, change), change.After)
	switch {
	case second.Passed():
		report.Skip("", fmt.Sprintf("the check %q failed once and then passed, so it is flaky", check.Name))
	case noEarlier == nil && before.Passed():
		report.Findings = checkFindings(change, check, "passed before this change, and fails", fresh, first)
	case ctx.Err() != nil:
		return report, context.Cause(ctx)
	case before.Stopped != "" || before.Cut || first.Cut:
		return report, errors.New(
			"it fails, and takes too long or prints too much to be compared with the earlier code",
		)
	case len(fresh) > 0:
		report.Findings = checkFindings(change, check, "reports something new", fresh, first)
	default:
		routine(
			&report,
			"",
			fmt.Sprintf("the check %q failed before the change too, and reports nothing new", check.Name),
		)
	}
	return report, nil
}

// runCommand takes a fresh copy each time, since a formatter or a build changes the files.
func runCommand(ctx context.Context, tree *project.Tree, check config.Check) (sandbox.Outcome, error) {
	c, err := scratch.Open(tree, nil)
	if err != nil {
		return sandbox.Outcome{}, err
	}
	defer c.Close()
	spec, err := c.Command("", check.Run...)
	if err != nil {
		return sandbox.Outcome{}, err
	}
	spec.Limit, spec.MemoryMB = tree.Project.Settings.Budget(), testsMemoryMB
	return c.Run(ctx, spec)
}

// hindrance returns why a check's failure is not a judgement of the code, if it is not.
func hindrance(outcome sandbox.Outcome, change *project.Change) error {
	said := headline(outcome.Output)
	switch {
	case outcome.Stopped == sandbox.Time:
		return fmt.Errorf("it did not fit the time budget of %s; raise run_budget", change.Settings.Budget())
	case outcome.Stopped != "":
		return fmt.Errorf("it passed the sandbox's cap on %s; raise that in config.toml", outcome.Stopped)
	case outcome.Exit == notFoundStatus, strings.Contains(said, ": No module named ") && !strings.Contains(said, "'"):
		return fmt.Errorf("its program is not installed (%s)", lastLine(outcome.Output))
	case sandbox.Denied(outcome.Output) && len(placesIn(change.After, outcome.Output, ".")) == 0,
		sandbox.Denied(lastLine(outcome.Output)) && strings.Contains(outcome.Output, "Traceback"):
		return fmt.Errorf("it %s (%s)", needsDenied, lastLine(outcome.Output))
	}
	return nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return headline(text[strings.LastIndexByte(text, '\n')+1:])
}

func withNewNames(output string, change *project.Change) string {
	for _, delta := range change.Files {
		if old := delta.Old(); old != nil && old.Path != delta.Path {
			output = strings.ReplaceAll(output, old.Path, delta.Path)
		}
	}
	return output
}

func checkFindings(
	change *project.Change, check config.Check, what string, fresh []diagnostic, outcome sandbox.Outcome,
) (findings []audit.Finding) {
	if len(fresh) == 0 || fresh[0].Path == "" {
		var lines []string
		for _, d := range fresh {
			lines = append(lines, d.text)
		}
		text := strings.Join(lines, "\n")
		if text == "" {
			text = crashMessage(outcome)
		}
		fresh = []diagnostic{{audit.Place{Path: config.PolicyFile}, text}}
		if len(change.Files) == 1 {
			fresh[0].Path = change.Files[0].Path
		}
	}
	command := strings.Join(check.Run, " ")
	for i, d := range fresh[:min(len(fresh), 2*mostFindings)] {
		message := fmt.Sprintf("the check %q %s: %s", check.Name, what, headline(d.text))
		if left := len(fresh) - i - 1; left > 0 && i == 2*mostFindings-1 {
			message += fmt.Sprintf(" (and %d more)", left)
		}
		finding := checkFails.Finding(d.Line, quote(change.After, d.Place), message, "mend what `"+command+"` reports")
		finding.Path, finding.Subject = d.Path, check.Name
		if strings.Contains(excerpt(d.text), "\n") {
			finding.Proof = &audit.Proof{Input: command, Actual: excerpt(d.text)}
		}
		findings = append(findings, finding)
	}
	return findings
}
