package pylex

// annotation reads an expression that stands for a type.
//
// There the grammar takes name[ for the start of a generic type, and then refuses
// what only an expression may have, as in float[:] or Grid[int][0]. So each such
// name is respelled as a number, which the grammar subscripts like any value.
func (p *parser) annotation() expr {
	first := p.next
	read := p.expression()
	if p.failed() {
		return read
	}
	var generics []token
	plain, inValue := true, 0 // inValue counts the open brackets, from the first that is not square
	for i := first; i < p.next; i++ {
		switch t, next := p.tokens[i], p.tokens[i+1].kind; {
		case t.kind == tParen || t.kind == tBrace || t.kind == tBracket && inValue > 0:
			inValue++
		case inValue > 0:
			if t.kind == tCloser {
				inValue--
			}
		case t.kind == tName && next == tBracket && p.tokens[i-1].kind != tDot:
			generics = append(generics, t)
		case t.kind == tColon:
			plain = false
		case t.kind == tCloser && i+1 < p.next:
			plain = plain && (next == tComma || next == tCloser || p.text(p.tokens[i+1]) == "|")
		}
	}
	for _, name := range generics {
		if !plain {
			p.fill(int(name.start), int(name.end), '1')
		}
	}
	return read
}
