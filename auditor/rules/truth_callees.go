package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// ownCallee is a function, method or class of the file that a call is sure to reach.
type ownCallee struct {
	name      string
	signature *ownSignature // nil if the callee is not known
	receiver  ownReceiver   // of a method
	receivers int           // 1 if Python passes self or cls itself
}

func ownCalleeOf(p *Pass, callee syntax.Node) ownCallee {
	if object, name := callee.Member(); object.Exists() {
		return ownMethodOf(p, object, name.Identifier())
	}
	b := onlyBindingEver(callee)
	switch {
	case b == nil || b.Declaration.HasError():
	case b.Kind == syntax.BindClass:
		return ownConstructorOf(p, ownClassNamed(callee))
	case b.Kind == syntax.BindAssignment && b.Value.Is(kind.Lambda) && !b.Unpacked():
		return ownCallee{name: callee.Text(), signature: signatureOfDefinition(p, b.Value)}
	case b.Kind == syntax.BindFunction:
		if binds, known := methodBinding(b.Declaration); known && binds == bindsInstance {
			return ownCallee{name: callee.Text(), signature: signatureOfDefinition(p, b.Declaration)}
		}
	}
	return ownCallee{}
}

func ownMethodOf(p *Pass, object syntax.Node, name string) ownCallee {
	receiver := cmp.Or(ownSuperOf(p, object), ownReceiverOf(p, object))
	if !receiver.class.Exists() || name != "__init__" && strings.HasSuffix(name, "__") { // some bind in their own way
		return ownCallee{}
	}
	family := lineageOf(p, receiver.class)
	if name == "__init__" && slices.ContainsFunc(family.classes, isDecoratedClass) {
		return ownCallee{}
	}
	callee := methodCallee(p, family.find(name), receiver.instance)
	callee.name, callee.receiver = name, receiver
	return callee
}

func isDecoratedClass(class syntax.Node) bool { return class.Parent().Is(kind.DecoratedDefinition) }

// ownSuperOf returns the base that super() means, if the class around it has just one.
func ownSuperOf(p *Pass, object syntax.Node) ownReceiver {
	if object.Text() != "super()" || object.Scope().Kind != syntax.FunctionScope {
		return ownReceiver{}
	}
	self := receiverParameter(object.Scope().Node, "self")
	// A subclass with several bases could put another class in between.
	if !self.class.Exists() || isMeantForSubclassing(p, self.class) {
		return ownReceiver{}
	}
	base, _ := soleBaseOf(self.class)
	return ownReceiver{class: base, instance: true, exact: base.Exists()}
}

func methodCallee(p *Pass, method *syntax.Symbol, onInstance bool) ownCallee {
	if method == nil || len(method.Bindings) > 1 || method.Bindings[0].Kind != syntax.BindFunction {
		return ownCallee{}
	}
	function := method.Bindings[0].Declaration
	binds, known := methodBinding(function)
	if !known || function.HasError() {
		return ownCallee{}
	}
	callee := ownCallee{signature: signatureOfDefinition(p, function)}
	if binds == bindsClass || binds == bindsInstance && onInstance {
		callee.receivers = 1
	}
	return callee
}

func ownConstructorOf(p *Pass, class syntax.Node) ownCallee {
	if !class.Exists() {
		return ownCallee{}
	}
	type key struct{ syntax.Node }
	return memo(p, key{class}, func() ownCallee {
		callee := constructorCallee(p, class)
		callee.name = class.Field(field.Name).Text()
		return callee
	})
}

func constructorCallee(p *Pass, class syntax.Node) ownCallee {
	family, bases := lineageOf(p, class), class.Field(field.Superclasses)
	if bases.ChildCount() == 1 && bases.Child(0).Name() == "typing.NamedTuple" {
		return ownCallee{signature: signatureOfRecord(family.classes)}
	}
	if family.find("__new__") != nil || family.find("__init_subclass__") != nil ||
		!family.whole && !endsInException(family) {
		return ownCallee{} // a metaclass or a __new__ may take other arguments
	}
	for i, each := range family.classes {
		if isDecoratedClass(each) && family.find("__init__") != nil {
			return ownCallee{}
		} else if isDecoratedClass(each) {
			return dataclassCallee(family.classes[i:], family.whole)
		} else if init := classScopeOf(each).Own("__init__"); init != nil {
			return methodCallee(p, init, true)
		}
	}
	if !family.whole {
		return ownCallee{}
	}
	return ownCallee{signature: &ownSignature{}}
}

func endsInException(family lineage) bool {
	bases := family.classes[len(family.classes)-1].Field(field.Superclasses)
	name := bases.Child(0).Name()
	return bases.ChildCount() == 1 && builtinObject(name).Kind == stdlib.Class &&
		(name == "Exception" || strings.HasSuffix(name, "Error"))
}

// dataclassCallee knows the generated __init__ of a line of plain dataclasses.
func dataclassCallee(classes []syntax.Node, whole bool) ownCallee {
	for _, class := range classes {
		decorators := slices.Collect(decoratorExpressions(class))
		if !whole || len(decorators) != 1 || decoratorTarget(decorators[0]) != "dataclasses.dataclass" {
			return ownCallee{}
		}
		if options, _ := decorators[0].AsCall(); options.Spreads() || options.Keyword("init").Exists() ||
			options.Keyword("kw_only").Exists() {
			return ownCallee{}
		}
	}
	return ownCallee{signature: signatureOfRecord(classes)}
}
