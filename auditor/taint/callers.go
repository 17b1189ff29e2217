package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// These keep a change to a much used file within the time of a hook.
const (
	farthestCaller = 3
	mostCallers    = 40
)

// callersOf returns the unchanged files whose handlers may lead into a file that the change edits.
func callersOf(change *project.Change, report *audit.Report) (callers []*project.File) {
	if change.Root == nil {
		return nil
	}
	seen := map[string]bool{}
	var edited []*project.File
	for _, delta := range change.Files {
		seen[delta.Path] = true
		if delta.New.Syntax() != nil && library.Of(delta.New.Language()) != nil && isFollowed(delta.New) &&
			delta.Old() != nil {
			edited = append(edited, delta.New)
		}
	}
	var serving, others []source
	for _, s := range sourcesBeside(change.After, edited) {
		if s.mayServe {
			serving = append(serving, s)
		} else {
			others = append(others, s)
		}
	}
	importers := func(sources []source, isWanted func(source) bool) []*project.File {
		found := make([]*project.File, len(sources))
		parallel.Each(sources, func(i int, s source) {
			if !seen[s.Path] && s.importsAny(change.After, edited, isWanted) {
				found[i] = s.File
			}
		})
		return slices.DeleteFunc(found, func(file *project.File) bool { return file == nil })
	}
	for left := farthestCaller - 1; left >= 0 && len(edited) > 0; left-- {
		reached := importers(serving, func(source) bool { return true })
		if callers = append(callers, reached...); len(callers) > mostCallers {
			report.Skip("", "so many handlers use the changed code that only the nearest were followed into it")
			return callers[:mostCallers]
		}
		// Another file is worth parsing only if a handler can still be reached through it.
		if left > 0 {
			reached = append(reached, importers(others, func(s source) bool {
				return left > 1 || slices.ContainsFunc(serving, func(handlers source) bool {
					return !seen[handlers.Path] && (handlers.names(s.Path) || handlers.sharesPackage(s.Path))
				})
			})...)
		}
		for _, file := range reached {
			seen[file.Path] = true
		}
		edited = reached
	}
	return callers
}

// source is a file of the project that has been read, and not parsed.
type source struct {
	*project.File
	raw      string
	mayServe bool
}

func familyOf(file string) string {
	if jsmodules.IsScript(file) {
		return ".js"
	}
	return strings.ToLower(path.Ext(file))
}

// sourcesBeside reads the project's own files in the languages of the given ones, if any may hold a handler.
func sourcesBeside(tree *project.Tree, files []*project.File) []source {
	if len(files) == 0 {
		return nil
	}
	families := map[string]bool{}
	for _, file := range files {
		families[familyOf(file.Path)] = true
	}
	var names []string
	for _, name := range tree.Paths() {
		if families[familyOf(name)] && project.RoleOf(name) == project.Source {
			names = append(names, name)
		}
	}
	if !tree.Any("may serve", names, mayServe) {
		return nil
	}
	sources := make([]source, len(names))
	parallel.Each(names, func(i int, name string) {
		file := tree.File(name)
		raw, _ := file.Raw()
		sources[i] = source{file, raw, mayServe(name, raw)}
	})
	return sources
}

// mayServe is false of a file that is sure to read no outside input.
func mayServe(name, raw string) bool {
	switch familyOf(name) {
	case ".py":
		return words.ContainsAny(raw, "flask", "django", "fastapi", "starlette", "rest_framework", "mcp", "aiohttp",
			"tornado", "quart", "bottle", "sanic", "http.server", "request.GET", "request.POST", ".route(")
	case ".go":
		return words.ContainsAny(raw, "http.Request", "Context)", "Ctx)", "CallToolRequest")
	}
	return words.ContainsAny(
		raw,
		"req.",
		"request.",
		"ctx.",
		"searchParams",
		"params",
		"modelcontextprotocol",
		"@nestjs",
	)
}

func (s source) names(other string) bool {
	return familyOf(other) == familyOf(s.Path) && strings.Contains(s.raw, importedName(other))
}

func (s source) sharesPackage(other string) bool {
	return familyOf(other) == ".go" && path.Dir(other) == path.Dir(s.Path)
}

// importsAny reports whether the file imports one of the others, or in Go uses a function of its package.
// It is not parsed unless it is wanted.
func (s source) importsAny(tree *project.Tree, others []*project.File, isWanted func(source) bool) bool {
	if slices.ContainsFunc(others, func(f *project.File) bool { return s.sharesPackage(f.Path) && s.callsInto(f) }) {
		return true
	}
	if !slices.ContainsFunc(others, func(f *project.File) bool { return s.names(f.Path) }) || !isWanted(s) {
		return false
	}
	for _, module := range s.modules(tree.Project) {
		for _, file := range locate(tree, s.Path, s.Language(), module) {
			if slices.ContainsFunc(others, func(f *project.File) bool { return f.Path == file }) && s.names(file) {
				return true
			}
		}
	}
	return false
}

// modules lists the names that the file imports, with those that may be submodules.
func (s source) modules(p *project.Project) []string {
	return project.Cached(p, "modules of a "+path.Ext(s.Path), s.raw, func() (modules []string) {
		var tree *syntax.File
		if familyOf(s.Path) == ".py" {
			tree = importsAlone(s.Text())
		}
		if tree == nil {
			tree = s.Syntax()
		}
		if tree == nil {
			return nil
		}
		for _, imported := range tree.Imports() {
			modules = append(modules, strings.Clone(imported.Module))
			if tree.Language == audit.Python && imported.Member != "" {
				modules = append(modules, strings.Clone(imported.Target))
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(modules)))
	})
}

func (s source) callsInto(other *project.File) bool {
	if other.Syntax() == nil {
		return false
	}
	for _, function := range other.Syntax().Functions() {
		if function.Name != "" && strings.Contains(s.raw, function.Name+"(") {
			return true
		}
	}
	return false
}

// importedName returns a word that any import of the file must hold.
func importedName(file string) string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if familyOf(file) != ".go" && stem != "index" && stem != "__init__" {
		return stem
	}
	return strings.TrimPrefix(path.Base(path.Dir(file)), ".")
}
