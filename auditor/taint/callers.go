package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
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
		if delta.New.Syntax() != nil && delta.New.Language() != audit.Shell && isFollowed(delta.New) &&
			delta.Old() != nil {
			edited = append(edited, delta.New)
		}
	}
	sources := sourcesBeside(change.After, edited)
	for range farthestCaller {
		var importers []*project.File
		for _, s := range sources {
			if seen[s.Path] || !s.importsAny(change.After, edited) {
				continue
			}
			seen[s.Path], importers = true, append(importers, s.File)
			if !mayServe(s.Path, s.raw) {
				continue
			}
			if len(callers) == mostCallers {
				report.Skip("", "so many handlers use the changed code that only the nearest were followed into it")
				return callers
			}
			callers = append(callers, s.File)
		}
		edited = importers
	}
	return callers
}

// source is a file of the project that has been read, and not parsed.
type source struct {
	*project.File
	raw string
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
		sources[i] = source{file, raw}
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
		return words.ContainsAny(raw, "http.Request", ".Context)", ".Ctx)", "CallToolRequest")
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

// importsAny reports whether the file imports one of the others, or in Go uses a function of its package.
func (s source) importsAny(tree *project.Tree, others []*project.File) bool {
	var named []string
	for _, other := range others {
		if familyOf(other.Path) == ".go" && path.Dir(other.Path) == path.Dir(s.Path) && s.callsInto(other) {
			return true
		}
		if familyOf(other.Path) == familyOf(s.Path) && strings.Contains(s.raw, importedName(other.Path)) {
			named = append(named, other.Path)
		}
	}
	if len(named) == 0 || s.Syntax() == nil {
		return false
	}
	unit := &flow.Unit{Path: s.Path, File: s.Syntax()}
	files := newLoader(tree, unit)
	for _, imported := range unit.File.Imports() {
		paths := files.resolve(unit, imported.Module)
		if unit.File.Language == audit.Python && imported.Member != "" {
			paths = slices.Concat(paths, files.resolve(unit, imported.Target))
		}
		if slices.ContainsFunc(paths, func(file string) bool { return slices.Contains(named, file) }) {
			return true
		}
	}
	return false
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
