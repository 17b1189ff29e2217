package python

import (
	"bytes"

	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
	"github.com/auditgate/auditgate/internal/words"
)

// A line that is new is mostly made of parts that are not. An operand is a name or a literal with the attributes,
// calls and subscripts that follow it. The grammar reads it as it would a name in its place, and just as it does on
// a line of its own. So `if x.x(0) > x[0]:` is the outline `if x > x:` with the operands `x.x(0)` and `x[0]`.

// operandsOf appends a line's operands, each with its start in the line. It finds none where a name might be read
// in another way than a longer operand: in definitions, imports, annotations and patterns.
func operandsOf(l line, found []line) []line {
	switch keywordOf(l.key) {
	case "def", "async", "class", "import", "from", "type", "match":
		return found
	}
	if l.isCase() || holdsOddString(l.key) {
		return found
	}
	text, before, depth, previous := l.key, len(found), 0, byte(0)
	for at := 0; at < len(text); {
		end := at + 1
		switch c := text[at]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth == 0 && (c == ';' || c == ':' && end < len(text)):
			return found[:before]
		case isQuote(c) || words.IsWordByte(c):
			// The grammar may give a star to the first name of an operand.
			if end = atomEnd(text, at); previous == '.' || previous == '*' || !startsOperand(text[at:end]) {
				break
			}
			end = operandEnd(text, at, end)
			touchesWord := end < len(text) && words.IsWordByte(text[end]) // the outline of `x()or(x)` is not `xor(x)`
			if key := text[at:end]; len(key) < len(text) && string(key) != "x" && !touchesWord {
				found = append(found, line{key: key, start: uint32(at)})
			}
		}
		if at = end; text[end-1] != ' ' {
			previous = text[end-1]
		}
	}
	return found
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// holdsOddString finds an f-string, after which the line is not abridged, or a keyword that touches a string.
func holdsOddString(text []byte) bool {
	for at := 0; at < len(text); at++ {
		if !isQuote(text[at]) {
			continue
		}
		end := stringEnd(text, at)
		prefixed := bytes.TrimRight(text[:at], "rRbBuU")
		if len(prefixed) > 0 && words.IsWordByte(prefixed[len(prefixed)-1]) ||
			end < len(text) && words.IsWordByte(text[end]) {
			return true
		}
		at = end - 1
	}
	return false
}

// stringEnd goes past the quotes at an offset and the abridged bodies between them.
func stringEnd(text []byte, at int) int {
	for at < len(text) && (isQuote(text[at]) || text[at] == '_') {
		at++
	}
	return at
}

// atomEnd returns the end of the word, number or run of strings at an offset.
func atomEnd(text []byte, at int) int {
	end := wordEnd(text, at)
	if end == len(text) || !isQuote(text[end]) {
		return end
	}
	for quote := end; quote < len(text) && isQuote(text[quote]); quote = wordEnd(text, min(end+1, len(text))) {
		if end = stringEnd(text, quote); end == len(text) || text[end] != ' ' {
			break
		}
	}
	return end
}

func wordEnd(text []byte, at int) int {
	number := at < len(text) && '0' <= text[at] && text[at] <= '9'
	for at < len(text) && (words.IsWordByte(text[at]) ||
		number && (text[at] == '.' || text[at-1]|0x20 == 'e' && (text[at] == '-' || text[at] == '+'))) {
		at++
	}
	return at
}

func startsOperand(atom []byte) bool {
	switch string(atom) {
	case "x", "0", "None", "True", "False":
		return true
	}
	return isQuote(atom[len(atom)-1])
}

// operandEnd goes on from an atom's end. Of an operand that is the whole line, it leaves the last step to the outline.
func operandEnd(text []byte, start, end int) int {
	for end < len(text) {
		next := end
		switch text[end] {
		case '.':
			next = wordEnd(text, end+1)
		case '(', '[':
			next = bracketsEnd(text, end)
		}
		if next <= end+1 || start == 0 && next == len(text) {
			break
		}
		end = next
	}
	return end
}

func bracketsEnd(text []byte, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return at
}

// outlineOf returns the line with a name in place of each operand.
func outlineOf(l line, operands []line) line {
	key, at := make([]byte, 0, len(l.key)), 0
	for _, operand := range operands {
		key, at = append(append(key, l.key[at:operand.start]...), 'x'), int(operand.start)+len(operand.key)
	}
	return line{key: append(key, l.key[at:]...)}
}

// filled returns the outline's phrase with the operands' nodes in place of their names, unless it lacks a name.
func filled(outline *phrase, operands []line) (_ phrase, ok bool) {
	count := len(outline.nodes)
	for _, operand := range operands {
		if operand.phrase.nodes[0].Kind != kind.ExpressionStatement {
			return phrase{}, false
		}
		count += len(operand.phrase.nodes) - 2 // its statement and its name go
	}
	// The nodes count from 1, so that a parent of 0 lies outside the line. A shift may wrap, and so move back.
	nodes := make([]treesitter.Node, 1, 1+count)
	shift, byteShift, parent := 1-outline.index, -outline.offset, uint32(0)
	for _, n := range outline.nodes {
		for parent != 0 && int(nodes[parent].After) <= len(nodes) {
			parent = nodes[parent].Parent
		}
		n.Start, n.End, n.Parent, n.After = n.Start+byteShift, n.End+byteShift, parent, n.After+shift
		if len(operands) == 0 || n.Start != operands[0].start || n.Kind != kind.Identifier {
			parent, nodes = uint32(len(nodes)), append(nodes, n)
			continue
		}
		nodes = appendOperand(nodes, operands[0].phrase, n)
		more, moreBytes := uint32(len(nodes))-n.After, uint32(len(operands[0].key)-1)
		for up := parent; up != 0; up = nodes[up].Parent {
			nodes[up].After += more
			nodes[up].End += moreBytes
		}
		shift, byteShift, operands = shift+more, byteShift+moreBytes, operands[1:]
	}
	return phrase{nodes: nodes[1:], index: 1}, len(operands) == 0
}

// appendOperand adds the expression in an operand's statement, in the place of a name.
func appendOperand(nodes []treesitter.Node, operand *phrase, name treesitter.Node) []treesitter.Node {
	first := len(nodes)
	shift, byteShift := uint32(first)-(operand.index+1), name.Start-operand.offset
	nodes = append(nodes, operand.nodes[1:]...)
	for i := first; i < len(nodes); i++ {
		n := &nodes[i]
		n.Start, n.End, n.Parent, n.After = n.Start+byteShift, n.End+byteShift, n.Parent+shift, n.After+shift
	}
	nodes[first].Parent, nodes[first].Field = name.Parent, name.Field
	return nodes
}
