package flow

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

func (m *Machine) module(from *Unit, name string) *Value {
	return &Value{name: m.canonical(name), home: from, isModule: true, marks: unknown.marks}
}

func (m *Machine) imported(from *Unit, imported *syntax.Import) *Value {
	switch imported.Member {
	case "":
		return m.module(from, imported.Target)
	case "default":
		return cmp.Or(m.exported(from, imported.Module, "default"), m.module(from, imported.Module))
	}
	module := m.module(from, imported.Module)
	if first, rest, nested := strings.Cut(imported.Module, "."); nested && m.isPython() && first != "" {
		module = m.module(from, m.canonical(m.canonical(first)+"."+rest))
	}
	return m.member(module, imported.Member, imported.Node)
}

func (m *Machine) isOwnModule(from *Unit, module string) bool {
	return m.loader != nil && (module == "" || module[0] == '.' || m.isGo() || !m.library.Knows(module)) &&
		m.loader.Has(from, module)
}

// exported returns what a module of the project offers under a name, or nil.
func (m *Machine) exported(from *Unit, module, name string) *Value {
	type export struct {
		from         *Unit
		module, name string
	}
	if !m.isOwnModule(from, module) {
		return nil
	}
	found := m.beforehand(export{from, module, name}, func() *Value {
		for _, unit := range m.loader.Load(from, module, name) {
			m.enter(unit)
			if v := m.offered(unit, name); v != nil {
				return v
			}
		}
		return unknown
	})
	if found == unknown {
		return nil
	}
	return found
}

func (m *Machine) offered(unit *Unit, name string) *Value {
	scope := unit.File.Module()
	others := scope.StarImports
	if m.isScript() {
		offers := m.exportsOf(unit)
		if v := m.scriptExport(unit, offers, name); v != nil {
			return v
		}
		others = offers.stars
	} else if symbol := scope.Own(name); symbol != nil &&
		(m.isPython() || symbol.Bindings[0].Kind != syntax.BindImport) {
		return m.settled(symbol)
	}
	for _, module := range others {
		if v := m.exported(unit, module, name); v != nil {
			return v
		}
	}
	return nil
}

// exports is what a JavaScript module offers.
type exports struct {
	// named holds an expression, a declared name, or an item of an export from another module.
	named map[string]Node
	// whole is what module.exports is set to.
	whole Node
	stars []string
}

func (m *Machine) scriptExport(unit *Unit, offers *exports, name string) *Value {
	n, ok := offers.named[name]
	source, _ := shape.StringLiteral(n.Enclosing(kind.ExportStatement).Field(field.Source))
	switch {
	case !ok && !offers.whole.Exists():
		return nil
	case !ok:
		whole := m.beforehand(offers.whole, func() *Value { return m.eval(offers.whole) })
		if name == "default" {
			return whole
		}
		return m.member(whole, name, offers.whole)
	case n.Is(kind.NamespaceExport):
		return m.module(unit, source)
	case source != "":
		return m.member(m.module(unit, source), n.Text(), n)
	case n.Symbol() != nil:
		return m.settled(n.Symbol())
	}
	return m.eval(n)
}

func (m *Machine) exportsOf(unit *Unit) *exports {
	if known := m.exports[unit]; known != nil {
		return known
	}
	offers := &exports{named: map[string]Node{}}
	for statement := range unit.File.Root().Children() {
		if statement.Is(kind.ExportStatement) {
			offers.addStatement(statement)
		}
		for set := statement.Child(0); set.Is(kind.AssignmentExpression); set = set.LastChild() {
			target := set.Child(0)
			if owner, name := target.Member(); target.Text() == "module.exports" {
				offers.whole = set.LastChild()
			} else if owner.Text() == "exports" || owner.Text() == "module.exports" {
				offers.named[name.Text()] = set.LastChild()
			}
		}
	}
	m.exports[unit] = offers
	return offers
}

func (e *exports) addStatement(statement Node) {
	declaration := statement.Field(field.Declaration)
	source, isFrom := shape.StringLiteral(statement.Field(field.Source))
	switch namespace := statement.ChildOfKind(kind.NamespaceExport); {
	case statement.HasToken("default"):
		e.named["default"] = cmp.Or(statement.Field(field.Value), declaration.Field(field.Name), declaration)
	case namespace.Exists():
		e.named[namespace.Child(0).Text()] = namespace
	case isFrom && statement.HasToken("*"):
		e.stars = append(e.stars, source)
	case declaration.Is(kind.LexicalDeclaration, kind.VariableDeclaration):
		for declarator := range declaration.Children() {
			e.named[declarator.Child(0).Text()] = declarator.Child(0)
		}
	case declaration.Exists():
		e.named[declaration.Field(field.Name).Text()] = declaration.Field(field.Name)
	}
	for item := range statement.ChildOfKind(kind.ExportClause).Children() {
		e.named[item.LastChild().Text()] = item.Child(0)
	}
}
