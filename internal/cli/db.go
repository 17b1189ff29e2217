package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/database"
	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
)

// dbResultBytes bounds the cells of a result on the command line.
const dbResultBytes = 1 << 20

type dbFlags struct {
	url    string
	asJSON *bool
}

// A dbQuestion is one subcommand's call on the auditor.
type dbQuestion func(ctx context.Context, auditor *database.Auditor, args []string) (database.Report, error)

func (a *app) dbCommand() *cobra.Command {
	var flags dbFlags
	command := &cobra.Command{
		Use:   "db",
		Short: "Question a PostgreSQL or SQLite database, without being able to change it",
		Args:  cobra.MatchAll(noAddress, cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			return errors.New("db needs one of: query, schema, profile, health, demo")
		},
	}
	command.PersistentFlags().
		StringVar(&flags.url, "url", "", "postgres://..., sqlite:///PATH or a file (default: DATABASE_URL)")
	flags.asJSON = jsonFlag(command)
	command.PersistentFlags().AddFlag(command.Flag("format"))
	add := func(use, short string, args cobra.PositionalArgs, fallbackURL string, ask dbQuestion) {
		command.AddCommand(&cobra.Command{
			Use:   use,
			Short: short,
			Args:  cobra.MatchAll(noAddress, args),
			RunE: func(cmd *cobra.Command, args []string) error {
				return a.askDatabase(cmd.Context(), flags, fallbackURL, ask, args)
			},
		})
	}
	add("query SQL|-", "Run one read-only statement", cobra.ExactArgs(1), "", a.queryDatabase)
	add("schema [TABLE]", "Show tables, keys, indexes, DDL and a diagram", cobra.MaximumNArgs(1), "",
		func(ctx context.Context, auditor *database.Auditor, args []string) (database.Report, error) {
			return auditor.Schema(ctx, cmp.Or(args...))
		})
	add("profile TABLE", "Show a table's nulls, cardinality, outliers and histograms", cobra.ExactArgs(1), "",
		func(ctx context.Context, auditor *database.Auditor, args []string) (database.Report, error) {
			return auditor.Profile(ctx, args[0])
		})
	add("health", "Find unindexed foreign keys, orphan rows and missing primary keys", cobra.NoArgs, "",
		func(ctx context.Context, auditor *database.Auditor, _ []string) (database.Report, error) {
			return auditor.Health(ctx)
		})
	add("demo", "Make a new database with planted anomalies (default: "+database.DemoFile+")",
		cobra.NoArgs, database.DemoFile,
		func(ctx context.Context, auditor *database.Auditor, _ []string) (database.Report, error) {
			return auditor.Demo(ctx)
		})
	return command
}

// noAddress keeps a misplaced address, and its password, out of the error that would quote it.
func noAddress(_ *cobra.Command, args []string) error {
	for _, arg := range args {
		// No query starts with a word and then :// or =.
		rest := strings.TrimLeft(strings.ToLower(arg), "abcdefghijklmnopqrstuvwxyz0123456789+")
		if strings.HasPrefix(rest, "://") || strings.HasPrefix(rest, "=") && strings.Contains(arg, "password=") {
			return errors.New("an argument looks like a database's address\nput --url before it")
		}
	}
	return nil
}

func (a *app) queryDatabase(ctx context.Context, auditor *database.Auditor, args []string) (database.Report, error) {
	sql := args[0]
	if sql == "-" {
		// One byte more than is allowed, so that the guard refuses a longer one.
		input, err := io.ReadAll(io.LimitReader(a.Stdin, engine.MaxStatementBytes+1))
		if err != nil {
			return nil, err
		}
		sql = string(input)
	}
	return auditor.Query(ctx, sql, dbResultBytes)
}

func (a *app) askDatabase(ctx context.Context, flags dbFlags, fallbackURL string, ask dbQuestion, args []string) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	address := cmp.Or(flags.url, settings.DatabaseURL)
	auditor, err := database.Open(cmp.Or(address, fallbackURL), ".")
	if err != nil {
		return err
	}
	defer auditor.Close()
	answer, err := ask(ctx, auditor, args)
	switch {
	case err != nil:
		return a.dbFailure(err, *flags.asJSON)
	case *flags.asJSON:
		return report.JSON(a.Stdout, answer)
	}
	_, err = io.WriteString(a.Stdout, answer.Markdown())
	if address == "" {
		fmt.Fprintf(a.Stdout, "\nAdd `--url %s` to each command.\n", fallbackURL)
	}
	return err
}

func (a *app) dbFailure(err error, asJSON bool) error {
	refusal, refused := errors.AsType[*engine.Refusal](err)
	switch {
	case refused:
		a.warn(err)
		if asJSON {
			masked := engine.Refusal{Reason: refusal.Reason, Message: secrets.Hide(refusal.Message)}
			return cmp.Or[error](report.JSON(a.Stdout, masked), exitRejected)
		}
		return exitRejected
	case errors.Is(err, engine.ErrTimeout):
		a.warn(err)
		return exitIncomplete
	}
	return err
}
