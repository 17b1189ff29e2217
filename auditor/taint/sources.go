package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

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
func sourcesBeside(tree *project.Tree, files map[string]bool) []source {
	if len(files) == 0 {
		return nil
	}
	families := map[string]bool{}
	for file := range files {
		families[familyOf(file)] = true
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
	return words.ContainsAny(raw,
		"req.", "request.", "ctx.", "searchParams", "params", "modelcontextprotocol", "@nestjs")
}

// uses reports whether the file mentions an altered name, or passes all names on, and can see a file that offers one.
// With farther set, a handler may see it through one file between.
func (s source) uses(tree *project.Tree, l lead, farther bool) bool {
	switch {
	case !words.MentionsAny(s.raw, l.names):
		return words.ContainsAny(s.raw, "import *", "export *") && s.imports(tree, l)
	case familyOf(s.Path) == ".go":
		return l.packages[path.Dir(s.Path)] || s.imports(tree, l)
	}
	return s.imports(tree, l) || farther && s.mayServe && s.takesMember(l.names) && s.importsThroughAnother(tree, l)
}

func (s source) imports(tree *project.Tree, l lead) bool {
	mayName := func(text string) bool { return l.stems[""] || words.MentionsAny(text, l.stems) }
	return mayName(s.raw) && slices.ContainsFunc(s.modules(tree.Project), func(module string) bool {
		return (strings.HasPrefix(module, ".") || mayName(module)) &&
			slices.ContainsFunc(locate(tree, s.Path, s.Language(), module),
				func(file string) bool { return l.files[file] })
	})
}

func (s source) takesMember(names map[string]bool) bool {
	for rest := range strings.SplitSeq(s.raw, ".") {
		if first := words.FirstName(rest); first != "" && names[first] {
			return true
		}
	}
	return false
}

// importsThroughAnother finds a module that a package or a service hands on whole, as in shop.files.drop().
func (s source) importsThroughAnother(tree *project.Tree, l lead) bool {
	for _, module := range s.modules(tree.Project) {
		for _, name := range locate(tree, s.Path, s.Language(), module) {
			raw, _ := tree.File(name).Raw()
			if (source{File: tree.File(name), raw: raw}).imports(tree, l) {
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

// importedName returns a word that any import of the file must hold.
func importedName(file string) (word string) {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if familyOf(file) == ".go" || stem == "index" || stem == "__init__" {
		stem = path.Base(path.Dir(file))
	}
	for each := range words.Names(stem) {
		word = each
	}
	return word
}
