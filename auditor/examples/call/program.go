package call

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Program is the code of one file, in the project that it imports from.
type Program struct {
	Language audit.Language
	// Syntax is the tree of the masked code.
	Syntax *syntax.File

	tree *project.Tree
	// path is where the code is put in the copy of the project.
	path   string
	source string
	// lines holds the submitted line of each line of the code. It is nil where they are the same.
	lines []int
	// placed is set if the code is a file of the project, and so may rely on the files around it.
	placed bool
}

var extensions = map[audit.Language]string{
	audit.Python: ".py", audit.JavaScript: ".js", audit.TypeScript: ".ts", audit.TSX: ".tsx", audit.Go: ".go",
}

// Runs reports whether code in the language can be run.
func Runs(language audit.Language) bool { return extensions[language] != "" }

// ProgramOf returns the code in a file, or nil if it has none that can be run. The file need not be in the tree.
// Of a text with several fences it takes those up to the last that defines a function: the rest show its use.
func ProgramOf(tree *project.Tree, file *project.File) *Program {
	if file == nil || file.Fragment || !Runs(file.Language()) || path.Ext(file.Path) == ".ipynb" {
		return nil
	}
	p := &Program{Language: file.Language(), Syntax: file.Syntax(), tree: tree, path: file.Path}
	if p.Syntax != nil {
		p.source = audit.LineFeeds(file.Content().Unmasked)
	} else if !p.join(file.Pieces()) {
		return nil
	}
	inside := p.path != "" && !path.IsAbs(p.path) && !strings.HasPrefix(path.Clean(p.path), "../")
	if p.placed = inside && tree.Project.Root != nil; !inside || path.Ext(p.path) == "" {
		p.path = "snippet" + extensions[p.Language]
	}
	return p
}

func (p *Program) join(pieces []route.Piece) bool {
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(piece route.Piece) bool {
		return piece.Language != p.Language || piece.File == nil
	})
	for len(pieces) > 1 && len(pieces[len(pieces)-1].File.Functions()) == 0 {
		pieces = pieces[:len(pieces)-1]
	}
	var source strings.Builder
	for _, piece := range pieces {
		text := strings.TrimSuffix(piece.Source, "\n") + "\n"
		source.WriteString(text)
		for line := range strings.Count(text, "\n") {
			p.lines = append(p.lines, piece.SubmittedLine(line+1))
		}
	}
	var err error
	p.source = source.String()
	p.Syntax, err = syntax.Parse(p.Language, p.source)
	return err == nil && len(pieces) > 0
}

// SubmittedLine turns a line of Syntax, or a Result's, into a line of the text as it was submitted.
func (p *Program) SubmittedLine(line int) int {
	if p.lines == nil || line < 1 {
		return line
	}
	return p.lines[min(line, len(p.lines))-1]
}

// Dialect is how the program's language spells values.
func (p *Program) Dialect() value.Dialect {
	switch p.Language {
	case audit.Python:
		return value.Python
	case audit.Go:
		return value.Go
	}
	return value.JavaScript
}

// Function returns the top-level function of that name, or nil. Of several, the last one counts.
func (p *Program) Function(name string) *syntax.Function {
	for _, function := range slices.Backward(p.Syntax.Functions()) {
		if function.Name == name && function.Parent == nil && function.Class == "" {
			return function
		}
	}
	return nil
}

// Spell writes a call for people to read. But for Go, it is also the code that is run.
func (p *Program) Spell(c Call) string {
	if c.Function == "" {
		return c.Code
	}
	parts := make([]string, len(c.Args))
	for i, argument := range c.Args {
		if parts[i] = p.Dialect().Spell(argument.Value); argument.Name != "" {
			parts[i] = argument.Name + "=" + parts[i]
		}
	}
	return c.Function + "(" + strings.Join(parts, ", ") + ")"
}

// byPosition puts named arguments in their places, for a language that has none.
func (p *Program) byPosition(c Call) (Call, bool) {
	if !slices.ContainsFunc(c.Args, func(argument value.Argument) bool { return argument.Name != "" }) {
		return c, true
	}
	function := p.Function(c.Function)
	if function == nil {
		return c, false
	}
	placed := make([]value.Argument, len(c.Args))
	for i, argument := range c.Args {
		if argument.Name != "" {
			i = slices.IndexFunc(function.Parameters, func(parameter syntax.Parameter) bool {
				return value.Fold(parameter.Target.Text()) == value.Fold(argument.Name)
			})
		}
		if i < 0 || i >= len(placed) || placed[i].Kind != "" {
			return c, false
		}
		placed[i].Value = argument.Value
	}
	c.Args = placed
	return c, true
}

func (p *Program) folder() string {
	if folder := path.Dir(p.path); folder != "." {
		return folder
	}
	return ""
}

// mentions reports whether the code holds one of the words.
func (p *Program) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(p.source, word) })
}

// readsItsSurroundings is true of a script that may stop for want of the arguments, input or settings of a real run.
func (p *Program) readsItsSurroundings() bool {
	return p.mentions("argv", "argparse", "stdin", "input(", "environ", "getenv", "process.env", "os.Args", "Getenv",
		"LookupEnv", "flag.Parse", "click", "typer")
}

// withoutScriptAt returns the program less its last lines, where they start a script that
// wants input and that nothing above depends on. Otherwise it returns nil.
func (p *Program) withoutScriptAt(line int) *Program {
	var start syntax.Node
	for statement := range p.Syntax.Root().Children() {
		if statement.Line() <= line && line <= statement.EndLine() && !start.Exists() {
			start = statement
		}
	}
	functions := p.Syntax.Functions()
	if !start.Exists() || p.Language == audit.Go || len(functions) == 0 ||
		slices.ContainsFunc(
			functions,
			func(f *syntax.Function) bool { return f.Name != "" && f.LastLine() >= start.Line() },
		) {
		return nil
	}
	inScript := func(node syntax.Node) bool { return node.Start() >= start.Start() }
	for _, symbol := range p.Syntax.Module().Symbols {
		last := symbol.Bindings[len(symbol.Bindings)-1]
		isData := last.Kind == syntax.BindAssignment && p.Function(symbol.Name) == nil
		touched := inScript(last.Name) || isData && slices.ContainsFunc(symbol.Uses, inScript)
		if touched && slices.ContainsFunc(symbol.Uses, func(use syntax.Node) bool { return !inScript(use) }) {
			return nil
		}
	}
	library := *p
	library.source = strings.Join(strings.SplitAfter(p.source, "\n")[:start.Line()-1], "")
	return &library
}

// open makes a copy of the project to run in, or an empty folder for code that is to be alone.
func (p *Program) open(alone bool) (*scratch.Copy, error) {
	if alone {
		return scratch.Empty(p.tree.Project)
	}
	return scratch.Open(p.tree, nil)
}
