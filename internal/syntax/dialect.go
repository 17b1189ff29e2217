package syntax

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Dialect is how one language is parsed, and how its names are bound and resolved.
// Each folder of internal/language has one. Parse calls Build, then Bind for every
// node, then Judge. Naming is asked later, about the expressions that a check looks at.
type Dialect interface {
	Traits() Traits
	// Build makes the file's tree. Most dialects only call ParseWhole.
	Build(b *Builder) error
	// Bind declares the scopes and names that one node introduces, and marks the
	// uses of names. It sees every node but the tokens, parents first.
	Bind(b *Binder, n Node)
	// Judge adds the file's errors. Tree-sitter's grammars both refuse valid code
	// and accept invalid code, so they should come from a parser that is exact.
	Judge(b *Builder) error
	Naming
}

// Traits are the plain facts of a dialect.
type Traits struct {
	Language audit.Language
	Grammar  *treesitter.Grammar

	HoistsImports   bool // an import holds above its line too
	DeclaresInOrder bool // a name is visible only after its declaration
	NormalizesNames bool // to Unicode's NFKC form
	ReadsOwnTree    bool // the checks read the exact parser's tree, so gaps in the grammar's hide nothing
}

// Naming says what a language's names stand for. The resolver itself follows variables,
// attributes, calls and strings; this adds what is true of one language only. Qualified
// names are written as Node.Names describes. Embed PlainNames for what the language lacks.
type Naming interface {
	// Global qualifies a name that the file does not bind.
	Global(name string) string
	// Member qualifies an attribute of a qualified name.
	Member(owner, name string) string
	// Intrinsic qualifies an attribute that the language itself gives to a value with
	// no qualified name, or returns "". The owner is absent if nothing is known of it.
	Intrinsic(owner Node, name string) string
	// Exports reports whether a star import of a module is sure to bind a name.
	Exports(module, name string) bool
	// Feeds returns the expression whose value the language hands to a parameter, if any.
	Feeds(parameter *Binding) Node
	// Evaluate returns the values of a form that is the language's own, and nil for any other.
	Evaluate(r *Resolver, n Node) []Value
	// Called returns the result of a function that looks up or passes on a
	// module, an attribute or a callable, and nil for any other.
	Called(r *Resolver, name string, call Call) []Value
	// Indexed is the same for owner[key].
	Indexed(r *Resolver, owner, key string, at Node) []Value
}

// Decoder is a Dialect whose files may name their own encoding.
type Decoder interface {
	// Decode returns the text as UTF-8, or an error if the language would read other code than the text shows.
	Decode(text string) (string, error)
}

// PlainNames is the Naming of a language that has no way to compute a name.
type PlainNames struct{}

func (PlainNames) Global(name string) string                       { return name }
func (PlainNames) Member(owner, name string) string                { return owner + "." + name }
func (PlainNames) Intrinsic(Node, string) string                   { return "" }
func (PlainNames) Exports(_, _ string) bool                        { return false }
func (PlainNames) Feeds(*Binding) Node                             { return Node{} }
func (PlainNames) Evaluate(*Resolver, Node) []Value                { return nil }
func (PlainNames) Called(*Resolver, string, Call) []Value          { return nil }
func (PlainNames) Indexed(*Resolver, string, string, Node) []Value { return nil }

var dialects []Dialect

// Register lets Parse and Decode find a dialect by its language. Importing
// package languages registers all of them.
func Register(dialect Dialect) { dialects = append(dialects, dialect) }

func dialectOf(language audit.Language) Dialect {
	if i := slices.IndexFunc(dialects, func(d Dialect) bool { return d.Traits().Language == language }); i >= 0 {
		return dialects[i]
	}
	return nil
}
