package script

import (
	"context"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// mostFindings bounds the work on a file that is broken throughout.
const mostFindings = 100

// pass checks one piece of code.
type pass struct {
	ctx     context.Context
	change  *project.Change
	modules jsmodules.Modules
	altered *alterations
	file    *project.File
	piece   route.Piece
	code    *syntax.File
	// typed is set for TypeScript, placed for a whole file at a known path of a
	// project, and bystander for one that the change did not touch.
	typed, placed, bystander bool

	values  map[syntax.Node]jsmodules.Value
	symbols map[*syntax.Symbol]jsmodules.Value
	guards  *guards

	findings []audit.Finding
	// unread names the modules that could not be looked into.
	unread []string
}

func newPass(ctx context.Context, change *project.Change, file *project.File, piece route.Piece, a *alterations) *pass {
	p := &pass{
		ctx: ctx, change: change, modules: jsmodules.Of(change.After), altered: a, file: file, piece: piece,
		code: piece.File, typed: piece.Language != audit.JavaScript,
		values: map[syntax.Node]jsmodules.Value{}, symbols: map[*syntax.Symbol]jsmodules.Value{},
	}
	p.placed = change.Root != nil && file.Path != "" && len(file.Pieces()) == 1 &&
		!project.IsOutside(file.Path)
	return p
}

func (p *pass) run(bystander bool) {
	p.bystander = bystander
	p.checkImports()
	p.code.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case kind.MemberExpression, kind.NestedIdentifier, kind.NestedTypeIdentifier:
			p.checkAccess(n)
		case kind.VariableDeclarator:
			p.checkUnpacking(n.Field(field.Name), n.Field(field.Value))
		case kind.CallExpression, kind.NewExpression:
			p.checkArguments(n)
			p.checkCallable(n)
		}
		return !n.Is(kind.Error) && len(p.findings) < mostFindings
	})
	if !bystander && !p.file.Fragment {
		p.checkConstants()
		p.checkNames()
	}
}

// fault is a finding before it is placed.
type fault struct {
	rule *audit.RuleInfo
	at   syntax.Node
	// subject is the name, and owner is the module or class that lacks it, as the code spells them.
	subject, owner string
	message, fix   string
	related        []audit.Place
	// advice marks what is likely and not certain. mendable marks what another file of the same change could cure.
	advice, mendable bool
}

func (p *pass) report(f fault) {
	finding := f.rule.Finding(f.at.Line(), p.code.QuoteLine(f.at.Line()), f.message, f.fix)
	finding.Path, finding.Span, finding.Subject, finding.Related = p.file.Path, f.at.Span(), f.subject, f.related
	finding.Identity = f.owner + " " + f.subject
	finding.Blocking = finding.Blocking && !f.advice
	if f.mendable && p.change.Partial {
		broken.Pending(&finding)
	}
	p.piece.Place(&finding)
	p.findings = append(p.findings, finding)
}

// valueOf returns what an expression is sure to be.
func (p *pass) valueOf(n syntax.Node) jsmodules.Value {
	value, known := p.values[n]
	if !known {
		value = p.follow(p.evaluate(n))
		p.values[n] = value
	}
	return value
}

func (p *pass) follow(value jsmodules.Value) jsmodules.Value {
	if value.Kind == jsmodules.Link && value.Path == p.file.Path && !p.mayLookInto(value.From) {
		return jsmodules.Value{}
	}
	return p.modules.Follow(value, p.typed)
}

// mayLookInto is false for a module that a test replaces, and for all but Node's own in code with no place.
func (p *pass) mayLookInto(specifier string) bool {
	return (p.placed || jsmodules.NodeModule(specifier) != nil) &&
		!p.guarded().mocked[strings.TrimPrefix(specifier, "node:")]
}

func (p *pass) evaluate(n syntax.Node) jsmodules.Value {
	if object, name := n.Member(); object.Exists() {
		want := jsmodules.Want{Name: name.Text(), Typed: p.typed, AsValue: true}
		return p.modules.Member(p.valueOf(object), want).Value
	}
	switch {
	case n.Is(kind.Identifier):
		return p.valueOfSymbol(n.Symbol())
	case n.Is(kind.ParenthesizedExpression, kind.NonNullExpression):
		return p.valueOf(n.Child(0))
	case n.Is(kind.This) && p.typed:
		return p.instanceOf(classOfThis(n).Field(field.Name))
	case n.Is(kind.NewExpression):
		return p.instanceOf(n.Field(field.Constructor))
	case jsmodules.Loaded(n) != "":
		return jsmodules.ModuleAt(p.file.Path, jsmodules.Loaded(n))
	}
	return jsmodules.Value{}
}

func (p *pass) valueOfSymbol(symbol *syntax.Symbol) jsmodules.Value {
	value, known := p.symbols[symbol]
	if !known && symbol != nil {
		value = jsmodules.Value{Definition: *jsmodules.Describe(symbol), Path: p.file.Path}
		if value.Kind != jsmodules.Link && !p.placed {
			value = jsmodules.Value{}
		}
		p.symbols[symbol] = value
	}
	return value
}

func (p *pass) instanceOf(class syntax.Node) jsmodules.Value {
	if symbol := class.Symbol(); symbol != nil && symbol.Scope.Parent == nil && p.placed {
		return jsmodules.Value{
			Definition: jsmodules.Definition{Kind: jsmodules.Instance, Of: symbol.Name}, Path: p.file.Path,
		}
	}
	return jsmodules.Value{}
}

// classOfThis returns the class that "this" is an instance of, if it is sure to be.
func classOfThis(this syntax.Node) syntax.Node {
	member := this.Enclosing(kind.MethodDefinition, kind.PublicFieldDefinition, kind.ClassStaticBlock,
		kind.FunctionExpression, kind.FunctionDeclaration, kind.GeneratorFunction, kind.GeneratorFunctionDeclaration)
	if !member.Parent().Is(kind.ClassBody) || member.Is(kind.ClassStaticBlock) || member.HasToken("static") ||
		member.HasToken("static get") || member.Field(field.Parameters).Child(0).Field(field.Pattern).Is(kind.This) {
		return syntax.Node{}
	}
	return member.Parent().Parent()
}
