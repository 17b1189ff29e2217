package python

import (
	"bytes"
	"slices"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
	"github.com/auditgate/auditgate/internal/words"
)

const (
	// A longer line seldom comes again.
	longestPhrase = 48
	mostPhrases   = 4096
)

// phrasebook keeps the nodes that tree-sitter gave for lines of abridged Python. With its names gone,
// about every other line has been seen before, and the parser is given a stand-in for it.
type phrasebook struct {
	mu     sync.RWMutex
	byLine map[string]*subtree
}

var phrases phrasebook

// standIn is the least that can take a phrase's place.
type standIn struct {
	text  string
	nodes uint32
}

var (
	forStatement  = &standIn{"pass", 2}
	forCondition  = &standIn{"x", 1}
	forParameters = &standIn{"()", 3}
)

// phrase is the part of a line that is one subtree, whatever lines are around it.
type phrase struct {
	line       []byte
	start, end uint32
	standIn    *standIn
	// follows is set for a repeated statement that shares the stand-in of the one on the line before.
	follows bool
	// subtree is shared by the phrases of equal lines. It is empty until the first of them is parsed.
	subtree *subtree
}

// subtree is a phrase's nodes, with offsets and indexes that count from its start.
type subtree []treesitter.Node

// parse gives the tree that the grammar gives for the text.
func (b *phrasebook) parse(text []byte, limits treesitter.Limits) (treesitter.Tree, error) {
	repeated, fresh := b.lookUp(text)
	if len(repeated) > 0 {
		if tree, ok := b.parseShortened(text, repeated, fresh, limits); ok {
			return tree, nil
		}
	}
	return grammar.Parse(text, limits)
}

// parseShortened parses the text with stand-ins for the phrases that come again, then puts their nodes in.
func (b *phrasebook) parseShortened(
	text []byte, repeated, fresh []phrase, limits treesitter.Limits,
) (treesitter.Tree, bool) {
	short := shorten(text, repeated)
	tree, err := grammar.Parse(short.Text, limits)
	if err != nil || tree.Nodes[0].Flags&treesitter.HasError != 0 {
		return tree, false
	}
	b.learn(fresh, short.Placed(tree.Nodes))
	tree.Nodes = spellOut(repeated, tree.Nodes)
	return tree, tree.Nodes != nil
}

func (b *phrasebook) lookUp(text []byte) (repeated, fresh []phrase) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	repeated = make([]phrase, 0, bytes.Count(text, []byte("\n")))
	here := map[string]*subtree{}
	at, runIndent := 0, -1
	for whole := range bytes.Lines(text) {
		line := bytes.TrimLeft(whole, " ")
		indent := len(whole) - len(line)
		p, ok := phraseOf(bytes.TrimSuffix(line, []byte("\n")), at+indent)
		at += len(whole)
		p.follows, runIndent = p.standIn == forStatement && indent == runIndent, -1
		if !ok {
			continue
		}
		if p.subtree = b.byLine[string(p.line)]; p.subtree == nil {
			p.subtree = here[string(p.line)]
		}
		if p.subtree == nil {
			p.subtree = new(subtree)
			fresh, here[string(p.line)] = append(fresh, p), p.subtree
		} else if repeated = append(repeated, p); p.standIn == forStatement {
			runIndent = indent
		}
	}
	return repeated, fresh
}

// phraseOf guesses where the phrase of a line lies. learn keeps only the guesses that prove right.
func phraseOf(line []byte, at int) (phrase, bool) {
	if len(line) == 0 || len(line) > longestPhrase || line[0] == '@' || bytes.IndexByte(line, ';') >= 0 {
		return phrase{}, false
	}
	keyword := 0
	for keyword < len(line) && words.IsWordByte(line[keyword]) {
		keyword++
	}
	start, end, with := 0, len(line), forStatement
	switch string(line[:keyword]) {
	case "if", "elif", "while":
		start, end, with = keyword+1, end-1, forCondition
	case "def":
		start, end, with = len("def x"), end-1, forParameters
	case "else", "for", "try", "except", "finally", "with", "class", "async", "match", "case", "type", "print", "exec":
		return phrase{}, false
	}
	if opens := line[len(line)-1] == ':'; opens == (with == forStatement) || start >= end ||
		with == forCondition && line[keyword] != ' ' ||
		with == forParameters && (line[start] != '(' || bytes.Contains(line, []byte("->"))) {
		return phrase{}, false
	}
	return phrase{line: line, start: uint32(at + start), end: uint32(at + end), standIn: with}, true
}

func shorten(text []byte, repeated []phrase) syntax.Piece {
	short := newAbridger(text, len(text))
	for _, p := range repeated {
		if !p.follows {
			short.keep(int(p.start))
			for _, c := range []byte(p.standIn.text) {
				short.put(c, short.at)
			}
		}
		short.at = int(p.end)
	}
	short.keep(len(text))
	short.Origins = append(short.Origins, uint32(len(text)))
	return short.Piece
}

// spellOut replaces each stand-in with its phrases. It returns nil if one was not parsed as a node of its own.
func spellOut(repeated []phrase, nodes []treesitter.Node) []treesitter.Node {
	count := len(nodes)
	for _, p := range repeated {
		if *p.subtree == nil {
			return nil
		}
		count += len(*p.subtree)
	}
	full := make([]treesitter.Node, 0, count)
	var open []int // the nodes of full whose After still counts in nodes
	for i := uint32(0); ; {
		for len(open) > 0 && full[open[len(open)-1]].After <= i {
			full[open[len(open)-1]].After, open = uint32(len(full)), open[:len(open)-1]
		}
		if int(i) == len(nodes) {
			break
		}
		node := nodes[i]
		if len(repeated) == 0 || node.Start != repeated[0].start || node.After-i != repeated[0].standIn.nodes {
			full, open, i = append(full, node), append(open, len(full)), i+1
			continue
		}
		for more := true; more; more = len(repeated) > 0 && repeated[0].follows {
			first := len(full)
			full = append(full, *repeated[0].subtree...)
			shift(full[first:], repeated[0].start, uint32(first))
			repeated = repeated[1:]
		}
		i = node.After
	}
	if len(repeated) > 0 {
		return nil
	}
	return full
}

// shift moves a subtree in the text and among the nodes. The sums wrap, so it moves back too.
func shift(nodes []treesitter.Node, offset, index uint32) {
	for i := range nodes {
		nodes[i].Start, nodes[i].End, nodes[i].After = nodes[i].Start+offset, nodes[i].End+offset, nodes[i].After+index
	}
}

func (b *phrasebook) learn(fresh []phrase, nodes []treesitter.Node) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byLine == nil {
		b.byLine = map[string]*subtree{}
	}
	i := 0
	for _, p := range fresh {
		for ; i < len(nodes) && nodes[i].Start <= p.start; i++ {
			if node := nodes[i]; node.Start == p.start && node.End == p.end && p.standIn.canReplace(node) {
				*p.subtree = slices.Clone(nodes[i:node.After])
				shift(*p.subtree, -p.start, -uint32(i))
			}
		}
		if *p.subtree != nil && len(b.byLine) < mostPhrases {
			b.byLine[string(p.line)] = p.subtree
		}
	}
}

func (s *standIn) canReplace(node treesitter.Node) bool {
	switch node.Kind {
	case kind.ExpressionStatement, kind.ReturnStatement, kind.RaiseStatement, kind.AssertStatement, kind.PassStatement,
		kind.ImportStatement, kind.ImportFromStatement, kind.BreakStatement, kind.ContinueStatement,
		kind.DeleteStatement, kind.GlobalStatement, kind.NonlocalStatement, kind.FutureImportStatement:
		return s == forStatement
	case kind.Parameters:
		return s == forParameters
	}
	return s == forCondition && node.Field == field.Condition
}
