package script

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/words"
)

// mayBeMade reports whether a build or a generator could supply a missing file.
func (p *pass) mayBeMade(sought string) bool {
	sought = path.Clean(sought)
	if jsmodules.IsInstalled(sought) {
		// A path that is spelled through node_modules may be of a package that is yet to be installed.
		return words.ContainsAny(sought, "/.prisma", ".node", "/build/Release") ||
			strings.Contains(p.code.Source, "/node_modules/")
	}
	if _, err := p.change.Root.Rel(sought); err != nil || p.isInBuildFolder(sought) {
		return true
	}
	stem, extension := sought, ".js"
	if p.typed {
		extension = ".ts" // many projects ignore all the JavaScript that they compile
	}
	if jsmodules.IsScript(sought) {
		stem = strings.TrimSuffix(sought, path.Ext(sought))
	} else if p.isIgnored(sought) {
		return true
	}
	return p.isIgnored(stem+extension) || p.isIgnored(stem+"/index"+extension) ||
		p.typed && p.isIgnored(stem+".d.ts") &&
			!p.isIgnored(path.Join(path.Dir(stem), "any.d.ts"))
}

type ignoredKey string

func (p *pass) isIgnored(file string) bool {
	return project.Shared(p.change.After.Base(), ignoredKey(file),
		func() bool { return p.change.Root.Ignores(p.ctx, file) })
}

func (p *pass) isInBuildFolder(sought string) bool {
	submodules, _ := p.change.After.File(".gitmodules").Raw()
	for dir := range project.FoldersAbove(sought + "/index") {
		if dir == "." || p.change.After.HasFolder(dir) || p.change.Before.HasFolder(dir) {
			return false
		}
		name := path.Base(dir)
		buildsIntoDir := func(c *jsmodules.Config) bool { return c.OutDir == dir }
		if words.OneOf(name, "dist", "build", "out", "pkg", "target") || words.Has(name, "generated", "gen") ||
			words.HasAnyPrefix(name, ".", "$", "+") || strings.Contains(submodules, "= "+dir) ||
			slices.ContainsFunc(p.modules.Configs(p.file.Path), buildsIntoDir) {
			return p.change.Before.File(dir+path.Ext(p.file.Path)) == nil
		}
	}
	return false
}

// hasOtherForm is true where a file has a version for each platform, or a source in another language.
func (p *pass) hasOtherForm(sought string) bool {
	if jsmodules.IsScript(sought) {
		sought = strings.TrimSuffix(sought, path.Ext(sought))
	}
	paths := p.change.After.Paths()
	for _, prefix := range []string{sought + ".", sought + "/index."} {
		at, _ := slices.BinarySearch(paths, prefix)
		for ; at < len(paths) && strings.HasPrefix(paths[at], prefix); at++ {
			next, _, _ := strings.Cut(paths[at][len(prefix):], ".")
			if words.OneOf(next, "ios", "android", "native", "web", "windows", "macos", "browser", "node", "coffee",
				"res", "re", "ml", "elm", "pegjs", "peggy", "jison", "ne", "proto", "graphql", "gql", "mdx", "astro",
				"gts", "gjs", "marko", "civet", "es6", "wasm", "example", "sample", "template") ||
				words.OneOf(path.Ext(paths[at]), ".flow", ".in", ".example", ".sample", ".template", ".dist") {
				return true
			}
		}
	}
	return false
}

// hasSample is true of a JSON file that an installation copies from a sample, such as config.example.json
// or sample_conf/config.json.
func (p *pass) hasSample(sought string) bool {
	stem, isJSON := strings.CutSuffix(path.Base(sought), ".json")
	return isJSON && p.change.Before.File(sought) == nil &&
		slices.ContainsFunc(p.change.After.Paths(), func(file string) bool {
			nearby := path.Join(path.Base(path.Dir(file)), path.Base(file))
			return path.Ext(file) == ".json" && strings.Contains(path.Base(file), stem) &&
				project.PathHasWord(nearby, "sample", "example", "template")
		})
}

// isBuilt reports whether a file is the output of a tool, which may be older than its source.
func (p *pass) isBuilt(file string) bool {
	if jsmodules.IsInstalled(file) || file == p.file.Path || p.altered.changed[file] {
		return false
	}
	_, own := slices.BinarySearch(p.change.After.Paths(), file)
	return !own || strings.Contains("/"+file, "/dist/") || p.change.After.File(file).Role() == project.Generated
}

// isSupplied reports whether a tool's settings, a declaration or a framework may stand in for a module.
func (p *pass) isSupplied(specifier, name string) bool {
	if words.OneOf(name, "vscode", "electron", "bun", "k6", "meteor", "atom", "aws-sdk", "pnpapi", "ember", "rsvp") ||
		words.HasAnyPrefix(name, "@theme/", "@theme-", "@site/", "@generated/", "@docusaurus/", "@ember/", "@glimmer/",
			"@salesforce/", "@aws-sdk/") && !p.declaresAny(path.Dir(name)+"/client-") {
		return true
	}
	if name == "@jest/globals" && p.declaresAny("jest") { // Jest answers this import itself
		return true
	}
	first, _, _ := strings.Cut(specifier, "/")
	for _, file := range p.mentioning(first) {
		raw, _ := file.Raw()
		switch {
		case words.ContainsAny(raw, quoted("declare module ", specifier, "")...),
			words.ContainsAny(raw, quoted("declare module ", first, "/*")...),
			words.ContainsAny(raw, quoted("declare module ", name, "/*")...),
			isToolSettings(file.Path) && file.Path != p.file.Path && mentionsAsAlias(file.Path, raw, first, name):
			return true
		}
	}
	return false
}

// mayComeAlong reports whether a package is a part, as @vue/shared is of vue, of one that is yet to be installed.
func (p *pass) mayComeAlong(name string) bool {
	scope, _, _ := strings.Cut(name, "/")
	whole, isScoped := strings.CutPrefix(scope, "@")
	return isScoped && p.modules.Locate(p.file.Path, whole).Outcome == jsmodules.NotInstalled
}

func quoted(before, text, after string) []string {
	return []string{before + `"` + text + after + `"`, before + "'" + text + after + "'"}
}

// mentionsAsAlias is false for the lists of dependencies and of "paths", which the resolver has read.
func mentionsAsAlias(file, raw, first, name string) bool {
	switch base := path.Base(file); {
	case base == "tsconfig.json" || base == "jsconfig.json":
		return false
	case words.HasAnyPrefix(base, "tsconfig", "jsconfig"):
		return words.ContainsAny(raw, `"`+first+`/*"`, `"`+name+`"`)
	case base == "package.json":
		_, aliases, _ := strings.Cut(strings.ReplaceAll(raw, "Alias", "alias"), "alias")
		_, mapped, _ := strings.Cut(raw, "moduleNameMapper")
		raw = aliases + mapped
	}
	return words.Mentions(raw, name) ||
		first != name && words.ContainsAny(raw, first+`"`, first+"'", first+"/(", first+`\/`)
}

// isToolSettings is true of a file that may set up aliases or globals.
func isToolSettings(file string) bool {
	name := strings.ToLower(path.Base(file))
	if project.RoleOf(name) == project.Documentation || words.ContainsAny(name, "lock", ".test.", ".spec.") {
		return false
	}
	return strings.HasPrefix(name, ".") || isPage(name) ||
		words.OneOf(name, "package.json", "deno.json", "deno.jsonc") ||
		words.ContainsAny(name, "config", ".conf.", "alias", "webpack", "rollup", "vite", "esbuild", "importmap",
			"import_map", "import-map", "gulpfile", "gruntfile", "gatsby-") ||
		strings.HasPrefix(name, "build.") ||
		strings.Contains("/"+file, "/.storybook/")
}

func isPage(file string) bool {
	return words.OneOf(path.Ext(file), ".html", ".htm", ".ejs", ".erb", ".hbs", ".pug", ".njk", ".twig", ".php",
		".jinja", ".j2", ".liquid", ".cshtml", ".tmpl", ".gohtml")
}

// isOwnFolder reports whether a name is that of something at the top of the sources, where a tool may be told to look.
func (p *pass) isOwnFolder(name string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	for dir := range project.FoldersAbove(p.file.Path) {
		for _, each := range []string{first, "src/" + first} {
			// A folder that holds the file itself is more likely to be named after the package that it wraps.
			folder := path.Join(dir, each)
			if p.change.After.HasFolder(folder) &&
				(!strings.HasPrefix(p.file.Path, folder+"/") || len(p.mentioning("NODE_PATH", "modules:")) > 0) {
				return true
			}
		}
	}
	return false
}

func (p *pass) declaresAny(prefixes ...string) bool {
	for _, manifest := range p.modules.Manifests(p.file.Path) {
		for name := range manifest.Declared() {
			if words.HasAnyPrefix(name, prefixes...) {
				return true
			}
		}
	}
	return false
}

// isExtended reports whether some file of the project adds a member to something from outside it.
func (p *pass) isExtended(owner, member string) bool {
	return slices.ContainsFunc(p.mentioning(member), func(file *project.File) bool {
		raw, _ := file.Raw()
		return declaresIn(raw, "declare module ", member) || declaresIn(raw, "interface Object ", member) ||
			!jsmodules.IsTypeScript(file.Path) &&
				(isStoredElsewhere(raw, member) || strings.Contains(raw, owner+".prototype"))
	})
}

// declaresIn reports whether a name is in one of the top-level blocks that start with some words.
func declaresIn(raw, opening, name string) bool {
	return slices.ContainsFunc(strings.Split(raw, opening)[1:], func(block string) bool {
		first, rest, _ := strings.Cut(block, "\n")
		if strings.HasPrefix(strings.TrimSpace(rest), "*") { // an example in a comment
			return false
		}
		if strings.Count(first, "{") == strings.Count(first, "}") && strings.Contains(first, "{") {
			block = first
		}
		block, _, _ = strings.Cut(block, "\n}")
		return words.Mentions(block, name)
	})
}

func isStoredElsewhere(raw, member string) bool {
	for _, store := range []string{"." + member + " = ", "." + member + "="} {
		if strings.Count(raw, store) > strings.Count(raw, "this"+store)+strings.Count(raw, "exports"+store) {
			return true
		}
	}
	return false
}

type mentionKey string

// mentioning returns the scripts and the tools' settings that hold one of the
// texts. It searches the disk once for all the changes of a request.
func (p *pass) mentioning(texts ...string) []*project.File {
	tree, wanted := p.change.After, func(file string) bool { return jsmodules.IsScript(file) || isToolSettings(file) }
	onDisk := project.Shared(tree.Base(), mentionKey(strings.Join(texts, "\n")), func() []*project.File {
		return tree.Base().Mentioning(wanted, texts...)
	})
	overlaid := tree.Overlaid()
	files := slices.DeleteFunc(slices.Clone(onDisk), func(file *project.File) bool {
		_, differs := slices.BinarySearch(overlaid, file.Path)
		return differs
	})
	for _, name := range overlaid {
		if !wanted(name) {
			continue
		}
		if raw, _ := tree.File(name).Raw(); words.ContainsAny(raw, texts...) {
			files = append(files, tree.File(name))
		}
	}
	return files
}
