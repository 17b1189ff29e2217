package setup

import (
	"fmt"
	"strings"
)

// A client is one row of the table: where its files are, and how they differ.
type client struct {
	name, title string
	// moves are the ways in which the user's files can be elsewhere. The first that applies counts.
	moves []move

	mcp place
	// servers is the key that holds the MCP entries.
	servers string
	// typed is set if an entry must name its transport.
	typed bool
	// folder is what the client replaces with the open project's folder, if it may start a server elsewhere.
	folder string
	// home is what the client replaces with its own AUDITGATE_HOME, if a server does not inherit that.
	home string

	rules place
	// frontMatter opens a project's rules file that setup makes.
	frontMatter string

	hooks hookFormat
	// then is what the user has left to do.
	then string
}

// A place is a file in the project and its counterpart among the user's files,
// which starts at ~ or at APP, the platform's folder for settings. Either may be absent.
type place struct{ project, user string }

type hookFormat struct {
	place
	startOfTurn, beforeEdit, endOfTurn string
	// afterCommand are the events that say that a shell command has ended.
	afterCommand []string
	// matcher names the tools that edit. shell is the one that runs a command, if the hook can watch it in silence.
	matcher, shell string
	// perSecond is the unit of a timeout.
	perSecond int
	// flat is Cursor's format, which has a version and no groups.
	flat bool
	// powerShell is set if that runs the command on Windows.
	powerShell bool
}

func clients() []client {
	return []client{{
		name: "claude-code", title: "Claude Code",
		moves: []move{{"~/.claude/", byVariable("CLAUDE_CONFIG_DIR")}, {"~/", byVariable("CLAUDE_CONFIG_DIR")}},
		mcp:   place{".mcp.json", "~/.claude.json"}, servers: "mcpServers",
		rules: place{"CLAUDE.md", "~/.claude/CLAUDE.md"},
		hooks: hookFormat{place: place{".claude/settings.json", "~/.claude/settings.json"},
			startOfTurn: "UserPromptSubmit", beforeEdit: "PreToolUse", endOfTurn: "Stop",
			afterCommand: []string{"PostToolUse", "PostToolUseFailure"},
			matcher:      "Write|Edit|MultiEdit", shell: "Bash", perSecond: 1},
		then: "Start Claude Code again. Trust the folder and approve the server, if it asks.",
	}, {
		name: "claude-desktop", title: "Claude Desktop", moves: []move{{"APP/Claude/", packagedClaude}},
		mcp: place{user: "APP/Claude/claude_desktop_config.json"}, servers: "mcpServers",
		then: "Quit Claude Desktop and start it again.",
	}, {
		name: "codex", title: "Codex", moves: []move{{"~/.codex/", byVariable("CODEX_HOME")}},
		mcp: place{".codex/config.toml", "~/.codex/config.toml"}, servers: "mcp_servers",
		rules: place{"AGENTS.md", "~/.codex/AGENTS.md"},
		hooks: hookFormat{place: place{".codex/hooks.json", "~/.codex/hooks.json"},
			startOfTurn: "UserPromptSubmit", beforeEdit: "PreToolUse", endOfTurn: "Stop",
			afterCommand: []string{"PostToolUse"},
			matcher:      "apply_patch", shell: "Bash", perSecond: 1, powerShell: true},
		then: "Start Codex again, trust the project, and trust the four hooks in /hooks: it skips them until then.",
	}, {
		name: "cursor", title: "Cursor",
		mcp: place{".cursor/mcp.json", "~/.cursor/mcp.json"}, servers: "mcpServers",
		folder: "${workspaceFolder}", home: "${env:AUDITGATE_HOME}",
		rules: place{project: ".cursor/rules/auditgate.mdc"}, frontMatter: "---\nalwaysApply: true\n---\n",
		hooks: hookFormat{
			place:       place{".cursor/hooks.json", "~/.cursor/hooks.json"},
			startOfTurn: "beforeSubmitPrompt",
			beforeEdit:  "preToolUse",
			matcher:     "Write|Delete",
			endOfTurn:   "stop",
			perSecond:   1,
			flat:        true,
			powerShell:  true,
		},
		then: "Trust the workspace, and turn the server on in Cursor's MCP settings.",
	}, {
		name: "gemini", title: "Gemini CLI", moves: []move{{"~/", byVariable("GEMINI_CLI_HOME")}},
		mcp: place{".gemini/settings.json", "~/.gemini/settings.json"}, servers: "mcpServers",
		rules: place{"GEMINI.md", "~/.gemini/GEMINI.md"},
		hooks: hookFormat{
			place:        place{".gemini/settings.json", "~/.gemini/settings.json"},
			startOfTurn:  "BeforeAgent",
			beforeEdit:   "BeforeTool",
			afterCommand: []string{"AfterTool"},
			shell:        "run_shell_command",
			matcher:      "write_file|replace",
			endOfTurn:    "AfterAgent",
			perSecond:    1000,
			powerShell:   true,
		},
		then: "Start Gemini CLI again, and trust the folder if it asks.",
	}, {
		name: "vscode", title: "VS Code",
		mcp: place{".vscode/mcp.json", "APP/Code/User/mcp.json"}, servers: "servers", typed: true,
		home:  "${env:AUDITGATE_HOME}",
		rules: place{project: ".github/copilot-instructions.md"},
		then:  `Start the server with the command "MCP: List Servers".`,
	}, {
		name: "cline", title: "Cline",
		moves: []move{
			{"~/.cline/data/settings/cline_mcp_settings.json", byVariable("CLINE_MCP_SETTINGS_PATH")},
			{"~/.cline/data/", byVariable("CLINE_DATA_DIR")},
			{"~/.cline/", byVariable("CLINE_DIR")},
		},
		mcp: place{user: "~/.cline/data/settings/cline_mcp_settings.json"}, servers: "mcpServers",
		rules: place{".clinerules/auditgate.md", "~/.cline/rules/auditgate.md"},
		then:  "Start a new task in Cline.",
	}, {
		name: "windsurf", title: "Windsurf",
		mcp: place{user: "~/.codeium/windsurf/mcp_config.json"}, servers: "mcpServers",
		rules: place{project: ".windsurf/rules/auditgate.md"}, frontMatter: "---\ntrigger: always_on\n---\n",
		then: "Refresh the MCP servers in Windsurf.",
	}, {
		name: "lm-studio", title: "LM Studio",
		moves: []move{{"~/.lmstudio/", byVariable("LMSTUDIO_HOME")}, {"~/.lmstudio/", lmStudioHome}},
		mcp:   place{user: "~/.lmstudio/mcp.json"}, servers: "mcpServers",
		then: "Turn mcp/auditgate on for the chat.",
	}}
}

// Clients lists the names that setup takes.
func Clients() []string {
	var names []string
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// clientNamed takes a name or a title, however it is hyphenated or capitalised.
func clientNamed(name string) (client, error) {
	plain := func(text string) string {
		return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(text))
	}
	for _, c := range clients() {
		if plain(name) == plain(c.name) || plain(name) == plain(c.title) {
			return c, nil
		}
	}
	return client{}, fmt.Errorf("unknown client %q\nchoose from %s", name, strings.Join(Clients(), ", "))
}
