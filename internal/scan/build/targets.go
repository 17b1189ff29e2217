package build

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Target is one folder to build with one toolchain.
type Target struct {
	Toolchain string `json:"toolchain"`
	Folder    string `json:"folder"`
	Manifest  string `json:"manifest"`
}

type step struct {
	command []string
	// fetches is set for a step whose failure may be the network's.
	fetches bool
	// lacking is text in the output that shows a failure to be the machine's or the network's.
	lacking []string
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

// steps takes the target's folder in the copy.
func (t Target) steps(folder string) []step {
	fetch := func(command string) step { return step{command: strings.Fields(command), fetches: true} }
	run := func(command string) step { return step{command: strings.Fields(command)} }
	switch t.Toolchain {
	case "node":
		return []step{
			fetch("npm install --ignore-scripts --no-audit --no-fund"),
			run("npm rebuild"),
			run("npm run build --if-present"),
		}
	case "go":
		return []step{fetch("go mod download"), run("go build ./...")}
	case "rust":
		return []step{fetch("cargo fetch"), run("cargo build")}
	}
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "python"
	}
	// -I keeps a compileall.py of the project's from standing in for the real one.
	steps := []step{run(python + ` -I -m compileall -q -x (testdata|fixtures)[/\\] .`)}
	if isPythonPackage(folder) {
		wheel := run(python + " -I -m pip wheel --no-deps --disable-pip-version-check --wheel-dir .wheels .")
		wheel.lacking = []string{"No module named pip", "No matching distribution found"}
		steps = append(steps, wheel)
	}
	return steps
}

func isPythonPackage(folder string) bool {
	settings, _ := os.ReadFile(filepath.Join(folder, "pyproject.toml"))
	_, err := os.Stat(filepath.Join(folder, "setup.py"))
	return err == nil || strings.Contains(string(settings), "[build-system]")
}

// blames reports whether a failure with this output is the project's.
func (s step) blames(output string) bool {
	return !s.fetches &&
		!slices.ContainsFunc(s.lacking, func(sign string) bool { return strings.Contains(output, sign) })
}
