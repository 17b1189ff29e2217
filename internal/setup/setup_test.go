package setup

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/shell"
	"pgregory.net/rapid"
)

// A box is a scratch machine: project, home and settings folder under one directory.
type box struct {
	Options
	t   *testing.T
	dir string
	env map[string]string
}

func newBox(t *testing.T, files map[string]string) *box {
	b := &box{t: t, dir: t.TempDir(), env: map[string]string{}}
	b.Machine = Machine{
		Root: filepath.Join(b.dir, "project"), Home: filepath.Join(b.dir, "home"), App: filepath.Join(b.dir, "app"),
		Getenv: func(name string) string { return b.env[name] },
	}
	b.Program = filepath.Join(b.dir, "it's my bin", "auditgate")
	b.write("project/main.py", "")
	for name, content := range files {
		b.write(name, content)
	}
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *box) write(name, content string) {
	path := filepath.Join(b.dir, name)
	must(b.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(b.t, os.WriteFile(path, []byte(content), 0o644))
}

func (b *box) files() map[string]string {
	files := map[string]string{}
	must(b.t, fs.WalkDir(os.DirFS(b.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(b.dir, name))
		files[name] = string(content)
		return err
	}))
	return files
}

func (b *box) try(client string, remove bool) error {
	options := b.Options
	options.Remove = remove
	plan, err := New(client, options)
	if err != nil {
		return err
	}
	return plan.Apply()
}

func (b *box) setup(client string) map[string]string {
	b.t.Helper()
	must(b.t, b.try(client, false))
	return b.files()
}

// roundTrip sets up twice and removes, and returns the files in between.
func (b *box) roundTrip(client string) map[string]string {
	b.t.Helper()
	before, once := b.files(), b.setup(client)
	if maps.Equal(before, once) {
		b.t.Error("setup changed nothing")
	}
	if diff := cmp.Diff(once, b.setup(client)); diff != "" {
		b.t.Errorf("a second run changed:\n%s", diff)
	}
	must(b.t, b.try(client, true))
	if diff := cmp.Diff(before, b.files()); diff != "" {
		b.t.Errorf("removal left:\n%s", diff)
	}
	return once
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	plain, err := hujson.Standardize([]byte(strings.TrimPrefix(text, byteOrderMark) + "\n"))
	must(t, err)
	must(t, json.Unmarshal(plain, &value))
	return value
}

type settingsFile struct {
	McpServers map[string]entry
	Hooks      map[string][]hookGroup
}

func TestEveryClient(t *testing.T) {
	for _, c := range clients() {
		t.Run(c.name, func(t *testing.T) {
			b := newBox(t, nil)
			if c.mcp.project == "" && c.rules.project == "" {
				if err := b.try(c.name, false); err == nil || !strings.Contains(err.Error(), "--user") {
					t.Errorf("got %v, want advice to use --user", err)
				}
			} else {
				for name := range b.roundTrip(c.title) {
					if !strings.HasPrefix(name, "project/") {
						t.Errorf("%s was written without --user", name)
					}
				}
				if left, _ := os.ReadDir(b.Root); len(left) != 1 {
					t.Errorf("removal left %v", left)
				}
			}
			b.User = true
			servers := b.setup(c.name)[strings.NewReplacer("~", "home", "APP", "app").Replace(c.mcp.user)]
			if !strings.Contains(servers, "serve") || strings.Contains(servers, "--root") {
				t.Errorf("the user's entry is:\n%s", servers)
			}
			must(t, b.try(c.name, true))
			for name, content := range b.files() {
				if strings.Contains(content, "auditgate") {
					t.Errorf("%s still holds:\n%s", name, content)
				}
			}
		})
	}
}

func TestHooksRunTheProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("reads the command as a POSIX shell does")
	}
	b := newBox(t, nil)
	settings := decode[settingsFile](t, b.setup("gemini")["project/.gemini/settings.json"])
	before, end := settings.Hooks["BeforeTool"][0], settings.Hooks["AfterAgent"][0]
	words, err := shell.Fields(end.Hooks[0].Command, nil)
	must(t, err)
	got := []any{words, before.Matcher, end.Matcher, end.Hooks[0].Timeout, settings.McpServers["auditgate"]}
	want := []any{
		[]string{b.Program, "hook", "gemini"},
		"write_file|replace|run_shell_command",
		"",
		600_000,
		entry{b.Program, []string{"serve"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWindowsQuoting(t *testing.T) {
	for _, c := range []struct {
		program    string
		powerShell bool
		want       string
	}{
		{`C:\bin\auditgate.exe`, true, `C:/bin/auditgate.exe`},
		{`C:\My Tools\auditgate.exe`, false, `"C:/My Tools/auditgate.exe"`},
		{`C:\O'Neil\auditgate.exe`, true, `& 'C:/O''Neil/auditgate.exe'`},
	} {
		if got, _ := shellWord(c.program, "windows", c.powerShell); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestFilesComeBackByteForByte(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"claude-code": {
			"project/.mcp.json": `{"mcpServers":{"other":{"command":"x"}},"big":12345678901234567890}`,
			"project/CLAUDE.md": "# No last line end",
			"project/.claude/settings.json": "{\n\t\"hooks\": {\n" +
				"\t\t\"Stop\": [{\"hooks\": [{\"command\": \"other hook claude-code\"}]}] // mine\n\t}\n}\n",
		},
		"vscode": {
			"project/.vscode/mcp.json": byteOrderMark + "{\r\n  // mine\r\n  \"servers\": {\r\n" +
				"    \"a\": {}, // also\r\n  },\r\n}\r\n",
			"project/.github/copilot-instructions.md": byteOrderMark + "# Rules\r\n\r\n",
		},
		"codex": {
			"project/.codex/config.toml": "# mine\nnote = '''\n[mcp_servers.auditgate]\n'''\n\n[mcp_servers]\n" +
				"[mcp_servers.other] # too\ncommand = \"x\"\n",
			"project/AGENTS.override.md": "Mine.\n",
		},
		"cursor": {"project/.cursor/hooks.json": `{"version": 1, "hooks": {"stop": [{"command": "x"}]}}`,
			"project/.cursor/mcp.json": `{"mcpServers": {}}`},
		"Codex":  {"project/.codex/config.toml": "model = 'no last line end'"},
		"gemini": {"project/.gemini/settings.json": "{\n  \"theme\": \"mine\" // too\n}\n"},
		"cline":  {"project/.clinerules": "The older single file.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			for file, content := range newBox(t, files).roundTrip(name) {
				if strings.Contains(files[file], "\r") &&
					strings.Count(content, "\n") != strings.Count(content, "\r\n") {
					t.Errorf("%s has mixed line ends", file)
				}
				if files[file] != "" && !strings.Contains(content, "auditgate") {
					t.Errorf("%s was passed over", file)
				}
			}
		})
	}
}

func TestAMovedProgramIsFollowedAndTheUsersChangesStay(t *testing.T) {
	b := newBox(t, map[string]string{
		"project/.mcp.json": `{"mcpServers": {"auditgate": {"command": "/old/auditgate", ` +
			`/* why */ "args": ["serve", "--root", "/old", "--toolsets", "gate,db"], "timeout": 7}}}`,
		"project/CLAUDE.md": "Above.\n" + beginMarker + "\nstale\n" + endMarker + "\nBelow.\n",
		"project/.claude/settings.json": `{"hooks": {"Stop": [{"hooks": [{"command": "x"}, ` +
			`{"command": "'/old place/auditgate' hook claude-code", "timeout": 99}]}]}}`,
		"project/.codex/config.toml": "[mcp_servers.\"auditgate\"] # one\n# two\ncommand = \"/old\" # three\n" +
			"args = [ # four\n  \"serve\",\n]\ntool_timeout_sec = 7\n" +
			"\n# five\n[other]\nx = 1\n[mcp_servers.auditgate.env]\nMINE = \"1\"\n",
	})
	b.setup("codex")
	files := b.setup("claude-code")
	args := decode[settingsFile](t, files["project/.mcp.json"]).McpServers["auditgate"].Args
	stop := decode[settingsFile](t, files["project/.claude/settings.json"]).Hooks["Stop"]
	diff := cmp.Diff(
		[]any{[]string{"serve", "--toolsets", "gate,db"}, 1, 99},
		[]any{args, len(stop), stop[0].Hooks[1].Timeout},
	)
	if diff != "" {
		t.Error(diff)
	}
	must(t, toml.Unmarshal([]byte(files["project/.codex/config.toml"]), &tomlTable{}))
	for name, parts := range map[string][]string{
		".mcp.json": {"/* why */", `"timeout": 7`},
		"CLAUDE.md": {"Above.\n" + beginMarker + "\n## Agent Loop", endMarker + "\nBelow.\n"},
		".codex/config.toml": {"# one", "# two", "# three", "# four", "# five\n[other]\nx = 1\n",
			"tool_timeout_sec = 7", "MINE"},
	} {
		for _, part := range parts {
			if content := files["project/"+name]; !strings.Contains(content, part) ||
				strings.Contains(content, "/old") {
				t.Errorf("want %q and no old path in:\n%s", part, content)
			}
		}
	}
}

func TestTheUsersVariablesStay(t *testing.T) {
	b := newBox(t, map[string]string{"project/.gemini/settings.json": `{
		"mcpServers": {"auditgate": {"command": "/old/auditgate", "env": {"AUDITGATE_MODEL": "mine"}}},
		"hooks": {"AfterAgent": [{"hooks": [
			{"command": "cd . && AUDITGATE_WAIT=9s go run /old/auditgate hook gemini"}]}]}}`})
	b.env = map[string]string{"AUDITGATE_MODEL": "the shell's", "AUDITGATE_WAIT": "5s"}
	once := b.setup("gemini")
	settings := once["project/.gemini/settings.json"]
	for _, part := range []string{`"AUDITGATE_MODEL": "mine"`, `"AUDITGATE_WAIT": "5s"`,
		`"cd . && AUDITGATE_WAIT=9s `} {
		if !strings.Contains(settings, part) || strings.Contains(settings, "/old") ||
			strings.Contains(settings, "go run") {
			t.Errorf("want %s and no old path in:\n%s", part, settings)
		}
	}
	if diff := cmp.Diff(once, b.setup("gemini")); diff != "" {
		t.Error(diff)
	}
}

func TestASharedServersEntryIsLeftAlone(t *testing.T) {
	b := newBox(t, map[string]string{
		"project/.codex/config.toml": "[mcp_servers.auditgate]\nurl = 'https://gate.example.test/mcp'\n",
		"project/.mcp.json": `{"mcpServers": {"auditgate": {"type": "http", ` +
			`"url": "https://gate.example.test/mcp"}}}`,
	})
	for client, name := range map[string]string{"codex": "project/.codex/config.toml",
		"claude-code": "project/.mcp.json"} {
		if content := b.roundTrip(client)[name]; strings.Contains(content, "command") {
			t.Error(content)
		}
	}
}

func TestOneBadFileStopsEverything(t *testing.T) {
	for _, c := range []struct{ client, file, content string }{
		{"claude-code", ".mcp.json", `{"mcpServers": {`},
		{"claude-code", ".mcp.json", `[]`},
		{"claude-code", ".mcp.json", `{"mcpServers": ["a"]}`},
		{"claude-code", ".mcp.json", `{"mcpServers": {"auditgate": 1}}`},
		{"claude-code", ".claude/settings.json", `{"hooks": {"Stop": {}}}`},
		{"claude-code", "CLAUDE.md", beginMarker + "\nand the user's own rules\n"},
		{"claude-code", "CLAUDE.md", "\xff\xfe#\x00"},
		{"claude-code", "CLAUDE.md/inside", "a folder"},
		{"codex", ".codex/config.toml", "[mcp_servers\n"},
		{"codex", ".codex/config.toml", "mcp_servers = { other = { command = 'x' } }\n"},
	} {
		b := newBox(t, map[string]string{"project/" + c.file: c.content})
		before := b.files()
		if err := b.try(c.client, false); err == nil || !maps.Equal(before, b.files()) {
			t.Errorf("%s: got %v, want an error and no change", c.content, err)
		}
	}
}

func TestLinks(t *testing.T) {
	b := newBox(t, map[string]string{"project/AGENTS.md": "Mine.\n", "home/.profile": "outside\n"})
	if err := os.Symlink("AGENTS.md", filepath.Join(b.Root, "CLAUDE.md")); err != nil {
		t.Skip(err)
	}
	if files := b.roundTrip("claude-code"); !strings.Contains(files["project/AGENTS.md"], beginMarker) {
		t.Error("the link was replaced")
	}
	must(t, os.Symlink(filepath.Join(b.Home, ".profile"), filepath.Join(b.Root, "GEMINI.md")))
	if b.try("gemini", false) == nil || b.files()["home/.profile"] != "outside\n" {
		t.Error("a link out of the project was followed")
	}
}

func TestSettingsArePassedOnAndSecretsAreNot(t *testing.T) {
	b := newBox(t, nil)
	b.User = true
	b.env = map[string]string{
		"CODEX_HOME": filepath.Join(b.dir, "elsewhere"), "AUDITGATE_MODEL": "qwen", "AUDITGATE_API_KEY": "hush",
		"AUDITGATE_MODEL_URL": "http://me:hush@example.test", "DATABASE_URL": "hush", "AUDITGATE_TOKEN": "hush",
	}
	config := b.setup("codex")["elsewhere/config.toml"]
	if !strings.Contains(config, "AUDITGATE_MODEL = 'qwen'") || strings.Contains(config, "hush") {
		t.Error(config)
	}
}

func TestATemporaryBuildIsRefused(t *testing.T) {
	b := newBox(t, nil)
	for _, folder := range []string{"go-build123/b001/exe", "cache/0a/" + strings.Repeat("0a", 32) + "-d"} {
		b.Program = filepath.Join(b.dir, folder, "auditgate")
		if err := b.try("codex", false); err == nil || !strings.Contains(err.Error(), "temporary") {
			t.Errorf("%s: %v", folder, err)
		}
	}
}

// However a file is laid out, an entry goes in and out without a comment or a value being lost.
func TestJSONLayouts(t *testing.T) {
	gap := rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\r\n  ", "/* c */", " // c\n", "\n  // c\n  "})
	comma := rapid.SampledFrom([]string{"", ","})
	rapid.Check(t, func(r *rapid.T) {
		members := rapid.SampledFrom([][]string{nil, {`"a"`, ":", "1", comma.Draw(r, "comma")}}).Draw(r, "members")
		var text string
		opened := append([]string{"{", `"s"`, ":", "{"}, members...)
		for _, token := range append(opened, "}", comma.Draw(r, "comma"), "}", "") {
			text += gap.Draw(r, "gap") + token
		}
		original := text
		for _, edit := range []func(*jsonDocument){
			func(d *jsonDocument) { must(t, d.set([]string{"s", "ours", "k"}, "v")) },
			func(d *jsonDocument) { must(t, d.set([]string{"s", "later"}, 2)) },
			func(d *jsonDocument) { d.remove([]string{"s", "ours"}) },
			func(d *jsonDocument) { d.remove([]string{"s", "later"}) },
		} {
			doc, err := parseJSON(text, false)
			if err != nil {
				r.Fatalf("%v in %q", err, text)
			}
			edit(doc)
			text, _ = doc.text()
		}
		type shape map[string]map[string]int
		if !cmp.Equal(decode[shape](t, text), decode[shape](t, original)) ||
			strings.Count(text, " c") != strings.Count(original, " c") {
			r.Fatalf("%q became %q", original, text)
		}
	})
}

func TestAProjectsFilesNameNoFolderOfThisMachine(t *testing.T) {
	b := newBox(t, nil)
	b.env["AUDITGATE_HOME"] = filepath.Join(b.dir, "records")
	if runtime.GOOS == "windows" {
		b.Program += ".exe"
	}
	must(t, os.MkdirAll(filepath.Dir(b.Program), 0o755))
	must(t, os.WriteFile(b.Program, nil, 0o755))
	t.Setenv("PATH", filepath.Dir(b.Program))
	quoted := func(text string) string {
		data, _ := json.Marshal(text)
		return string(data)
	}
	// What the first release wrote.
	b.write("project/.mcp.json", `{"mcpServers": {"auditgate": {"command": `+quoted(b.Program)+
		`, "args": ["serve", "--root", `+quoted(b.Root)+`], "env": `+
		`{"AUDITGATE_HOME": `+quoted(b.env["AUDITGATE_HOME"])+`}}}}`)
	handler := `"hooks": [{"type": "command", "command": "/old/auditgate hook claude-code"}]`
	b.write("project/.claude/settings.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Write|Edit|MultiEdit", `+handler+`}], "Stop": [{`+handler+`}]}}`)
	var files map[string]string
	for _, c := range clients() {
		if c.mcp.project != "" {
			files = b.setup(c.name)
		}
	}
	for name, content := range files {
		if strings.Contains(content, filepath.Base(filepath.Dir(b.dir))) {
			t.Errorf("%s names a folder of this machine:\n%s", name, content)
		}
	}
	for name, want := range map[string]string{
		".claude/settings.json": `MultiEdit|Bash"`, ".codex/hooks.json": "UserPromptSubmit",
		".codex/config.toml": "env_vars",
		".cursor/mcp.json":   "${workspaceFolder}", ".cursor/hooks.json": "beforeSubmitPrompt",
		".gemini/settings.json": "BeforeAgent", ".vscode/mcp.json": "${env:AUDITGATE_HOME}",
	} {
		if !strings.Contains(files["project/"+name], want) {
			t.Errorf("%s lacks %s:\n%s", name, want, files["project/"+name])
		}
	}
	if hooks := files["project/.claude/settings.json"]; strings.Count(hooks, `"auditgate hook claude-code"`) != 5 {
		t.Errorf("the old hooks were not upgraded:\n%s", hooks)
	}
}
