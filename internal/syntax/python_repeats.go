package syntax

import (
	"bytes"
	"slices"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

const (
	// A longer line seldom comes again.
	longestPhrase = 48
	mostPhrases   = 4096
	// A larger file may come near the parser's limits, which must not depend on what was parsed before.
	largestPhrased = 256 << 10
)

// phrasebook keeps the nodes that tree-sitter gave for lines of abridged Python. With its names gone,
// about every other line has been seen before, and the parser is given a stand-in for it.
type phrasebook struct {
	mu sync.RWMutex
	// byLine holds the subtree of each line's phrase, with offsets and indexes that count from its start.
	byLine map[string][]treesitter.Node
}

var pythonPhrases phrasebook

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
	// follows is set for a known statement that shares the stand-in of the one on the line before.
	follows bool
	// nodes is nil if the line is new.
	nodes []treesitter.Node
}

// parse gives the tree that the grammar gives for the text.
func (b *phrasebook) parse(text []byte, limits treesitter.Limits) (treesitter.Tree, error) {
	known, fresh := b.lookUp(text)
	tree, ok := parseAround(known, text, limits)
	if !ok {
		var err error
		if tree, err = treesitter.Python.Parse(text, limits); err != nil || isDamaged(tree) {
			return tree, err
		}
	}
	b.learn(fresh, tree.Nodes)
	return tree, nil
}

func isDamaged(tree treesitter.Tree) bool { return tree.Nodes[0].Flags&treesitter.HasError != 0 }

func (b *phrasebook) lookUp(text []byte) (known, fresh []phrase) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	known = make([]phrase, 0, min(len(b.byLine), bytes.Count(text, []byte("\n"))))
	at, runIndent := 0, -1
	for whole := range bytes.Lines(text) {
		line := bytes.TrimLeft(whole, " ")
		indent := len(whole) - len(line)
		p, ok := phraseOf(bytes.TrimSuffix(line, []byte("\n")), at+indent)
		at += len(whole)
		p.nodes = b.byLine[string(p.line)]
		p.follows, runIndent = p.standIn == forStatement && indent == runIndent, -1
		switch {
		case p.nodes != nil:
			if known = append(known, p); p.standIn == forStatement {
				runIndent = indent
			}
		case ok && len(b.byLine) < mostPhrases:
			fresh = append(fresh, p)
		}
	}
	return known, fresh
}

// phraseOf guesses where the phrase of a line lies. learn keeps only the guesses that prove right.
func phraseOf(line []byte, at int) (phrase, bool) {
	keyword, _, _ := bytes.Cut(line, []byte(" "))
	start, end, with := len(keyword)+1, len(line)-1, forCondition
	switch {
	case len(line) == 0 || len(line) > longestPhrase:
		return phrase{}, false
	case line[end] != ':':
		start, end, with = 0, len(line), forStatement
	case string(keyword) == "def":
		start, with = len("def x"), forParameters
	case string(keyword) != "if" && string(keyword) != "elif" && string(keyword) != "while":
		return phrase{}, false
	}
	return phrase{line: line, start: uint32(at + start), end: uint32(at + end), standIn: with}, true
}

// parseAround parses the text with stand-ins for the known phrases, then puts their nodes in.
func parseAround(known []phrase, text []byte, limits treesitter.Limits) (treesitter.Tree, bool) {
	if len(known) == 0 {
		return treesitter.Tree{}, false
	}
	short := abridger{piece: piece{make([]byte, 0, len(text)), make([]uint32, 0, len(text)+1)}, source: text}
	for _, p := range known {
		if !p.follows {
			short.keep(int(p.start))
			for _, c := range []byte(p.standIn.text) {
				short.put(c, short.at)
			}
		}
		short.at = int(p.end)
	}
	short.keep(len(text))
	short.origins = append(short.origins, uint32(len(text)))
	tree, err := treesitter.Python.Parse(short.text, limits)
	if err != nil || isDamaged(tree) {
		return tree, false
	}
	tree.Nodes = spellOut(known, short.placed(tree.Nodes))
	return tree, tree.Nodes != nil
}

// spellOut replaces each stand-in with its phrases. It returns nil if one was not parsed as a node of its own.
func spellOut(known []phrase, nodes []treesitter.Node) []treesitter.Node {
	count := len(nodes)
	for _, p := range known {
		count += len(p.nodes)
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
		if len(known) == 0 || node.Start != known[0].start || node.After-i != known[0].standIn.nodes {
			full, open, i = append(full, node), append(open, len(full)), i+1
			continue
		}
		for more := true; more; more = len(known) > 0 && known[0].follows {
			first := len(full)
			full = append(full, known[0].nodes...)
			shift(full[first:], known[0].start, uint32(first))
			known = known[1:]
		}
		i = node.After
	}
	if len(known) > 0 {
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
		b.byLine = map[string][]treesitter.Node{}
	}
	i := 0
	for _, p := range fresh {
		for ; i < len(nodes) && nodes[i].Start <= p.start; i++ {
			if node := nodes[i]; node.Start == p.start && node.End == p.end && p.standIn.canReplace(node) &&
				b.byLine[string(p.line)] == nil && len(b.byLine) < mostPhrases {
				subtree := slices.Clone(nodes[i:node.After])
				shift(subtree, -p.start, -uint32(i))
				b.byLine[string(p.line)] = subtree
			}
		}
	}
}

func (s *standIn) canReplace(node treesitter.Node) bool {
	words := vocabularyOf(treesitter.Python)
	switch words.kindOf(node.Symbol) {
	case kind.ExpressionStatement, kind.ReturnStatement, kind.RaiseStatement, kind.AssertStatement, kind.PassStatement,
		kind.ImportStatement, kind.ImportFromStatement, kind.BreakStatement, kind.ContinueStatement:
		return s == forStatement
	case kind.Parameters:
		return s == forParameters
	}
	return s == forCondition && words.fields[node.Field] == field.Condition
}
