package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/setup"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON *bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the model, the sandbox, the records, the policy, the webhook and the clients",
		Long: "Check the model, the sandbox, the records, the policy, the webhook and the clients.\n" +
			"Each fault comes with its remedy, and makes the exit status 2.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			machine, err := a.machine()
			if err != nil {
				return err
			}
			faults := setup.Diagnose(command.Context(), machine, func(check setup.Check) {
				if *asJSON {
					err = report.JSON(a.Stdout, check)
				} else {
					_, err = fmt.Fprint(a.Stdout, check.Text())
				}
			})
			if faults > 0 {
				return fmt.Errorf("doctor found %s", report.Count(faults, "fault"))
			}
			return err
		},
	}
	asJSON = jsonFlag(command)
	return command
}
