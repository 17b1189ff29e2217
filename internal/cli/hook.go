package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/hooks"
)

// exitHookFailed is a failure that clients show to the user. They take the
// usual status of a wrong call, 2, for a denial, and would trap the agent.
const exitHookFailed exitStatus = 1

func (a *app) hookCommand() *cobra.Command {
	failed := func(_ *cobra.Command, err error) error {
		if err == nil {
			return nil
		}
		a.warn(err)
		return exitHookFailed
	}
	command := &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Answer a hook event of claude-code, codex, cursor or gemini",
		Long: "Answer the hook event on standard input. `auditgate setup CLIENT` registers this command.\n\n" +
			"Before an edit it denies new dynamic code, processes and secrets, and any change to the policy.\n" +
			"At the end of a turn it reviews what the agent changed, runs the affected tests and checks,\n" +
			"and sends the agent back five times at most.",
		RunE: func(command *cobra.Command, args []string) error {
			return failed(command, a.runHook(command.Context(), args))
		},
	}
	command.SetFlagErrorFunc(failed)
	return command
}

func (a *app) runHook(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return errors.New("name one client: claude-code, codex, cursor or gemini")
	}
	client, err := hooks.ClientNamed(args[0])
	if err != nil {
		return err
	}
	dir, _ := os.Getwd() // most events name their folder, and this one may be gone
	hook := hooks.Hook{
		// Cursor runs a user's own hooks in ~/.cursor, and can leave the workspace out of the event.
		Client: client, Dir: cmp.Or(a.Getenv("CURSOR_PROJECT_DIR"), a.Getenv("CLAUDE_PROJECT_DIR"), dir),
		Home: func() (string, error) {
			settings, err := a.settings()
			return settings.Home, err
		},
		OpenGate: func(ctx context.Context) (*gate.Gate, func() error, error) { return a.openGate(ctx, gateFlags{}) },
	}
	return hook.Run(ctx, a.Stdin, a.Stdout, a.Stderr)
}
