package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/heap"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
)

type auditFlags struct {
	goal, task, language, mode, format string
	rules, examples                    []string
	gateFlags
}

func (a *app) auditCommand() *cobra.Command {
	var flags auditFlags
	command := &cobra.Command{
		Use:   "audit [PATH|-]...",
		Short: "Audit files, folders or standard input",
		Long: "Audit files, folders or standard input. A specification gets a plan.\n" +
			"Code is run, in the sandbox, only with --goal or --examples.\n" +
			"With no path it reads standard input if that is a pipe or a file, and else the current folder.",
		Example: "  auditgate audit app.py --goal \"Parse a date range\"\n" +
			"  auditgate audit src --no-model --format sarif",
		RunE: func(command *cobra.Command, args []string) error { return a.audit(command.Context(), flags, args) },
	}
	command.Flags().StringVar(&flags.goal, "goal", "", "what the code must do")
	command.Flags().StringArrayVar(&flags.rules, "rules", nil, "a `rule` of your own for the review; may be repeated")
	command.Flags().StringVar(&flags.task, "task", "", "count attempts under this `id`")
	command.Flags().
		StringVar(&flags.language, "language", "", "the code's language (default: from the name or the content)")
	command.Flags().StringVar(&flags.mode, "mode", "auto", "auto, code or spec")
	command.Flags().
		StringArrayVar(&flags.examples, "examples", nil, "a `call` with its expected value; may be repeated")
	flags.addTo(command)
	command.Flags().StringVar(&flags.format, "format", "text", "text, json or sarif")
	return command
}

func (a *app) audit(ctx context.Context, flags auditFlags, names []string) (err error) {
	writer, err := report.New(flags.format, a.Stdout, catalog.Rules)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{a.defaultInput()}
	}
	if isFolder(names[0]) {
		heap.ExpectBulk()
	}
	terms, err := a.auditTerms(flags, names[0])
	if err != nil {
		return err
	}
	policy, err := catalog.LoadPolicy(terms.Task.Project)
	if err != nil {
		return err
	}
	inputs, err := a.auditInputs(ctx, terms.Task.Project, names)
	if err != nil {
		return err
	}
	g, release, err := a.openGate(ctx, flags.gateFlags)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(release(), err) }()
	root, err := workspace.Open(terms.Task.Project)
	if err != nil {
		return err
	}
	defer root.Close()
	terms.Disk = g.Project(root, policy).Disk(ctx)

	var worst audit.Status
	emit := func(result audit.Result) error {
		if worst == "" || audit.Worse(result.Status, worst) {
			worst = result.Status
		}
		if strings.EqualFold(flags.format, "text") {
			result = seenFromHere(terms.Task.Project, result)
		}
		return writer.Write(result)
	}
	switch {
	case len(inputs) == 1 && !isFolder(names[0]):
		err = a.auditOne(ctx, g, terms, inputs[0], emit)
	case terms.Goal != "" && g.HasModel():
		err = errors.New("--goal would hold each file to the whole goal; audit one file at a time, or use --rules")
	default:
		err = g.AuditAll(ctx, terms, inputs, emit)
	}
	if err != nil {
		return err
	}
	if worst == "" {
		return fmt.Errorf("there is no source code in %s", strings.Join(names, ", "))
	}
	return cmp.Or(writer.Close(), exitFor(worst))
}

func (a *app) auditOne(
	ctx context.Context, g *gate.Gate, request gate.Request, input gate.Input, emit func(audit.Result) error,
) error {
	content, err := input.Read()
	if err != nil {
		return err
	}
	progress, finish := a.progress()
	request.Path, request.Content, request.Progress = input.Path, string(content), progress
	result, err := g.Audit(ctx, g.Submit(ctx, request))
	if finish(); err != nil && input.Path != "" {
		return fmt.Errorf("%s: %w", input.Path, err)
	} else if err != nil {
		return err
	}
	return emit(result)
}

// auditTerms are what every input of the call shares. The project is the
// current folder's, unless the first input lies in another.
func (a *app) auditTerms(flags auditFlags, first string) (terms gate.Request, err error) {
	switch terms.Mode = audit.Mode(strings.ToLower(flags.mode)); terms.Mode {
	case "auto":
		terms.Mode = audit.ModeAuto
	case audit.ModeCode, audit.ModeSpec:
	default:
		return terms, fmt.Errorf("unknown mode %q; use auto, code or spec", flags.mode)
	}
	top, err := a.projectRoot()
	if err != nil {
		return terms, err
	}
	if first, err = filepath.Abs(first); err != nil {
		return terms, err
	}
	first = workspace.Resolve(first)
	if inside, err := filepath.Rel(top, first); err != nil || !filepath.IsLocal(inside) {
		if other := config.FindRoot(first); isFolder(other) {
			top = other
		}
	}
	terms.Goal, terms.Language = flags.goal, audit.Language(flags.language)
	terms.Rules, terms.Examples = strings.Join(flags.rules, "\n"), strings.Join(flags.examples, "\n")
	terms.Task = audit.Task{Project: top, Name: flags.task}
	if terms.Goal != "" || terms.Examples != "" {
		terms.Run = project.RunExamples
	}
	return terms, nil
}

func (a *app) auditInputs(ctx context.Context, project string, names []string) ([]gate.Input, error) {
	var inputs []gate.Input
	seen := map[string]bool{}
	for _, name := range names {
		found := []gate.Input{{Read: func() ([]byte, error) { return gate.Read(a.Stdin) }}}
		if name != "-" {
			var err error
			if found, err = gate.InputsAt(ctx, project, name); err != nil {
				return nil, err
			}
		}
		for _, input := range found {
			if !seen[input.Path] {
				inputs, seen[input.Path] = append(inputs, input), true
			}
		}
	}
	return inputs, nil
}

func (a *app) defaultInput() string {
	if file, ok := a.Stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return "."
		}
	}
	return "-"
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// seenFromHere makes a result's paths relative to the current folder, where a
// terminal or an editor looks for them.
func seenFromHere(top string, result audit.Result) audit.Result {
	here, err := os.Getwd()
	if err != nil || here == top || !filepath.IsLocal(result.Path) {
		return result
	}
	here = workspace.Resolve(here)
	move := func(path *string) {
		if moved, err := filepath.Rel(here, filepath.Join(top, *path)); err == nil {
			*path = moved
		}
	}
	move(&result.Path)
	for i := range result.Findings {
		move(&result.Findings[i].Path)
	}
	return result
}
