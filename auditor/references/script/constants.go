package script

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var constantAssigned = audit.RuleInfo{
	Name: "constant-assigned", Stage: audit.StageProject, Category: audit.Logic, Severity: audit.High,
	Blocking: true, CWE: 471, Languages: languages,
	Doc: audit.Doc{
		What:    "Finds assignments to a name that is declared const, or that is imported.",
		Why:     "The assignment throws a TypeError whenever it runs.",
		Example: "const size = 20;\nsize = 100;",
		Instead: "let size = 20;\nsize = 100;",
	},
}

func (p *pass) checkConstants() {
	for _, write := range constantWrites(p.code) {
		name := write.at.Text()
		// Where the grammar left a gap, the scopes may be wrong, and the plain form must agree.
		if p.code.Root().HasError() && (p.code.Lowered() == nil ||
			!slices.ContainsFunc(constantWrites(p.code.Lowered().File), func(other constantWrite) bool {
				return other.at.Text() == name
			})) {
			continue
		}
		if isExpectedToFail(write.at) || p.file.Role() == project.Test && mayFail(write.at) {
			continue
		}
		f := fault{
			rule:    &constantAssigned,
			at:      write.at,
			subject: name,
			message: name + " is a constant, so assigning to it throws",
			fix:     "declare it with let, or use another name",
		}
		if write.declared.Import != nil {
			f.message = name + " is imported, so assigning to it throws"
			f.fix = "use another name, or have its own module change it"
		}
		line := p.piece.SubmittedLine(write.declared.Name.Line())
		f.related = []audit.Place{{Path: p.file.Path, Line: line, Message: "it is declared here"}}
		p.report(f)
	}
}

type constantWrite struct {
	at       syntax.Node
	declared syntax.Binding
}

func constantWrites(file *syntax.File) (writes []constantWrite) {
	for _, scope := range file.Scopes() {
		for _, symbol := range scope.Symbols {
			at := slices.IndexFunc(symbol.Bindings, isConstant)
			if at < 0 || slices.ContainsFunc(symbol.Bindings, isVariable) {
				continue
			}
			for _, binding := range symbol.Bindings {
				if isWrite(binding) && len(writes) < mostFindings {
					writes = append(writes, constantWrite{binding.Name, symbol.Bindings[at]})
				}
			}
		}
	}
	return writes
}

func isConstant(binding syntax.Binding) bool {
	declaration := binding.Declaration
	return binding.Import != nil && !binding.Import.TypeOnly || declaration.Field(field.Kind).IsToken("const") ||
		declaration.Is(kind.VariableDeclarator) && declaration.Parent().HasToken("const")
}

// isVariable is true of a second declaration in the same scope, such as a parameter that the body's const hides.
func isVariable(binding syntax.Binding) bool {
	return !isConstant(binding) && !isWrite(binding) && binding.Kind != syntax.BindType
}

func isWrite(binding syntax.Binding) bool {
	declaration := binding.Declaration
	// The grammar reads the declaration using name = value as an assignment.
	before := strings.TrimRight(binding.Name.File().Source[:binding.Name.Start()], " \t")
	if strings.HasSuffix(before, "using") {
		return false
	}
	return declaration.Is(kind.AssignmentExpression, kind.AugmentedAssignmentExpression, kind.UpdateExpression) ||
		declaration.Is(kind.ForInStatement) && !declaration.Field(field.Kind).Exists()
}
