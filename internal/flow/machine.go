package flow

import (
	"cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Unit is a parsed file of the project.
type Unit struct {
	Path string
	File *syntax.File
}

// Loader finds the project's files.
type Loader interface {
	// Has reports whether a module, as a unit imports it, is the project's own.
	Has(from *Unit, module string) bool
	// Load returns the files of such a module that may define a name, or with a dot before it a method.
	// In Go, "" is the unit's own package.
	Load(from *Unit, module, name string) []*Unit
}

// Watcher is told of what a run does.
type Watcher interface {
	// Call is told of each call that is not of the project's own code.
	Call(call *Invocation)
	// Store is told of each assignment to an attribute or an item.
	Store(target Node, owner, key, value *Value)
	// Return is told of what the function that the run began with returns.
	Return(at Node, value *Value)
}

// Machine runs functions on what is known of their arguments, and so learns what each value can be and where it
// came from. It takes each branch that a constant does not rule out, and follows calls into the project's files.
// It is not safe for concurrent use.
type Machine struct {
	// Watcher may be nil.
	Watcher Watcher
	// Reach is how many calls deep a run goes where no outside input is passed.
	Reach int

	loader   Loader
	language audit.Language
	library  *library.Library
	units    map[*syntax.File]*Unit

	state
	frame, entry *frame
	cellCount    cell
	calls, ids   int
	entered      map[*syntax.Function]int
	// fuel is what is left for this run, and reserve what is left for all runs.
	fuel, reserve int
	// gaveUp is set if outside input went where the run did not follow it.
	gaveUp bool
	// vetted has the input that an involved check has been given, on any path so far.
	vetted proofs
	// heeded and globalsSet count what a summary of a call would leave out.
	heeded, globalsSet int
	// seen, if set, gets the value of each expression in the function that the run began with.
	seen map[Node]*Value

	// lazy counts the open evaluations of variables that were set before the run began. They are kept in lasting.
	lazy         int
	lasting      *cells
	lastingCount cell
	outer        map[any]*Value
	members      map[Node]map[string]member
	exports      map[*Unit]*exports
	summaries    map[summaryKey]*Value
	patterns     map[string]*expression
}

// frame is one call of a function.
type frame struct {
	// function is nil for the top level of a file.
	function *syntax.Function
	cells    map[*syntax.Symbol]cell
	closure  *frame
	self     *Value

	caller *frame
	call   Node
	// depth counts the callers, and aside those of the calls that got no outside input.
	number, depth, aside int

	// results are the items of the tuples that it returns, and result is whatever else it does.
	result, yielded  *Value
	results          []*Value
	returned, raised state
	targets          []*target
	loops, tries     int
	// condition is the one that is being evaluated, if any.
	condition *condition
}

// The budget, in expressions and statements. What a file adds keeps the whole in proportion to the code.
const (
	fuelForRun   = 150_000
	fuelForAll   = 1_000_000
	fuelForNode  = 24
	deepestCalls = 12
	// deepestInDoubt is how far input is followed that can give only advice.
	deepestInDoubt = 4
	// mostEntries is how often one call of the first function may run another. After that it is code that was not read.
	mostEntries = 12
)

// NewMachine returns a machine for a file and those that it imports. With a nil loader it sees that file alone.
func NewMachine(unit *Unit, loader Loader) *Machine {
	m := &Machine{
		loader: loader, language: unit.File.Language, library: library.Of(unit.File.Language), reserve: fuelForAll,
		units: map[*syntax.File]*Unit{}, outer: map[any]*Value{}, members: map[Node]map[string]member{},
		exports: map[*Unit]*exports{}, summaries: map[summaryKey]*Value{}, patterns: map[string]*expression{},
		entered: map[*syntax.Function]int{},
	}
	m.enter(unit)
	return m
}

func (m *Machine) enter(unit *Unit) {
	if m.units[unit.File] == nil {
		m.units[unit.File] = unit
		m.reserve += fuelForNode * unit.File.NodeCount()
	}
}

// UnitOf returns the file that holds a node which a run has met.
func (m *Machine) UnitOf(n Node) *Unit { return m.units[n.File()] }

// Run runs a function, or with nil the top level of a file. arguments is asked for the value of each parameter
// once the run has begun, and may leave out any. Run reports whether it followed outside input everywhere.
func (m *Machine) Run(file *syntax.File, function *syntax.Function, arguments func() []*Value) (complete bool) {
	body := file.Root()
	if function != nil {
		body = function.Body
	}
	granted := min(m.reserve, fuelForRun+fuelForNode*size(body))
	m.state, m.cellCount, m.fuel, m.gaveUp, m.vetted = state{live: true}, 0, granted, false, nil
	m.entry = &frame{function: function, cells: map[*syntax.Symbol]cell{}}
	m.frame = m.entry
	if function == nil {
		m.block(body)
	} else {
		m.entry.self = m.unknownSelf(function)
		given := arguments()
		m.bindSelf(function)
		for i, parameter := range function.Parameters {
			if i == 0 && m.takesSelf(function) {
				continue
			}
			if i < len(given) && given[i] != nil {
				m.assign(parameter.Target, given[i])
			} else {
				m.assign(parameter.Target, m.Typed(parameter.Type, unknown))
			}
		}
		m.body(function)
	}
	m.reserve -= granted - max(m.fuel, 0)
	return m.fuel > 0 && !m.gaveUp
}

// size estimates the nodes below one from its length.
func size(n Node) int { return (n.End() - n.Start()) / 4 }

// Stack returns the calls that are open, outermost first.
func (m *Machine) Stack() []Node {
	stack := make([]Node, m.frame.depth)
	for f := m.frame; f.caller != nil; f = f.caller {
		stack[f.depth-1] = f.call
	}
	return stack
}

// Reader returns the innermost open function that was running when a mark's input was read.
func (m *Machine) Reader(mark Mark) *syntax.Function {
	f := m.frame
	for f.caller != nil && f.number > mark.born {
		f = f.caller
	}
	return f.function
}

func (m *Machine) isPython() bool { return m.language == audit.Python }
func (m *Machine) isGo() bool     { return m.language == audit.Go }
func (m *Machine) isScript() bool { return !m.isPython() && !m.isGo() }

func (m *Machine) watched() bool { return m.Watcher != nil && m.lazy == 0 && m.live }

// Library returns a value that stands for a library's object, under the name that the tables know it by.
func (m *Machine) Library(name string) *Value {
	if len(name) > longestName {
		return unknown
	}
	return &Value{name: m.canonical(name), marks: unknown.marks}
}

func (m *Machine) canonical(name string) string {
	if entry := m.library.Named(name); entry.Verb == library.Alias {
		return entry.Word
	}
	return name
}

// ValueOf returns what an expression can be, going by its own function and the constants of its file.
func (f *Facts) ValueOf(n Node) *Value {
	type machineOfFile struct{}
	type valuesIn *syntax.Function
	m := Memo(f, machineOfFile{}, func() *Machine { return NewMachine(&Unit{File: f.File}, nil) })
	function := shape.FunctionOf(n)
	return cmp.Or(Memo(f, valuesIn(function), func() map[Node]*Value {
		m.seen = map[Node]*Value{}
		m.Run(f.File, function, func() []*Value { return nil })
		return m.seen
	})[n], unknown)
}
