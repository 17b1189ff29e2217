package pyvalid

import "github.com/auditgate/auditgate/internal/syntax"

const leavesGroupHandler = "'break', 'continue' and 'return' cannot appear in an except* block"

func (f *frame) isFunction() bool { return f.kind == functionFrame || f.kind == asyncFrame }
func (f *frame) isType() bool     { return f.kind == annotationFrame || f.kind == typeFrame }

func (c *checker) returnStatement(n syntax.Node, in *context) {
	switch {
	case !in.frame.isFunction():
		c.refuse(n, "'return' outside function")
	case in.inGroupHandler:
		c.refuse(n, leavesGroupHandler)
	case n.Child(0).Exists() && !in.frame.returnsAny.Exists():
		in.frame.returnsAny = n
	}
}

func (c *checker) jump(n syntax.Node, in *context) {
	if in.handlerInLoop {
		c.refuse(n, leavesGroupHandler)
	} else if !in.inLoop {
		c.refuse(n, "'%s' outside loop", n.Text())
	}
}

func (c *checker) yield(n syntax.Node, in *context) {
	switch {
	case in.inComprehension:
		c.refuse(n, "'yield' inside a comprehension or generator expression")
	case in.frame.isType():
		c.refuse(n, "yield expression cannot be used within %s", annotations)
	case !in.frame.isFunction():
		c.refuse(n, "'yield' outside function")
	case in.frame.kind == asyncFrame && n.HasToken("from"):
		c.refuse(n, "'yield from' inside async function")
	}
	in.frame.yields = true
}

const annotations = "an annotation, a type alias or the header of a generic"

// await checks an await, or the async of a for or with.
func (c *checker) await(n syntax.Node, in *context) {
	switch {
	case in.frame.kind == asyncFrame:
	case in.inGenerator: // which becomes an asynchronous one
	case in.frame.kind == moduleFrame:
		if !c.cells {
			c.refuse(n, "'await' or 'async' outside function")
		}
	case in.inComprehension:
		c.refuse(n, "asynchronous comprehension outside of an asynchronous function")
	case in.frame.isType():
		c.refuse(n, "await expression cannot be used within %s", annotations)
	default:
		c.refuse(n, "'await' or 'async' outside async function")
	}
}
