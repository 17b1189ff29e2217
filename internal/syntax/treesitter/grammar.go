package treesitter

// #include "api.h"
// #include "dense.h"
import "C"

import (
	"cmp"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Grammar is one language's grammar. Make one for each, once: it keeps the tables that it builds.
type Grammar struct {
	// Load is the GetLanguage of the grammar's package.
	Load func() *sitter.Language
	// ReadAs gives nodes, by the grammar's name for them, the kind under which the
	// resolver and the checks know that form. Any other keeps the kind of its own name.
	ReadAs map[string]kind.Kind
	// DenseAfter is how much text it takes for a full parse table to repay its making, if not the usual.
	DenseAfter int64

	loadOnce sync.Once
	sparse   unsafe.Pointer
	kinds    []kind.Kind // by the grammar's own numbers
	fields   []field.ID

	parsed    atomic.Int64 // bytes
	denseOnce sync.Once
	dense     unsafe.Pointer
}

// NodeNames returns each symbol's name, or "" if it is not a named node.
func (g *Grammar) NodeNames() []string {
	language := g.Load()
	names := make([]string, language.SymbolCount())
	for i := range names {
		if symbol := sitter.Symbol(i); language.SymbolType(symbol) == sitter.SymbolTypeRegular {
			names[i] = language.SymbolName(symbol)
		}
	}
	return names
}

// FieldNames returns each field's name. The first is "".
func (g *Grammar) FieldNames() []string {
	language := g.Load()
	names := make([]string, C.ts_language_field_count(tablesOf(language))+1)
	for i := 1; i < len(names); i++ {
		names[i] = language.FieldName(i)
	}
	return names
}

// tablesOf returns the TSLanguage, which the binding wraps and does not hand out.
func tablesOf(language *sitter.Language) unsafe.Pointer {
	return reflect.ValueOf(*language).FieldByName("ptr").UnsafePointer()
}

func (g *Grammar) load() {
	g.sparse = tablesOf(g.Load())
	for _, name := range g.NodeNames() {
		g.kinds = append(g.kinds, cmp.Or(g.ReadAs[name], kind.Named(name)))
	}
	for _, name := range g.FieldNames() {
		g.fields = append(g.fields, field.Named(name))
	}
}

const usualDenseAfter = 16 << 10

func (g *Grammar) tablesFor(size int) unsafe.Pointer {
	g.loadOnce.Do(g.load)
	if g.parsed.Add(int64(size)) < cmp.Or(g.DenseAfter, usualDenseAfter) {
		return g.sparse
	}
	g.denseOnce.Do(func() { g.dense = C.dense_language(g.sparse) })
	return g.dense
}

// translate replaces the grammar's own numbers with kinds and fields.
func (g *Grammar) translate(nodes []Node) {
	for i := range nodes {
		node := &nodes[i]
		if node.Field = g.fields[node.Field]; int(node.Kind) < len(g.kinds) {
			node.Kind = g.kinds[node.Kind]
		} else {
			node.Kind = kind.Error
		}
	}
}
