package pylex

// signature is what has been seen of a parameter list.
type signature struct {
	count                       int
	annotated                   bool // a def's, not a lambda's
	slash, star, rest, defaults bool
}

// parameters reads a def's or lambda's parameters, up to the token end.
func (p *parser) parameters(end kind) {
	s, mark := signature{annotated: end == tCloser}, len(p.names)
	for more := p.kind != end; more; more = p.accept(tComma) && p.kind != end {
		switch {
		case s.rest:
			p.refuse(p.next, "parameters cannot follow the var-keyword parameter")
		case p.kind == tSlash:
			p.slash(&s)
		case p.kind == tStar:
			p.starParameter(&s)
		case p.accept(tDoubleStar):
			s.rest = true
			p.variadic(&s, (*parser).annotation)
		default:
			p.plainParameter(&s)
		}
		s.count++
	}
	p.checkRepeats(mark, "duplicate argument '%s' in function definition")
}

func (p *parser) slash(s *signature) {
	switch {
	case s.count == 0:
		p.refuse(p.next, "at least one parameter must precede /")
	case s.slash:
		p.refuse(p.next, "/ may appear only once")
	case s.star:
		p.refuse(p.next, "/ must be ahead of *")
	}
	s.slash = true
	p.advance()
}

func (p *parser) starParameter(s *signature) {
	star := p.next
	if s.star {
		p.refuse(star, "* may appear only once among the parameters")
	}
	s.star = true
	if p.advance(); p.kind == tName {
		p.variadic(s, (*parser).starExpression)
	} else if p.kind != tComma || p.peek() != tName {
		p.refuse(star, "named parameters must follow bare *")
	}
}

func (p *parser) variadic(s *signature, annotation func(*parser) expr) {
	p.uniqueBinding()
	if s.annotated && p.accept(tColon) {
		if p.kind != tStar {
			annotation = (*parser).annotation
		}
		annotation(p)
	}
	if p.kind == tEquals {
		p.refuse(p.next, "a * or ** parameter cannot have a default value")
	}
}

func (p *parser) plainParameter(s *signature) {
	start := p.next
	p.uniqueBinding()
	if s.annotated && p.accept(tColon) {
		p.annotation()
	}
	if p.accept(tEquals) {
		s.defaults = true
		p.expression()
	} else if s.defaults && !s.star {
		p.refuse(start, "parameter without a default follows parameter with a default")
	}
}

// typeParameters reads the bracketed list after a definition's name, if there is one.
func (p *parser) typeParameters() {
	if !p.accept(tBracket) {
		return
	}
	mark, defaults := len(p.names), false
	for more := true; more; more = p.accept(tComma) && p.kind != tCloser {
		start := p.next
		if p.typeParameter() {
			defaults = true
		} else if defaults {
			p.refuse(start, "non-default type parameter follows default type parameter")
		}
	}
	p.closer()
	p.checkRepeats(mark, "duplicate type parameter '%s'")
}

func (p *parser) typeParameter() (hasDefault bool) {
	variadic := p.accept(tStar)
	starred := variadic || p.accept(tDoubleStar)
	if p.atWord("__classdict__") {
		p.refuse(p.next, "reserved name '__classdict__' cannot be used for type parameter")
	}
	p.uniqueBinding()
	if starred && p.kind == tColon {
		p.refuse(p.next, "a * or ** type parameter cannot have a bound or constraints")
	}
	if p.accept(tColon) {
		p.annotation()
	}
	if p.kind != tEquals {
		return false
	}
	p.respell(p.next, ':') // the grammar lacks defaults, so each becomes a further bound
	if p.advance(); variadic {
		p.starExpression()
	} else {
		p.annotation()
	}
	return true
}
