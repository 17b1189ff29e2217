package golang

import (
	"cmp"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/toolchain"
)

// module is a go.mod, with where the code of everything that it needs is.
type module struct {
	path, dir string
	// language is such as "go1.22".
	language string
	// unusable says why none of its packages can be checked.
	unusable string
	// std and release are empty if there is no Go that can build it.
	std, release string
	// providers has the longest module path first.
	providers []provider
	vendor    string
	// unsure is set where modules that go.mod does not list may be used too.
	unsure bool
}

// provider is a module whose packages can be imported. dir is "" if its code cannot be read.
type provider struct{ path, dir string }

type moduleKey string

// moduleOf returns the module that a folder of the project is in.
func (w world) moduleOf(folder string) *module {
	for dir := range project.FoldersAbove(folder + "/file") {
		if w.tree.File(path.Join(dir, "go.mod")) != nil {
			return project.Shared(w.tree, moduleKey(dir), func() *module { return w.readModule(dir) })
		}
	}
	return &module{unusable: "there is no go.mod"}
}

func (w world) manifest(dir string) *modfile.File {
	text := w.read(path.Join(dir, "go.mod"))
	if file, err := modfile.Parse("go.mod", []byte(text), nil); err == nil && file.Module != nil {
		return file
	}
	return nil
}

func (w world) readModule(dir string) *module {
	file := w.manifest(dir)
	if file == nil {
		return &module{unusable: path.Join(dir, "go.mod") + " cannot be read"}
	}
	m := &module{path: file.Module.Mod.Path, dir: dir, language: "go1.16"}
	if file.Go != nil {
		m.language = version.Lang("go" + file.Go.Version)
	}
	if known := version.Lang(runtime.Version()); known != "" && version.Compare(m.language, known) > 0 {
		m.unusable = fmt.Sprintf("the module is written in %s, and this build of auditgate knows %s", m.language, known)
	} else if m.path == "std" || m.path == "cmd" {
		m.unusable = "the module is Go's own"
	}
	m.unsure = version.Compare(m.language, "go1.17") < 0
	cache := ""
	if found, err := toolchain.FindGo(w.tree.Project.Dir(), dir); err == nil {
		if cache = found.ModCache; version.Compare(version.Lang(found.Version), m.language) >= 0 {
			m.std, m.release = filepath.ToSlash(filepath.Join(found.Root, "src")), found.Version
		}
	}
	w.addProviders(m, cache)
	return m
}

// workspace returns the go.work that uses a module, and its folder.
func (w world) workspace(m *module) (*modfile.WorkFile, string) {
	for dir := range project.FoldersAbove(m.dir + "/go.mod") {
		if name := path.Join(dir, "go.work"); w.tree.File(name) != nil {
			work, err := modfile.ParseWork(name, []byte(w.read(name)), nil)
			isOurs := func(use *modfile.Use) bool { return path.Join(dir, use.Path) == m.dir }
			if err == nil && slices.ContainsFunc(work.Use, isOurs) {
				return work, dir
			}
			break
		}
	}
	return &modfile.WorkFile{}, m.dir
}

// hasOuterWorkspace reports whether a go.work above the root may put other code in the place of a module.
func hasOuterWorkspace(root string) bool {
	for dir := root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return true
		}
	}
	return false
}

// replacement is a replace directive, with the folder of the file that holds it.
type replacement struct {
	*modfile.Replace
	dir string
}

// addProviders takes each module at the highest version that the workspace asks
// for. Since Go 1.17 a go.mod lists every module that its packages need.
func (w world) addProviders(m *module, cache string) {
	work, top := w.workspace(m)
	if w.tree.File(path.Join(top, "vendor/modules.txt")) != nil {
		m.vendor = path.Join(top, "vendor")
	}
	dirs, versions, members := map[string]string{}, map[string]string{}, []string{m.dir}
	var replacements []replacement
	for _, each := range work.Replace {
		replacements = append(replacements, replacement{each, top})
	}
	for _, use := range work.Use {
		members = append(members, path.Join(top, use.Path))
	}
	if len(work.Use) == 0 && hasOuterWorkspace(w.tree.Project.Dir()) {
		m.unsure, cache = true, ""
	}
	for _, dir := range members {
		file := w.manifest(dir)
		if file == nil { // outside the root: it may stand for any module
			m.unsure, cache = true, ""
			continue
		}
		dirs[file.Module.Mod.Path] = dir
		for _, need := range file.Require {
			if semver.Compare(need.Mod.Version, versions[need.Mod.Path]) > 0 {
				versions[need.Mod.Path] = need.Mod.Version
			}
		}
		for _, each := range file.Replace {
			replacements = append(replacements, replacement{each, dir})
			versions[each.Old.Path] = cmp.Or(versions[each.Old.Path], each.Old.Version)
		}
	}
	for name, wanted := range versions {
		if _, member := dirs[name]; !member {
			dirs[name] = w.folderOf(gomodule.Version{Path: name, Version: wanted}, replacements, cache)
		}
	}
	for name, dir := range dirs {
		m.providers = append(m.providers, provider{name, dir})
	}
	slices.SortFunc(m.providers, func(a, b provider) int {
		return cmp.Or(len(b.path)-len(a.path), strings.Compare(a.path, b.path))
	})
}

// folderOf returns "" for a module that is not downloaded, or that lies outside the root.
func (w world) folderOf(wanted gomodule.Version, replacements []replacement, cache string) string {
	for _, r := range replacements {
		if r.Old.Path != wanted.Path || r.Old.Version != "" && r.Old.Version != wanted.Version {
			continue
		}
		if wanted = r.New; wanted.Version != "" {
			break
		}
		if dir := path.Join(r.dir, wanted.Path); !filepath.IsAbs(wanted.Path) && w.tree.File(dir+"/go.mod") != nil {
			return dir
		}
		return ""
	}
	name, badName := gomodule.EscapePath(wanted.Path)
	release, badVersion := gomodule.EscapeVersion(wanted.Version)
	if cache == "" || badName != nil || badVersion != nil {
		return ""
	}
	dir := filepath.Join(cache, name+"@"+release)
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return filepath.ToSlash(dir)
}

// absence says why an import has no folder.
type absence uint8

const (
	present    absence = iota
	unreadable         // its module is not downloaded, or there is no Go
	noPackage          // its module is here, and has no such package
	noModule           // go.mod requires no module that could have it
)

// locate returns the folder of an imported package, or where it should have been.
func (w world) locate(m *module, imported string) (folder string, why absence) {
	if gomodule.CheckImportPath(imported) != nil {
		return "", unreadable
	}
	first, _, _ := strings.Cut(imported, "/")
	standard := !strings.Contains(first, ".")
	if dir := path.Join(m.std, imported); standard && m.std != "" && len(w.list(dir)) > 0 {
		return dir, present
	}
	why = noModule
	for _, each := range m.providers {
		rest, provides := strings.CutPrefix(imported+"/", each.path+"/")
		if !provides {
			continue
		}
		dir := path.Join(each.dir, rest)
		vendored := path.Join(m.vendor, imported)
		if m.vendor != "" && (each.dir == "" || !isOwn(each.dir)) && len(w.list(vendored)) > 0 {
			return vendored, present
		}
		switch {
		case each.dir == "":
			why = unreadable
		case len(w.list(dir)) > 0:
			return dir, present
		case why == noModule:
			folder, why = dir, noPackage
		}
	}
	switch {
	case why == noModule && standard && m.std != "" && !m.unsure:
		return path.Join(m.std, imported), noPackage
	case why == noModule && (standard || m.unsure), why == noPackage && m.unsure && !isOwn(folder):
		return "", unreadable
	}
	return folder, why
}

// importPath returns the name by which a folder of the module is imported.
func (m *module) importPath(folder string) string {
	if m.dir != "." {
		folder = strings.TrimPrefix(folder, m.dir)
	}
	return path.Join(m.path, folder)
}
