package pylex

func (p *parser) atom() expr {
	e := p.plain(fLiteral)
	switch p.kind {
	case tName:
		e = e.as(fName).named(p.atWord("__debug__"))
		p.advance()
	case tNumber, tConstant, tEllipsis:
		p.advance()
	case tString, tBytes, tFString, tTString:
		p.strings()
	case tParen:
		return p.group()
	case tBracket:
		return p.list()
	case tBrace:
		p.braces()
	case tNot, tLambda, tYield:
		p.refuse(p.next, "invalid syntax: here a '%s' expression needs parentheses around it", p.shown(p.next))
	default:
		p.expected("an expression")
	}
	return e
}

// strings reads adjacent string literals, with their replacement fields.
func (p *parser) strings() {
	for first := p.kind; p.kind.isString(); {
		if (p.kind == tTString) != (first == tTString) {
			p.refuse(p.next, "cannot mix t-string literals with string or bytes literals")
		} else if (p.kind == tBytes) != (first == tBytes) {
			p.refuse(p.next, "cannot mix bytes and nonbytes literals")
		}
		for p.advance(); p.accept(tField); {
			p.value(p.rightSide())
			p.expect(tFieldEnd, "the end of the replacement field")
		}
	}
}

func (p *parser) group() expr {
	e := p.plain(fSequence)
	switch p.advance(); p.kind {
	case tCloser:
	case tYield:
		e = p.yield()
	default:
		e = p.display()
		p.value(e)
	}
	p.closer()
	return e
}

func (p *parser) list() expr {
	e := p.plain(fSequence)
	if p.advance(); p.kind != tCloser {
		first := p.starNamedExpression()
		if e = p.restOfDisplay(first); e == first {
			e = first.asSequence()
		}
	}
	p.closer()
	return e
}

// display reads the inside of parentheses: one item, several, or a comprehension.
func (p *parser) display() expr { return p.restOfDisplay(p.starNamedExpression()) }

func (p *parser) restOfDisplay(first expr) expr {
	if p.atComprehension() {
		return p.comprehension(first)
	}
	e := p.sequence(first, (*parser).starNamedExpression)
	if p.atComprehension() {
		p.refuse(first.index, "did you forget parentheses around the comprehension's item?")
	}
	return e
}

func (p *parser) braces() {
	switch p.advance(); {
	case p.kind == tCloser:
	case p.kind == tDoubleStar:
		p.dictionaryItems()
	case p.kind == tStar || p.peek() == tWalrus:
		p.display()
	default:
		p.setOrDictionary(p.expression())
	}
	p.closer()
}

func (p *parser) setOrDictionary(first expr) {
	if !p.accept(tColon) {
		p.restOfDisplay(first)
		return
	}
	if p.expression(); p.atComprehension() {
		p.comprehension(first)
	} else if p.accept(tComma) && p.kind != tCloser {
		p.dictionaryItems()
	}
}

func (p *parser) dictionaryItems() {
	for more := true; more; more = p.accept(tComma) && p.kind != tCloser {
		if p.accept(tDoubleStar) {
			p.arithmetic()
			continue
		}
		if p.expression(); !p.accept(tColon) {
			p.refuse(p.next-1, "':' expected after dictionary key")
		}
		p.expression()
	}
}

func (p *parser) atComprehension() bool { return p.kind == tFor || p.kind == tAsync }

// comprehension reads the clauses that follow the item.
func (p *parser) comprehension(item expr) expr {
	if item.form == fStarred {
		p.refuse(item.index, "iterable unpacking cannot be used in comprehension")
	}
	for p.atComprehension() {
		p.accept(tAsync)
		p.expect(tFor, "'for'")
		p.loopTargets()
		for p.disjunction(); p.accept(tIf); {
			p.disjunction()
		}
	}
	return item.as(fComprehension)
}
