package jsmodules

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Manifest is a package.json.
type Manifest struct {
	// Dir is the package's folder.
	Dir string `json:"-"`
	// Broken is set if the file is not JSON, so that nothing is known of the package.
	Broken bool `json:"-"`

	Name, Version, Type          string
	Main, Module, Types, Typings string
	Scripts                      map[string]string

	Dependencies, DevDependencies          map[string]string
	PeerDependencies, OptionalDependencies map[string]string
	PeerDependenciesMeta                   map[string]struct{}

	Exports, Imports                   entryMap
	Browser, TypesVersions, Workspaces json.RawMessage
}

// Path returns the name of the file itself.
func (p *Manifest) Path() string { return path.Join(p.Dir, "package.json") }

// Declared returns the version range of each package that the manifest asks for, in any way.
func (p *Manifest) Declared() map[string]string {
	declared := map[string]string{}
	for name := range p.PeerDependenciesMeta {
		declared[name] = "*"
	}
	for _, table := range []map[string]string{
		p.PeerDependencies, p.OptionalDependencies, p.DevDependencies, p.Dependencies,
	} {
		maps.Copy(declared, table)
	}
	return declared
}

func (p *Manifest) mainEntries() []string {
	var browser string
	_ = json.Unmarshal(p.Browser, &browser) // the other form replaces single files
	return slices.DeleteFunc([]string{p.Main, p.Module, browser, p.Types, p.Typings},
		func(entry string) bool { return entry == "" })
}

// replaces reports whether "browser" may put another file in the place of one.
func (p *Manifest) replaces(file string) bool {
	return bytes.Contains(p.Browser, []byte("/"+strings.TrimSuffix(path.Base(file), path.Ext(file))))
}

// Manifests returns those of the folders above a file, the nearest first.
func (m Modules) Manifests(file string) (manifests []*Manifest) {
	for dir := range project.FoldersAbove(file) {
		if manifest := m.manifestIn(dir); manifest != nil {
			manifests = append(manifests, manifest)
		}
	}
	return manifests
}

type manifestKey string

func (m Modules) manifestIn(dir string) *Manifest {
	return readShared(m, manifestKey(dir), path.Join(dir, "package.json"), func(file *project.File) *Manifest {
		manifest := &Manifest{Dir: dir}
		manifest.Broken = !readJSON(file, manifest)
		return manifest
	})
}

// readShared reads a file once for all the trees that have it as it is on disk. It gives nil if there is none.
func readShared[K comparable, V any](m Modules, key K, name string, read func(*project.File) *V) *V {
	file, owner := m.tree.File(name), m.tree
	if file == nil {
		return nil
	}
	if owner.Base().File(name) == file {
		owner = owner.Base()
	}
	return project.Shared(owner, key, func() *V { return read(file) })
}

// readJSON allows comments, and leaves out a field of the wrong type.
func readJSON(file *project.File, into any) bool {
	raw, _ := file.Raw()
	text, _ := workspace.Text(file.Path, raw)
	data := []byte(text + "\n")
	if !json.Valid(data) {
		const mostBrackets = 10_000 // hujson recurses for each
		if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > mostBrackets {
			return false
		}
		data, _ = hujson.Standardize(data)
	}
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// entryMap is "exports" or "imports": for each subpath, its files under every condition.
type entryMap map[string][]string

func (e *entryMap) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil || value == nil {
		return err
	}
	*e = entryMap{}
	table, _ := value.(map[string]any)
	for key, entry := range table {
		if strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") {
			(*e)[key] = leaves(entry)
		}
	}
	if len(*e) == 0 {
		(*e)["."] = leaves(value)
	}
	return nil
}

func leaves(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, each := range value {
			found = append(found, leaves(each)...)
		}
	case map[string]any:
		for _, condition := range slices.Sorted(maps.Keys(value)) {
			found = append(found, leaves(value[condition])...)
		}
	}
	return found
}

func (e entryMap) lookUp(subpath string) (entries []string) {
	key, star, ok := bestPattern(e, subpath)
	if !ok {
		for folder, targets := range e { // the older form of a pattern
			if rest, below := strings.CutPrefix(subpath, folder); below && strings.HasSuffix(folder, "/") {
				for _, target := range targets {
					entries = append(entries, target+rest)
				}
			}
		}
		return entries
	}
	for _, entry := range e[key] {
		entries = append(entries, strings.ReplaceAll(entry, "*", star))
	}
	return entries
}
