package pylex

// simpleStatements reads statements joined by semicolons, to the end of the line.
func (p *parser) simpleStatements() {
	for p.simpleStatement(); p.accept(tSemicolon) && p.kind != tEnd; {
		p.simpleStatement()
	}
	if p.kind != tEnd {
		p.endOfExpression("the end of the statement")
	}
}

func (p *parser) simpleStatement() {
	switch k := p.kind; {
	case p.accept(tAlone):
	case p.accept(tReturn):
		if p.kind.startsExpression() {
			p.value(p.starExpressions())
		}
	case p.accept(tRaise):
		p.raise()
	case p.accept(tAssert):
		if p.expression(); p.accept(tComma) {
			p.expression()
		}
	case p.accept(tDel):
		p.deletion()
	case p.accept(tDeclare):
		for p.expect(tName, "a name"); p.accept(tComma); {
			p.expect(tName, "a name")
		}
	case p.accept(tImport):
		p.importModules()
	case p.accept(tFrom):
		p.importFrom()
	case k >= tIf:
		p.refuse(p.next, "invalid syntax: '%s' must start a line of its own", p.shown(p.next))
	case p.peek() == tName && p.atWord("type"):
		p.typeAlias()
	default:
		p.expressionStatement()
	}
}

func (p *parser) raise() {
	if !p.kind.startsExpression() {
		return
	}
	if p.expression(); p.accept(tFrom) {
		p.expression()
	}
}

func (p *parser) importModules() {
	for more := true; more; more = p.accept(tComma) {
		first := p.next
		p.dottedName()
		p.alias(first)
	}
	if p.kind == tFrom {
		p.refuse(p.next, "invalid syntax: write 'from ... import ...' instead of 'import ... from ...'")
	}
}

func (p *parser) dottedName() {
	for p.expect(tName, "a name"); p.accept(tDot); {
		p.expect(tName, "a name")
	}
}

// alias reads what may follow an imported name.
func (p *parser) alias(imported int) {
	if p.accept(tAs) {
		p.binding()
	} else if p.text(p.tokens[imported]) == "__debug__" {
		p.refuse(imported, "cannot assign to __debug__")
	}
}

func (p *parser) importFrom() {
	relative, future := false, p.atWord("__future__") && p.peek() == tImport
	for p.accept(tDot) || p.accept(tEllipsis) {
		relative = true
	}
	if !relative || p.kind != tImport {
		p.dottedName()
	}
	p.expect(tImport, "'import'")
	if future && p.kind == tStar {
		p.refuse(p.next, "future feature * is not defined")
	}
	if p.accept(tStar) {
		return
	}
	enclosed := p.accept(tParen)
	for more := true; more; more = p.accept(tComma) && (!enclosed || p.kind != tCloser) {
		first := p.next
		p.expect(tName, "a name to import")
		p.alias(first)
	}
	if enclosed {
		p.closer()
	}
}

func (p *parser) typeAlias() {
	p.respell(p.next, 't')
	p.advance()
	p.binding()
	p.typeParameters()
	p.expect(tEquals, "'='")
	p.annotation()
}

func (p *parser) expressionStatement() {
	p.stars = p.stars[:0]
	left := p.rightSide()
	switch p.kind {
	case tEquals:
		for p.kind == tEquals {
			p.assign(left, 0)
			p.advance()
			left = p.rightSide()
		}
		p.value(left)
	case tAugmented:
		p.singleTarget(left, "an augmented assignment")
		p.advance()
		p.value(p.rightSide())
	case tColon:
		p.annotatedAssignment(left)
	default:
		p.value(left)
		p.checkPython2(left)
	}
}

func (p *parser) annotatedAssignment(left expr) {
	if p.peek() == tEnd {
		p.refuse(p.next, "invalid syntax: the line ends in ':' "+
			"but does not start with a keyword such as 'if', 'for' or 'def'")
	}
	p.singleTarget(left, "an annotation")
	p.advance()
	if p.annotation(); p.accept(tEquals) {
		p.value(p.rightSide())
	}
}

func (p *parser) checkPython2(left expr) {
	if left.form != fName || !p.kind.startsExpression() {
		return
	}
	if word := p.text(p.tokens[left.index]); word == "print" || word == "exec" {
		p.refuse(left.index, "missing parentheses in call to '%[1]s': write %[1]s(...)", word)
	}
}
