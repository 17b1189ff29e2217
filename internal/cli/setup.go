package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/setup"
)

func (a *app) setupCommand() *cobra.Command {
	var options setup.Options
	var dryRun bool
	clients := strings.Join(setup.Clients(), ", ")
	command := &cobra.Command{
		Use:   "setup CLIENT",
		Short: "Connect a coding agent: its MCP entry, the protocol and its hooks",
		Long: "Connect a coding agent: its MCP entry, the protocol and its hooks.\n" +
			"What its files already hold is kept.\n\nClients: " + clients + ".",
		ValidArgs: setup.Clients(),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(args) != 1 {
				return fmt.Errorf("setup needs one client: %s", clients)
			}
			if options.Machine, err = a.machine(); err != nil {
				return err
			}
			if options.Program, err = setup.Program(); err != nil {
				return err
			}
			// Settings that cannot be read are for doctor to report, and must not keep --remove from working.
			settings, _ := a.settings()
			options.NoModel = settings.NoModel()
			plan, err := setup.New(args[0], options)
			if err == nil && !dryRun {
				err = plan.Apply()
			}
			if err == nil {
				a.printPlan(plan, dryRun)
			}
			return err
		},
	}
	command.Flags().BoolVar(&options.User, "user", false, "change your own settings, for every project")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and write nothing")
	command.Flags().BoolVar(&options.Remove, "remove", false, "take out what setup put in")
	return command
}

func (a *app) machine() (setup.Machine, error) {
	root, err := a.projectRoot()
	// Only --user needs these two, and it reports the one that is missing.
	home, _ := os.UserHomeDir()
	app, _ := os.UserConfigDir()
	return setup.Machine{Root: root, Home: home, App: app, Getenv: a.Getenv}, err
}

func (a *app) printPlan(plan *setup.Plan, dryRun bool) {
	var out strings.Builder
	for _, file := range plan.Files {
		if dryRun && file.Action() != setup.Keep {
			out.WriteString(secrets.Hide(file.Diff()))
		} else {
			fmt.Fprintf(&out, "%-10s%s (%s)\n", file.Action(), file.Name, strings.Join(file.Holds, ", "))
		}
	}
	notes := plan.Notes
	if dryRun {
		notes = []string{"This was a dry run: nothing was written."}
	}
	if len(notes) > 0 {
		out.WriteString("\n" + strings.Join(notes, "\n") + "\n")
	}
	fmt.Fprint(a.Stdout, report.Printable(out.String()))
}
