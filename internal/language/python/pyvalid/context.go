package pyvalid

import (
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

type frameKind uint8

const (
	moduleFrame frameKind = iota
	classFrame
	functionFrame
	asyncFrame
	annotationFrame
	typeFrame // a type alias, type parameters, or the bases of a generic class
)

// frame is a body of code that runs by itself. A comprehension is not one.
type frame struct {
	kind       frameKind
	yields     bool
	returnsAny syntax.Node // the first return with a value
}

// context is what surrounds a node. It never changes once it has been passed on.
type context struct {
	frame *frame

	inComprehension bool // of any kind, within the frame
	inGenerator     bool // a generator expression within the frame
	inIterable      bool // of any comprehension, even across a lambda

	inLoop bool
	// The first says that a return would leave an except* block; the second, that a break would.
	inGroupHandler, handlerInLoop bool
	blocks                        int // as CPython counts them for its limit
}

// entering returns the context at the top of a new frame.
func (in *context) entering(k frameKind) *context {
	return &context{frame: &frame{kind: k}, inIterable: in.inIterable}
}

func (c *checker) function(n syntax.Node, in *context) {
	inside := in.entering(functionFrame)
	if n.HasToken("async") {
		inside.frame.kind = asyncFrame
	}
	for child := range n.Children() {
		if child.Role() == field.Body {
			c.visit(child, inside)
		} else {
			c.visit(child, in)
		}
	}
	if f := inside.frame; f.kind == asyncFrame && f.yields && f.returnsAny.Exists() {
		c.refuse(f.returnsAny, "'return' with value in async generator")
	}
}

func (c *checker) class(n syntax.Node, in *context) {
	header := in
	if parameters := n.Field(field.TypeParameters); parameters.Exists() {
		header = in.entering(typeFrame)
		c.visit(parameters, header)
	}
	c.visit(n.Field(field.Superclasses), header)
	c.visit(n.Field(field.Body), in.entering(classFrame))
}

func (c *checker) annotation(n syntax.Node, in *context) {
	switch parent := n.Parent(); {
	case n.Child(0).Kind() == kind.Identifier: // as most are, with nothing to check
	case in.frame.isType():
		c.children(n, in)
	case parent.Is(kind.TypeAliasStatement, kind.TypeParameter):
		c.children(n, in.entering(typeFrame))
	default:
		c.children(n, in.entering(annotationFrame))
	}
}

// maxBlocks is the most loops, try statements and with items that CPython nests.
const maxBlocks = 21

// compound visits a loop, with or try statement.
func (c *checker) compound(n syntax.Node, in *context) {
	if n.HasToken("async") {
		c.await(n, in)
	}
	body := *in
	body.blocks += max(1, n.ChildOfKind(kind.WithClause).ChildCount())
	if body.blocks > maxBlocks && in.blocks <= maxBlocks {
		c.refuse(n, "too many statically nested blocks")
	}
	if n.Is(kind.ForStatement, kind.WhileStatement) {
		body.inLoop, body.handlerInLoop = true, false
	}
	for child := range n.Children() {
		switch {
		case child.Role() == field.Body:
			c.visit(child, &body)
		case child.Kind() == kind.ExceptGroupClause:
			handler := body
			handler.inGroupHandler, handler.handlerInLoop = true, true
			c.visit(child, &handler)
		default:
			c.visit(child, in)
		}
	}
}
