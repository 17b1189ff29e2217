package jsmodules

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"deps.dev/util/semver"
	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// splitPackage splits "@scope/name/sub" into "@scope/name" and "./sub". The name is "" if no package could have it.
func splitPackage(specifier string) (name, subpath string) {
	parts, count := strings.Split(specifier, "/"), 1
	if specifier[0] == '@' {
		count = 2
	}
	if len(parts) < count || parts[0] == "@" {
		return "", ""
	}
	name = strings.Join(parts[:count], "/")
	if strings.ContainsAny(name, "~$#%^&*<>{}[]()+ ") || strings.Contains(name[1:], "@") || name[0] == '.' {
		return "", ""
	}
	return name, "." + specifier[len(name):]
}

// typesOf names the package that describes one with no types of its own.
func typesOf(name string) string {
	return "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
}

func (m Modules) inPackage(from, specifier string) Target {
	name, subpath := splitPackage(specifier)
	if name == "" {
		return Target{}
	}
	wanted, declared := m.declared(from, name)
	if NodeModule(specifier) != nil {
		if declared { // a bundler takes the package, and Node its own module
			return Target{Package: name}
		}
		return Target{Outcome: Builtin}
	}
	target := m.inFolder(from, m.packageFolder(from, name), subpath)
	if target.Manifest == nil || IsInstalled(target.Manifest.Path()) {
		target = withTypes(target, m.inFolder(from, m.packageFolder(from, typesOf(name)), subpath))
	}
	_, typesDeclared := m.declared(from, typesOf(name))
	switch {
	case target.Outcome == NoPackage && (declared || typesDeclared), target.Manifest.isOtherThan(wanted):
		target = Target{Outcome: NotInstalled}
	case target.Outcome == NoPackage && m.isInstalledAbove(name):
		target = Target{}
	}
	target.Package = name
	return target
}

func withTypes(code, types Target) Target {
	switch {
	case types.Outcome == NoPackage:
	case code.Outcome == Found:
		code.Files = inOrder(slices.Concat(code.Files, types.Files))
	case code.Outcome == NoPackage || types.Outcome == Found: // a host supplies it, as an editor does "vscode"
		return Target{}
	}
	return code
}

// isOtherThan reports whether an installed package is sure not to be of a wanted range of versions.
func (p *Manifest) isOtherThan(wanted string) bool {
	if p == nil || wanted == "" || !IsInstalled(p.Path()) || strings.Contains(p.Version, "-") {
		return false
	}
	constraint, err := semver.NPM.ParseConstraint(wanted)
	return err == nil && p.Version != "" && !constraint.Match(p.Version)
}

func (m Modules) declared(from, name string) (versions string, ok bool) {
	for _, manifest := range m.Manifests(from) {
		if versions, ok = manifest.Declared()[name]; ok {
			break
		}
	}
	return versions, ok
}

// packageFolder returns "" for a package that is nowhere, and ".." for one that lies outside the root.
func (m Modules) packageFolder(from, name string) string {
	manifests := m.Manifests(from)
	if len(manifests) > 0 && manifests[0].Name == name && manifests[0].Exports != nil {
		return manifests[0].Dir
	}
	for dir := range project.FoldersAbove(from) {
		if folder := m.realFolder(path.Join(dir, "node_modules", name)); folder != "" {
			return folder
		}
	}
	for _, manifest := range manifests {
		if kind, folder, _ := strings.Cut(manifest.Declared()[name], ":"); kind == "file" || kind == "link" {
			if folder = path.Join(manifest.Dir, folder); project.IsOutside(folder) || m.manifestIn(folder) != nil {
				return folder
			}
		}
		if folder := m.workspacesOf(manifest)[name]; folder != "" && !IsInstalled(from) {
			return folder
		}
	}
	return ""
}

type realFolderKey string

// realFolder follows links, by which package managers tie in their store and a workspace's own packages.
func (m Modules) realFolder(name string) string {
	root := m.tree.Project.Dir()
	return project.Shared(m.tree.Base(), realFolderKey(name), func() string {
		full := filepath.Join(root, name)
		if _, err := os.Stat(full); root == "" || err != nil {
			return ""
		}
		folder, err := filepath.Rel(workspace.Resolve(root), workspace.Resolve(full))
		if err != nil || !filepath.IsLocal(folder) {
			return ".."
		}
		return filepath.ToSlash(folder)
	})
}

// isInstalledAbove is true where the root is one package of a larger workspace.
func (m Modules) isInstalledAbove(name string) bool {
	for dir := m.tree.Project.Dir(); dir != filepath.Dir(dir) && dir != ""; {
		dir = filepath.Dir(dir)
		for _, each := range []string{name, typesOf(name)} {
			if _, err := os.Stat(filepath.Join(dir, "node_modules", each)); err == nil {
				return true
			}
		}
	}
	return false
}

// HasEnvironment reports whether any packages are installed for a file's own package.
func (m Modules) HasEnvironment(file string) bool {
	manifests := m.Manifests(file)
	return !slices.ContainsFunc(manifests, func(p *Manifest) bool { return p.Broken }) &&
		slices.ContainsFunc(manifests, func(p *Manifest) bool {
			return m.realFolder(path.Join(p.Dir, "node_modules")) != ""
		})
}

func (m Modules) inFolder(from, folder, subpath string) Target {
	if folder == "" {
		return Target{Outcome: NoPackage}
	}
	manifest := m.manifestIn(folder)
	if project.IsOutside(folder) || manifest != nil && manifest.Broken {
		return Target{}
	}
	var target Target
	switch {
	case manifest != nil && manifest.Exports != nil:
		target = m.entries(from, manifest, manifest.Exports.lookUp(subpath))
	case subpath == ".":
		target = m.firstOf(from, []string{folder + "/"})
		target.Incomplete = manifest != nil && slices.ContainsFunc(manifest.mainEntries(), func(entry string) bool {
			return len(m.filesAt(path.Join(folder, entry), false)) == 0
		})
	default:
		target = m.firstOf(from, []string{path.Join(folder, subpath)})
	}
	if manifest != nil && manifest.TypesVersions != nil && target.Outcome != Found && IsTypeScript(from) {
		return Target{} // it maps paths for TypeScript alone
	}
	if target.Outcome == NoFile && subpath == "." { // not built yet
		target = Target{}
	}
	target.Manifest = manifest
	return target
}

// entries finds the files that "exports" or "imports" gives.
func (m Modules) entries(from string, manifest *Manifest, entries []string) Target {
	if len(entries) == 0 {
		return Target{Outcome: NotExported}
	}
	var target Target
	for _, entry := range entries {
		if !IsRelative(entry) {
			target.Incomplete = true
			continue
		}
		name := path.Join(manifest.Dir, entry)
		files := m.filesAt(name, IsTypeScript(from))
		target.Files, target.Sought = append(target.Files, files...), append(target.Sought, name)
		target.Incomplete = target.Incomplete || len(files) == 0
	}
	if target.Files = inOrder(target.Files); len(target.Files) > 0 {
		target.Outcome = Found
	} else if len(target.Sought) == len(entries) {
		target.Outcome = NoFile
	}
	return target
}

func (m Modules) internalImport(from, specifier string) Target {
	manifests := m.Manifests(from)
	if len(manifests) == 0 || manifests[0].Imports == nil {
		return Target{}
	}
	target := m.entries(from, manifests[0], manifests[0].Imports.lookUp(specifier))
	target.Manifest = manifests[0]
	return target
}

type workspacesKey string

// workspacesOf gives the folder of each package in a workspace, for when they have not been linked yet.
func (m Modules) workspacesOf(root *Manifest) map[string]string {
	return project.Shared(m.tree, workspacesKey(root.Dir), func() map[string]string {
		var listed struct{ Packages []string }
		if json.Unmarshal(root.Workspaces, &listed.Packages) != nil && json.Unmarshal(root.Workspaces, &listed) != nil {
			text, _ := m.tree.File(path.Join(root.Dir, "pnpm-workspace.yaml")).Raw()
			_ = yaml.Unmarshal([]byte(text), &listed) // what cannot be read lists nothing
		}
		if len(listed.Packages) == 0 {
			return nil
		}
		folders := map[string]string{}
		for _, file := range m.pathsNamed("package.json") {
			dir := path.Dir(file)
			matches := func(glob string) bool { return doublestar.MatchUnvalidated(path.Join(root.Dir, glob), dir) }
			if manifest := m.manifestIn(dir); manifest != nil && slices.ContainsFunc(listed.Packages, matches) {
				folders[manifest.Name] = cmp.Or(folders[manifest.Name], dir)
			}
		}
		return folders
	})
}

type namedKey string

// pathsNamed lists the files that may have a name. It lists the disk once for all the trees over it.
func (m Modules) pathsNamed(name string) []string {
	named := func(paths []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return path.Base(file) != name })
	}
	base := m.tree.Base()
	onDisk := project.Shared(base, namedKey(name), func() []string { return named(base.Paths()) })
	return slices.Concat(onDisk, named(m.tree.Overlaid()))
}
