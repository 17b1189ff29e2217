package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

func (a *app) historyCommand() *cobra.Command {
	var filter store.Filter
	command := &cobra.Command{
		Use:     "history",
		Short:   "List past audits, newest first",
		Example: "  auditgate history --status rejected --since 7d --project .",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	a.filterFlags(command, &filter)
	verdictFlags(command, &filter)
	command.Flags().IntVarP(&filter.Limit, "limit", "n", 20, "list at most this many; 0 is all")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if filter.Limit < 0 {
			return errors.New("--limit cannot be negative; 0 lists every audit")
		}
		return a.withRecords(command.Context(), func(records *store.Store) error {
			audits, err := records.List(command.Context(), filter)
			if err != nil {
				return err
			}
			return a.printHistory(audits, *asJSON)
		})
	}
	return command
}

func (a *app) printHistory(audits []store.Summary, asJSON bool) error {
	out := bufio.NewWriter(a.Stdout) // keeps the first error for Flush
	switch {
	case asJSON:
		for i := range audits {
			if err := report.JSON(out, &audits[i]); err != nil {
				return err
			}
		}
	case len(audits) == 0:
		fmt.Fprintln(a.Stderr, "no audits found")
	default:
		writeHistoryTable(out, audits)
	}
	return out.Flush()
}

func writeHistoryTable(out io.Writer, audits []store.Summary) {
	cell := func(text string, width int) string { return cmp.Or(report.Shorten(report.OneLine(text), width), "-") }
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tTIME\tSTATUS\tATTEMPT\tTOOK\tCLIENT\tBRANCH\tPATH\tTASK\tRULES")
	for _, s := range audits {
		attempt := "-"
		if s.Attempt > 0 {
			attempt = fmt.Sprint(s.Attempt)
		}
		// An id starts with the time, so its end is the part that tells audits apart.
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n",
			s.ID[max(0, len(s.ID)-8):], s.Timestamp.Local().Format(time.DateTime), s.Status, attempt,
			report.Duration(s.DurationMS), cell(s.Client, 20), cell(s.Branch, 24),
			cell(audit.SomeOf(s.Paths, 1, " "), 60), cell(s.Task, 24), cell(strings.Join(s.Rules, ", "), 40))
	}
	table.Flush()
}
