package pylex

import "strings"

const (
	maxBlocks = 100 // CPython's MAXINDENT
	mixedTabs = "inconsistent use of tabs and spaces in indentation"
)

// block is a run of statements with one indentation.
type block struct {
	indent
	inMatch bool   // it holds the cases of a match statement
	inTry   bool   // last belongs to a try statement
	last    clause // the latest line here, which the next may or must continue
}

// clause is what the lines around a logical line need to know of it.
type clause struct {
	token        // its first word, or the one after async
	opens   bool // it ends in ':', so a block must follow
	starred bool // except*
	// catchesAll is set on a bare except, and on a case that always matches.
	catchesAll bool
}

func (l *lexer) block() *block { return &l.blocks[len(l.blocks)-1] }

func (l *lexer) enterBlock(width indent) {
	if width.columns > l.block().columns {
		l.indentTo(width)
	} else {
		l.dedentTo(width)
	}
}

func (l *lexer) indentTo(width indent) {
	outer := l.block()
	switch {
	case len(l.blocks) == maxBlocks:
		l.giveUp(l.pos, "too many levels of indentation")
	case width.chars <= outer.chars:
		l.fail(l.pos, mixedTabs)
	case !outer.last.opens:
		l.fail(l.pos, "unexpected indent")
	}
	outer.last.opens = false
	l.blocks = append(l.blocks, block{indent: width, inMatch: outer.last.kind == tMatch})
}

func (l *lexer) dedentTo(width indent) {
	kept := len(l.blocks)
	for width.columns < l.blocks[kept-1].columns {
		kept--
	}
	switch outer, last := &l.blocks[kept-1], l.block().last; {
	case width.columns != outer.columns:
		l.fail(l.pos, "unindent does not match any outer indentation level")
	case width.chars != outer.chars:
		l.fail(l.pos, mixedTabs)
	case last.opens:
		l.fail(l.pos, "expected an indented block after '%s' on line %d", l.text(last.token), l.lineOf(int(last.start)))
	}
	for len(l.blocks) > kept {
		l.checkFinished(tEnd, l.pos)
		l.blocks = l.blocks[:len(l.blocks)-1]
	}
}

func (l *lexer) endOfFile() {
	l.pos = len(strings.TrimRight(l.src, " \t\f\n"))
	l.dedentTo(indent{})
	l.checkFinished(tEnd, l.pos)
}

// checkFinished checks that the block's latest line may be followed by next.
func (l *lexer) checkFinished(next kind, offset int) {
	switch last := l.block().last; {
	case last.kind == tTry && next != tExcept && next != tFinally:
		l.fail(offset, "expected 'except' or 'finally' block for the 'try' on line %d", l.lineOf(int(last.start)))
	case last.kind == tAt && next != tAt && next != tDef && next != tClass:
		line := l.lineOf(int(last.start))
		l.fail(offset, "expected a function or class definition after the decorator on line %d", line)
	}
}

// checkOrder checks a line against the one before it in its block.
func (l *lexer) checkOrder(next clause) {
	b, start := l.block(), int(next.start)
	l.checkFinished(next.kind, start)
	switch last := b.last; {
	case !b.accepts(next.kind):
		l.fail(start, "'%s' has no statement to continue: check its indentation and the order of the clauses",
			l.text(next.token))
	case last.catchesAll && next.kind == tCase:
		l.fail(int(last.start), "this case always matches, which makes the remaining patterns unreachable; "+
			"a bare name captures, so compare with a dotted name or a guard")
	case last.catchesAll && next.kind == tExcept:
		l.fail(int(last.start), "default 'except:' must be last")
	case last.kind == tExcept && next.kind == tExcept && last.starred != next.starred:
		l.fail(start, "cannot have both 'except' and 'except*' on the same 'try'")
	}
	if next.kind != tElse {
		b.inTry = next.kind == tTry || next.kind == tExcept
	}
	b.last = next
}

func (b *block) accepts(next kind) bool {
	switch last := b.last.kind; next {
	case tElif:
		return last == tIf || last == tElif
	case tElse:
		return last == tIf || last == tElif || last == tFor || last == tWhile || last == tExcept
	case tExcept:
		return last == tTry || last == tExcept
	case tFinally:
		return b.inTry
	}
	return true
}
