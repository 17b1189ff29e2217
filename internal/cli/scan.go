package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/heap"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan"
	"github.com/auditgate/auditgate/internal/scan/explore"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/render"
)

type scanFlags struct {
	scan.Options
	format, outputDir string
	plan, noModel     bool
	failUnder         int
}

func (a *app) scanCommand() *cobra.Command {
	var f scanFlags
	command := &cobra.Command{
		Use:   "scan [URL|PATH]",
		Short: "Rate a repository's health: security, dead code, dependencies and tests",
		Example: "  auditgate scan . --no-model --fail-under 75\n" +
			"  auditgate scan https://github.com/pallets/flask --commit 3.1.0 --output-dir reports",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			heap.ExpectBulk()
			f.Target, f.format = append(args, ".")[0], strings.ToLower(f.format)
			if err := f.check(command.Flags().Changed("backend")); err != nil {
				return err
			}
			return a.scan(command.Context(), &f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.format, "format", "text", "text, json or sarif")
	flags.StringVar(&f.outputDir, "output-dir", "", "write the reports here (default: under the home folder)")
	flags.IntVar(&f.failUnder, "fail-under", 0, "exit with 1 if the score is lower")
	flags.BoolVar(&f.plan, "plan", false, "print the plan and stop")
	flags.StringVar(&f.Commit, "commit", "", "scan this commit, branch or tag, in a clone")
	flags.StringVar(&f.Subdir, "subdir", "", "scan only this folder")
	flags.StringVar(&f.Name, "name", "", "the project's name in the reports")
	flags.BoolVar(&f.KeepRepo, "keep-repo", false, "keep the clone")
	flags.BoolVar(&f.Offline, "offline", false, "download no advisories, and let no build download anything")
	flags.BoolVar(&f.TrustPolicy, "trust-policy", false, "apply the repository's own "+config.PolicyFile)
	flags.BoolVar(&f.Bandit, "bandit", false, "merge in the findings of an installed bandit")
	flags.BoolVar(&f.Build, "build", false, "build a copy of the project; this runs its code")
	flags.DurationVar(&f.BuildLimit, "build-timeout", scan.DefaultBuildLimit, "the time that --build may take")
	flags.BoolVar(&f.noModel, "no-model", false, "leave out the model's review")
	flags.StringVar(&f.Backend, "backend", explore.BackendOpenAI,
		"who reviews: openai (your model server) or claude-cli (sends code to Anthropic)")
	flags.IntVar(&f.MaxTurns, "max-turns", scan.DefaultMaxTurns, "the most turns that the review may take")
	flags.Float64Var(&f.MaxBudgetUSD, "max-budget-usd", 2, "the most that claude-cli may spend")
	return command
}

func (f *scanFlags) check(backendNamed bool) error {
	switch {
	case !slices.Contains([]string{"text", "json", "sarif"}, f.format):
		return fmt.Errorf("unknown format %q; use text, json or sarif", f.format)
	case f.plan && f.format == "sarif":
		return errors.New("a plan has no findings for SARIF; use --format text or json")
	case f.Backend != explore.BackendOpenAI && f.Backend != explore.BackendClaude:
		return fmt.Errorf("unknown backend %q; use %s or %s", f.Backend, explore.BackendOpenAI, explore.BackendClaude)
	case f.noModel && backendNamed:
		return errors.New("--no-model and --backend contradict each other; leave one out")
	case f.failUnder < 0 || f.failUnder > 100:
		return errors.New("--fail-under takes a score from 0 to 100")
	case f.MaxTurns < 1 || f.MaxBudgetUSD <= 0 || f.BuildLimit <= 0:
		return errors.New("--max-turns, --max-budget-usd and --build-timeout must be above 0")
	}
	return nil
}

func (a *app) scan(ctx context.Context, f *scanFlags) (err error) {
	if f.Settings, err = a.settings(); err != nil {
		return err
	}
	if f.noModel {
		f.Backend = ""
	}
	if f.plan {
		return a.printScanPlan(ctx, f)
	}
	progress := newScanProgress(a.Stderr)
	f.Progress = progress.update
	r, err := scan.Run(ctx, f.Options)
	progress.clear()
	if err != nil {
		return err
	}
	if err := scan.Write(a.Stdout, f.format, r); err != nil {
		return err
	}
	a.nameCheckout(r)
	page, err := a.saveScan(f, r)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.Stderr, "\nreports: %s, with Markdown, SECURITY.md, JSON and SARIF beside it\n", report.OneLine(page))
	if r.Score < f.failUnder {
		return exitRejected
	}
	if r.Unfinished && f.failUnder > 0 {
		fmt.Fprintln(a.Stderr,
			"the advisories could not be had, so the score proves nothing; use --offline to go without them")
		return exitIncomplete
	}
	return nil
}

func (a *app) printScanPlan(ctx context.Context, f *scanFlags) error {
	r, err := scan.Plan(ctx, f.Options)
	if err != nil {
		return err
	}
	a.nameCheckout(r)
	if f.format == "json" {
		return render.PlanJSON(a.Stdout, r)
	}
	return render.Plan(a.Stdout, r)
}

func (a *app) nameCheckout(r *health.Report) {
	if r.Checkout != "" {
		fmt.Fprintf(a.Stderr, "the clone is kept in %s\n", r.Checkout)
	}
}

func (a *app) saveScan(f *scanFlags, r *health.Report) (string, error) {
	if f.outputDir != "" {
		return scan.Save(f.outputDir, r)
	}
	project, err := a.projectRoot()
	if err != nil {
		return "", err
	}
	return scan.ArchiveOf(f.Settings.Home, project).Add(r)
}
