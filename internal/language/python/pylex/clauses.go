package pylex

// statementLine reads a whole line: a clause with what follows its colon, a
// decorator, or simple statements.
func (p *parser) statementLine() clause {
	c := clause{token: p.current()}
	switch {
	case p.block().inMatch:
		p.caseHeader(&c)
	case p.kind >= tIf:
		p.header(&c)
	case p.accept(tAt):
		if p.namedExpression(); p.kind != tEnd {
			p.endOfExpression("the end of the decorator's line")
		}
		return c
	case p.atWord("match") && p.matchHeader():
		c.kind, c.opens = tMatch, true
		return c
	default:
		p.simpleStatements()
		return c
	}
	if !p.accept(tColon) {
		p.endOfExpression("':'")
	}
	if c.opens = p.kind == tEnd; !c.opens {
		p.simpleStatements()
	}
	return c
}

// header reads a clause up to its colon.
func (p *parser) header(c *clause) {
	if p.accept(tAsync) {
		if c.token = p.current(); p.kind != tDef && p.kind != tFor && p.kind != tWith {
			p.expected("'def', 'for' or 'with'")
		}
	}
	p.advance()
	switch c.kind {
	case tIf, tElif, tWhile:
		p.namedExpression()
	case tElse:
		if p.kind == tIf {
			p.refuse(p.next, "invalid syntax: write 'elif' instead of 'else if'")
		}
	case tFor:
		p.loopTargets()
		p.value(p.starExpressions())
	case tExcept:
		p.except(c)
	case tWith:
		p.with()
	case tDef:
		p.function()
	case tClass:
		p.binding()
		if p.typeParameters(); p.kind == tParen {
			p.arguments(false)
		}
	}
}

func (p *parser) except(c *clause) {
	if c.starred = p.kind == tStar; c.starred {
		// The grammar's token is `except*`, with no blank inside.
		p.respell(p.next, ' ')
		p.Text[c.end] = '*'
		p.advance()
	} else if c.catchesAll = p.kind == tColon || p.kind == tEnd; c.catchesAll {
		return
	}
	if p.expression(); p.accept(tAs) {
		p.binding()
		return
	}
	// The grammar lacks `except A, B, C:`, and reads `except A, B:` as Python 2 did.
	for comma := p.next; p.accept(tComma); comma = p.next {
		if p.respell(comma, ' '); p.kind != tColon {
			p.respell(comma, '|')
			p.expression()
		}
	}
	if p.kind == tAs {
		p.refuse(p.next, "multiple exception types must be parenthesized when using 'as'")
	}
}

// with tries the parentheses as a list of items first, then as part of an expression.
func (p *parser) with() {
	start := p.next
	if !p.accept(tParen) {
		p.withItems(false)
		return
	}
	p.withItems(true)
	if p.closer(); p.kind == tColon {
		return
	}
	asList := p.fault
	p.rewind(start)
	if p.withItems(false); p.failed() && asList.Offset > p.fault.Offset {
		p.fault = asList
	}
}

func (p *parser) withItems(enclosed bool) {
	for more := true; more; more = p.accept(tComma) && (!enclosed || p.kind != tCloser) {
		if p.expression(); p.accept(tAs) {
			mark := len(p.stars)
			p.assign(p.target(), mark)
		}
	}
}

func (p *parser) function() {
	p.binding()
	p.typeParameters()
	p.expect(tParen, "'('")
	p.parameters(tCloser)
	p.closer()
	if p.accept(tArrow) {
		p.annotation()
	}
}

// matchHeader reads a line that starts with the word match, if that is the keyword.
func (p *parser) matchHeader() bool {
	// No statement that uses match as a name ends in a colon or has a second name next.
	if next := p.peek(); p.tokens[len(p.tokens)-2].kind != tColon && next != tName {
		return false
	}
	p.respell(0, 'm')
	p.advance()
	p.value(p.sequence(p.starNamedExpression(), (*parser).starNamedExpression))
	if !p.accept(tColon) {
		p.endOfExpression("':'")
	} else if p.kind != tEnd {
		p.expected("the cases on lines of their own")
	}
	return true
}

func (p *parser) caseHeader(c *clause) {
	if !p.atWord("case") {
		p.refuse(0, "invalid syntax: expected 'case' in a 'match' block")
		return
	}
	p.respell(0, 'c')
	p.advance()
	c.kind, c.catchesAll = tCase, p.patterns()
	if p.accept(tIf) {
		c.catchesAll = false
		p.namedExpression()
	}
}
