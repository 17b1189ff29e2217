package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/store"
)

// app gives commands their surroundings. It loads nothing until asked.
type app struct {
	Process
}

func (a *app) settings() (config.Settings, error) { return config.Load(a.Getenv) }

// gateFlags turn stages off for one call.
type gateFlags struct{ noModel, noRun bool }

func (f *gateFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.noModel, "no-model", false, "accept a verdict that no model has reviewed")
	command.Flags().BoolVar(&f.noRun, "no-run", false, "run no examples, tests or checks")
}

// openGate opens the records, and a gate on them. The caller calls release.
func (a *app) openGate(ctx context.Context, flags gateFlags) (_ *gate.Gate, release func() error, _ error) {
	settings, err := a.settings()
	if err != nil {
		return nil, nil, err
	}
	if flags.noRun {
		settings.Run = "off"
	}
	options := gate.Options{Settings: settings}
	if !flags.noModel {
		options.Model = gate.ModelFor(settings)
	}
	if options.Store, err = store.Open(ctx, settings.Home); err != nil {
		return nil, nil, err
	}
	return gate.New(options), options.Store.Close, nil
}

// projectRoot is the root of the project that holds the current folder.
func (a *app) projectRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	dir, err = filepath.EvalSymlinks(dir)
	return config.FindRoot(dir), err
}
