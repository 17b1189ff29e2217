package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/toolchain"
)

// A knownCheck is a tool, and the signs that a project uses it: a file's name, and after a colon some text in it.
type knownCheck struct {
	name, run string
	signs     []string
}

func knownChecks() []knownCheck {
	return []knownCheck{
		{"mypy", "mypy .", []string{"mypy.ini", ".mypy.ini", "pyproject.toml:[tool.mypy]", "setup.cfg:[mypy]"}},
		{
			"ruff",
			"ruff check --output-format concise",
			[]string{"ruff.toml", ".ruff.toml", "pyproject.toml:[tool.ruff"},
		},
		{"flake8", "flake8", []string{".flake8", "setup.cfg:[flake8]", "tox.ini:[flake8]"}},
		{"tsc", "tsc --noEmit", []string{"tsconfig.json"}},
		{"eslint", "eslint .", []string{`package.json:"eslint":`}},
		{"biome", "biome check .", []string{"biome.json", "biome.jsonc"}},
		{"vet", "go vet ./...", []string{"go.mod"}},
		{"golangci-lint", "golangci-lint run", []string{".golangci.yml", ".golangci.yaml", ".golangci.toml"}},
	}
}

// suggestChecks names the project's linters and type checkers. The policy is the owner's, so it is not written.
func (j *job) suggestChecks() {
	policy, err := catalog.LoadPolicy(j.Root)
	if j.User || j.Remove || err != nil || len(policy.Checks) > 0 {
		return
	}
	if entries := checksOf(j.Root); entries != "" {
		j.note("\nTo hold each change to the project's own tools, add to %s:%s", config.PolicyFile, entries)
	}
}

// checksOf returns a [[check]] for each tool that the project shows signs of, each after an empty line.
// One whose program is missing is commented out, since it would make every review INCOMPLETE.
func checksOf(root string) string {
	shows := func(sign string) bool {
		name, text, _ := strings.Cut(sign, ":")
		if !isFile(filepath.Join(root, name)) {
			return false
		}
		content, err := os.ReadFile(filepath.Join(root, name))
		return err == nil && strings.Contains(string(content), text)
	}
	var entries strings.Builder
	for _, check := range knownChecks() {
		if !slices.ContainsFunc(check.signs, shows) {
			continue
		}
		command := strings.Fields(check.run)
		entry := fmt.Sprintf("\n[[check]]\nname = %q\nrun = %s", check.name, tomlList(command))
		if !isInstalled(root, command[0]) {
			entry = fmt.Sprintf("\n# %s is not installed. Install it before you turn this on.", command[0]) +
				strings.ReplaceAll(entry, "\n", "\n# ")
		}
		entries.WriteString("\n" + entry)
	}
	return entries.String()
}

// isInstalled looks where a check's program is sought: in the project's environments, and on PATH.
func isInstalled(root, program string) bool {
	if python, err := toolchain.FindPython(root, ""); err == nil && python.Program != "" &&
		isFile(filepath.Join(filepath.Dir(python.Program), program)) {
		return true
	}
	_, err := toolchain.FindProgram(root, "", program)
	return err == nil || isFile(filepath.Join(root, "node_modules", ".bin", program))
}
