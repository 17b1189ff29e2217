// Package deps reads a project's manifests and lock files into one list of
// dependencies, each with the file and line that declares it.
//
// It runs no package manager and uses no network. A version is known only where
// a manifest pins it or a lock file records it. A file that cannot be read is
// reported, and the others are still read.
package deps

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
)

// Ecosystem is a package registry, spelled as OSV spells it.
type Ecosystem string

// The ecosystems that have extractors.
const (
	PyPI   Ecosystem = "PyPI"
	NPM    Ecosystem = "npm"
	Crates Ecosystem = "crates.io"
	Go     Ecosystem = "Go"
)

// Normal returns the spelling under which the registry knows a name.
func (e Ecosystem) Normal(name string) string {
	if e != PyPI {
		return name
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return strings.ToLower(strings.Join(parts, "-"))
}

// Scope says why a project has a dependency.
type Scope string

// The scopes. Indirect ones come in through another dependency.
const (
	Runtime     Scope = "runtime"
	Optional    Scope = "optional"
	Development Scope = "development"
	Indirect    Scope = "indirect"
)

// Dependency is one package that a project needs.
type Dependency struct {
	Ecosystem Ecosystem `json:"ecosystem"`
	Name      string    `json:"name"`
	// Constraint is what the manifest asks for, as written.
	Constraint string `json:"constraint,omitempty"`
	// Version is empty unless it is pinned or locked.
	Version string `json:"version,omitempty"`
	Scope   Scope  `json:"scope"`
	// DevOnly is set where no runtime dependency needs this one.
	DevOnly bool `json:"dev_only,omitempty"`
	// Unlisted is set for a folder, an archive or a repository: no registry knows its version.
	Unlisted bool   `json:"unlisted,omitempty"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	// Requires names the packages that this one needs, where a lock file says so.
	Requires []string `json:"requires,omitempty"`
}

// An extractor reads one format. It fills in all but Ecosystem and Path.
type extractor struct {
	ecosystem Ecosystem
	lock      bool
	extract   func(name, text string) ([]Dependency, error)
}

func extractorFor(file string) (extractor, bool) {
	switch base := strings.ToLower(path.Base(file)); {
	case base == "pyproject.toml":
		return extractor{PyPI, false, pyproject}, true
	case base == "pipfile":
		return extractor{PyPI, false, pipfile}, true
	case base == "setup.py":
		return extractor{PyPI, false, setupScript}, true
	case base == "setup.cfg":
		return extractor{PyPI, false, setupSettings}, true
	case isRequirements(file):
		return extractor{PyPI, false, requirements}, true
	case base == "poetry.lock", base == "uv.lock", base == "pdm.lock", isPylock(base):
		return extractor{PyPI, true, pythonLock}, true
	case base == "pipfile.lock":
		return extractor{PyPI, true, pipfileLock}, true
	case base == "package.json":
		return extractor{NPM, false, packageJSON}, true
	case base == "package-lock.json", base == "npm-shrinkwrap.json":
		return extractor{NPM, true, packageLock}, true
	case base == "yarn.lock":
		return extractor{NPM, true, yarnLock}, true
	case base == "pnpm-lock.yaml":
		return extractor{NPM, true, pnpmLock}, true
	case base == "cargo.toml":
		return extractor{Crates, false, cargoManifest}, true
	case base == "cargo.lock":
		return extractor{Crates, true, cargoLock}, true
	case base == "go.mod":
		return extractor{Go, false, goMod}, true
	}
	return extractor{}, false
}

// IsLock reports whether a package manager wrote the file.
func IsLock(file string) bool {
	format, _ := extractorFor(file)
	return format.lock || path.Base(file) == "go.sum"
}

// IsManifest reports whether the file declares dependencies, in a format read here or not.
func IsManifest(file string) bool {
	format, known := extractorFor(file)
	return known && !format.lock || isForeign(file)
}

func isForeign(file string) bool {
	switch base := strings.ToLower(path.Base(file)); base {
	case "environment.yml", "environment.yaml", "gemfile", "composer.json", "pom.xml", "build.gradle",
		"build.gradle.kts", "mix.exs", "pubspec.yaml", "package.swift", "deno.json", "bun.lock", "bun.lockb",
		"conanfile.txt", "vcpkg.json":
		return true
	default:
		return path.Ext(base) == ".csproj"
	}
}

// ErrFormat marks a manifest or lock file for which there is no extractor.
var ErrFormat = errors.New("dependencies in this format are not read")

// Failure is a file that was not read, or was read only in part.
type Failure struct {
	Path string
	Err  error
}

// Inventory is what a project's manifests and lock files say.
type Inventory struct {
	// Dependencies lists the direct ones of each manifest, then what only a lock file names.
	Dependencies []Dependency
	Failures     []Failure
}

// Collect reads the manifests and lock files among the files. read returns
// UTF-8 text with LF line ends.
func Collect(files []string, read func(file string) (string, error)) Inventory {
	var inventory Inventory
	var declared []Dependency
	var locks []*lockFile
	queue := newQueue(files)
	for i := 0; i < len(queue.files); i++ {
		file := queue.files[i]
		format, known := extractorFor(file)
		if i >= len(files) {
			format, known = extractor{PyPI, false, requirements}, true
		}
		if !known {
			if isForeign(file) {
				inventory.Failures = append(inventory.Failures, Failure{file, ErrFormat})
			}
			continue
		}
		var found []Dependency
		text, err := read(file)
		if err == nil {
			found, err = format.read(file, text)
			err = cmp.Or(err, queue.follow(file, text))
		}
		if err != nil {
			inventory.Failures = append(inventory.Failures, Failure{file, err})
		}
		if format.lock {
			locks = append(locks, newLockFile(file, format.ecosystem, found))
		} else {
			declared = append(declared, found...)
		}
	}
	inventory.Dependencies = resolve(declared, locks)
	return inventory
}

func (e extractor) read(file, text string) ([]Dependency, error) {
	found, err := e.extract(file, text)
	for i := range found {
		found[i].Ecosystem, found[i].Path = e.ecosystem, file
		found[i].DevOnly = found[i].DevOnly || found[i].Scope == Development
	}
	if err != nil && !errors.Is(err, ErrFormat) {
		err = fmt.Errorf("malformed: %w", err)
	}
	return found, err
}

// isDevelopmentName reports whether a file's or a group's name says that
// production does not install it.
func isDevelopmentName(name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "dev", "devel", "develop", "development", "test", "tests", "testing", "doc", "docs",
			"lint", "linting", "typing", "ci", "bench", "benchmark", "benchmarks":
			return true
		}
	}
	return false
}
