package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

func (a *app) resetCommand() *cobra.Command {
	var task audit.Task
	command := &cobra.Command{
		Use:   "reset [TASK]",
		Short: "Give a task its attempts back, or every task of this project",
		Long: "Give a task its attempts back, or every task of this project.\n" +
			"TASK is the task_id, or else the path or the goal, that the agent sent.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 1 {
				task.Name = args[0]
			}
			if task.Project == "" {
				if task.Project, err = a.projectRoot(); err != nil {
					return err
				}
			}
			return a.withRecords(command.Context(), func(records *store.Store) error {
				count, err := records.Reset(command.Context(), task)
				if err != nil {
					return err
				}
				_, err = fmt.Fprintf(a.Stdout, "%s reset in %s\n",
					report.Count(count, "task"), report.OneLine(task.Project))
				return err
			})
		},
	}
	command.Flags().
		StringVar(&task.Project, "project", "", "the project's `name` as history shows it (default: the current one)")
	return command
}
