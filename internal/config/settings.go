// Package config reads the user's settings and a project's policy.
//
// Settings come from the environment and the home folder, never from a
// project. A project's policy cannot name an address or a key, or widen the sandbox.
package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/adrg/xdg"
)

const (
	settingsFile  = "config.toml"
	defaultWait   = "45s"
	defaultOSVURL = "https://storage.googleapis.com/osv-vulnerabilities"
)

// Settings are the user's choices. The tags are the keys of config.toml.
type Settings struct {
	Home              string `toml:"-"`
	ModelURL          string `toml:"model_url"`
	Model             string `toml:"model"`
	APIKey            string `toml:"api_key"`
	Token             string `toml:"token"`
	DiscordWebhookURL string `toml:"discord_webhook_url"`
	DiscordBotToken   string `toml:"discord_bot_token"`
	DiscordChannelID  string `toml:"discord_channel_id"`
	DatabaseURL       string `toml:"database_url"`
	// OSVURL is the folder that holds ECOSYSTEM/all.zip.
	OSVURL string `toml:"osv_url"`
	// Parallel is how many requests the model server takes at once. 0 asks the server.
	Parallel int `toml:"parallel"`
	// Wait is how long an MCP call waits for a review before it answers "retry".
	Wait time.Duration `toml:"-"`
	// ScanPaths are folders outside the project that scan_repo may read.
	ScanPaths []string `toml:"scan_paths"`
	// AllowedOrigins are the web origins that may call the shared server.
	AllowedOrigins []string `toml:"allowed_origins"`
	// Run is "on", "off", or "" to leave it to the door. Ask Runs.
	Run string `toml:"run"`
	// RunBudget is 0 for the default. Ask Budget.
	RunBudget time.Duration `toml:"-"`
	Sandbox   Sandbox       `toml:"sandbox"`
}

// NoModel reports whether the owner accepts verdicts from the sentinel and rules alone.
func (s Settings) NoModel() bool { return strings.EqualFold(s.Model, "none") }

// Load reads config.toml in the home folder and lays the environment over it.
func Load(getenv func(string) string) (Settings, error) {
	home, err := filepath.Abs(cmp.Or(getenv("AUDITGATE_HOME"), filepath.Join(xdg.DataHome, "auditgate")))
	if err != nil {
		return Settings{}, fmt.Errorf("AUDITGATE_HOME: %w", err)
	}
	var file struct {
		Settings
		Wait      string `toml:"wait"`
		RunBudget string `toml:"run_budget"`
	}
	if err := readTOML(filepath.Join(home, settingsFile), &file); err != nil {
		return Settings{}, err
	}
	s := file.Settings
	s.Home = home
	s.ModelURL = cmp.Or(getenv("AUDITGATE_MODEL_URL"), getenv("LM_STUDIO_URL"), s.ModelURL)
	s.Model = cmp.Or(getenv("AUDITGATE_MODEL"), getenv("AUDITOR_MODEL"), s.Model)
	s.APIKey = cmp.Or(getenv("AUDITGATE_API_KEY"), s.APIKey)
	s.Token = cmp.Or(getenv("AUDITGATE_TOKEN"), s.Token)
	s.DiscordWebhookURL = cmp.Or(getenv("DISCORD_WEBHOOK_URL"), s.DiscordWebhookURL)
	s.DiscordBotToken = cmp.Or(getenv("DISCORD_BOT_TOKEN"), s.DiscordBotToken)
	s.DiscordChannelID = cmp.Or(getenv("DISCORD_CHANNEL_ID"), s.DiscordChannelID)
	s.DatabaseURL = cmp.Or(getenv("DATABASE_URL"), s.DatabaseURL)
	s.OSVURL = cmp.Or(getenv("AUDITGATE_OSV_URL"), s.OSVURL, defaultOSVURL)

	parallel := cmp.Or(getenv("AUDITGATE_PARALLEL"), strconv.Itoa(s.Parallel))
	if s.Parallel, err = strconv.Atoi(parallel); err != nil || s.Parallel < 0 {
		return Settings{}, fmt.Errorf("AUDITGATE_PARALLEL (or parallel in %s) is %q; give a number of requests",
			settingsFile, parallel)
	}
	wait := cmp.Or(getenv("AUDITGATE_WAIT"), file.Wait, defaultWait)
	if s.Wait, err = time.ParseDuration(wait); err != nil || s.Wait <= 0 {
		return Settings{}, fmt.Errorf("AUDITGATE_WAIT (or wait in %s) is %q; give a duration such as %s",
			settingsFile, wait, defaultWait)
	}
	if err := s.loadRunning(getenv, file.RunBudget); err != nil {
		return Settings{}, err
	}
	return s, nil
}
