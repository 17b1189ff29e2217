package pylex

import (
	"fmt"
	"strings"
)

// maxNesting bounds recursion. CPython's parser gives up sooner.
const maxNesting = 6000

// parser checks the tokens of one logical line against Python's grammar.
//
// On a fault it skips to the line's last token, tEnd, which no rule accepts.
// So every rule then returns by itself, and none has to pass an error up.
type parser struct {
	*lexer
	next    int  // the index of the current token
	kind    kind // its kind
	fault   Error
	nesting int

	names []name // a stack of the names to be checked for repeats
	stars []int  // the indexes of respelled stars, which may yet turn out to be in a target
}

// parse checks the line and reports its first fault.
func (p *parser) parse() clause {
	p.rewind(0)
	c := p.statementLine()
	if p.failed() {
		p.fail(p.fault.Offset, "%s", p.fault.Message)
	}
	return c
}

// rewind goes back to a token, to try another reading of what follows.
func (p *parser) rewind(index int) {
	p.next, p.kind, p.fault = index, p.tokens[index].kind, Error{}
	p.names, p.stars = p.names[:0], p.stars[:0]
}

func (p *parser) failed() bool { return p.fault.Message != "" }

func (p *parser) current() token { return p.tokens[p.next] }

func (p *parser) peek() kind { return p.tokens[min(p.next+1, len(p.tokens)-1)].kind }

func (p *parser) advance() {
	if p.kind != tEnd {
		p.next++
		p.kind = p.tokens[p.next].kind
	}
}

func (p *parser) accept(k kind) bool {
	if p.kind != k {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(k kind, what string) {
	if !p.accept(k) {
		p.expected(what)
	}
}

// refuse records a fault at the token with the given index.
func (p *parser) refuse(index int, format string, args ...any) {
	if !p.failed() {
		p.fault = Error{int(p.tokens[index].start), fmt.Sprintf(format, args...)}
	}
	p.next, p.kind = len(p.tokens)-1, tEnd
}

func (p *parser) expected(what string) {
	switch {
	case p.failed():
	case p.next == 0:
		p.refuse(0, "invalid syntax: a statement cannot start with '%s'", p.shown(0))
	case p.kind == tEnd || p.kind == tFieldEnd:
		p.refuse(p.next, "invalid syntax: expected %s after '%s'", what, p.shown(p.next-1))
	case p.kind.isKeyword():
		p.refuse(p.next, "invalid syntax: expected %s, found the keyword '%s'", what, p.shown(p.next))
	default:
		p.refuse(p.next, "invalid syntax: expected %s, found '%s'", what, p.shown(p.next))
	}
}

// shown is a token's text, cut to fit a message.
func (p *parser) shown(index int) string {
	if p.tokens[index].kind == tFieldEnd {
		return "}"
	}
	line, _, _ := strings.Cut(p.text(p.tokens[index]), "\n")
	return fmt.Sprintf("%.40s", line)
}

// closer reads the bracket that ends a list of items. The lexer has paired it.
func (p *parser) closer() {
	switch {
	case p.accept(tCloser):
	case p.kind.startsExpression():
		p.refuse(p.next-1, "invalid syntax before '%s': perhaps you forgot a comma", p.shown(p.next))
	default:
		p.endOfExpression("a comma or a closing bracket")
	}
}

// endOfExpression explains a token that cannot follow the expression before it.
func (p *parser) endOfExpression(what string) {
	switch p.kind {
	case tEquals:
		p.refuse(p.next, "invalid syntax: maybe you meant '==' or ':=' instead of '='")
	case tWalrus:
		p.refuse(p.next, "invalid syntax: ':=' needs a plain name on its left, and here parentheses around it")
	default:
		p.expected(what)
	}
}

// respell changes a token's first byte for tree-sitter.
func (p *parser) respell(index int, with byte) {
	if t := p.tokens[index]; t.start < t.end {
		p.Text[t.start] = with
	}
}

// atWord reports whether the current token is the name word.
func (p *parser) atWord(word string) bool { return p.kind == tName && p.text(p.current()) == word }
