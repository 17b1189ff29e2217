// Package treesitter parses text with a language's grammar and returns
// the tree as a flat slice. It calls into C per parse, never per node.
//
// It is safe for concurrent use. It replaces tree-sitter's allocator, so no other
// package may parse with tree-sitter.
package treesitter

// #include "api.h"
// #include "flatten.h"
import "C"

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Node is a node of a tree that is laid out in preorder.
type Node struct {
	Start, End uint32 // byte offsets
	Parent     uint32 // the root is its own
	After      uint32 // the index that follows the last descendant
	Kind       kind.Kind
	Field      field.ID
	Flags      uint8
}

// The values of Node.Flags.
const (
	Missing  = C.FLAT_MISSING
	HasError = C.FLAT_HAS_ERROR
	// FirstFreeFlag and those above it are left for the caller.
	FirstFreeFlag = HasError << 1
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
func (g *Grammar) Parse(text []byte, limits Limits) (Tree, error) {
	arena := takeArena()
	defer releaseArena(arena)
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(text)))
	bounds := C.Limits{work: C.uint64_t(limits.Work), bytes: C.size_t(limits.Bytes)}
	parsed := C.flat_parse(arena, g.tablesFor(len(text)), start, C.uint32_t(len(text)), bounds)
	if parsed.tree == nil || int(parsed.node_count) > limits.Nodes {
		return Tree{}, ErrLimit
	}
	nodes := make([]Node, parsed.node_count)
	depth := C.flat_copy(arena, parsed, (*C.FlatNode)(unsafe.Pointer(&nodes[0])))
	nodes = nodes[:nodes[0].After]
	g.translate(nodes)
	return Tree{Nodes: nodes, Depth: int(depth), Work: int(parsed.work)}, nil
}
