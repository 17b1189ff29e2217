package rules

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var undefinedMember = &Rule{
	Name:      "undefined-member",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       440,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds a method or attribute that a class of the file neither defines, inherits nor is ever given. " +
			"Only a call on a class that the file itself builds blocks. It is quiet on mixins and base classes, " +
			"and on classes with a base from elsewhere or attributes set by name.",
		Why:     "The line raises AttributeError whenever it runs.",
		Example: "class Cart:\n    def total(self) -> int:\n        return 0\n\n\nprint(Cart().get_total())",
		Instead: "class Cart:\n    def total(self) -> int:\n        return 0\n\n\nprint(Cart().total())",
	},
	On: []kind.Kind{kind.Attribute},
	Run: func(p *Pass, n syntax.Node) {
		object, member := n.Member()
		receiver, name := ownReceiverOf(p, object), member.Identifier()
		if !receiver.class.Exists() || !lacksMember(p, receiver, name) {
			return
		}
		built := receiver.exact || classUsageOf(p).built[receiver.className()]
		if !built && leansOnOthers(p, receiver.class) {
			return
		}
		p.reportFailure(member, "AttributeError", Note{
			Message: fmt.Sprintf("%s has no attribute %s", receiver.className(), name),
			Fix: suggesting(
				p.didYouMean(name, memberNames(p, receiver.class)),
				"define "+name+" in the class, or use a member that it has",
			),
			// Another file may set data on an instance, or subclass what this one never builds.
			Advice: n.Role() != field.Function || !built,
		})
	},
}

func lacksMember(p *Pass, receiver ownReceiver, name string) bool {
	family := lineageOf(p, receiver.class)
	if !family.whole || family.find(name) != nil || strings.Contains(name, "__") || name == "mro" ||
		name == "register" {
		return false
	}
	for _, hook := range [...]string{"__getattr__", "__getattribute__", "__slots__", "__init_subclass__"} {
		if family.find(hook) != nil {
			return false
		}
	}
	if tricks := nameTricksOf(p); tricks.attributes[name] || tricks.anyAttribute || p.File.Root().HasError() {
		return false
	}
	return receiver.exact ||
		!isMeantForSubclassing(p, receiver.class) && ownClassNamed(receiver.class.Field(field.Name)).Exists()
}

func isMeantForSubclassing(p *Pass, class syntax.Node) bool {
	type key struct{ syntax.Node }
	return memo(p, key{class}, func() bool {
		name := class.Field(field.Name).Text()
		says := func(text string, signs ...string) bool {
			return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
		}
		return classUsageOf(p).subclassed[name] || says(name, "Mixin", "MixIn", "Base", "Abstract") ||
			says(class.Text(), "ABC", "NotImplementedError", "ubclass", "mixin")
	})
}

// leansOnOthers is true of a class that the file never builds and that lacks
// an __init__ or several members: a mixin, whatever it is called.
func leansOnOthers(p *Pass, class syntax.Node) bool {
	const mostSlips = 2
	type key struct{ syntax.Node }
	return memo(p, key{class}, func() bool {
		missing := map[string]bool{}
		for n := range class.Descendants() {
			if object, name := n.Member(); object.Text() == "self" &&
				lacksMember(p, ownReceiver{class: class}, name.Identifier()) {
				missing[name.Identifier()] = true
			}
		}
		return len(missing) > mostSlips || lineageOf(p, class).find("__init__") == nil && !isDecoratedClass(class)
	})
}

// memberNames yields what the class defines, and every attribute that the file assigns.
func memberNames(p *Pass, class syntax.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		var names []string
		for _, each := range lineageOf(p, class).classes {
			for _, symbol := range classScopeOf(each).Symbols {
				names = append(names, symbol.Name)
			}
		}
		slices.Values(append(names, slices.Sorted(maps.Keys(nameTricksOf(p).attributes))...))(yield)
	}
}
