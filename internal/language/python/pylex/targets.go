package pylex

// form is the outermost shape of an expression.
type form uint8

// The forms before fCall can be assigned to.
const (
	fName form = iota
	fAttribute
	fSubscript
	fSequence // a tuple or list
	fStarred
	fCall
	fLiteral
	fOperation
	fComparison
	fLambda
	fNamed
	fYield
	fComprehension
	fDebug    // __debug__
	fTwoStars // a sequence with several starred items
)

func (f form) String() string {
	return [...]string{
		"a name", "an attribute", "a subscript", "a tuple or list", "a starred expression", "a function call",
		"a literal", "an expression", "a comparison", "a lambda", "a named expression", "a yield expression",
		"a comprehension", "__debug__", "several starred expressions at once",
	}[f]
}

// expr is as much of an expression as it takes to judge it as a target, which
// is known only once the '=' after it has been seen.
type expr struct {
	index int // of the token to blame
	form  form
	// worst is the expression's own form, or that of the first part that cannot be assigned to.
	worst form
	stars starring
}

// starring says where a sequence holds starred items.
type starring uint8

const (
	starsInside starring = 1 << iota // at any depth
	starredItem                      // among its own items
)

// plain starts an expression at the current token.
func (p *parser) plain(f form) expr { return expr{index: p.next}.as(f) }

func (e expr) as(f form) expr { return expr{index: e.index, form: f, worst: f} }

func (e expr) named(debug bool) expr {
	if debug {
		e.worst = fDebug
	}
	return e
}

func (e expr) assignable() bool { return e.worst < fCall }

// asSequence returns the sequence whose first item is e.
func (e expr) asSequence() expr {
	sequence := e.as(fSequence)
	sequence.add(e)
	return sequence
}

func (e *expr) add(item expr) {
	switch {
	case !e.assignable():
	case !item.assignable():
		e.index, e.worst = item.index, item.worst
	case item.form == fStarred && e.stars&starredItem != 0:
		e.index, e.worst = item.index, fTwoStars
	}
	e.stars |= item.stars & starsInside
	if item.form == fStarred {
		e.stars |= starredItem
	}
}

// starred reads a '*' and its operand, outside an argument list.
func (p *parser) starred(operand func(*parser) expr) expr {
	star := p.next
	p.advance()
	first := p.kind
	e := operand(p)
	// Here the grammar lacks `*(a)`, and reads `*f(x)` as a call of `*f`. It gets a '~' right.
	if first == tNot || first == tLambda {
		p.respell(star, ' ')
	} else if first != tName || p.next > star+2 {
		p.respell(star, '~')
		p.stars = append(p.stars, star)
	}
	return expr{index: star, form: fStarred, worst: e.worst, stars: starsInside}
}

// value checks an expression that stands alone.
func (p *parser) value(e expr) {
	if e.form == fStarred {
		p.refuse(e.index, "can't use starred expression here")
	}
}

// target reads a target that a keyword such as in may follow.
func (p *parser) target() expr {
	if p.kind == tStar {
		return p.starred((*parser).arithmetic)
	}
	return p.arithmetic()
}

// loopTargets reads from after a for to after its in.
func (p *parser) loopTargets() {
	mark := len(p.stars)
	p.assign(p.sequence(p.target(), (*parser).target), mark)
	p.expect(tIn, "'in'")
}

// assign checks a target, and spells the stars that were read since mark as a target's.
func (p *parser) assign(target expr, mark int) {
	switch {
	case !target.assignable() && p.kind == tEquals && target.form != fSequence && target.worst != fDebug:
		p.refuse(target.index, "cannot assign to %s here; maybe you meant '==' instead of '='", target.worst)
	case !target.assignable():
		p.refuse(target.index, "cannot assign to %s", target.worst)
	case target.form == fStarred:
		p.refuse(target.index, "starred assignment target must be in a list or tuple")
	}
	for _, star := range p.stars[mark:] {
		// The grammar lacks `*(a)`. Its bracket takes the star's place, where a blank could pass for indentation.
		if next := p.text(p.tokens[star+1]); next == "(" || next == "[" || next == "{" {
			p.respell(star, next[0])
			p.respell(star+1, ' ')
		} else {
			p.respell(star, '*')
		}
	}
	p.stars = p.stars[:mark]
}

func (p *parser) singleTarget(target expr, of string) {
	if target.form >= fSequence {
		p.refuse(target.index, "%s cannot be the target of %s", target.form, of)
	} else if !target.assignable() {
		p.refuse(target.index, "cannot assign to %s", target.worst)
	}
}

func (p *parser) deletion() {
	if target := p.starExpressions(); target.stars != 0 {
		p.refuse(target.index, "cannot delete %s", fStarred)
	} else if !target.assignable() {
		p.refuse(target.index, "cannot delete %s", target.worst)
	}
}
