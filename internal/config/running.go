package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Sandbox is the [sandbox] table of config.toml, the only place that can widen the sandbox.
type Sandbox struct {
	// Read lists more files and folders that code may read.
	Read []string `toml:"read"`
	// Env names the variables that are passed on.
	Env []string `toml:"env"`
	// Network opens the network, this machine's own servers included.
	Network bool `toml:"network"`
	// MemoryMB, DiskMB and Processes cap one run. 0 keeps the default.
	MemoryMB  int `toml:"memory_mb"`
	DiskMB    int `toml:"disk_mb"`
	Processes int `toml:"processes"`
}

// Runs reports whether code may be run, at a door where byDefault is the answer if the user has not chosen.
func (s Settings) Runs(byDefault bool) bool { return s.Run == "on" || s.Run == "" && byDefault }

// Budget returns the time that the tests of one change may take, and the owner's checks as much again.
func (s Settings) Budget() time.Duration { return cmp.Or(s.RunBudget, time.Minute) }

func (s *Settings) loadRunning(getenv func(string) string, budget string) (err error) {
	s.Run = strings.ToLower(strings.TrimSpace(cmp.Or(getenv("AUDITGATE_RUN"), s.Run)))
	if s.Run != "" && s.Run != "on" && s.Run != "off" {
		return fmt.Errorf(`AUDITGATE_RUN (or run in %s) is %q; use "on" or "off"`, settingsFile, s.Run)
	}
	if budget = cmp.Or(getenv("AUDITGATE_RUN_BUDGET"), budget); budget != "" {
		if s.RunBudget, err = time.ParseDuration(budget); err != nil || s.RunBudget <= 0 {
			return fmt.Errorf(
				"AUDITGATE_RUN_BUDGET (or run_budget in %s) is %q; give a duration such as 60s", settingsFile, budget)
		}
	}
	if min(s.Sandbox.MemoryMB, s.Sandbox.DiskMB, s.Sandbox.Processes) < 0 {
		return fmt.Errorf("a cap under [sandbox] in %s is negative; give a positive number", settingsFile)
	}
	for i, path := range s.Sandbox.Read {
		if below, ok := strings.CutPrefix(path, "~/"); ok {
			home, _ := os.UserHomeDir()
			s.Sandbox.Read[i] = filepath.Join(home, below)
		}
		if !filepath.IsAbs(s.Sandbox.Read[i]) {
			return fmt.Errorf("sandbox.read in %s holds %q; give an absolute path", settingsFile, path)
		}
	}
	return nil
}
