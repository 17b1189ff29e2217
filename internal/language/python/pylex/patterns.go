package pylex

import (
	"slices"
	"strconv"
	"strings"
)

// Each rule here reports whether its pattern always matches, and keeps the
// names that it captures in parser.names.

// patterns reads what follows the word case.
func (p *parser) patterns() (always bool) {
	always = p.patternSequence(tColon)
	p.checkRepeats(0, "multiple assignments to name '%s' in pattern")
	return always
}

// patternSequence reads patterns up to the token end. With no comma and no
// square brackets, it is one pattern and no sequence.
func (p *parser) patternSequence(end kind) (always bool) {
	start, stars := p.next, 0
	isSequence := p.tokens[start-1].kind == tBracket
	for more := true; more; {
		if p.accept(tStar) {
			stars++
			p.capture()
		} else {
			always = p.pattern()
		}
		more = p.accept(tComma)
		isSequence = isSequence || more
		more = more && p.kind != end && p.kind != tIf
	}
	if stars > 1 {
		p.refuse(start, "multiple starred names in sequence pattern")
	} else if stars == 1 && !isSequence {
		p.refuse(start, "a starred pattern must be in a sequence pattern")
	}
	return always && !isSequence
}

func (p *parser) capture() {
	if p.atWord("_") {
		p.advance()
	} else {
		p.uniqueBinding()
	}
}

func (p *parser) namedCapture() {
	if p.atWord("_") {
		p.refuse(p.next, "cannot use '_' as a target")
	}
	p.uniqueBinding()
}

func (p *parser) pattern() (always bool) {
	mark, start := len(p.names), p.next
	always = p.closedPattern()
	for p.kind == tPipe {
		if always {
			p.refuse(start, "a pattern that always matches makes the remaining alternatives unreachable")
		}
		p.advance()
		always = p.alternative(mark)
	}
	if p.accept(tAs) {
		p.namedCapture()
	}
	return always
}

// alternative reads a pattern that must capture the names kept since mark.
func (p *parser) alternative(mark int) (always bool) {
	start, first := p.next, p.sortedNames(mark)
	always = p.closedPattern()
	same := func(a, b name) bool { return a.spelling == b.spelling }
	if !slices.EqualFunc(first, p.sortedNames(mark+len(first)), same) {
		p.refuse(start, "alternative patterns bind different names")
	}
	p.names = p.names[:mark+len(first)]
	return always
}

func (p *parser) closedPattern() (always bool) {
	switch next := p.peek(); {
	case p.kind == tName && next != tDot && next != tParen, p.atWord("_"):
		p.capture()
		return true
	case p.kind == tName:
		if p.dottedName(); p.accept(tParen) {
			p.classPattern()
		}
	case p.accept(tParen) || p.accept(tBracket):
		always = p.kind != tCloser && p.patternSequence(tCloser)
		p.closer()
	case p.accept(tBrace):
		p.mappingPattern()
	default:
		p.literalPattern()
	}
	return always
}

func (p *parser) classPattern() {
	var attributes []name
	for more := p.kind != tCloser; more; more = p.accept(tComma) && p.kind != tCloser {
		if p.kind == tName && p.peek() == tEquals {
			attributes = append(attributes, name{p.spelling(p.current()), p.next})
			p.binding()
			p.advance()
		} else if len(attributes) > 0 {
			p.refuse(p.next, "positional patterns follow keyword patterns")
		}
		p.pattern()
	}
	p.closer()
	p.checkDistinct(attributes, "attribute name repeated in class pattern: %s")
}

func (p *parser) checkDistinct(names []name, format string) {
	mark := len(p.names)
	p.names = append(p.names, names...)
	p.checkRepeats(mark, format)
}

func (p *parser) mappingPattern() {
	var keys []name
	for more := p.kind != tCloser; more; more = p.accept(tComma) && p.kind != tCloser {
		if p.accept(tDoubleStar) {
			p.namedCapture()
			p.accept(tComma)
			break
		}
		if start := p.next; p.kind == tName && p.peek() == tDot {
			p.dottedName()
		} else if p.literalPattern(); !p.failed() {
			keys = append(keys, name{p.literalValue(start), start})
		}
		p.expect(tColon, "':'")
		p.pattern()
	}
	p.closer()
	p.checkDistinct(keys, "mapping pattern checks duplicate key (%.40s)")
}

func (p *parser) literalPattern() {
	start := p.next
	switch {
	case p.accept(tConstant):
	case p.kind.isString():
		p.strings()
		hasFields := func(t token) bool { return t.kind == tFString || t.kind == tTString }
		if slices.ContainsFunc(p.tokens[start:p.next], hasFields) {
			p.refuse(start, "patterns may only match literals and attribute lookups")
		}
	default:
		p.numberPattern()
	}
}

func (p *parser) numberPattern() {
	start := p.next
	if p.text(p.current()) == "-" {
		p.advance()
	}
	first := p.current()
	if p.expect(tNumber, "a pattern"); !p.accept(tSign) {
		return
	}
	second := p.current()
	if p.expect(tNumber, "an imaginary number"); !p.failed() && (p.isImaginary(first) || !p.isImaginary(second)) {
		p.refuse(start, "a complex literal is a real number and then an imaginary one")
	}
}

func (p *parser) isImaginary(number token) bool { return p.src[number.end-1]|0x20 == 'j' }

// literalValue spells the literal just read so that equal spellings mean equal
// values. It unifies the usual ways to write one value, not all of them.
func (p *parser) literalValue(start int) string {
	text := p.src[p.tokens[start].start:p.tokens[p.next-1].end]
	switch text {
	case "False":
		return "0"
	case "True":
		return "1"
	}
	if number, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 0, 64); err == nil {
		return strconv.FormatInt(number, 10)
	}
	if strings.Count(text, "'") == 2 && !strings.Contains(text, `"`) {
		return strings.ReplaceAll(text, "'", `"`)
	}
	return text
}
