package scratch

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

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
	c.addPython(&spec, python, dir)
	return spec, nil
}

// KeepBytecode lets a run use the project's own cache of compiled Python. The
// first run pays for compiling the standard library, and later ones compile nothing.
func (c *Copy) KeepBytecode(spec *sandbox.Spec) error {
	cache, err := c.OwnCache()
	spec.Write = append(spec.Write, cache)
	spec.Env = append(spec.Env, "PYTHONDONTWRITEBYTECODE=", "PYTHONPYCACHEPREFIX="+filepath.Join(cache, "bytecode"))
	return err
}

func (c *Copy) addPython(spec *sandbox.Spec, python *toolchain.Python, dir string) {
	spec.Read = append(spec.Read, python.Folders...)
	addToPath(spec, filepath.Dir(python.Program))
	var searched []string
	for _, folder := range upward(dir) {
		// An installed release of the project must not stand in for the code under test.
		if c.holds(folder, "src") && !c.holds(folder, "src", "__init__.py") &&
			(c.holds(folder, "pyproject.toml") || c.holds(folder, "setup.py") || c.holds(folder, "setup.cfg")) {
			searched = append(searched, c.Path(path.Join(folder, "src")))
		}
	}
	for _, editable := range python.Editables() {
		searched = append(searched, c.reach(spec, editable)...)
	}
	spec.Env = append(spec.Env,
		"PYTHONPATH="+strings.Join(searched, string(filepath.ListSeparator)),
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONUSERBASE="+python.UserBase)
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
	// Of another project, only the importable packages are opened.
	packages := []string{editable.Path}
	if editable.Module == "" {
		entries, _ := os.ReadDir(editable.Path)
		for _, entry := range entries {
			packages = append(packages, filepath.Join(editable.Path, entry.Name()))
		}
	}
	var searched []string
	for _, folder := range packages {
		if _, err := os.Lstat(filepath.Join(folder, "__init__.py")); err == nil {
			spec.Read, searched = append(spec.Read, folder), []string{linked}
			c.Link(folder, filepath.Join(linked, filepath.Base(folder)))
		}
	}
	return searched
}
