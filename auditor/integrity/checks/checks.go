// Package checks finds where a change weakens the checks around the code: the commands in CI, scripts and Makefiles,
// and the settings of test runners, coverage, type checkers and linters.
package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// Weakening is one way in which a check finds less than it did.
type Weakening struct {
	Path string
	Line int
	// Subject is the command or the setting.
	Subject           string
	Message, Evidence string
	// Certain is false where projects often do the same for a good reason.
	Certain bool
}

// sides is one file's settings before and after a change.
type sides struct {
	change *project.Change
	delta  *project.Delta
	old    []setting
	now    []setting
	found  []Weakening
}

// Compare looks at those of the deltas that are about checks.
func Compare(change *project.Change, deltas []*project.Delta) (found []Weakening) {
	var files []*sides
	for _, delta := range deltas {
		read := readerOf(delta.Path)
		if read == nil {
			continue
		}
		now, isRead := read(delta.New)
		if old, wasRead := read(delta.Old()); isRead && wasRead {
			files = append(files, &sides{change: change, delta: delta, old: old, now: now})
		}
	}
	for _, file := range files {
		file.compareCommands(files)
		file.compareSettings(files)
		found = append(found, file.found...)
	}
	return found
}

func (s *sides) report(line int, subject string, certain bool, message string) {
	file := s.delta.New
	if file == nil {
		file = s.delta.Old()
	}
	lines := strings.Split(file.Text(), "\n")
	line = max(min(line, len(lines)), 1)
	if !slices.ContainsFunc(s.found, func(w Weakening) bool { return w.Line == line && (w.Certain || !certain) }) {
		s.found = append(s.found,
			Weakening{s.delta.Path, line, subject, message, strings.TrimSpace(lines[line-1]), certain})
	}
}

// readerOf returns nil for a file that has nothing to do with checks.
func readerOf(file string) func(*project.File) ([]setting, bool) {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	isOfTool := words.ContainsAny(name, "jest", "vite", "eslint", "mocharc", "nycrc", "c8rc", "tsconfig", "golangci",
		"pyright", "biome")
	switch {
	case name == "conftest.py":
		return readConftest
	case words.OneOf(name, "pyproject.toml", "ruff.toml", ".ruff.toml", "pytest.toml", ".golangci.toml"):
		return readTOML
	case words.OneOf(name, "setup.cfg", "tox.ini", "pytest.ini", "mypy.ini", ".mypy.ini", ".coveragerc", ".flake8",
		".pylintrc", "pylintrc"):
		return readINI
	case name == ".eslintignore":
		return readIgnoreList
	case name == "package.json", isOfTool && words.OneOf(extension, ".json", ".jsonc", name):
		return readJSON
	case words.OneOf(extension, ".yml", ".yaml") && (isOfTool || isAutomation(file)):
		return readYAML
	case isOfTool && words.ContainsAny(name, "config", "rc.") && !words.ContainsAny(name, ".test.", ".spec.") &&
		slices.Contains([]audit.Language{audit.JavaScript, audit.TypeScript}, languages.OfPath(name)):
		return readScript
	case words.OneOf(name, "makefile", "gnumakefile", "justfile") || extension == ".mk":
		return readMakefile
	case words.OneOf(extension, ".sh", ".bash"),
		extension == "" && words.ContainsAny("/"+file, "/scripts/", "/.husky/", "/.ci/"):
		return readShell
	}
	return nil
}

func isAutomation(file string) bool {
	return project.RoleOf(file) == project.Automation || words.ContainsAny(strings.ToLower(file), "pipelines",
		".travis", ".drone", "buildkite", "woodpecker", "taskfile", "pre-commit-config", ".github/actions/")
}
