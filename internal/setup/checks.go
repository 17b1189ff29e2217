package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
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
		if slices.ContainsFunc(check.signs, shows) {
			fmt.Fprintf(&entries, "\n\n[[check]]\nname = %q\nrun = %s", check.name, tomlList(strings.Fields(check.run)))
		}
	}
	return entries.String()
}
