package setup

import (
	"os"
	"path/filepath"
	"strings"
)

// A move replaces the start of a place among the user's files. to returns "" where nothing has moved.
type move struct {
	prefix string
	to     func(Machine) string
}

func byVariable(name string) func(Machine) string {
	return func(m Machine) string { return strings.TrimSpace(m.Getenv(name)) }
}

// packagedClaude finds Claude Desktop's packaged install on Windows, which sees a folder of its own in place of
// %APPDATA%\Claude. Where that folder has no settings, Windows lets it see those in the usual place.
func packagedClaude(m Machine) (folder string) {
	const settings = "claude_desktop_config.json"
	packages := filepath.Join(m.Getenv("LOCALAPPDATA"), "Packages")
	if !filepath.IsAbs(packages) {
		return ""
	}
	entries, _ := os.ReadDir(packages) // with no such folder there is no package
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "Claude_") {
			continue
		}
		if folder = filepath.Join(
			packages,
			entry.Name(),
			"LocalCache",
			"Roaming",
			"Claude",
		); isFile(
			filepath.Join(folder, settings),
		) {
			return folder
		}
	}
	if isFile(filepath.Join(m.App, "Claude", settings)) {
		return "" // a new file in the package would hide the servers in this one
	}
	return folder
}

// lmStudioHome looks where LM Studio does: at its pointer, and then for the folder of its early versions.
func lmStudioHome(m Machine) string {
	if m.Home == "" {
		return ""
	}
	if pointer, err := os.ReadFile(filepath.Join(m.Home, ".lmstudio-home-pointer")); err == nil {
		return strings.TrimSpace(strings.TrimPrefix(string(pointer), byteOrderMark))
	}
	early := filepath.Join(m.Home, ".cache", "lm-studio")
	if _, err := os.Stat(early); err != nil {
		return ""
	}
	return early
}
