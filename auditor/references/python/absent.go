package python

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// weighAbsentModule allows for a submodule that a build, or another distribution, has yet to supply.
func (in *inspection) weighAbsentModule(ctx context.Context, fault uses.Fault) uses.Certainty {
	owner, folder := fault.Owner, fault.Owner.Definition().Path
	switch {
	case !fault.Removed && in.mayBeNamesake(owner):
		return uses.Excused
	case owner.Kind != pymodules.Module:
		return fault.Certainty
	case !fault.Removed && followsShortenedPath(fault.At):
		return uses.Excused
	case owner.IsNamespace():
		if !fault.Removed && in.mayBeExtended(owner, folder) {
			return uses.Excused
		}
	case strings.HasPrefix(path.Base(folder), "__init__."):
		folder = path.Dir(folder)
	default:
		return fault.Certainty
	}
	if !owner.IsInstalled() && in.mayBeBuilt(ctx, folder, fault.Name, fault.Removed) {
		return uses.Excused
	}
	return fault.Certainty
}

// followsShortenedPath is true once the file has taken folders off sys.path, to reach another copy of a package.
func followsShortenedPath(use syntax.Node) bool {
	return !strings.HasPrefix(shape.StatementOf(use).Text(), "from .") &&
		words.ContainsAny(use.File().Source[:use.Start()], "sys.path.remove(", "sys.path.pop(", "del sys.path[")
}

// mayBeNamesake is true of a project's module that has the name of a dependency, which an import may mean instead.
func (in *inspection) mayBeNamesake(module pymodules.Object) bool {
	if module.Kind != pymodules.Module || module.IsInstalled() {
		return false
	}
	return in.Import(module.String()).Module.Definition() == module.Definition() &&
		slices.Contains(in.declared().names, squeezed(module.String())) &&
		!words.OneOf(module.Definition().Path, module.String()+"/__init__.py", "src/"+module.String()+"/__init__.py")
}

// mayBeExtended reports whether a distribution that is not here could add to a namespace package, or replace it.
func (in *inspection) mayBeExtended(namespace pymodules.Object, folder string) bool {
	if namespace.IsInstalled() {
		return true
	}
	declared := in.declared()
	return slices.ContainsFunc(strings.Split(folder, "/"), declared.mayProvide) ||
		len(declared.names) == 0 && in.Modules.EnvironmentOf(in.Path) == nil && !in.importsFrom(folder)
}

// importsFrom reports whether the file is in a folder, or takes a real module from it.
func (in *inspection) importsFrom(folder string) bool {
	within := func(file string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }
	for _, imported := range in.File.Imports() {
		if file, _ := in.Modules.Resolve(in.Path, imported.Module); within(file) ||
			strings.HasPrefix(imported.Module, ".") && within(in.Path) {
			return true
		}
	}
	return false
}

// mayBeBuilt reports whether a module that is not in a folder is generated, compiled or private to each checkout.
func (in *inspection) mayBeBuilt(ctx context.Context, folder, name string, removed bool) bool {
	change, stem := in.review.change, path.Join(folder, name)
	type isIgnored string
	if project.Shared(change.After.Base(), isIgnored(stem), func() bool {
		return change.Root.Ignores(ctx, stem+".py") || change.Root.Ignores(ctx, stem+"/__init__.py")
	}) {
		return true
	}
	for _, extension := range [...]string{".c", ".cc", ".cpp", ".rs", ".proto", ".ui", ".qrc"} {
		if change.After.File(stem+extension) != nil {
			return true
		}
	}
	if removed {
		return false
	}
	if words.OneOf(strings.Trim(name, "_"), "version", "pb2") || strings.Contains(name, "_pb2") ||
		in.Modules.Registers(name) {
		return true
	}
	for dir := range project.FoldersAbove(stem) {
		for _, build := range [...]string{"pyproject.toml", "setup.py", "Cargo.toml", "meson.build", "CMakeLists.txt"} {
			if text, _ := change.After.File(path.Join(dir, build)).Raw(); namesTarget(text, name) {
				return true
			}
		}
	}
	return false
}

// namesTarget reports whether a build file spells a module's name as it would that of something to make.
func namesTarget(text, name string) bool {
	return words.ContainsAny(text, "."+name+`"`, "."+name+"'", "/"+name+".py") ||
		strings.HasPrefix(name, "_") && strings.Contains(text, name)
}
