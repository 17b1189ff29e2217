package syntax

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Dialect is how one language is parsed, and how its names are bound and resolved.
type Dialect interface {
	traits() traits
	// build makes the file's tree.
	build(f *File) error
	// judge sets the file's errors. Tree-sitter's grammars both refuse valid code
	// and accept invalid code, so they come from a parser that is exact.
	judge(f *File) error
	// bind declares the scopes and names that one node introduces.
	bind(b *binder, n Node)
	// global qualifies a name that the file does not bind.
	global(name string) string
	// member qualifies an attribute of a qualified name.
	member(owner, name string) string
	// exports reports whether a star import of a module is sure to bind a name.
	exports(module, name string) bool
	// called returns the result of a function that looks up or passes on a
	// module, an attribute or a callable, and nil for any other.
	called(r *resolver, name string, call Call) []value
	// indexed is the same for owner[key].
	indexed(r *resolver, owner, key string, at Node) []value
}

// traits are the plain facts of a dialect.
type traits struct {
	language audit.Language
	grammar  treesitter.Grammar

	hoistsImports   bool
	declaresInOrder bool // a name is visible only after its declaration
	normalizesNames bool // to Unicode's NFKC form
	namesItsCoding  bool // in a comment at the top
	readsOwnTree    bool // the checks read the exact parser's tree, so gaps in the grammar's hide nothing
}

func dialectOf(language audit.Language) (Dialect, bool) {
	for _, dialect := range [...]Dialect{Python(), JavaScript(), TypeScript(), TSX(), Go(), Shell()} {
		if dialect.traits().language == language {
			return dialect, true
		}
	}
	return nil, false
}

// plainNames resolves names in a language that has no way to compute one.
type plainNames struct{}

func (plainNames) member(owner, name string) string                { return owner + "." + name }
func (plainNames) exports(_, _ string) bool                        { return false }
func (plainNames) indexed(*resolver, string, string, Node) []value { return nil }
