// Package treesitter parses text with one of the bundled grammars and returns
// the tree as a flat slice. It calls into C per parse, never per node.
//
// It is safe for concurrent use. It replaces tree-sitter's allocator, so no other
// package may parse with tree-sitter.
package treesitter

// #include "api.h"
// #include "dense.h"
// #include "flatten.h"
import "C"

import (
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	// The grammars' C code.
	_ "github.com/smacker/go-tree-sitter/bash"
	_ "github.com/smacker/go-tree-sitter/golang"
	_ "github.com/smacker/go-tree-sitter/javascript"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"
	_ "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Grammar is one of the bundled grammars.
type Grammar int

// The grammars.
const (
	Python Grammar = iota
	JavaScript
	TypeScript
	TSX
	Go
	Bash
	GrammarCount
)

// Node is a node of a tree that is laid out in preorder.
type Node struct {
	Start, End uint32 // byte offsets
	Parent     uint32 // left for the caller to fill
	After      uint32 // the index that follows the last descendant
	Symbol     uint16 // an index into NodeNames, or ErrorSymbol
	Field      uint8  // an index into FieldNames
	Flags      uint8
}

// The values of Node.Flags, and the symbol of a region that did not parse.
const (
	Missing     = C.FLAT_MISSING
	HasError    = C.FLAT_HAS_ERROR
	ErrorSymbol = C.FLAT_ERROR_SYMBOL
)

// ErrLimit means that the parser passed one of its Limits.
var ErrLimit = errors.New("the parser passed its limit")

// Limits bound one parse.
type Limits struct {
	// Work counts the bytes read and the words allocated. Unlike time, it is the
	// same for the same text however busy the machine is.
	Work  int
	Bytes int
	Nodes int
}

var (
	installArenas = sync.OnceFunc(func() { C.arena_install() })
	idleArenas    = make(chan *C.Arena, 4)
)

func takeArena() *C.Arena {
	select {
	case arena := <-idleArenas:
		return arena
	default:
		installArenas()
		return C.arena_new()
	}
}

func releaseArena(arena *C.Arena) {
	C.arena_reset(arena)
	select {
	case idleArenas <- arena:
	default:
		C.arena_delete(arena)
	}
}

// Tree is a parsed text.
type Tree struct {
	Nodes []Node // the root is first
	Depth int
	Work  int // as Limits counts it
}

// Parse returns the tree of text.
func (g Grammar) Parse(text []byte, limits Limits) (Tree, error) {
	arena := takeArena()
	defer releaseArena(arena)
	parsed := C.flat_parse(
		arena,
		g.languageFor(len(text)),
		(*C.char)(unsafe.Pointer(unsafe.SliceData(text))),
		C.uint32_t(len(text)),
		C.Limits{work: C.uint64_t(limits.Work), bytes: C.size_t(limits.Bytes)},
	)
	if parsed.tree == nil || int(parsed.node_count) > limits.Nodes {
		return Tree{}, ErrLimit
	}
	nodes := make([]Node, parsed.node_count)
	depth := C.flat_copy(arena, parsed, (*C.FlatNode)(unsafe.Pointer(&nodes[0])))
	return Tree{Nodes: nodes[:nodes[0].After], Depth: int(depth), Work: int(parsed.work)}, nil
}

// NodeNames returns each symbol's name, or "" if it is not a named node.
func (g Grammar) NodeNames() []string {
	language := sitter.NewLanguage(g.language())
	names := make([]string, language.SymbolCount())
	for i := range names {
		if symbol := sitter.Symbol(i); language.SymbolType(symbol) == sitter.SymbolTypeRegular {
			names[i] = language.SymbolName(symbol)
		}
	}
	return names
}

// FieldNames returns each field's name. The first is "".
func (g Grammar) FieldNames() []string {
	language := sitter.NewLanguage(g.language())
	names := make([]string, C.ts_language_field_count(g.language())+1)
	for i := 1; i < len(names); i++ {
		names[i] = language.FieldName(i)
	}
	return names
}

// denseAfter is how much text it takes for a full parse table to repay its making.
const denseAfter = 100 << 10

var tables [GrammarCount]struct {
	parsed atomic.Int64
	once   sync.Once
	dense  unsafe.Pointer
}

func (g Grammar) languageFor(size int) unsafe.Pointer {
	table := &tables[g]
	if table.parsed.Add(int64(size)) < denseAfter {
		return g.language()
	}
	table.once.Do(func() { table.dense = C.dense_language(g.language()) })
	return table.dense
}

func (g Grammar) language() unsafe.Pointer {
	switch g {
	case JavaScript:
		return C.tree_sitter_javascript()
	case TypeScript:
		return C.tree_sitter_typescript()
	case TSX:
		return C.tree_sitter_tsx()
	case Go:
		return C.tree_sitter_go()
	case Bash:
		return C.tree_sitter_bash()
	default:
		return C.tree_sitter_python()
	}
}
