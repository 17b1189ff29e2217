package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/evaluate"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/report"
)

type evalFlags struct {
	limit    int
	baseline bool
	format   string
}

func (a *app) evalCommand() *cobra.Command {
	var flags evalFlags
	command := &cobra.Command{
		Use:   "eval [FILE.jsonl|-]",
		Short: "Measure the gate, and what your model adds to it",
		Long: "Run pairs of correct and faulty code through the gate, and count its verdicts. " +
			"Nothing is recorded or cached.\n" +
			"With no file it uses the built-in pairs. " +
			`A file has one JSON object a line, with "correct" and "buggy" code,` + "\n" +
			`or with "code" and whether it "passes", and optionally "id", "path", "goal" and "examples".` + "\n" +
			"The examples are run in the sandbox. Ctrl-C reports what is finished so far.",
		Example: "  auditgate eval --limit 10\n  auditgate eval --limit 10 --baseline",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return a.eval(command.Context(), flags, args) },
	}
	command.Flags().IntVar(&flags.limit, "limit", 0, "use only the first `N` pairs or solutions (0 is all)")
	command.Flags().
		BoolVar(&flags.baseline, "baseline", false, "measure one plain prompt to the same model, in place of the gate")
	command.Flags().StringVar(&flags.format, "format", "text", "text or json")
	return command
}

func (a *app) eval(ctx context.Context, flags evalFlags, args []string) error {
	settings, err := a.settings()
	asJSON := strings.EqualFold(flags.format, "json")
	switch {
	case err != nil:
		return err
	case !asJSON && !strings.EqualFold(flags.format, "text"):
		return fmt.Errorf("unknown format %q; use text or json", flags.format)
	case flags.limit < 0:
		return errors.New("--limit is negative; give a number of pairs, or 0 for all")
	case flags.baseline && settings.NoModel():
		return errors.New("--baseline needs a model; unset AUDITGATE_MODEL=none")
	}
	pairs, err := a.evalPairs(args)
	if err != nil {
		return err
	}
	if flags.limit > 0 {
		pairs = pairs[:min(flags.limit, len(pairs))]
	}
	progress, finish := a.evalProgress(evaluate.Verdicts(pairs))
	measured, stopped := evaluate.Run(ctx, pairs, evaluate.Options{
		Settings: settings, Model: gate.ModelFor(settings), Baseline: flags.baseline, Progress: progress,
	})
	finish()
	switch {
	case len(measured.Outcomes) == 0:
	case asJSON:
		err = report.JSON(a.Stdout, measured)
	default:
		_, err = fmt.Fprint(a.Stdout, measured.Text())
	}
	if stopped != nil {
		tasks := report.Count(len(pairs), "task")
		a.warn(fmt.Errorf("stopped after %d of %s: %w", len(measured.Outcomes), tasks, stopped))
	}
	if err == nil && (stopped != nil || measured.NoVerdicts()) {
		return exitIncomplete
	}
	return err
}

// evalProgress draws a bar with the time left, where standard error is a terminal.
func (a *app) evalProgress(verdicts int) (update func(done, total int), finish func()) {
	if !isTerminal(a.Stderr) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(verdicts, progressbar.OptionSetWriter(a.Stderr),
		progressbar.OptionSetDescription("verdicts"), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
		progressbar.OptionSetRenderBlankState(true))
	// A bar that cannot be drawn stops nothing.
	return func(done, _ int) { _ = bar.Set(done) }, func() { _ = bar.Clear() }
}

func (a *app) evalPairs(args []string) ([]evaluate.Pair, error) {
	if len(args) == 0 {
		return evaluate.BuiltIn(), nil
	}
	from := a.Stdin
	if args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	pairs, err := evaluate.ReadPairs(from)
	if err != nil {
		return nil, fmt.Errorf("cannot read the pairs in %s: %w", args[0], err)
	}
	return pairs, nil
}
