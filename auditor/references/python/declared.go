package python

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/words"
)

// declarations are the Python packages that a project's manifests and lock files name.
type declarations struct {
	// names are all of them, and runtime those that every install has. Both are squeezed.
	names, runtime []string
	hasManifest    bool
	// unsure is set if a manifest could not be read in full.
	unsure bool
}

func (in *inspection) declared() *declarations {
	type key struct{}
	tree := in.Modules.Tree()
	return project.Shared(tree, key{}, func() *declarations {
		files := slices.DeleteFunc(slices.Clone(tree.Paths()), func(file string) bool { return !declaresPython(file) })
		inventory := deps.Collect(files, func(file string) (string, error) {
			content := tree.File(file).Content()
			return content.Text, content.Err
		})
		d := &declarations{hasManifest: len(files) > 0, unsure: len(inventory.Failures) > 0}
		for _, each := range inventory.Dependencies {
			d.names = append(d.names, squeezed(each.Name))
			if each.Scope == deps.Runtime && project.RoleOf(each.Path) == project.Manifest {
				d.runtime = append(d.runtime, squeezed(each.Name))
			}
		}
		return d
	})
}

func declaresPython(file string) bool {
	name := strings.ToLower(path.Base(file))
	return (deps.IsManifest(file) || deps.IsLock(file)) && (words.OneOf(path.Ext(name), ".txt", ".in") ||
		words.HasAnyPrefix(name, "py", "pipfile", "setup.", "poetry.", "uv.", "pdm.", "environment."))
}

func squeezed(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == '.' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// mayProvide reports whether a declared distribution could be the one that holds a module.
func (d *declarations) mayProvide(module string) bool {
	known := distributionOf(module)
	module = squeezed(module)
	return slices.ContainsFunc(d.names, func(name string) bool {
		return strings.Contains(name, module) || known != "" && strings.Contains(name, known) ||
			strings.TrimPrefix(strings.TrimPrefix(name, "python"), "py") == strings.TrimRight(module, "0123456789")
	})
}

// lacksRuntime reports whether the environment is behind the manifests, so that what is yet to come may bring a module.
func (d *declarations) lacksRuntime(environment *pymodules.Environment) bool {
	installed := map[string]bool{}
	for _, name := range environment.Distributions {
		installed[squeezed(name)] = true
	}
	return slices.ContainsFunc(d.runtime, func(name string) bool { return !installed[name] })
}

// distributionOf returns part of the name under which a module is published, where the two have little in common.
func distributionOf(module string) string {
	for row := range strings.FieldsSeq(`bs4=beautifulsoup cv2=opencv sklearn=scikitlearn skimage=scikitimage
		fitz=pymupdf MySQLdb=mysqlclient bson=pymongo gridfs=pymongo
		win32api=pywin32 win32com=pywin32 win32con=pywin32 pythoncom=pywin32 pywintypes=pywin32 google=protobuf
		mpl_toolkits=matplotlib pylab=matplotlib osgeo=gdal
		past=future`) {
		if name, distribution, _ := strings.Cut(row, "="); name == module {
			return distribution
		}
	}
	return ""
}
