package pymodules

// outline is what a file offers, as far as its own text shows. It holds on to
// neither the text nor the tree, and the same text always gives the same outline.
type outline struct {
	Exprs     []expr
	Classes   []*class
	Functions []*function

	Names map[string]definition
	Stars []star
	// All is __all__, if HasAll is set. AllUnsure is set if code computes it.
	All               []string
	HasAll, AllUnsure bool
	// Open is set if the module may have names that its text does not show.
	Open bool
	// Redirects is set if it may supply submodules that are not files in its folder.
	Redirects bool
	// Stores gives the objects other than self on which an attribute is set. "" stands for a computed name.
	Stores map[string][]ref

	// Loads are the lines of the imports that are sure to run when the module does.
	Loads []int
	// Reads are the attributes of imported names that are sure to be read then.
	Reads []read
}

// ref is an index into Exprs. The zero ref is an expression that says nothing.
type ref int32

// expr is an expression, with the file's own variables replaced by their values.
type expr struct {
	Op           op
	Of           ref
	Module, Name string
	Among        []ref
	// Index is that of a class or function, or a line.
	Index int
}

type op uint8

const (
	opUnknown   op = iota
	opModule       // import Module
	opFrom         // from Module import Name
	opGlobal       // Name, which the file does not bind
	opLiteral      // an instance of the built-in class Name
	opClass        // Classes[Index]
	opFunction     // Functions[Index]
	opSelf         // an instance of Classes[Index] or of a subclass
	opCls          // Classes[Index] or a subclass
	opSuper        // super() in Classes[Index]
	opAttribute    // Of.Name
	opCall         // Of(...)
	opAwait        // await Of
	opEnter        // what `with Of` binds, by the method Name
	opDeclared     // an instance of Of, or of a subclass
	opContainer    // Of, which yields Among[0] to a loop and Among[1] to an index
	opItem         // the part of the container Of that Index chooses
	opAgreed       // what all of Among are
	opFirst        // the first of Among that is known
	opNarrowed     // Of, unless it is an instance: the code tests what it is
	opStarred      // Of, unless a star import after the line Index replaces Name
	opReceiver     // the object that a method was called on
	opOperator     // Among[0] and Among[1], joined by the operator Name
)

// definition is a name of a module or class.
type definition struct {
	Value ref
	// Line is that of its first binding.
	Line int
	// Method is set if a def gives it, and Annotated if a type is declared for it.
	Method, Annotated bool
	// OnClass is unset for what only instances have.
	OnClass  bool
	Abstract bool
}

type star struct {
	Module string
	Line   int
}

type read struct {
	Of   ref
	Name string
	Line int
}

type class struct {
	Name      string
	Line      int
	Bases     []ref
	Metaclass ref
	// HasMetaclass is set even if Metaclass says nothing.
	HasMetaclass bool
	Members      map[string]definition
	Form         classForm
	// Fields are its annotated names in order, for a dataclass or named tuple.
	Fields       []recordField
	FieldsUnsure bool
	// Open is set if its code sets attributes under computed names.
	Open bool
	// Extensible is set if its name or text says that it is meant to be subclassed.
	Extensible bool
}

// classForm is what a class's decorators make of it.
type classForm uint8

const (
	plainClass classForm = iota
	dataclass
	recordClass // it has the members that it shows, and a constructor of another's making
	wrappedClass
)

type recordField struct {
	Parameter
	Omitted bool // init=False
}

type function struct {
	Name      string
	Line      int
	Signature Signature
	Binding   binding
	// Result is what a call gives, once awaited if Async is set.
	Result ref
	Async  bool
	// Immediate is set if what it returns is sure not to be awaitable.
	Immediate bool
	// Placeholder is set if its body does nothing or only raises.
	Placeholder bool
}

// binding is what Python does with a function that is found on a class.
type binding uint8

const (
	bindsInstance binding = iota
	bindsClass
	bindsNothing
	bindsProperty
)
