package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// member is what a class declares under one name.
type member struct {
	method *syntax.Function
	// value is what a field is first given, and annotation its type.
	value, annotation Node
	// position orders the fields that are declared in the class's body, from 1.
	position int
}

func (m *Machine) membersOf(class Node) map[string]member {
	if known := m.members[class]; known != nil {
		return known
	}
	members := map[string]member{}
	declare := func(name Node, declared member) {
		if _, known := members[name.Text()]; !known {
			members[name.Text()] = declared
		}
	}
	body := cmp.Or(class.Field(field.Body), class.Field(field.Type).Child(0),
		class.ChildOfKind(kind.FieldDeclarationList))
	position := 0
	for n := range body.Children() {
		if n.Is(kind.ExpressionStatement, kind.DecoratedDefinition) {
			n = n.LastChild()
		}
		if function := shape.FunctionAt(n); function != nil {
			declare(n.Field(field.Name), member{method: function})
			continue
		}
		if shape.IsString(n) {
			continue
		}
		names := slices.DeleteFunc(slices.Collect(n.Fields(field.Name)), shape.OfKind(kind.Token))
		if len(names) == 0 {
			names = []Node{n.Child(0)}
		}
		for _, name := range names {
			position++
			declare(name,
				member{nil, cmp.Or(n.Field(field.Value), n.Field(field.Right)), n.Field(field.Type), position})
		}
	}
	if constructor := cmp.Or(members["__init__"], members["constructor"]).method; constructor != nil {
		for n := range constructor.Node.Descendants() {
			if n.IsParameterProperty() {
				declare(n.Field(field.Pattern), member{annotation: n.Field(field.Type), value: n.Field(field.Value)})
			}
			target, value := shape.NamedValue(n)
			if owner, name := target.Member(); words.OneOf(owner.Text(), "self", "this") {
				declare(name, member{value: value, annotation: n.Field(field.Type)})
			}
		}
	}
	m.members[class] = members
	return members
}

// bases returns what a class extends, or what a Go struct embeds.
func (m *Machine) bases(class Node) (all []*Value) {
	list := cmp.Or(class.Field(field.Superclasses), class.ChildOfKind(kind.ClassHeritage),
		class.Field(field.Type).Child(0))
	for base := range list.Children() {
		switch {
		case base.Is(kind.ExtendsClause, kind.Subscript):
			base = base.Child(0)
		case base.Is(kind.FieldDeclaration) && !base.Field(field.Name).Exists():
			base = base.Field(field.Type)
		case m.isGo(), base.Is(kind.KeywordArgument, kind.ImplementsClause):
			continue
		}
		all = append(all, m.beforehand(base, func() *Value { return m.eval(base) }))
	}
	return all
}

// lookUp finds a member in a class or its bases. If there is none, it gives the name of the library's class that
// the class extends, or "".
func (m *Machine) lookUp(class Node, name string, depth int) (found member, ok bool, inherits string) {
	const generations = 6
	if found, ok = m.membersOf(class)[name]; ok || depth > generations {
		return found, ok, ""
	}
	if method := m.goMethod(class, name); method != nil {
		return member{method: method}, true, ""
	}
	for _, base := range m.bases(class) {
		from := base.name
		if len(base.refs) > 0 && base.refs[0].class.Exists() {
			if found, ok, from = m.lookUp(base.refs[0].class, name, depth+1); ok {
				return found, true, ""
			}
		}
		if inherits == "" || inherits == "str" || inherits == "int" { // as in class Order(str, Enum)
			inherits = from
		}
	}
	return member{}, false, inherits
}

func (m *Machine) goMethod(class Node, name string) *syntax.Function {
	if !m.isGo() || name == "" {
		return nil
	}
	for _, method := range m.methodsNamed(m.UnitOf(class), name) {
		if method.Class == class.Field(field.Name).Text() {
			return method
		}
	}
	return nil
}

// methodsNamed returns the methods of that name in a file, or in Go in its package.
func (m *Machine) methodsNamed(home *Unit, name string) (found []*syntax.Function) {
	units := []*Unit{home}
	if m.isGo() && m.isOwnModule(home, "") {
		units = append(units, m.loader.Load(home, "", "."+name)...)
	}
	for _, unit := range units {
		m.enter(unit)
		m.fuel -= len(unit.File.Functions()) / 16
		for _, function := range unit.File.Functions() {
			if function.Name == name && function.Class != "" && !slices.Contains(found, function) {
				found = append(found, function)
			}
		}
	}
	return found
}

// member returns owner.name.
func (m *Machine) member(owner *Value, name string, at Node) *Value {
	if owner.isModule {
		if v := m.exported(owner.home, owner.name, name); v != nil {
			return v
		}
	}
	if name == "length" && m.isScript() {
		if items, certain := m.Items(owner); certain && len(items) > 0 {
			return numberOf(float64(len(items)))
		}
		if length := m.length(owner); length.name != "" {
			return length
		}
	}
	var found *Value
	for _, r := range owner.refs {
		switch o := m.read(r.object).object; {
		case r.class.Exists():
			found = join(found, m.static(owner, r.class, name))
		case r.function != nil:
			found = join(found, unknown)
		case o != nil:
			found = join(found, m.attribute(owner, o, name, at))
		}
	}
	if found == nil || owner.IsOutside() {
		return join(found, m.foreignMember(owner, name, at))
	}
	return found
}

func (m *Machine) attribute(owner *Value, o *object, name string, at Node) *Value {
	if i := slices.Index(o.keys, name); i >= 0 {
		return m.boundTo(o.items[i], owner)
	}
	inherits := ""
	if o.class.Exists() {
		declared, ok, base := m.lookUp(o.class, name, 0)
		switch inherits = base; {
		case ok && declared.method == nil:
			return m.field(owner, o, name)
		case ok && isProperty(declared.method):
			return m.invoke(ref{function: declared.method, self: owner}, &Invocation{Node: at})
		case ok:
			return &Value{refs: []ref{{function: declared.method, self: owner}}}
		case words.OneOf(name, "cleaned_data", "validated_data"): // a form's fields go by their declarations
			return owner
		case name == "request" && m.isPython() && m.library.IsFramework(base):
			return m.Library(library.Request)
		case name == "request" && m.isPython():
			return m.Library(library.LikelyRequest)
		}
	}
	rest := derived(cmp.Or(o.rest, unknown))
	if o.restKeys != nil && o.rest.IsObject() {
		return o.rest
	}
	if rest.name = owner.name; inherits != "" {
		rest.name = m.canonical(inherits + "()")
	}
	if o.class.Exists() {
		rest.home = m.UnitOf(o.class)
	}
	return m.foreignMember(rest, name, at)
}

// boundTo lets a function that is a property of a JavaScript object see that object as this.
func (m *Machine) boundTo(v, owner *Value) *Value {
	if !m.isScript() || len(v.refs) != 1 || v.refs[0].function == nil || v.refs[0].self != nil {
		return v
	}
	bound := v.refs[0]
	bound.self = owner
	return &Value{refs: []ref{bound}}
}

func isProperty(method *syntax.Function) bool {
	return method.Node.HasToken("get") || shape.HasDecorator(method, "property") ||
		shape.HasDecorator(method, "cached_property")
}

// field returns a field of an instance, going by its declaration if the run has not set it.
func (m *Machine) field(owner *Value, o *object, name string) *Value {
	if i := slices.Index(o.keys, name); i >= 0 {
		return o.items[i]
	}
	declared, _, _ := m.lookUp(o.class, name, 0)
	rest := cmp.Or(o.rest, unknown).item(name)
	maker := shape.CallAt(declared.value).Method
	switch {
	case rest.IsOutside() && strings.HasSuffix(maker, "Field") && maker != "Field": // of a Django form
		if !words.OneOf(maker, "CharField", "URLField", "JSONField", "FileField") {
			return own
		}
		return rest.eachMark(func(mark *Mark) { mark.escaped &^= library.Doubted })
	case rest.IsOutside():
		if hasValidator(o.class, name) {
			rest = rest.Escaped(library.Doubted)
		}
		return m.Constrained(declared.annotation.Parent(), m.Typed(declared.annotation, rest))
	case declared.value.Exists() && (o.rest == nil || !declared.annotation.Exists() || !m.isPython()):
		first := m.beforehand(declared.value, func() *Value {
			m.frame.self = owner.with(func(v *Value) { v.refs = nil })
			return m.eval(declared.value)
		})
		if o.rest == nil || first.name != "" || len(first.refs) > 0 || first.sort == PatternSort {
			return m.boundTo(first, owner)
		}
		if words.IsConstantName(name) {
			return first
		}
		rest = join(rest, first.blurred())
	}
	return m.Typed(declared.annotation, rest)
}

// hasValidator reports whether a model has a method that checks one of its fields, or all of them.
func hasValidator(class Node, name string) bool {
	return shape.AnyChild(class.Field(field.Body), func(definition Node) bool {
		decorator := definition.ChildOfKind(kind.Decorator).Text()
		return words.ContainsAny(decorator, "model_validator", "root_validator") ||
			strings.Contains(decorator, "validator(") && words.ContainsAny(decorator, name+`"`, name+"'", "*")
	})
}

func (m *Machine) static(owner *Value, class Node, name string) *Value {
	switch declared, _, inherits := m.lookUp(class, name, 0); {
	case declared.method != nil && (!m.isPython() || shape.HasDecorator(declared.method, "classmethod")):
		return &Value{refs: []ref{{function: declared.method, self: owner}}}
	case declared.method != nil:
		return &Value{refs: []ref{{function: declared.method}}}
	case declared.value.Exists():
		return m.beforehand(declared.value, func() *Value { return m.eval(declared.value) })
	case inherits != "":
		return m.Library(inherits + "." + name)
	}
	return unknown
}

// foreignMember returns a member of a value that is not the project's own.
func (m *Machine) foreignMember(owner *Value, name string, at Node) *Value {
	v := owner.part(name)
	if at.Role() != field.Function {
		v = owner.item(name)
		v.ifTrue = owner.vouches()
	}
	if owner.name != "" && len(owner.name) < longestName {
		v.name = m.canonical(strings.TrimSuffix(owner.name, ".") + "." + name)
		if strings.Trim(owner.name, ".") == "" {
			v.name = owner.name + name
		}
		if owner.isModule && m.isPython() {
			v.isModule, v.home = true, owner.home
		}
	}
	if at.Role() != field.Function || m.library.Named(v.name).Verb == library.Input {
		return m.readEntry(v, m.entryOf(v.name, name), at)
	}
	return v
}

func (m *Machine) entryOf(name, method string) library.Entry {
	entry := m.library.Named(name)
	if entry.Verb == "" && len(entry.Sinks) == 0 && method != "" {
		return m.library.Method(method)
	}
	return entry
}

// readEntry applies what the tables say of an attribute.
func (m *Machine) readEntry(v *Value, entry library.Entry, at Node) *Value {
	switch {
	case entry.Verb == library.Input:
		if route, fixed := m.fixedPath(); fixed && v.name == library.Request+".path" {
			return textOf(route)
		}
		id := strings.NewReplacer(library.LikelyRequest, "request", "<", "", ">", "").Replace(v.name)
		input := m.Input(id, at).Escaped(entry.Safety)
		return input.with(func(input *Value) { input.name = v.name })
	case !v.IsOutside():
	case entry.Verb == library.Escape:
		return derived(v).Escaped(entry.Safety)
	case entry.Verb == library.Decode:
		return decoded(v)
	}
	if entry.Verb == library.Number && !v.isModule && len(v.marks) > 0 && !m.isPython() {
		return anyNumber
	}
	return v
}

// fixedPath returns the path of the one route that the run's function serves, if it has no variable in it.
func (m *Machine) fixedPath() (path string, fixed bool) {
	if m.entry.function == nil {
		return "", false
	}
	for decorator := range m.entry.function.Whole.Children() {
		if route, ok := shape.RouteOf(decorator); ok {
			if path != "" && route != path || strings.ContainsAny(route, "<{") {
				return "", false
			}
			path = route
		}
	}
	return path, path != ""
}

func (m *Machine) construct(class Node, call *Invocation) *Value {
	if m.isGo() { // a conversion
		return cmp.Or(call.Arg(0), unknown)
	}
	constructor, ok, inherits := m.lookUp(class, m.constructorName(), 0)
	if words.Has(inherits, "Enum") {
		m.known = m.known.and(proving(call.Arg(0), library.Harmless))
		return own
	}
	made := &object{class: class}
	if ok && constructor.method != nil {
		self := m.allocate(made)
		m.invoke(ref{function: constructor.method, self: self}, call)
		return self
	}
	// A record's fields are its arguments.
	for i, v := range call.Args {
		if name := m.fieldAt(class, i+1); m.membersOf(class)[name.text].annotation.Exists() {
			made.put(name, v)
		}
	}
	for i, name := range call.keywords {
		declared, _, _ := m.lookUp(class, name, 0)
		made.put(textOf(name), m.declared(declared.annotation, call.values[i]))
	}
	if made.rest = call.spread; len(made.keys) == 0 && call.Arg(0) != nil || call.Keyword("data") != nil {
		made.rest = derived(unknown, m.Flatten(call.Argument(0, "data"))).Escaped(library.Doubted)
	}
	return m.allocate(made)
}

// record makes an instance of a named tuple, whose fields are given as a list or in one string.
func (m *Machine) record(fields *Value, call *Invocation) *Value {
	names := strings.Fields(strings.ReplaceAll(m.joined(cmp.Or(fields, own), textOf(" "), Node{}).Text(), ",", " "))
	if text, exact := fields.Constant(); exact {
		names = strings.Fields(strings.ReplaceAll(text, ",", " "))
	}
	made := &object{rest: call.spread}
	for i, name := range names {
		v := cmp.Or(call.Argument(i, name), unknown)
		made.put(textOf(name), v)
		made.put(numberOf(float64(i)), v)
	}
	return m.allocate(made)
}

func (m *Machine) constructorName() string {
	if m.isPython() {
		return "__init__"
	}
	return "constructor"
}

// super returns the method of that name which the running method's class inherits.
func (m *Machine) super(name string) *Value {
	f := m.frame
	for f.closure != nil && f.self == nil {
		f = f.closure
	}
	if f.function == nil {
		return unknown
	}
	for _, base := range m.bases(f.function.ClassNode) {
		if len(base.refs) > 0 && base.refs[0].class.Exists() {
			if declared, _, _ := m.lookUp(base.refs[0].class, name, 0); declared.method != nil {
				return &Value{refs: []ref{{function: declared.method, self: f.self}}}
			}
		}
	}
	return unknown
}

// unknownSelf returns an instance of which only the class is known, or nil for a function that is no method.
func (m *Machine) unknownSelf(function *syntax.Function) *Value {
	if function.ClassNode.Exists() {
		return m.allocate(&object{class: function.ClassNode, rest: &Value{marks: []Mark{{ID: "self"}}}})
	}
	if receiver := function.Node.Field(field.Receiver).Child(0); receiver.Exists() {
		return m.Typed(receiver.Field(field.Type), &Value{marks: []Mark{{ID: "self"}}})
	}
	return nil
}
