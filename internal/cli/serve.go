package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/mcpserver"
)

func (a *app) serveCommand() *cobra.Command {
	options := mcpserver.Options{Version: version(), Log: a.Stderr}
	var address string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the gate over MCP",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Settings, err = a.settings(); err != nil {
				return err
			}
			if options.DefaultRoot, err = a.serversRoot(); err != nil {
				return err
			}
			if options.Root != "" {
				if options.Root, err = realFolder(options.Root); err != nil {
					return fmt.Errorf("--root: %w", err)
				}
			}
			if options.Remote = address != ""; options.Remote {
				options.Root = cmp.Or(options.Root, options.DefaultRoot)
			}
			server, err := mcpserver.New(command.Context(), options)
			if err != nil {
				return err
			}
			if options.Remote {
				return errors.Join(server.ListenHTTP(command.Context(), address), server.Close())
			}
			return errors.Join(server.ServeStdio(command.Context(), a.Stdin, a.Stdout), server.Close())
		},
	}
	command.Flags().
		StringSliceVar(&options.Toolsets, "toolsets", []string{"gate"}, "the tools to offer: gate, repo, files, db")
	command.Flags().StringVar(&options.Root, "root", "",
		"the project's root `folder` (default: the client's root, else the current folder)")
	command.Flags().StringVar(&address, "http", "",
		"serve a team at this `address`, such as 127.0.0.1:8765, instead of on stdio; needs AUDITGATE_TOKEN")
	return command
}

// serversRoot serves where the client offers no roots. A client may start its servers outside the project.
func (a *app) serversRoot() (string, error) {
	root, err := a.projectRoot()
	named, unnamed := realFolder(a.Getenv("CLAUDE_PROJECT_DIR"))
	if unnamed == nil && (err != nil || !config.IsRoot(root)) {
		return config.FindRoot(named), nil
	}
	return root, err
}

func realFolder(name string) (string, error) {
	if info, err := os.Stat(name); err != nil {
		return "", err
	} else if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", name)
	}
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}
