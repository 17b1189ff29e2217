package pylex

// rightSide reads what may follow an assignment's '='.
func (p *parser) rightSide() expr {
	if p.kind == tYield {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *parser) yield() expr {
	e := p.plain(fYield)
	if p.advance(); p.accept(tFrom) {
		p.expression()
	} else if p.kind.startsExpression() {
		p.value(p.starExpressions())
	}
	return e
}

func (p *parser) starExpressions() expr {
	return p.sequence(p.starExpression(), (*parser).starExpression)
}

// sequence returns first, or if a comma follows, the tuple of it and further items.
func (p *parser) sequence(first expr, item func(*parser) expr) expr {
	if p.kind != tComma {
		return first
	}
	tuple := first.asSequence()
	for p.accept(tComma) && p.kind.startsExpression() {
		tuple.add(item(p))
	}
	return tuple
}

func (p *parser) starExpression() expr {
	if p.kind == tStar {
		return p.starred((*parser).arithmetic)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() expr {
	if p.kind == tStar {
		return p.starred((*parser).arithmetic)
	}
	return p.namedExpression()
}

func (p *parser) namedExpression() expr {
	if p.kind != tName || p.peek() != tWalrus {
		return p.expression()
	}
	e := p.plain(fNamed)
	p.binding()
	p.advance()
	p.expression()
	return e
}

func (p *parser) expression() expr {
	if p.kind == tLambda {
		return p.nested((*parser).lambda)
	}
	e := p.disjunction()
	if p.kind == tIf {
		p.nested((*parser).conditional)
		return e.as(fOperation)
	}
	return e
}

// nested applies a rule that can recur with no bracket around it.
func (p *parser) nested(rule func(*parser) expr) expr {
	if p.nesting++; p.nesting > maxNesting {
		p.giveUp(int(p.current().start), "the expression is nested too deeply")
		p.expected("less nesting")
	}
	e := rule(p)
	p.nesting--
	return e
}

func (p *parser) lambda() expr {
	e := p.plain(fLambda)
	if p.advance(); p.kind != tFieldEnd {
		p.parameters(tColon)
	}
	if p.kind == tFieldEnd {
		p.refuse(e.index, "a lambda in an f-string or t-string needs parentheses around it")
	}
	p.expect(tColon, "':' after the lambda's parameters")
	p.expression()
	return e
}

func (p *parser) conditional() expr {
	p.advance()
	p.disjunction()
	p.expect(tElse, "'else' to go with the 'if'")
	return p.expression()
}

// disjunction reads operands joined by and and or. With no tree to build,
// precedence matters only where it limits what an operand may be.
func (p *parser) disjunction() expr {
	e := p.comparison()
	for p.accept(tLogical) {
		p.comparison()
		e = e.as(fOperation)
	}
	return e
}

func (p *parser) comparison() expr {
	negated := false
	for p.accept(tNot) {
		negated = true
	}
	e := p.arithmetic()
	if negated {
		e = e.as(fOperation)
	}
	for p.comparisonOperator() {
		p.arithmetic()
		e = e.as(fComparison)
	}
	return e
}

func (p *parser) comparisonOperator() bool {
	switch p.kind {
	case tCompare, tIn:
		p.advance()
	case tIs:
		p.advance()
		p.accept(tNot)
	case tNot:
		p.advance()
		p.expect(tIn, "'in'")
	default:
		return false
	}
	return true
}

func (p *parser) arithmetic() expr {
	e := p.factor()
	for p.kind.isArithmetic() {
		p.advance()
		p.factor()
		e = e.as(fOperation)
	}
	return e
}

func (p *parser) factor() expr {
	if p.kind != tSign && p.kind != tTilde && p.kind != tAwait {
		return p.primary()
	}
	e := p.plain(fOperation)
	for p.accept(tSign) || p.accept(tTilde) {
	}
	p.accept(tAwait)
	p.primary()
	return e
}

func (p *parser) primary() expr {
	stars := len(p.stars)
	e := p.atom()
	for {
		switch p.kind {
		case tDot:
			p.advance()
			e = e.as(fAttribute).named(p.atWord("__debug__"))
			p.expect(tName, "an attribute name")
		case tParen:
			p.arguments(true)
			e = e.as(fCall)
		case tBracket:
			p.subscript()
			e = e.as(fSubscript)
		default:
			return e
		}
		p.stars = p.stars[:stars] // what is called or indexed is no target
	}
}

func (p *parser) subscript() {
	p.advance()
	for more := true; more; more = p.accept(tComma) && p.kind != tCloser {
		switch {
		case p.kind == tStar:
			p.starred((*parser).expression)
		case p.peek() == tWalrus:
			p.namedExpression()
		default:
			p.slice()
		}
	}
	p.closer()
}

func (p *parser) slice() {
	if p.kind != tColon {
		p.expression()
	}
	for range 2 {
		if p.accept(tColon) && p.kind.startsExpression() {
			p.expression()
		}
	}
}
