package cli

import (
	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/store"
	"github.com/auditgate/auditgate/watcher"
)

func (a *app) watchCommand() *cobra.Command {
	options := watcher.Options{Log: a.Stderr}
	command := &cobra.Command{
		Use:   "watch",
		Short: "Post each new audit to a Discord channel",
		Long: "Post each new audit to a Discord channel, until interrupted. No source code is posted.\n\n" +
			"Set DISCORD_WEBHOOK_URL, or DISCORD_BOT_TOKEN and DISCORD_CHANNEL_ID.\n" +
			"The first run starts from now; later runs go on from where the last one stopped.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			options.Destination = watcher.Destination{
				WebhookURL: settings.DiscordWebhookURL,
				BotToken:   settings.DiscordBotToken,
				ChannelID:  settings.DiscordChannelID,
			}
			return a.withRecords(command.Context(), func(records *store.Store) error {
				return watcher.Run(command.Context(), records, options)
			})
		},
	}
	command.Flags().
		BoolVar(&options.All, "all", false, "start from the first record, leaving out what this channel already has")
	return command
}
