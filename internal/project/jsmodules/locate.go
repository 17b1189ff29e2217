package jsmodules

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// Outcome is how the search for a module ended.
type Outcome uint8

// The outcomes.
const (
	Unknown      Outcome = iota // only a tool's own settings, or what lies outside the root, could tell
	Found                       // see Target.Files
	Builtin                     // one of Node's modules
	NoFile                      // see Target.Sought
	NotExported                 // the package is there, and its "exports" or "imports" has no such entry
	NotInstalled                // a manifest declares the package, and that version is not installed
	NoPackage                   // neither declared nor installed
)

// Target is what an import names.
type Target struct {
	Outcome Outcome
	// Files are those that one tool or another would load, sources before declarations.
	Files []string
	// Incomplete says that some tool would load a file that is not there, such as one that is built.
	Incomplete bool
	// Sought are the paths that were tried, as written: with no extension added.
	Sought []string
	// Package is the name in a specifier that is no path.
	Package string
	// Manifest is that of the package, if it was found.
	Manifest *Manifest
}

type locateKey struct {
	dir, specifier string
	typed          bool
}

// Locate follows an import in a file.
func (m Modules) Locate(from, specifier string) Target {
	if project.IsOutside(from) {
		return Target{}
	}
	return project.Shared(m.tree, locateKey{path.Dir(from), specifier, IsTypeScript(from)}, func() Target {
		name, _, hasQuery := strings.Cut(specifier, "?")
		target := m.locate(from, name)
		// A query such as ?raw or ?worker changes what the file offers.
		target.Incomplete = target.Incomplete || hasQuery
		return target
	})
}

// IsRelative reports whether a specifier is a path from the file that holds it.
func IsRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func (m Modules) locate(from, specifier string) Target {
	switch {
	case strings.HasPrefix(specifier, "node:"):
		return Target{Outcome: Builtin}
	case specifier == "" || specifier[0] == '/' || strings.ContainsAny(specifier, `!:\`):
		return Target{}
	case IsRelative(specifier):
		return m.relative(from, specifier)
	}
	aliased := m.aliased(from, specifier)
	if aliased.Outcome == Found {
		// Node itself reads no tsconfig, so a script named as a declared package does not hide it.
		if !IsTypeScript(from) && slices.ContainsFunc(m.Manifests(from), func(own *Manifest) bool {
			_, declared := own.Declared()[specifier]
			return declared
		}) {
			return Target{}
		}
		return aliased
	}
	target := Target{}
	if specifier[0] == '#' {
		target = m.internalImport(from, specifier)
	} else {
		target = m.inPackage(from, specifier)
	}
	if aliased.Outcome == NoFile && (target.Outcome == NoPackage || target.Outcome == Unknown && target.Package == "") {
		return aliased
	}
	return target
}

func (m Modules) relative(from, specifier string) Target {
	sought := []string{path.Join(path.Dir(from), specifier)}
	for _, config := range m.Configs(from) {
		sought = append(sought, config.mergedWith(sought[0])...)
	}
	if base := path.Base(specifier); base == "." || base == ".." || strings.HasSuffix(specifier, "/") {
		sought[0] += "/"
	}
	target := m.firstOf(from, sought)
	if target.Outcome == NoFile && m.manifestIn(path.Clean(sought[0])) != nil { // a package that is not built yet
		return Target{}
	}
	if own := m.Manifests(from); target.Outcome == NoFile && len(own) > 0 && own[0].replaces(sought[0]) {
		return Target{}
	}
	return target
}

// firstOf returns the files that the first of the paths to name any stands for.
func (m Modules) firstOf(from string, sought []string) Target {
	for _, name := range sought {
		if project.IsOutside(path.Clean(name)) {
			return Target{}
		}
		if files := m.filesAt(name, IsTypeScript(from)); len(files) > 0 {
			return Target{Outcome: Found, Files: files}
		}
	}
	return Target{Outcome: NoFile, Sought: sought}
}

// filesAt returns the files that a path may stand for, as a file and then as a folder. A final slash means a folder.
func (m Modules) filesAt(name string, typed bool) []string {
	if !strings.HasSuffix(name, "/") {
		if files := m.filesNamed(name, typed); len(files) > 0 {
			return files
		}
	}
	var files []string
	if manifest := m.manifestIn(path.Clean(name)); manifest != nil {
		for _, entry := range manifest.mainEntries() {
			entry = path.Join(name, entry)
			files = slices.Concat(files, m.filesNamed(entry, typed), m.filesNamed(entry+"/index", typed))
		}
	}
	if len(files) == 0 {
		files = m.filesNamed(path.Join(name, "index"), typed)
	}
	return inOrder(files)
}

// filesNamed tries a path as written, as the output of a TypeScript source, and with each extension added.
func (m Modules) filesNamed(name string, typed bool) []string {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	var endings []string
	switch extension {
	case ".js", ".jsx":
		endings = []string{extension, ".ts", ".tsx", ".jsx", ".d.ts"}
	case ".mjs":
		endings = []string{extension, ".mts", ".d.mts"}
	case ".cjs":
		endings = []string{extension, ".cts", ".d.cts"}
	case ".ts":
		endings = []string{extension, ".tsx", ".d.ts"}
	default:
		endings = []string{extension}
	}
	files := m.existing(stem, endings...)
	if len(files) == 0 || extension == "" {
		extended := m.existing(name, ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".d.ts")
		files = append(extended, files...)
	}
	if len(files) == 0 {
		files = m.existing(name, ".json", ".node", ".vue", ".svelte")
	}
	if typed { // TypeScript prefers a source to what was compiled from it
		slices.SortStableFunc(files, func(a, b string) int { return rank(!IsTypeScript(a)) - rank(!IsTypeScript(b)) })
	}
	return inOrder(files)
}

func (m Modules) existing(stem string, endings ...string) (files []string) {
	for _, ending := range endings {
		if m.tree.File(stem+ending) != nil {
			files = append(files, stem+ending)
		}
	}
	return files
}

// inOrder drops repeats, and puts declarations last.
func inOrder(files []string) (kept []string) {
	for _, file := range files {
		if !slices.Contains(kept, file) {
			kept = append(kept, file)
		}
	}
	slices.SortStableFunc(kept, func(a, b string) int { return rank(IsDeclaration(a)) - rank(IsDeclaration(b)) })
	return kept
}

func rank(last bool) int {
	if last {
		return 1
	}
	return 0
}

// bestPattern picks among keys with one "*" at most, as both "paths" and
// "exports" do: an exact key, or else the longest start. It returns what the star stood for.
func bestPattern[V any](table map[string]V, name string) (key, star string, ok bool) {
	if _, exact := table[name]; exact {
		return name, "", true
	}
	longest := -1
	for pattern := range table {
		start, end, hasStar := strings.Cut(pattern, "*")
		if !hasStar || len(name) < len(start+end) || !strings.HasPrefix(name, start) || !strings.HasSuffix(name, end) {
			continue
		}
		if len(start) > longest || len(start) == longest && len(pattern) > len(key) {
			key, star, longest = pattern, name[len(start):len(name)-len(end)], len(start)
		}
	}
	return key, star, longest >= 0
}
