package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/auditgate/auditgate/"

// layers is the table of docs/architecture.md, top first. A folder stands for all below it.
var layers = [][]string{
	{"cmd", "bench"},
	{"internal/cli", "internal/mcpserver", "internal/hooks"},
	{
		"internal/gate", "internal/turn", "internal/scan", "internal/diff", "internal/database", "watcher", "datasets",
		"internal/evaluate", "internal/setup", "internal/catalog",
	},
	{"sentinel", "auditor", "architect", "protocol", "store"},
	{"internal/flow", "internal/project"},
	{
		"internal/syntax",
		"internal/language",
		"internal/route",
		"internal/llm",
		"internal/secrets",
		"internal/sandbox",
		"internal/toolchain",
		"internal/process",
		"internal/parallel",
		"internal/heap",
		"internal/words",
		"internal/workspace",
		"internal/report",
		"internal/config",
		"internal/spelling",
	},
	{"internal/audit"},
}

const treeSitter = "github.com/smacker/go-tree-sitter"

// onlyImporter returns the folder outside which a package may not be imported, or "" if any may.
func onlyImporter(imported string) string {
	switch {
	case imported == treeSitter:
		return "internal/syntax/treesitter"
	case within(imported, treeSitter): // a grammar
		return "internal/language"
	case within(imported, "github.com/sashabaranov/go-openai"):
		return "internal/llm"
	}
	return ""
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return within(name, folder) })
	})
}

func TestImportsPointDown(t *testing.T) {
	project := os.DirFS("../..")
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") ||
			strings.Contains(name, "testdata/") {
			return err
		}
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if own, ok := strings.CutPrefix(imported, module); ok && layerOf(own) < layerOf(name) {
				t.Errorf("%s imports %s, which is above it", name, own)
			}
			if importer := onlyImporter(imported); importer != "" && !within(name, importer) {
				t.Errorf("%s imports %s, which only %s may", name, imported, importer)
			}
			if within(name, "internal/syntax") && !within(name, "internal/syntax/gen") &&
				within(imported, module+"internal/language") {
				t.Errorf("%s imports %s, but must know no language", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
