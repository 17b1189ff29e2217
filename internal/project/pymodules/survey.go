package pymodules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Tricks is what a file does that can make a name or attribute exist with no definition to show for it.
type Tricks struct {
	// Assigned attributes are set on some object. Probed ones are named to hasattr, patch and their kin.
	Assigned, Probed map[string]bool
	// AnyGlobal is set if the module's namespace may be handled as a value.
	AnyGlobal bool
}

// Touches reports whether the file sets or probes an attribute of this name, on any object.
func (t *Tricks) Touches(name string) bool { return t.Assigned[name] || t.Probed[name] }

// survey is what one walk over a file finds.
type survey struct {
	Tricks
	// fillsModule is set if the file gives its own module names by computing them.
	fillsModule bool
	redirects   bool
	// ownStores are those on self and cls, by class.
	ownStores     map[syntax.Node][]store
	foreignStores []store
	// tested variables and testedPaths have their class asked for, and may then be used as another.
	tested      map[*syntax.Symbol]bool
	testedPaths map[string]bool
	// handedOver are the names that a statement of the module passes to a function, which may add to them.
	handedOver map[*syntax.Symbol]bool
	generators map[syntax.Node]bool
	returned   map[syntax.Node][]syntax.Node
}

// store is the setting of an attribute. Its name is "" if it is computed.
type store struct {
	at, object syntax.Node
	name       string
}

func surveyOf(file *syntax.File) *survey {
	s := &survey{
		Tricks:      Tricks{Assigned: map[string]bool{}, Probed: map[string]bool{}},
		ownStores:   map[syntax.Node][]store{},
		tested:      map[*syntax.Symbol]bool{},
		testedPaths: map[string]bool{},
		handedOver:  map[*syntax.Symbol]bool{},
		generators:  map[syntax.Node]bool{},
		returned:    map[syntax.Node][]syntax.Node{},
	}
	for n := range file.NodesOf(kind.Call, kind.Attribute, kind.MatchStatement, kind.Yield, kind.ReturnStatement,
		kind.Decorator) {
		switch n.Kind() {
		case kind.Call:
			call, _ := n.AsCall()
			s.addCall(call)
		case kind.Attribute:
			s.addAttribute(n)
		case kind.MatchStatement:
			s.addTested(n.Field(field.Subject))
		case kind.Yield:
			s.generators[shape.FrameOf(n)] = true
		case kind.ReturnStatement:
			if value, function := n.Child(0), n.Scope().Node; value.Exists() {
				s.returned[function] = append(s.returned[function], value)
			}
		case kind.Decorator:
			s.fillsModule = s.fillsModule || decoratorName(n.Child(0)) == "enum.global_enum"
		}
	}
	delete(s.Probed, "") // a computed name probes for nothing in particular
	delete(s.Assigned, "")
	s.AnyGlobal = s.AnyGlobal || s.fillsModule
	return s
}

func (s *survey) addTested(n syntax.Node) {
	if n = n.Unwrap(); n.Is(kind.NamedExpression) {
		n = n.Child(0)
	}
	if n.Is(kind.Identifier) {
		s.tested[n.Symbol()] = true
	} else if n.Is(kind.Attribute, kind.Subscript) {
		s.testedPaths[n.Text()] = true
	}
}

func (s *survey) addStore(at, object syntax.Node, name string) {
	if name == "" && isInCopying(at) {
		return
	}
	s.Assigned[name] = true
	if symbol := object.Symbol(); symbol != nil {
		if class, _ := receiverOf(&symbol.Bindings[0]); class.Exists() {
			s.ownStores[class] = append(s.ownStores[class], store{at, object, name})
			return
		}
	}
	s.foreignStores = append(s.foreignStores, store{at, object, name})
}

func (s *survey) addAttribute(n syntax.Node) {
	switch object, name := n.Member(); {
	case name.Text() == "__dict__":
		s.AnyGlobal = s.AnyGlobal || !object.Is(kind.Identifier) || object.Name() != ""
		s.addNamespace(n, object)
	case name.Text() == "modules" && object.Name() == "sys":
		own := strings.Contains(n.Parent().Parent().Text()[:min(len(n.Parent().Parent().Text()), 200)], "__name__")
		s.fillsModule = s.fillsModule || own
		s.redirects = s.redirects || !isOnlyRead(n)
	case name.Text() == "f_globals":
		s.AnyGlobal = true
	case name.Text() == "_convert_":
		s.fillsModule = true
	case name.Text() == "__class__":
		if IsStoreTarget(n) {
			s.addStore(n, object, "")
		} else if n.Parent().Is(kind.ComparisonOperator) {
			s.addTested(object)
		}
	case IsStoreTarget(n):
		s.addStore(n, object, name.Identifier())
	}
}

// addNamespace notes a use of an object's attributes as a dictionary.
func (s *survey) addNamespace(n, object syntax.Node) {
	if !isOnlyRead(n) {
		s.addStore(n, object, "")
	}
}

// isInCopying is true in a method that copies or compares an object, which adds no attribute that it did not have.
func isInCopying(n syntax.Node) bool {
	within := n.Scope().Node.Field(field.Name).Text()
	return words.OneOf(within, "__setstate__", "__getstate__", "__copy__", "__deepcopy__", "__eq__")
}

// isOnlyRead reports whether a use of a dictionary is sure to add nothing to it.
func isOnlyRead(n syntax.Node) bool {
	switch parent := n.Parent(); parent.Kind() {
	case kind.Attribute:
		return words.OneOf(parent.LastChild().Text(), "get", "items", "keys", "values", "copy", "pop")
	case kind.Subscript:
		return !IsStoreTarget(parent)
	case kind.ArgumentList:
		callee := shape.LastName(parent.Prev())
		return words.OneOf(callee, "__import__", "eval", "get_type_hints", "list", "sorted", "dict")
	case kind.ComparisonOperator, kind.DictionarySplat, kind.ForInClause, kind.ForStatement, kind.BinaryOperator:
		return true
	}
	return false
}

func (s *survey) addCall(call syntax.Call) {
	outermost := call.Scope().Kind == syntax.ModuleScope
	switch name := shape.LastName(call.Callee); name {
	case "globals":
		s.AnyGlobal, s.fillsModule = true, s.fillsModule || !isOnlyRead(call.Node)
	case "exec", "execfile", "exec_":
		s.AnyGlobal, s.fillsModule = true, s.fillsModule || outermost && !call.Arg(1).Exists()
	case "locals", "vars":
		s.addVars(call)
	case "patch":
		target, _ := call.Arg(0).Constant()
		s.Probed[target[strings.LastIndexByte(target, '.')+1:]] = true
	case "hasattr", "getattr", "object": // the last as in patch.object
		attribute, _ := call.Arg(1).Constant()
		s.Probed[attribute] = true
		if name == "hasattr" {
			s.addTested(call.Arg(0))
		}
	case "setattr", "__setattr__":
		s.addSetattr(call)
	case "isinstance", "issubclass":
		s.addTested(call.Arg(0))
	case "type":
		if call.Parent().Is(kind.ComparisonOperator) {
			s.addTested(call.Arg(0))
		}
	default:
		if namesTest(name) {
			s.addTested(call.Arg(0))
		}
		if outermost && shape.IsDiscarded(call.Node) {
			s.addHandedOver(call)
		}
	}
}

// namesTest reports whether a function seems to tell what class its argument has.
func namesTest(name string) bool {
	starts := func(start string) bool { return len(name) >= len(start) && strings.EqualFold(name[:len(start)], start) }
	return starts("is_") || starts("_is_") || starts("assertisinstance") || starts("assert_isinstance")
}

func (s *survey) addVars(call syntax.Call) {
	switch scope := call.Scope(); {
	case call.Arg(0).Exists():
		s.addNamespace(call.Node, call.Arg(0))
	case scope.Kind == syntax.ClassScope:
		s.AnyGlobal = true
		s.ownStores[scope.Node] = append(s.ownStores[scope.Node], store{at: call.Node})
	case scope.Kind != syntax.FunctionScope:
		s.AnyGlobal, s.fillsModule = true, s.fillsModule || !isOnlyRead(call.Node)
	}
}

func (s *survey) addSetattr(call syntax.Call) {
	object, name := call.Arg(0), call.Arg(1)
	if !call.Arg(2).Exists() { // self.__setattr__(name, value)
		object, name = call.Callee.Child(0), call.Arg(0)
	}
	attribute, known := name.Constant()
	if !known {
		attribute, s.AnyGlobal = "", s.AnyGlobal || object.Text() != "self"
	}
	s.Probed[attribute] = true
	s.addStore(call.Callee, object, attribute)
}

func (s *survey) addHandedOver(call syntax.Call) {
	for argument := range call.Args() {
		if argument.Text() == "__name__" && !words.ContainsAny(call.Callee.Text(), "print", "log", "Log") {
			s.fillsModule = true
		} else if argument.Is(kind.Identifier) && call.Callee.Name() != "print" {
			s.handedOver[argument.Symbol()] = true
		}
	}
}

// IsStoreTarget reports whether the expression is assigned to, and not read first.
func IsStoreTarget(n syntax.Node) bool {
	for n.Parent().Is(kind.PatternList, kind.TuplePattern, kind.ListPattern, kind.ListSplatPattern, kind.Tuple) {
		n = n.Parent()
	}
	parent := n.Parent()
	return parent.Is(kind.AsPatternTarget) ||
		n.Role() == field.Left && parent.Is(kind.Assignment, kind.ForStatement, kind.ForInClause)
}
