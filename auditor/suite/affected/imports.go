package affected

import (
	"go/parser"
	"go/token"
	"path"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/words"
)

// importReader finds the nodes that a file's imports lead to in one tree.
type importReader struct {
	tree *project.Tree
	// goModules gives the folder of each Go module.
	goModules func() map[string]string
}

func newImportReader(tree *project.Tree) *importReader {
	return &importReader{tree, sync.OnceValue(func() map[string]string {
		folders := map[string]string{}
		for _, name := range tree.Paths() {
			if path.Base(name) == "go.mod" && !strings.Contains(name, "testdata/") {
				text, _ := tree.File(name).Raw()
				folders[modfile.ModulePath([]byte(text))] = path.Dir(name)
			}
		}
		return folders
	})}
}

func (r *importReader) imports(name, text string) (found []string) {
	text = strings.ReplaceAll(audit.LineFeeds(strings.TrimPrefix(text, "\ufeff")), "\t", " ")
	switch FamilyOf(name) {
	case Python:
		return r.python(name, text)
	case Go:
		return r.golang(text)
	}
	for _, specifier := range scriptImports(text) {
		if file, ok := jsmodules.Of(r.tree).Resolve(name, specifier); ok {
			found = append(found, file)
		}
	}
	return found
}

func (r *importReader) python(name, text string) (found []string) {
	seen := map[string]bool{}
	for _, module := range pythonImports(text) {
		// Importing a.b.c runs a and a.b first.
		for ; module != "" && !seen[module]; module = parentModule(module) {
			seen[module] = true
			if file, ok := pymodules.Of(r.tree).Resolve(name, module); ok {
				found = append(found, strings.TrimSuffix(file, "i")) // a stub stands for its module
			}
		}
	}
	for folder := range project.FoldersAbove(name) {
		for _, implied := range []string{"__init__.py", "conftest.py"} {
			if file := path.Join(folder, implied); r.tree.File(file) != nil && (implied[0] == '_' || MayBeTest(name)) {
				found = append(found, file)
			}
		}
	}
	return found
}

func parentModule(module string) string {
	rest := strings.TrimLeft(module, ".")
	if rest == "" {
		return ""
	}
	return module[:len(module)-len(rest)+max(0, strings.LastIndexByte(rest, '.'))]
}

// pythonImports gives "a.b" for `from a import b`, and the dotted names in strings, as in patch("a.b").
func pythonImports(text string) (modules []string) {
	for rest := text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line, _, _ = strings.Cut(line, "#")
		before, items, found := strings.Cut(line, "import ")
		if !found {
			modules = append(modules, dottedStrings(line)...)
			continue
		}
		for rest != "" && isUnfinished(items) {
			line, rest, _ = strings.Cut(rest, "\n")
			line, _, _ = strings.Cut(line, "#")
			items += " " + line
		}
		prefix := ""
		if words := strings.Fields(before); len(words) > 1 && words[len(words)-2] == "from" {
			prefix = strings.TrimSuffix(words[len(words)-1], ".") + "."
		}
		for item := range strings.FieldsFuncSeq(items, func(r rune) bool { return r == ',' || r == ';' }) {
			if words := strings.Fields(strings.Trim(item, "()\\ \t\r")); len(words) > 0 {
				modules = append(modules, prefix+words[0])
			}
		}
	}
	return modules
}

func isUnfinished(items string) bool {
	const longest = 16 << 10
	items = strings.TrimSpace(items)
	return len(items) < longest &&
		(strings.HasSuffix(items, `\`) || strings.HasPrefix(items, "(") && !strings.Contains(items, ")"))
}

func dottedStrings(line string) (names []string) {
	if !words.ContainsAny(line, "patch", "import", "plugins", "include(") {
		return nil
	}
	for i, part := range strings.Split(strings.ReplaceAll(line, "'", `"`), `"`) {
		if i%2 == 1 && strings.Contains(part, ".") && !strings.ContainsAny(part, " /{%") {
			names = append(names, part)
		}
	}
	return names
}

// scriptImports gives each string that follows from or import, or that require, import or a mock is called with.
func scriptImports(text string) (specifiers []string) {
	for _, word := range []string{"from", "import", "require", "ock", "Actual"} {
		for rest, found := text, true; found; {
			_, rest, found = strings.Cut(rest, word)
			quoted := strings.TrimLeft(rest, "( \t\r\n")
			if quoted == "" || !strings.ContainsAny(quoted[:1], "'\"`") {
				continue
			}
			if end := strings.IndexAny(quoted[1:], "'\"`\n"); end > 0 {
				specifiers = append(specifiers, quoted[1:1+end])
			}
		}
	}
	return specifiers
}

func (r *importReader) golang(text string) (packages []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		for module := imported; module != "." && module != "/"; module = path.Dir(module) {
			if folder, ok := r.goModules()[module]; ok {
				packages = append(packages, path.Join(folder, imported[len(module):])+"/")
				break
			}
		}
	}
	return packages
}
