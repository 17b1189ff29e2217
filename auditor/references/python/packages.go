package python

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// checkPackages weighs each import whose first name is neither the project's, installed nor standard.
func (in *inspection) checkPackages(ctx context.Context) {
	seen := map[string]bool{}
	for _, imported := range in.File.Imports() {
		if !uses.ConcernsImport(in.View, imported) {
			continue
		}
		found := in.Import(imported.Module)
		if found.Missing == "" || found.Parent.Kind != pymodules.Unknown || seen[found.Missing] {
			continue
		}
		certainty := uses.Guarded(in.facts, imported.Node, "ImportError", uses.Certain)
		if certainty != uses.Excused {
			seen[found.Missing] = true
			fault := uses.Fault{At: imported.Statement, Name: found.Missing, Certainty: certainty}
			in.checkPackage(ctx, imported, fault)
		}
	}
}

func (in *inspection) checkPackage(ctx context.Context, imported *syntax.Import, fault uses.Fault) {
	name, environment := fault.Name, in.Modules.EnvironmentOf(in.Path)
	if was := in.earlier().Import(name).Module; was.Kind == pymodules.Module && !was.IsStandard() {
		if !in.declared().mayProvide(name) && !in.mayBeBuilt(ctx, path.Dir(was.Definition().Path), name, true) {
			fault.Message = fmt.Sprintf("there is no module %s: the change removes %s", name, was.Definition().Path)
			fault.Fix = "import from where its code now is, or bring the module back"
			in.addFault(&broken.Import, fault)
		}
		return
	}
	worthNaming := func() bool { return in.review.change.Standing || in.isNewImport(ctx, name) }
	switch {
	case isHosted(name), shape.Nearest(imported.Node, shape.OfKind(kind.IfStatement)).Exists():
	case environment == nil:
		if worthNaming() {
			in.Gaps = append(in.Gaps, audit.Gap{
				Path: in.Path, Routine: true,
				Reason: "uses of third-party Python packages were not checked: the project has no environment",
			})
		}
	case in.declared().mayProvide(name), environment.MayHook(name):
		if worthNaming() {
			in.Skip(in.Path, "uses of "+name+" were not checked: it is declared but not installed")
		}
	default:
		in.checkUnknownPackage(ctx, fault, environment)
	}
}

// checkUnknownPackage blocks only an import that is new to the project: one that was in use was not made up.
func (in *inspection) checkUnknownPackage(ctx context.Context, fault uses.Fault, environment *pymodules.Environment) {
	name, declared, role := fault.Name, in.declared(), project.RoleOf(in.Path)
	likely := spelling.Nearest(name, slices.Values(slices.Concat(environment.Modules, in.Modules.NamesAround(in.Path))))
	// Each of these is how a real package is left undeclared on purpose.
	optional := shape.FunctionOf(fault.At) != nil && likely == "" || role != project.Source && role != project.Test
	switch isNew := in.isNewImport(ctx, name); {
	case !isNew && (optional || !declared.hasManifest):
		if in.review.change.Standing {
			in.Skip(in.Path, "uses of Python packages that are not installed were not checked")
		}
		return
	case in.mayBeSupplied(ctx, name):
		return
	case !isNew, optional, declared.unsure, declared.lacksRuntime(environment) && likely == "",
		slices.ContainsFunc(in.review.before().Importing(name), func(file string) bool { return file != in.Path }):
		fault.Certainty = uses.Doubtful
	}
	fault.Message = name + " is not a module of the project, and is neither declared nor installed"
	fault.Fix = spelling.Suggest(likely,
		"use a package that the project has, or make sure that this is real and declare it")
	fault.Addable = likely == ""
	in.addFault(&broken.Dependency, fault)
}

// isNewImport reports whether the file did not import a module before the change, or else when it was last committed.
func (in *inspection) isNewImport(ctx context.Context, name string) bool {
	change := in.review.change
	text, _ := change.Before.File(in.Path).Raw()
	if change.Standing {
		committed, _, err := change.Root.FileAt(ctx, "HEAD", in.Path)
		if text = string(committed); err != nil {
			return false
		}
	}
	return !pymodules.Imports(text, name)
}

// mayBeSupplied reports whether the file, a test's set-up or a build makes a module importable.
func (in *inspection) mayBeSupplied(ctx context.Context, name string) bool {
	return words.ContainsAny(in.File.Source, "sys.path", "importorskip", "# /// script", "addsitedir") ||
		in.mayBeBuilt(ctx, path.Dir(in.Path), name, false) || in.mayBeBuilt(ctx, ".", name, false)
}

// isHosted is true of modules that an interpreter, an installer or a host program supplies.
func isHosted(name string) bool {
	return strings.HasPrefix(name, "__") || words.OneOf(name,
		"_typeshed", "setuptools", "pkg_resources", "pip", "wheel", "nox", "java", "javax", "clr", "System",
		"js", "pyodide", "pyodide_js", "pyscript", "bpy", "bmesh", "mathutils", "gdb", "lldb", "vim", "sublime",
		"sublime_plugin", "maya", "hou", "unreal", "qgis", "arcpy", "uwsgi", "mod_wsgi", "awsglue", "dbutils",
		"machine", "micropython", "board", "gi", "apt", "boto3", "botocore")
}
