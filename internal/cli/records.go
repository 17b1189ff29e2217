package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/store"
)

// withRecords opens the records for the length of use.
func (a *app) withRecords(ctx context.Context, use func(*store.Store) error) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	records, err := store.Open(ctx, settings.Home)
	if err != nil {
		return err
	}
	return cmp.Or(use(records), records.Close())
}

// parsedFlag is a flag that is checked as the command line is read.
type parsedFlag func(string) error

func (parsedFlag) String() string          { return "" }
func (parsedFlag) Type() string            { return "string" }
func (p parsedFlag) Set(text string) error { return p(text) }

// jsonFlag adds --format text|json, and returns where to read whether it is json.
func jsonFlag(command *cobra.Command) *bool {
	asJSON := new(bool)
	command.Flags().Var(parsedFlag(func(format string) error {
		if *asJSON = strings.EqualFold(format, "json"); !*asJSON && !strings.EqualFold(format, "text") {
			return errors.New("use text or json")
		}
		return nil
	}), "format", "the output's `format`: text or json (default text)")
	return asJSON
}

// filterFlags adds the flags that select audits.
func (a *app) filterFlags(command *cobra.Command, filter *store.Filter) {
	flags := command.Flags()
	flags.StringVar(&filter.Task, "task", "", "only the task of this `name`")
	flags.StringVar(&filter.Branch, "branch", "", "only audits made on the branch of this `name`")
	flags.StringVar(&filter.Client, "client", "",
		"only audits for the client of this `name`, such as claude-code or cli")
	flags.StringVar(&filter.Model, "model", "", "only audits by the model of this `name`, or by none")
	flags.Var(parsedFlag(func(text string) (err error) {
		filter.Since, _, err = store.ParsePeriod(text, time.Now())
		return err
	}), "since", "only from this `time` on: a date (2026-03-01), an RFC 3339 time or an age (7d)")
	flags.Var(parsedFlag(func(text string) (err error) {
		_, filter.Until, err = store.ParsePeriod(text, time.Now())
		return err
	}), "until", "only up to this `time`; a date includes its whole day")
	flags.Var(parsedFlag(func(name string) error {
		filter.Language = cmp.Or(languages.Named(name), audit.Language(strings.ToLower(name)))
		return nil
	}), "language", "only code in the language of this `name`")
	flags.Var(parsedFlag(func(folder string) error {
		filter.Project = folder // a deleted project, or a remote caller's, has only its recorded name
		if resolved, err := realFolder(folder); err == nil {
			filter.Project = config.FindRoot(resolved)
		}
		return nil
	}), "project", "only the project that holds this `folder` (default: every project)")
	flags.Var(parsedFlag(func(path string) (err error) {
		filter.Path, err = a.recordedPath(path)
		return err
	}), "path", "only this `file`, or the files in this folder")
}

// verdictFlags adds the filters on what was judged, and how it came out.
func verdictFlags(command *cobra.Command, filter *store.Filter) {
	command.Flags().StringVar(&filter.Rule, "rule", "", "only audits in which the rule of this `name` fired")
	command.Flags().Var(parsedFlag(func(name string) (err error) {
		filter.Stage, err = stageNamed(name)
		return err
	}), "stage", "only audits that this `stage` rejected: "+stageNames)
	command.Flags().Var(parsedFlag(func(name string) error {
		kinds := map[string]string{
			"code": audit.RecordCode, "plan": audit.RecordPlan, "change": audit.RecordChange, "edit": audit.RecordEdit,
		}
		if filter.Category = kinds[strings.ToLower(name)]; filter.Category == "" {
			return errors.New("use code, plan, change or edit")
		}
		return nil
	}), "kind", "only this `kind` of audit: code, plan, change, or edit for an edit that a hook denied")
	command.Flags().Var(parsedFlag(func(name string) error {
		switch filter.Status = audit.Status(strings.ToUpper(name)); filter.Status {
		case audit.Approved, audit.Rejected, audit.Planning, audit.Incomplete:
			return nil
		}
		return errors.New("use approved, rejected, planning or incomplete")
	}), "status", "only this `verdict`: approved, rejected, planning or incomplete")
}

const stageNames = "sentinel, rules, project, run, tests, review"

func stageNamed(name string) (audit.Stage, error) {
	if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(strings.Split(stageNames, ", "), name) {
		return "", errors.New("use one of " + stageNames)
	}
	return audit.Stage(name), nil
}

// recordedPath spells a path as the records do: from the project's root, if it is inside.
func (a *app) recordedPath(path string) (string, error) {
	root, err := a.projectRoot()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.Abs(path); err == nil {
		if resolved, err = filepath.EvalSymlinks(resolved); err == nil {
			path = resolved
		}
	}
	if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	if path = filepath.Clean(path); path == "." {
		return "", errors.New("that is the whole project; use --project")
	}
	return filepath.ToSlash(path), nil
}
