package scratch

import (
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/workspace"
)

//go:embed sitecustomize.py
var siteCustomize string

// Python returns how to run the project's interpreter in a root-relative folder.
// Nothing is compiled to disk, which suits a short run; see KeepBytecode.
func (c *Copy) Python(dir string, args ...string) (sandbox.Spec, error) {
	python, err := toolchain.FindPython(c.root, dir)
	if err != nil {
		return sandbox.Spec{}, err
	}
	if python.Program == "" {
		return sandbox.Spec{}, fmt.Errorf("the interpreter of %s is %w", python.Prefix, toolchain.ErrNotFound)
	}
	spec := c.spec(dir, python.Program, args)
	err = c.addPython(&spec, python, dir)
	return spec, err
}

// KeepBytecode lets a run use the project's own cache of compiled Python. The
// first run pays for compiling the standard library, and later ones compile nothing.
func (c *Copy) KeepBytecode(spec *sandbox.Spec) error {
	cache, err := c.OwnCache()
	spec.Write = append(spec.Write, cache)
	spec.Env = append(spec.Env, "PYTHONDONTWRITEBYTECODE=", "PYTHONPYCACHEPREFIX="+filepath.Join(cache, "bytecode"))
	return err
}

func (c *Copy) addPython(spec *sandbox.Spec, python *toolchain.Python, dir string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	spec.Read = append(spec.Read, python.Folders...)
	addToPath(spec, filepath.Dir(python.Program))
	var searched []string
	for _, folder := range toolchain.FoldersToRoot(dir) {
		// An installed release of the project must not stand in for the code under test.
		if c.holds(folder, "src") && !c.holds(folder, "src", "__init__.py") &&
			(c.holds(folder, "pyproject.toml") || c.holds(folder, "setup.py") || c.holds(folder, "setup.cfg")) {
			searched = append(searched, c.Path(path.Join(folder, "src")))
		}
	}
	for _, editable := range python.Editables() {
		searched = append(searched, c.reach(spec, editable)...)
	}
	spec.Env = append(spec.Env, "PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONUSERBASE="+python.UserBase)
	if searched == nil {
		return nil
	}
	// On PYTHONPATH itself, a src/types.py would hide the standard library's.
	startup := filepath.Join(c.Aside, "startup", "sitecustomize.py")
	spec.Env = append(spec.Env, "PYTHONPATH="+filepath.Dir(startup),
		"AUDITGATE_PYTHON_FOLDERS="+strings.Join(searched, string(filepath.ListSeparator)))
	if c.redirected[startup] {
		return nil
	}
	c.redirected[startup] = true
	return c.WriteFile(startup, strings.NewReader(siteCustomize), 0o600)
}

// reach makes an editable install importable, and returns the folders to search for it.
func (c *Copy) reach(spec *sandbox.Spec, editable toolchain.Editable) []string {
	linked := filepath.Join(c.Aside, "editable")
	if copied, own := c.inCopy(editable.Path); own {
		switch editable.Module {
		case "":
			return []string{copied}
		case filepath.Base(copied):
			return []string{filepath.Dir(copied)}
		}
		name := strings.ReplaceAll(editable.Module, ".", "/")
		if c.holds(strings.TrimPrefix(copied, c.Dir) + ".py") {
			copied, name = copied+".py", name+".py"
		}
		c.Link(copied, filepath.Join(linked, name))
		return []string{linked}
	}
	var searched []string
	for _, found := range packagesOf(editable, c.Guards) {
		into := filepath.Join(linked, strings.ReplaceAll(found.Module, ".", "/"))
		copied, own := c.inCopy(found.Path)
		switch holder := filepath.Base(filepath.Dir(found.Path)); {
		case own:
			c.Link(copied, into)
		case holder == "site-packages" || holder == "dist-packages": // installed, in another environment
			spec.Read = append(spec.Read, found.Path)
			c.Link(found.Path, into)
		default:
			// If this fails, a test that needs the package will say that it is missing.
			_ = c.copyOutside(found.Path, into, visibleFiles)
		}
		searched = []string{linked}
	}
	return searched
}

func visibleFiles(o *outside) []string { return slices.DeleteFunc(o.files, isHidden) }

// packagesOf lists the importable packages that an editable install offers, with their links followed.
func packagesOf(editable toolchain.Editable, guards func(string) bool) (packages []toolchain.Editable) {
	if guards(editable.Path) {
		return nil
	}
	offered := []toolchain.Editable{editable}
	if editable.Module == "" {
		offered = nil
		entries, _ := os.ReadDir(editable.Path)
		for _, entry := range entries {
			if name := entry.Name(); !strings.Contains(name, ".") {
				offered = append(offered, toolchain.Editable{Module: name, Path: filepath.Join(editable.Path, name)})
			}
		}
	}
	for _, one := range offered {
		if one.Path = workspace.Resolve(one.Path); has(one.Path, "__init__.py") && !guards(one.Path) {
			packages = append(packages, one)
		}
	}
	return packages
}
