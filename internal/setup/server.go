package setup

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/secrets"
)

const entryName = "auditgate"

func (j *job) parseServers(file *File) (document, error) {
	if strings.HasSuffix(j.mcp.user, ".toml") {
		return parseTOML(file.text, []string{j.servers, entryName})
	}
	return parseJSON(file.text, !file.private)
}

// An entry is the part of an MCP entry that setup reads.
type entry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// editServer keeps what the user added to the entry: other arguments, variables and keys.
func (j *job) editServer(file *File) error {
	doc, err := j.parseServers(file)
	if err != nil {
		return err
	}
	path := []string{j.servers, entryName}
	switch {
	case isRemote(doc, path):
		j.note("The entry in %s names a shared server, so it was left as it is.", file.Name)
	case j.Remove:
		j.removeEntry(doc, path)
	default:
		err = j.setEntry(doc, path)
	}
	if err == nil {
		file.text, err = doc.text()
	}
	return err
}

// isRemote reports an entry with an address, which a command beside it would make invalid.
func isRemote(doc document, path []string) bool {
	var remote struct{ URL, HTTPURL, ServerURL string }
	_, _ = doc.get(path, &remote) // setEntry reports a wrong shape
	return cmp.Or(remote.URL, remote.HTTPURL, remote.ServerURL) != ""
}

// removeEntry leaves an empty list of servers only in a file that exists for that list.
func (j *job) removeEntry(doc document, path []string) {
	settings, isJSON := doc.(*jsonDocument)
	doc.remove(path)
	if isJSON && settings.edited && settings.isEmpty(path[:1]) &&
		!strings.Contains(filepath.Base(j.within(j.mcp)), "mcp") {
		settings.remove(path[:1])
	}
}

func (j *job) setEntry(doc document, path []string) error {
	var existing entry
	_, err := doc.get(path, &existing)
	set := func(value any, keys ...string) {
		if err == nil {
			err = doc.set(slices.Concat(path, keys), value)
		}
	}
	if j.typed {
		set("stdio", "type")
	}
	set(j.Program, "command")
	set(j.arguments(existing.Args), "args")
	var given []string
	for _, v := range j.env {
		if v.name == homeVariable && !j.User {
			err = cmp.Or(err, j.shareHome(doc, path, v.value))
			continue
		}
		at := slices.Concat(path, []string{"env", v.name})
		if found, _ := doc.get(at, new(string)); found && !holds(doc, at, v.value) {
			j.note("The entry keeps its own %s, which differs from this shell's.", v.name)
			continue
		}
		set(v.value, "env", v.name)
		given = append(given, v.name)
	}
	if len(given) > 0 {
		j.note("The server is given this shell's %s.", strings.Join(given, ", "))
	}
	return err
}

// arguments names no folder of this machine in a project's file: in a second
// work tree or a colleague's clone, that would have the wrong checkout audited.
func (j *job) arguments(existing []string) []string {
	args := slices.Clone(existing)
	if len(args) == 0 || args[0] != "serve" {
		args = []string{"serve"}
	}
	if j.User {
		return args
	}
	for i, arg := range args {
		root, end := strings.TrimPrefix(arg, "--root="), i+1
		if arg == "--root" && end < len(args) {
			root, end = args[end], end+1
		} else if root == arg {
			continue
		}
		if !isAbsoluteAnywhere(root) {
			return args
		}
		args = slices.Delete(args, i, end)
		break
	}
	if j.folder != "" {
		args = append(args, "--root", j.folder)
	}
	return args
}

// isAbsoluteAnywhere also knows a path that another platform wrote.
func isAbsoluteAnywhere(path string) bool {
	return strings.IndexAny(path, `/\`) == 0 || strings.IndexByte(path, ':') == 1
}

const homeVariable = "AUDITGATE_HOME"

// shareHome has the client hand on each user's own home folder, in place of this user's path.
func (j *job) shareHome(doc document, path []string, home string) error {
	at := slices.Concat(path, []string{"env", homeVariable})
	if found, _ := doc.get(at, new(string)); found && !holds(doc, at, home) {
		return nil
	}
	j.note("Start %s with %s set, as this shell has it: a project's file names no folder of yours.",
		j.title, homeVariable)
	if j.home != "" {
		return doc.set(at, j.home)
	}
	doc.remove(at)
	if _, isJSON := doc.(*jsonDocument); isJSON {
		return nil
	}
	var names []any // Codex takes a name or a table
	at = slices.Concat(path, []string{"env_vars"})
	if _, err := doc.get(at, &names); err != nil || slices.Contains(names, any(homeVariable)) {
		return err
	}
	return doc.set(at, append(names, homeVariable))
}

type variable struct{ name, value string }

// passedOn lists the settings that a client would not hand to its server, as
// most clear the environment. A secret is not passed on, and gets a note.
func passedOn(getenv func(string) string) (env []variable, notes []string) {
	for _, name := range []string{
		homeVariable, "AUDITGATE_MODEL_URL", "LM_STUDIO_URL", "AUDITGATE_MODEL", "AUDITOR_MODEL",
		"AUDITGATE_WAIT", "AUDITGATE_RUN", "AUDITGATE_API_KEY",
	} {
		value := getenv(name)
		switch {
		case value == "":
			continue
		case name == "AUDITGATE_API_KEY", strings.HasSuffix(name, "_URL") && !isPlainURL(value):
			notes = append(
				notes,
				name+" may hold a secret, so it was not written. "+
					"Put it in config.toml in auditgate's home, which doctor names.",
			)
			continue
		case name == homeVariable:
			value, _ = filepath.Abs(value) // fails only without a current folder, which Root rules out
		}
		env = append(env, variable{name, value})
	}
	return env, notes
}

func isPlainURL(address string) bool {
	return !strings.ContainsAny(address, "@?#") && secrets.Hide(address) == address
}
