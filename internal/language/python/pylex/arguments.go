package pylex

// call is what has been seen of an argument list.
type call struct {
	start             int  // the index of its first token
	takesGenerator    bool // unlike a class's bases
	keywords, mapping bool
}

func (p *parser) arguments(takesGenerator bool) {
	p.advance()
	c, mark := call{start: p.next, takesGenerator: takesGenerator}, len(p.names)
	for more := p.kind != tCloser; more; more = p.accept(tComma) && p.kind != tCloser {
		p.argument(&c)
	}
	p.closer()
	p.checkRepeats(mark, "keyword argument repeated: %s")
}

func (p *parser) argument(c *call) {
	switch start := p.next; {
	case p.accept(tStar):
		if c.mapping {
			p.refuse(start, "iterable argument unpacking follows keyword argument unpacking")
		}
		p.expression()
	case p.accept(tDoubleStar):
		c.mapping = true
		p.expression()
	case p.peek() == tEquals && (p.kind == tName || p.kind.isKeyword()):
		c.keywords = true
		p.uniqueBinding()
		p.advance()
		p.expression()
	default:
		p.positionalArgument(c)
	}
}

func (p *parser) positionalArgument(c *call) {
	start := p.next
	item := p.namedExpression()
	if p.atComprehension() {
		if p.comprehension(item); start != c.start || p.kind == tComma || !c.takesGenerator {
			p.refuse(start, "generator expression must be parenthesized")
		}
	}
	switch {
	case p.kind == tEquals:
		p.refuse(p.next, "a keyword argument's name must be a plain name; perhaps you meant '=='")
	case c.mapping:
		p.refuse(start, "positional argument follows keyword argument unpacking")
	case c.keywords:
		p.refuse(start, "positional argument follows keyword argument")
	}
}
