package call

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// commonJSNames gives a module what bundled CommonJS expects to find.
const commonJSNames = `import { createRequire as auditgateRequire } from "node:module";` +
	`globalThis.require = auditgateRequire(import.meta.url); globalThis.__dirname = import.meta.dirname;`

// isCommonJS is true of JavaScript that Node runs as it is.
func (p *Program) isCommonJS() bool {
	plain := p.Language == audit.JavaScript && !isModuleFile(p.path) && path.Ext(p.path) != ".jsx"
	p.Syntax.Root().Walk(func(node syntax.Node) bool {
		plain = plain && !node.Is(kind.ImportStatement, kind.ExportStatement, kind.AwaitExpression)
		return plain && !node.IsFunction()
	})
	return plain
}

// bundle makes one file for Node of the code and the project's files that it imports.
func (p *Program) bundle(code, root string) (bundled, extension string, err error) {
	options := api.BuildOptions{
		EntryPoints:    []string{p.path},
		AbsWorkingDir:  root,
		Outfile:        filepath.Join(root, p.path+".auditgate.js"),
		Bundle:         true,
		Platform:       api.PlatformNode,
		Format:         api.FormatCommonJS,
		KeepNames:      true,
		JSX:            api.JSXAutomatic,
		Engines:        []api.Engine{{Name: api.EngineNode, Version: "18"}},
		Sourcemap:      api.SourceMapInline,
		SourcesContent: api.SourcesContentExclude,
		LogLevel:       api.LogLevelSilent,
		TsconfigRaw:    `{"compilerOptions": {"experimentalDecorators": true}}`,
		Plugins: []api.Plugin{
			{Name: "tree", Setup: func(build api.PluginBuild) { p.serveTree(build, code, root) }},
		},
	}
	// TypeScript is often compiled to CommonJS, where any name can be imported from a package.
	manifests := jsmodules.Of(p.tree).Manifests(p.path)
	if p.Language != audit.JavaScript && !isModuleFile(p.path) &&
		(len(manifests) == 0 || manifests[0].Type != "module") {
		if result := api.Build(options); len(result.Errors)+len(result.Warnings) == 0 {
			return string(result.OutputFiles[0].Contents), ".cjs", nil
		}
	}
	options.Format, options.Banner = api.FormatESModule, map[string]string{"js": commonJSNames}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return "", "", &LoadError{Result{Ended: Denied, Message: secrets.Hide(result.Errors[0].Text)}}
	}
	return string(result.OutputFiles[0].Contents), ".mjs", nil
}

// serveTree answers every import from the project's tree. esbuild runs outside
// the sandbox, so it must never look for a file, or read one, by itself.
func (p *Program) serveTree(build api.PluginBuild, code, root string) {
	relative := func(file string) string {
		name, _ := filepath.Rel(root, file)
		return filepath.ToSlash(name)
	}
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name, own := p.path, args.Kind == api.ResolveEntryPoint
		if !own && p.placed {
			name, own = jsmodules.Of(p.tree).Resolve(relative(args.Importer), args.Path)
		}
		if !own || jsmodules.IsDeclaration(name) {
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		}
		return api.OnResolveResult{Path: filepath.Join(root, name)}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		name, source := relative(args.Path), code
		if name != p.path {
			// The copy holds only what the sandbox may see: no ignored file, and none outside the project.
			if _, listed := slices.BinarySearch(p.tree.Paths(), name); !listed {
				return api.OnLoadResult{}, errors.New(name + " is ignored by git")
			}
			source = p.tree.File(name).Content().Unmasked
		}
		// A source map that a file names would be read from the disk.
		source = strings.ReplaceAll(source, "sourceMappingURL=", "sourceMappingURL_")
		return api.OnLoadResult{Contents: &source, Loader: loaderOf(name)}, nil
	})
}

func loaderOf(name string) api.Loader {
	switch {
	case path.Ext(name) == ".tsx":
		return api.LoaderTSX
	case path.Ext(name) == ".json":
		return api.LoaderJSON
	case jsmodules.IsTypeScript(name):
		return api.LoaderTS
	case jsmodules.IsScript(name):
		return api.LoaderJSX
	}
	return api.LoaderText // a style sheet or an image, which only a bundler of the project's own understands
}
