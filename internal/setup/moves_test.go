package setup

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestSetupFollowsFilesThatHaveMoved(t *testing.T) {
	const packaged = "local/Packages/Claude_abc/LocalCache/Roaming/Claude/"
	for _, c := range []struct{ client, variable, file, want string }{
		{"cline", "CLINE_DIR=moved", "", "moved/data/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_DIR=moved", "", "moved/rules/auditgate.md"},
		{"cline", "CLINE_DATA_DIR=moved", "", "moved/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_MCP_SETTINGS_PATH=moved/mine.json", "", "moved/mine.json"},
		{"lm-studio", "", "home/.lmstudio-home-pointer", "pointed/mcp.json"},
		{"lm-studio", "", "home/.cache/lm-studio/any", "home/.cache/lm-studio/mcp.json"},
		{"lm-studio", "LMSTUDIO_HOME=moved", "home/.lmstudio-home-pointer", "moved/mcp.json"},
		{"claude-desktop", "LOCALAPPDATA=local", packaged + "any", packaged + "claude_desktop_config.json"},
		{"claude-desktop", "LOCALAPPDATA=local", "local/Packages/Other_abc/any",
			"app/Claude/claude_desktop_config.json"},
	} {
		b := newBox(t, nil)
		b.User = true
		if name, folder, isSet := strings.Cut(c.variable, "="); isSet {
			b.env[name] = filepath.Join(b.dir, folder)
		}
		if c.file != "" {
			b.write(c.file, filepath.Join(b.dir, "pointed")+"\r\n")
		}
		if files := b.setup(c.client); !strings.Contains(files[c.want], entryName) {
			t.Errorf("%+v gives %v", c, files)
		}
	}
}
