// Package setup connects a coding agent to auditgate, and diagnoses the set-up.
//
// It merges into a client's files and keeps their comments, layout and unknown
// keys. A second run changes nothing. If one file cannot be read or parsed, none
// is written. It writes no secret, and for a project nothing outside it.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Machine is the surroundings that setup reads.
type Machine struct {
	// Root is the project's root, Home the user's folder, and App the
	// platform's folder for settings.
	Root, Home, App string
	Getenv          func(string) string
}

// Options say what to set up.
type Options struct {
	Machine
	// Program is the absolute path of auditgate.
	Program string
	// User chooses the user's own files over the project's.
	User   bool
	Remove bool
	// NoModel leaves the planner, which needs one, out of the protocol.
	NoModel bool
}

// A Plan is what a run would change. Nothing is written before Apply.
type Plan struct {
	// Files are all that setup has a part in, changed or not.
	Files []*File
	// Notes say what the user has left to do.
	Notes []string
}

// job is one client's set-up in one scope.
type job struct {
	Options
	client
	// checking is set by doctor, to whom the protocol is right with the planner or without: a team shares the file.
	checking bool
	// env is what the MCP entry passes to the server.
	env  []variable
	plan Plan
}

// New reads a client's files and works out the changes.
func New(clientName string, options Options) (*Plan, error) {
	c, err := clientNamed(clientName)
	if err != nil {
		return nil, err
	}
	j := &job{Options: options, client: c}
	if !j.Remove {
		if isTemporary(j.Program) {
			return nil, fmt.Errorf("%s is a temporary build, which a client could not start later\n"+
				"install auditgate with `go install`, or build it to a lasting path, and run setup from there",
				j.Program)
		}
		if j.within(j.mcp) != "" {
			j.env, j.plan.Notes = passedOn(j.Getenv)
		}
		if !j.User && j.mcp.project != "" {
			j.shareProgram()
		}
	}
	if err := j.edit(); err != nil {
		return nil, fmt.Errorf("%w; nothing was changed", err)
	}
	if len(j.plan.Files) == 0 {
		return nil, fmt.Errorf("%s keeps no settings in a project\nadd --user to change your own", j.title)
	}
	j.advise()
	j.suggestChecks()
	return &j.plan, nil
}

func (j *job) edit() error {
	for _, part := range []struct {
		place
		name string
		edit func(*File) error
	}{{j.mcp, "MCP server", j.editServer}, {j.hooks.place, "hooks", j.editHooks}, {j.rules, "protocol", j.editRules}} {
		if j.within(part.place) == "" {
			continue
		}
		file, err := j.open(part.place)
		if err != nil {
			return err
		}
		file.Holds = append(file.Holds, part.name)
		if err := part.edit(file); err != nil {
			return fmt.Errorf("%s: %w\nmend the file and run setup again", file.Name, err)
		}
	}
	return nil
}

func (j *job) note(format string, args ...any) {
	j.plan.Notes = append(j.plan.Notes, fmt.Sprintf(format, args...))
}

func (j *job) advise() {
	switch {
	case j.within(j.mcp) == "":
		j.note("%s keeps its MCP servers in your own settings: run this again with --user.", j.title)
	case j.Remove:
	case j.within(j.rules) == "":
		j.note("Paste the output of `auditgate protocol` into the instructions that you give %s.", j.title)
		fallthrough
	default:
		j.note("%s", j.then)
	}
}

// within is the place's spelling for this scope, or "".
func (j *job) within(p place) string {
	if j.User {
		return p.user
	}
	return p.project
}

// locate turns a place into a path.
func (j *job) locate(p place) (string, error) {
	base, rest := j.Root, p.project
	if j.User {
		base, rest = j.userFolder(p.user)
	}
	if !filepath.IsAbs(base) {
		return "", fmt.Errorf("the folder for %s is unknown, or is not an absolute path\nset HOME", j.within(p))
	}
	path := filepath.Join(base, rest)
	// Codex reads an override in place of AGENTS.md, and Cline's folder may be its older single file.
	override, parent := filepath.Join(filepath.Dir(path), "AGENTS.override.md"), filepath.Dir(path)
	switch {
	case filepath.Base(path) == "AGENTS.md" && isFile(override):
		return override, nil
	case filepath.Base(parent) == ".clinerules" && isFile(parent):
		return parent, nil
	}
	return path, nil
}

func (j *job) userFolder(spelling string) (base, rest string) {
	for _, move := range j.moves {
		if rest, found := strings.CutPrefix(spelling, move.prefix); found {
			if base := move.to(j.Machine); base != "" {
				return base, rest
			}
		}
	}
	if rest, found := strings.CutPrefix(spelling, "APP/"); found {
		return j.App, rest
	}
	return j.Home, strings.TrimPrefix(spelling, "~/")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
