package script

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

func (p *pass) checkImports() {
	var last syntax.Node
	for _, imported := range p.code.Imports() {
		statement := imported.Statement
		callee, specifier := statement.Field(field.Function), jsmodules.SpecifierOf(statement)
		if specifier == "" || isInGap(statement) || len(p.findings) >= mostFindings ||
			callee.Is(kind.Identifier) && !jsmodules.IsRequire(callee) {
			continue
		}
		if statement != last && (!callee.Exists() || !mayFail(statement)) {
			p.checkModule(imported, specifier)
		}
		last = statement
		if imported.Member != "" && p.mayLookInto(specifier) {
			p.checkImportedName(imported, specifier)
		}
	}
}

func (p *pass) checkModule(imported *syntax.Import, specifier string) {
	f := fault{rule: &broken.Import, at: jsmodules.SourceOf(imported.Statement), subject: specifier}
	if p.bystander && !p.altered.moves(p.file.Path, specifier) {
		return
	}
	if strings.HasPrefix(specifier, "node:") && jsmodules.NodeModule(specifier) == nil {
		f.message, f.advice = "Node has no module "+specifier, conditionOver(f.at).Exists()
		f.fix = spelling.Offer(strings.TrimPrefix(specifier, "node:"), jsmodules.NodeModules(), "use one that it has")
		p.report(f)
	}
	if !p.placed || !p.mayLookInto(specifier) || imported.Statement.Enclosing(kind.AmbientDeclaration).Exists() {
		return
	}
	found := false
	switch target := p.modules.Locate(p.file.Path, specifier); target.Outcome {
	case jsmodules.Found:
		p.checkExtension(imported, specifier, target)
	case jsmodules.NotInstalled:
		p.unread = append(p.unread, target.Package)
	case jsmodules.NoFile:
		found = p.explainNoFile(&f, target)
	case jsmodules.NotExported:
		found = p.explainNotExported(&f, target)
	case jsmodules.NoPackage:
		found = p.explainNoPackage(&f, target.Package)
	}
	if found {
		f.related = append(f.related, p.altered.causeOfMove(p.file.Path, specifier)...)
		// An example has a set-up of its own, and a waived import may be built later.
		f.advice = f.advice || len(f.related) == 0 && (p.file.Role() == project.Example || p.isWaived(f.at))
		p.report(f)
	}
}

func (p *pass) explainNoFile(f *fault, target jsmodules.Target) bool {
	if slices.ContainsFunc(target.Sought, p.hasOtherForm) {
		return false
	}
	if slices.ContainsFunc(target.Sought, p.mayBeMade) || p.hasSample(path.Clean(target.Sought[0])) {
		p.unread = append(p.unread, f.subject)
		return false
	}
	if !jsmodules.IsRelative(f.subject) && p.isSupplied(f.subject, cmp.Or(target.Package, f.subject)) ||
		target.Manifest == nil && p.hasUnreadSettings() && !jsmodules.IsRelative(f.subject) {
		return false
	}
	sought := path.Clean(target.Sought[0])
	f.message = fmt.Sprintf("there is no file for %q: nothing is at %s", f.subject, sought)
	f.advice = words.ContainsAny(conditionOver(f.at).Text(), "exist", "process.") || p.isInUMDBranch(f.at)
	if jsmodules.IsInstalled(sought) {
		f.fix = "import a file that " + cmp.Or(target.Package, "the package") + " has"
		return true
	}
	f.fix, f.mendable = p.offerFile(sought)
	return true
}

// offerFile names the file that a missing one was probably meant to be. unwritten is true if there is none.
func (p *pass) offerFile(sought string) (fix string, unwritten bool) {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	var namesakes, neighbours []string
	for _, file := range p.change.After.Paths() {
		if file == p.file.Path || path.Ext(file) != path.Ext(sought) && !jsmodules.IsScript(file) {
			continue
		}
		if path.Dir(file) == path.Dir(sought) {
			neighbours = append(neighbours, stem(file))
		}
		if stem(file) == stem(sought) && stem(file) != "index" {
			namesakes = append(namesakes, file)
		}
	}
	if likely := spelling.Nearest(stem(sought), slices.Values(neighbours)); likely != "" {
		return spelling.Suggest(likely, ""), false
	}
	if len(namesakes) > 0 {
		return "import it from where it is: " + words.Some(namesakes), true
	}
	if len(neighbours) == 0 {
		return "create the file, or correct the path", true
	}
	const otherwise = "create the file, or import one of its folder's"
	return spelling.Offer(stem(sought), slices.Values(neighbours), otherwise), true
}

func (p *pass) explainNotExported(f *fault, target jsmodules.Target) bool {
	manifest, name := target.Manifest, cmp.Or(target.Package, f.subject)
	table, prefix := manifest.Exports, target.Package
	if target.Package == "" {
		table = manifest.Imports
	}
	if p.isSupplied(f.subject, name) || p.hasUnreadSettings() {
		return false
	}
	var entries []string
	for key, files := range table {
		if len(files) > 0 {
			entries = append(entries, prefix+strings.TrimPrefix(key, "."))
		}
	}
	f.message = fmt.Sprintf("%s has no entry for %q", manifest.Path(), f.subject)
	f.fix = spelling.Offer(f.subject, slices.Values(entries), "import one that it has")
	f.mendable = !jsmodules.IsInstalled(manifest.Path())
	// Older resolvers go straight to the file.
	direct := "./" + path.Join(manifest.Dir, strings.TrimPrefix(f.subject, prefix))
	f.advice = p.modules.Locate("index.ts", direct).Outcome == jsmodules.Found && !p.resolvesStrictly()
	return true
}

func (p *pass) explainNoPackage(f *fault, name string) bool {
	if p.isSupplied(f.subject, name) || p.isOwnFolder(name) {
		return false
	}
	before := p.altered.causeOfMove(p.file.Path, f.subject)
	if len(before) == 0 && (!p.modules.HasEnvironment(p.file.Path) || p.mayComeAlong(name)) || p.hasUnreadSettings() {
		p.unread = append(p.unread, name)
		return false
	}
	known := slices.Collect(jsmodules.NodeModules())
	for _, manifest := range p.modules.Manifests(p.file.Path) {
		known = slices.AppendSeq(known, maps.Keys(manifest.Declared()))
	}
	slices.Sort(known)
	likely := spelling.Nearest(name, slices.Values(known))
	f.rule, f.message = &broken.Dependency, name+" is neither declared in package.json nor installed"
	f.fix = spelling.Suggest(likely,
		"use a package that the project has, or make sure that this one exists and declare it")
	f.advice, f.mendable = conditionOver(f.at).Exists(), likely == ""
	if jsmodules.NodeModule(name) != nil {
		f.rule, f.message, f.mendable = &broken.Import, "Node has no module "+f.subject, false
		f.fix = spelling.Offer(f.subject, jsmodules.NodeModules(), "use one that it has")
	}
	return true
}

var missingExtension = audit.RuleInfo{
	Name: "import-needs-extension", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 440, Languages: languages,
	Doc: audit.Doc{
		What: "Finds relative imports with no file extension in an ES module that Node itself loads: " +
			"TypeScript under NodeNext, or JavaScript in a package with no build tools.",
		Why:     "Node adds no extension and looks for no index file, so the import fails.",
		Example: `import { formatDay } from "./dates";`,
		Instead: `import { formatDay } from "./dates.js";`,
	},
}

func (p *pass) checkExtension(imported *syntax.Import, specifier string, target jsmodules.Target) {
	file := target.Files[0]
	if !jsmodules.IsRelative(specifier) || jsmodules.IsScript(specifier) || !jsmodules.IsScript(file) ||
		jsmodules.IsDeclaration(file) || target.Incomplete || !imported.Statement.Field(field.Source).Exists() ||
		!p.isLoadedByNode() || p.isWaived(imported.Statement) {
		return
	}
	written := strings.TrimSuffix(specifier, "/")
	if path.Dir(file) == path.Join(path.Dir(p.file.Path), written) {
		written += "/" + strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	written += strings.NewReplacer("tsx", "js", "ts", "js").Replace(path.Ext(file))
	p.report(fault{
		rule: &missingExtension, at: jsmodules.SourceOf(imported.Statement), subject: specifier,
		message: fmt.Sprintf("Node does not find %q: an ES module must name the whole file", specifier),
		fix:     fmt.Sprintf("write %q", written), related: p.altered.causeOfMove(p.file.Path, specifier),
	})
}

// isLoadedByNode is true of an ES module that no bundler or loader stands behind.
func (p *pass) isLoadedByNode() bool {
	manifests := p.modules.Manifests(p.file.Path)
	if len(manifests) == 0 || strings.HasPrefix(path.Ext(p.file.Path), ".c") ||
		manifests[0].Type != "module" && !strings.HasPrefix(path.Ext(p.file.Path), ".m") {
		return false
	}
	if p.typed {
		config := p.ownConfig()
		return config != nil && p.file.Role() == project.Source && !jsmodules.IsDeclaration(p.file.Path) &&
			words.OneOf(cmp.Or(config.Resolution, config.Module), "nodenext", "node16", "node18", "node20")
	}
	return len(manifests) == 1 && p.isPlainNode(manifests[0])
}

// isPlainNode is true of a package that has no tools, and whose scripts start nothing but Node.
func (p *pass) isPlainNode(manifest *jsmodules.Manifest) bool {
	for _, command := range manifest.Scripts {
		if !strings.HasPrefix(command, "node ") && !strings.HasPrefix(command, "echo ") ||
			words.ContainsAny(command, "--import", "loader", " -r", "--require", "specifier", "build", "node_modules") {
			return false
		}
	}
	return len(manifest.DevDependencies) == 0 && p.change.After.File(path.Join(manifest.Dir, "bun.lock")) == nil &&
		len(p.modules.Configs(p.file.Path)) == 0 &&
		(len(manifest.Scripts) > 0 || len(manifest.Dependencies) == 0 && manifest.Module == "")
}

// resolvesStrictly reports whether a package's "exports" is sure to be obeyed.
func (p *pass) resolvesStrictly() bool {
	if config := p.ownConfig(); p.typed && config != nil {
		resolution := cmp.Or(config.Resolution, config.Module)
		return words.OneOf(resolution, "nodenext", "node16", "node18", "node20", "bundler")
	}
	manifests := p.modules.Manifests(p.file.Path)
	return !p.typed && len(manifests) == 1 && p.isPlainNode(manifests[0])
}

// ownConfig returns the nearest settings if they list the file, or nil.
func (p *pass) ownConfig() *jsmodules.Config {
	configs := p.modules.Configs(p.file.Path)
	for _, config := range configs {
		if path.Dir(config.Path) == path.Dir(configs[0].Path) && config.Covers(p.file.Path) {
			return config
		}
	}
	return nil
}

func (p *pass) hasUnreadSettings() bool {
	return slices.ContainsFunc(p.modules.Configs(p.file.Path), func(c *jsmodules.Config) bool { return c.Incomplete })
}
