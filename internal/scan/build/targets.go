package build

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Target is one folder to build with one toolchain.
type Target struct {
	Toolchain string `json:"toolchain"`
	Folder    string `json:"folder"`
	Manifest  string `json:"manifest"`
}

type step struct {
	command []string
	// fetches is set for a step that gets the network, and whose failure may be the network's.
	fetches bool
}

// Targets picks the outermost manifests of each toolchain: those within are
// members of a workspace. Only Go builds a nested module on its own.
func Targets(manifests []string) []Target {
	manifests = slices.Clone(manifests)
	slices.SortStableFunc(manifests, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var targets []Target
	for _, manifest := range manifests {
		target := Target{toolchainOf(path.Base(manifest)), path.Dir(manifest), manifest}
		covered := slices.ContainsFunc(targets, func(outer Target) bool {
			return outer.Toolchain == target.Toolchain &&
				(outer.Folder == "." || strings.HasPrefix(manifest, outer.Folder+"/"))
		})
		if target.Toolchain == "go" || target.Toolchain != "" && !covered {
			targets = append(targets, target)
		}
	}
	return targets
}

func toolchainOf(manifest string) string {
	switch manifest {
	case "pyproject.toml", "setup.py", "requirements.txt", "Pipfile":
		return "python"
	case "package.json":
		return "node"
	case "go.mod":
		return "go"
	case "Cargo.toml":
		return "rust"
	}
	return ""
}

// steps takes a folder for what is downloaded.
func (t Target) steps(root *workspace.Root, aside string) []step {
	fetch := func(command string) step { return step{command: strings.Fields(command), fetches: true} }
	run := func(command string) step { return step{command: strings.Fields(command)} }
	switch t.Toolchain {
	case "node":
		return []step{
			fetch("npm install --ignore-scripts --no-audit --no-fund --git=git"),
			run("npm rebuild"),
			run("npm run build --if-present"),
		}
	case "go":
		return []step{fetch("go mod download"), run("go build ./...")}
	case "rust":
		return []step{fetch("cargo fetch"), run("cargo build")}
	}
	// -I keeps a compileall.py of the project's from standing in for the real one.
	steps := []step{run(`python3 -I -m compileall -q -x (testdata|fixtures)/ .`)}
	needs := buildRequirements(root, t.Folder)
	if needs == nil {
		return steps
	}
	// The build's own tools are fetched first, as wheels, so that no code runs with the network.
	const pip = "python3 -I -m pip --disable-pip-version-check "
	tools := fetch(pip + "download --only-binary :all:")
	wheel := run(pip + "wheel --no-deps --no-index --wheel-dir .wheels .")
	tools.command = slices.Concat(tools.command, []string{"--dest", aside, "--", "wheel"}, needs)
	wheel.command = append(wheel.command, "--find-links", aside)
	return append(steps, tools, wheel)
}

// buildRequirements returns nil for a folder that is no Python package.
func buildRequirements(root *workspace.Root, folder string) []string {
	var settings struct {
		System *struct{ Requires []string } `toml:"build-system"`
	}
	text, _ := root.ReadFile(path.Join(folder, "pyproject.toml"), workspace.MaxTextBytes)
	unreadable := toml.Unmarshal(text, &settings) != nil // pip will say why
	if settings.System != nil {
		// One that names a path or an address would be built, with the network.
		return slices.DeleteFunc(append([]string{}, settings.System.Requires...), func(requirement string) bool {
			return strings.ContainsAny(requirement, "/@") || strings.HasPrefix(requirement, ".")
		})
	}
	if _, err := root.Lstat(path.Join(folder, "setup.py")); err == nil || unreadable {
		return []string{"setuptools"}
	}
	return nil
}

// blames reports whether a failure with this output is the project's, and not the machine's or the sandbox's.
func (s step) blames(output string) bool {
	return !s.fetches && !sandbox.Denied(output) && !strings.Contains(output, "No matching distribution found")
}
