package pylex

// operator returns the kind and length of the operator at the current position.
func (l *lexer) operator(c byte) (kind, int) {
	next := l.at(l.pos + 1)
	switch c {
	case '=':
		return l.equals(next)
	case ':':
		if next == '=' {
			return tWalrus, 2
		}
		return tColon, 1
	case ';':
		return tSemicolon, 1
	case '~':
		return tTilde, 1
	case '+', '-':
		if c == '-' && next == '>' {
			return tArrow, 2
		}
		return l.orAugmented(tSign, 1)
	case '*':
		if next == c {
			return l.orAugmented(tDoubleStar, 2)
		}
		return l.orAugmented(tStar, 1)
	case '/':
		if next == c {
			return l.orAugmented(tBinary, 2)
		}
		return l.orAugmented(tSlash, 1)
	case '<', '>':
		return l.angle(c, next)
	case '&', '|':
		return l.bitwise(c, next)
	case '@':
		return l.orAugmented(tAt, 1)
	case '%', '^':
		return l.orAugmented(tBinary, 1)
	case '!':
		return l.bang(next)
	}
	l.invalidCharacter(l.pos, rune(c))
	return tBinary, 1
}

func (l *lexer) orAugmented(k kind, length int) (kind, int) {
	if l.at(l.pos+length) == '=' {
		return tAugmented, length + 1
	}
	return k, length
}

func (l *lexer) equals(next byte) (kind, int) {
	switch {
	case next == '>':
		return l.foreign(2, "'>=' or a lambda")
	case next != '=':
		return tEquals, 1
	case l.at(l.pos+2) == '=':
		return l.foreign(3, "'=='")
	}
	return tCompare, 2
}

func (l *lexer) angle(c, next byte) (kind, int) {
	switch {
	case next == c:
		return l.orAugmented(tBinary, 2)
	case next == '=':
		return tCompare, 2
	case c == '<' && next == '>':
		return l.foreign(2, "'!='")
	}
	return tCompare, 1
}

func (l *lexer) bitwise(c, next byte) (kind, int) {
	switch {
	case c == '&' && next == c:
		return l.foreign(2, "'and'")
	case next == c:
		return l.foreign(2, "'or'")
	case c == '|':
		return l.orAugmented(tPipe, 1)
	}
	return l.orAugmented(tBinary, 1)
}

func (l *lexer) bang(next byte) (kind, int) {
	switch {
	case next != '=':
		return l.foreign(1, "'not'")
	case l.at(l.pos+2) == '=':
		return l.foreign(3, "'!='")
	}
	return tCompare, 2
}

// foreign reports an operator from another language.
func (l *lexer) foreign(length int, instead string) (kind, int) {
	l.fail(l.pos, "invalid syntax: Python has no '%s' operator; write %s", l.src[l.pos:l.pos+length], instead)
	return tBinary, length
}
