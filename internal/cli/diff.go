package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
)

type diffFlags struct {
	gateFlags
	source             diff.Source
	terms              project.Terms
	format, policyFrom string
}

func (a *app) diffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:   "diff [REV|-]",
		Short: "Review what a change introduces",
		Long: "Review the work tree, untracked files included, against REV (default HEAD).\n" +
			"REV can also be a range, A..B or A...B, and - reads a unified diff from standard input.\n" +
			"It runs the affected tests and the policy's checks in the sandbox, unless the diff is pasted.",
		Example: "  auditgate diff\n  auditgate diff --staged\n" +
			"  auditgate diff origin/main...HEAD --format sarif\n  gh pr diff 12 | auditgate diff -",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 {
				flags.source.Rev = args[0]
			}
			out, err := report.New(flags.format, a.Stdout, catalog.Rules)
			if err != nil {
				return err
			}
			result, err := a.reviewChange(command.Context(), flags)
			if err != nil {
				return err
			}
			if err := errors.Join(out.Write(result), out.Close()); err != nil {
				return err
			}
			return exitFor(result.Status)
		},
	}
	set := command.Flags()
	set.BoolVar(&flags.source.Staged, "staged", false, "review the index, not the work tree")
	flags.addTo(command)
	set.StringVar(&flags.terms.Goal, "goal", "", "what the change must do; its examples are run")
	set.StringVar(&flags.format, "format", "text", "text, json or sarif")
	set.StringVar(&flags.terms.Rules, "rules", "", "your own rules for the review, in free text")
	set.StringVar(&flags.policyFrom, "policy-from", "", "take "+config.PolicyFile+" from `REV`, not from the work tree")
	return command
}

func (a *app) reviewChange(ctx context.Context, flags diffFlags) (audit.Result, error) {
	dir, err := a.projectRoot()
	if err != nil {
		return audit.Result{}, err
	}
	root, err := workspace.Open(dir)
	if err != nil {
		return audit.Result{}, err
	}
	defer root.Close()
	if flags.source.Staged {
		// During `git commit -a`, the commit's content is in an index of its own.
		root = root.WithIndex(a.Getenv("GIT_INDEX_FILE"))
	}
	var policy config.Policy
	if flags.policyFrom == "" {
		policy, err = catalog.LoadPolicy(dir)
	} else {
		policy, err = diff.PolicyAt(ctx, root, flags.policyFrom)
	}
	if err != nil {
		return audit.Result{}, err
	}
	if flags.source.Rev == "-" {
		text, err := io.ReadAll(io.LimitReader(a.Stdin, diff.MaxPatchBytes+1))
		if err != nil {
			return audit.Result{}, fmt.Errorf("cannot read the diff: %w", err)
		}
		flags.source.Rev, flags.source.Patch = "", new(string(text))
	}
	g, closeGate, err := a.openGate(ctx, flags.gateFlags)
	if err != nil {
		return audit.Result{}, err
	}
	defer func() { _ = closeGate() }() // the record is committed by then
	update, finish := a.progress()
	defer finish()
	flags.terms.Run, flags.terms.Progress = project.RunTests, update
	change, err := diff.Open(ctx, g.Project(root, policy), flags.source, flags.terms)
	if err != nil {
		return audit.Result{}, err
	}
	defer change.Close()
	return g.Audit(ctx, change.Change)
}
