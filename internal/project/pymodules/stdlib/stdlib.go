// Package stdlib tells what exists in Python's standard library: modules, their
// members, the attributes of their classes, and the arguments of their functions.
//
// It knows the union of Python 3.9 to 3.14 on Linux, macOS and Windows, so what
// it calls absent is absent from all of them. It knows no private names. It
// does no I/O and no work at start-up, and is safe for concurrent use.
//
// Its table comes from real interpreters and from typeshed
// (github.com/python/typeshed, Apache-2.0).
package stdlib

import (
	"iter"
	"strings"
	"sync"
)

// IsStandard reports whether an absolute import of the module, such as
// "os.path", goes to the standard library of some supported version.
func IsStandard(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return listingOf(top) != ""
}

// Kind is what sort of thing an Object is.
type Kind uint8

// The kinds of object.
const (
	Unknown Kind = iota
	Module
	Class
	Instance
	Function
)

// Object is something in the standard library. The zero Object is unknown, and
// so is everything that is reached from it. Objects are comparable.
type Object struct {
	Kind Kind
	// owner and name say where it was found. An instance has those of its class.
	owner, name string
	details     string // as in the table
	unbound     bool   // a method taken from its class, which needs self too
}

// Presence is the answer to whether a name exists.
type Presence uint8

// The answers.
const (
	Unlisted Presence = iota // the table cannot tell
	Present
	Unlikely // not listed, but some builds or other code may add it
	Absent
)

// Import returns the module with a dotted path.
func Import(path string) (Object, Presence) {
	if listingOf(path) != "" {
		return Object{Kind: Module, name: path}, Present
	}
	// The longest part of the path that is a module decides.
	var parent listing
	for end := range len(path) {
		if path[end] != '.' {
			continue
		}
		next := listingOf(path[:end])
		if next == "" {
			break
		}
		parent = next
	}
	if !parent.lists() || strings.Contains(path, "._") {
		return Object{}, Unlisted
	}
	return Object{}, Absent
}

// Builtin returns what a built-in name stands for, and whether there is one.
func Builtin(name string) (Object, bool) {
	object, ok := builtins()[name]
	return object, ok
}

// builtins is indexed because most lookups are of these few names.
var builtins = sync.OnceValue(func() map[string]Object {
	module, all := Object{Kind: Module, name: "builtins"}, map[string]Object{}
	for name := range module.Names() {
		if object, presence := module.Member(name); presence == Present {
			all[name] = object
		}
	}
	return all
})

func instanceOf(key string) Object {
	module, class, _ := strings.Cut(key, ":")
	return Object{Kind: Instance, owner: module, name: class}
}

// String returns the object's name as a program would write it, or its class's.
func (o Object) String() string {
	return strings.TrimPrefix(strings.Replace(o.path("."), ":", ".", 1), "builtins.")
}

func (o Object) path(separator string) string {
	if o.owner == "" {
		return o.name
	}
	return o.owner + separator + o.name
}

// Package returns the top-level module that the object belongs to.
func (o Object) Package() string {
	path := o.path(".")
	if end := strings.IndexAny(path, ".:"); end >= 0 {
		return path[:end]
	}
	return path
}

func (o Object) listing() listing {
	if o.Kind == Unknown || o.Kind == Function {
		return ""
	}
	return listingOf(o.path(":"))
}

// Names yields the public members of a module, class or instance, sorted.
func (o Object) Names() iter.Seq[string] { return o.listing().names() }

// Member looks up an attribute.
func (o Object) Member(name string) (Object, Presence) {
	members := o.listing()
	if !members.lists() || strings.HasPrefix(name, "_") {
		return Object{}, Unlisted
	}
	details, listed := members.member(name)
	if o.Kind == Module && details == "" && listingOf(o.name+"."+name) != "" {
		return Object{Kind: Module, name: o.name + "." + name}, Present
	}
	switch {
	case listed:
		return o.member(name, details), Present
	case o.Kind == Module && members.complete() && isPlatformConstant(o.name, name):
		return Object{}, Unlikely
	case o.Kind == Class, members.complete():
		return Object{}, Absent
	}
	return Object{}, Unlikely
}

func (o Object) member(name, details string) Object {
	found := Object{owner: o.path(":"), name: name, details: details}
	switch _, result, typed := strings.Cut(details, ">"); {
	case o.Kind == Module && strings.HasSuffix(details, ":"):
		found.Kind = Class
	case strings.Contains(details, "("):
		found.Kind, found.unbound = Function, o.Kind == Class && details[0] == '.'
	case typed && o.Kind == Instance:
		return instanceOf(result)
	default:
		return Object{}
	}
	return found
}

// isPlatformConstant is true of names that come from C headers, which differ
// between more systems than the table has seen.
func isPlatformConstant(module, name string) bool {
	switch module {
	case "os", "posix", "socket", "errno", "signal", "fcntl", "termios", "tty", "select", "resource", "mmap", "time",
		"locale", "syslog", "curses", "ssl", "sqlite3":
		return name == strings.ToUpper(name)
	}
	return false
}

// Result returns what calling the object gives.
func (o Object) Result() Object {
	if o.Kind == Class {
		return instanceOf(o.path(":"))
	}
	if _, result, typed := strings.Cut(o.details, ">"); typed {
		return instanceOf(result)
	}
	return Object{}
}
