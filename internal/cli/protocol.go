package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/protocol"
)

func (a *app) protocolCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "protocol",
		Short: "Print the Agent Loop Protocol, to paste into an agent's rules",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, err := a.settings()
			if err == nil {
				_, err = io.WriteString(a.Stdout, protocol.Snippet(!settings.NoModel()))
			}
			return err
		},
	}
}
