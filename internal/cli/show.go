package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

func (a *app) showCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "show ID",
		Short: "Show one past audit in full",
		Long:  "Show one past audit in full. ID may be any start or end of an id that no other audit shares.",
		Args:  cobra.ExactArgs(1),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		return a.withRecords(command.Context(), func(records *store.Store) error {
			record, err := records.Get(command.Context(), args[0])
			switch {
			case err != nil:
				return err
			case *asJSON:
				return report.JSON(a.Stdout, record)
			}
			return writeRecord(a.Stdout, &record)
		})
	}
	return command
}

func writeRecord(out io.Writer, r *audit.Record) error {
	var text strings.Builder
	for _, field := range [][2]string{
		{"id", r.ID}, {"time", r.Timestamp.Local().Format("2006-01-02 15:04:05 MST")},
		{"took", report.Duration(r.DurationMS)},
		{"project", r.Project}, {"branch", r.Branch}, {"client", r.Client}, {"task", r.Name},
		{"path", cmp.Or(r.Path, audit.SomeOf(r.Paths, 20, ", "))}, {"language", string(r.Language)},
		{"model", r.Model}, {"goal", r.TaskGoal}, {"rules", r.StrictRules},
	} {
		if field[1] != "" {
			fmt.Fprintf(&text, "%-9s %s\n", field[0], report.OneLine(field[1]))
		}
	}
	text.WriteString("\n")
	content := report.Printable(r.SubmittedContent)
	number := 0
	for line := range strings.Lines(content) {
		number++
		fmt.Fprintf(&text, "%4d | %s\n", number, strings.TrimSuffix(line, "\n"))
	}
	if _, err := io.WriteString(out, text.String()+"\n"); err != nil {
		return err
	}
	verdict, err := report.New("text", out, nil)
	if err != nil {
		return err
	}
	return cmp.Or(verdict.Write(r.Result), verdict.Close())
}
