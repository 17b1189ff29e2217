package pymodules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// class returns the index of a class, which is filled in by finishClasses:
// its members may lead back to the expression that is being read.
func (r *reader) class(n syntax.Node) int {
	index, known := r.classes[n]
	if !known {
		index = len(r.Classes)
		r.classes[n], r.Classes, r.unfinished = index, append(r.Classes, &class{}), append(r.unfinished, n)
	}
	return index
}

func (r *reader) finishClasses() {
	for len(r.unfinished) > 0 {
		n := r.unfinished[0]
		r.unfinished = r.unfinished[1:]
		r.readClass(r.Classes[r.classes[n]], n)
	}
}

func (r *reader) readClass(c *class, n syntax.Node) {
	c.Name, c.Line = r.keep(n.Field(field.Name).Identifier()), n.Line()
	c.Extensible = isNamedAsBase(c.Name) ||
		words.ContainsAny(n.Text(), "ABC", "NotImplementedError", "ubclass", "mixin")
	for base := range n.Field(field.Superclasses).Children() {
		switch {
		case base.Is(kind.Subscript):
			c.Bases = append(c.Bases, r.expression(base.Child(0)))
		case !base.Is(kind.KeywordArgument):
			c.Bases = append(c.Bases, r.expression(base))
		case base.Child(0).Text() == "metaclass":
			c.HasMetaclass, c.Metaclass = true, r.expression(base.LastChild())
		}
	}
	scope := n.Field(field.Body).Scope()
	if scope.Node != n || n.HasError() {
		c.Form = wrappedClass
		return
	}
	c.Members = make(map[string]definition, len(scope.Symbols)+len(r.ownStores[n])/2)
	for _, symbol := range scope.Symbols {
		c.Members[r.keep(symbol.Name)] = r.definition(symbol)
	}
	r.readStores(c, n)
	readSlots(c, scope.Own("__slots__"))
	c.Open = c.Open || scope.Own("__init_subclass__") != nil || r.handedOver[n.Field(field.Name).Symbol()]
	readFields(c, scope, readForm(c, n))
}

func isNamedAsBase(name string) bool {
	return words.ContainsAny(name, "Mixin", "MixIn", "Base", "Abstract")
}

func (r *reader) definition(symbol *syntax.Symbol) definition {
	d, start := definition{Value: r.whole(symbol)}, len(r.file.Source)
	for i := range symbol.Bindings {
		b := &symbol.Bindings[i]
		start = min(start, b.Name.Start())
		d.Annotated = d.Annotated || b.Type.Exists()
		d.OnClass = d.OnClass || b.Kind != syntax.BindDeclaration
		d.Method = b.Kind == syntax.BindFunction
		d.Abstract = d.Method && hasDecorator(b.Declaration, "abc.abstractmethod")
	}
	d.Line = r.file.LineAt(start)
	return d
}

// readStores adds what the class's methods set on self and cls.
func (r *reader) readStores(c *class, n syntax.Node) {
	values := map[string][]ref{}
	for _, target := range r.ownStores[n] {
		if target.name == "" {
			c.Open = true
			continue
		}
		name := r.keep(target.name)
		d, defined := c.Members[name]
		if !defined {
			d.Line = target.at.Line()
		} else if len(values[name]) == 0 {
			values[name] = []ref{d.Value}
		}
		var value ref
		if assignment := target.at.Parent(); assignment.Is(kind.Assignment) {
			annotation := assignment.Field(field.Type)
			value = r.assigned(assignment.Field(field.Right), annotation)
			if annotation.Exists() && !d.Annotated && !d.Method {
				d.Annotated, d.Value = true, value
			}
		}
		c.Members[name], values[name] = d, append(values[name], value)
	}
	for name, each := range values {
		if d := c.Members[name]; !d.Annotated {
			d.Value = r.agreed(each)
			c.Members[name] = d
		}
	}
}

func readSlots(c *class, slots *syntax.Symbol) {
	if slots == nil {
		return
	}
	names, sure := stringsIn(slots.Bindings[0].Value)
	c.Open = c.Open || !sure || len(slots.Bindings) > 1
	for _, name := range names {
		if _, defined := c.Members[name]; !defined {
			c.Members[name] = definition{Line: slots.Bindings[0].Name.Line()}
		}
	}
}

// stringsIn reads a list or tuple of strings that is written out.
func stringsIn(n syntax.Node) (found []string, sure bool) {
	sure = n.Is(kind.List, kind.Tuple, kind.ExpressionList)
	for item := range n.Children() {
		text, ok := shape.StringLiteral(item)
		found, sure = append(found, strings.Clone(text)), sure && ok
	}
	return found, sure
}

// readForm reads the decorators, and reports whether they make every field keyword-only.
func readForm(c *class, n syntax.Node) (keywordOnly bool) {
	for _, decorator := range decoratorsOf(n) {
		switch decoratorName(decorator) {
		case "dataclasses.dataclass":
			options, _ := decorator.AsCall()
			only := options.Keyword("kw_only")
			if options.Spreads() || options.Keyword("init").Exists() ||
				only.Exists() && !only.Is(kind.True, kind.False) {
				c.Form = max(c.Form, recordClass)
			}
			c.Form, keywordOnly = max(c.Form, dataclass), only.Is(kind.True)
		case "attrs.define", "attrs.frozen", "attr.define", "attr.frozen", "attr.s", "pydantic.dataclasses.dataclass":
			c.Form = max(c.Form, recordClass)
		case "functools.total_ordering", "final", "runtime_checkable", "enum.unique":
		default:
			c.Form = wrappedClass
		}
	}
	return keywordOnly
}

func readFields(c *class, scope *syntax.Scope, keywordOnly bool) {
	for _, symbol := range scope.Symbols {
		b := &symbol.Bindings[0]
		switch annotation := b.Type.Text(); {
		case !c.Members[symbol.Name].Annotated, strings.Contains(annotation, "ClassVar"):
		case strings.Contains(annotation, "KW_ONLY"):
			keywordOnly = true
		case annotation == "" && len(symbol.Bindings) == 1: // only a method declares it
		case len(symbol.Bindings) > 1, strings.HasPrefix(symbol.Name, "__"), len(c.Fields) > mostParameters,
			shape.StatementOf(b.Declaration).Parent().Parent() != scope.Node:
			c.FieldsUnsure = true
		default:
			each, sure := fieldOf(b, keywordOnly)
			c.Fields, c.FieldsUnsure = append(c.Fields, each), c.FieldsUnsure || !sure
		}
	}
}

func fieldOf(b *syntax.Binding, keywordOnly bool) (f recordField, sure bool) {
	f.Parameter = Parameter{
		Name:        strings.Clone(b.Name.Identifier()),
		Optional:    b.Value.Exists(),
		KeywordOnly: keywordOnly,
	}
	call, _ := b.Value.AsCall()
	if call.Callee.Name() != "dataclasses.field" {
		return f, true
	}
	init, only := call.Keyword("init"), call.Keyword("kw_only")
	f.Optional = call.Keyword("default").Exists() || call.Keyword("default_factory").Exists()
	f.Omitted, f.KeywordOnly = init.Is(kind.False), only.Is(kind.True) || keywordOnly && !only.Exists()
	computed := func(option syntax.Node) bool { return option.Exists() && !option.Is(kind.True, kind.False) }
	return f, !call.Spreads() && !slices.ContainsFunc([]syntax.Node{init, only}, computed)
}
