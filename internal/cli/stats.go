package cli

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
	"github.com/auditgate/auditgate/store/stats"
)

func (a *app) statsCommand() *cobra.Command {
	var filter store.Filter
	command := &cobra.Command{
		Use:   "stats",
		Short: "Chart past audits by verdict, rule, stage, file, client and branch",
		Args:  cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	a.filterFlags(command, &filter)
	verdictFlags(command, &filter)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.withRecords(command.Context(), func(records *store.Store) error {
			sums, err := stats.Collect(command.Context(), records, filter, time.Local)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return report.JSON(a.Stdout, sums)
			}
			_, err = io.WriteString(a.Stdout, sums.Text())
			return err
		})
	}
	return command
}
