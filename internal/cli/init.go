package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/setup"
)

func (a *app) initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init",
		Short: "Propose a first policy for this project",
		Long: "Print a first " + config.PolicyFile + ": " +
			"the project's own checks, its generated and vendored folders,\n" +
			"and the programs that its committed code already runs.",
		Args: cobra.NoArgs,
	}
	write := command.Flags().Bool("write", false, "save it at the project's root, unless a policy is there")
	command.RunE = func(command *cobra.Command, _ []string) error {
		root, err := a.projectRoot()
		if err != nil {
			return err
		}
		text, err := setup.ProposePolicy(command.Context(), root)
		if err != nil {
			return err
		}
		note := "Nothing was written; `auditgate init --write` saves this."
		if *write {
			file := filepath.Join(root, config.PolicyFile)
			if err := createPolicy(file, text); err != nil {
				return err
			}
			note = "Saved as " + file + ". Read it, then commit it."
		}
		_, err = io.WriteString(a.Stdout, text)
		fmt.Fprintln(a.Stderr, "\n"+note)
		return err
	}
	return command
}

func createPolicy(name, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is there already, and was left alone\nleave out --write, and copy what you want", name)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return cmp.Or(err, file.Close())
}
