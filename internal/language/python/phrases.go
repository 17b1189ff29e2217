package python

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
	"github.com/auditgate/auditgate/internal/words"
)

const (
	// A longer line seldom comes again, and one that was made of its parts is soon made again.
	longestParsed   = 256
	longestComposed = 32
	// mostPhraseNodes bounds the phrasebook, at 20 bytes each. A full one starts again.
	mostPhraseNodes = 150_000
	// These bound the memory that lines take while they are in parts.
	operandLevels   = 6
	longestOutlined = 64 << 10
	// deepestSample leaves half of the depth for the blocks around a line.
	deepestSample = syntax.MaxTreeDepth / 2 / operandLevels
)

// errNotByLines means that the text must be parsed as a whole.
var errNotByLines = errors.New("the text cannot be parsed line by line")

// phrasebook keeps the nodes that tree-sitter gave for lines of abridged Python.
// With its names gone, most lines have been seen before.
type phrasebook struct {
	mu     sync.RWMutex
	byLine map[string]*phrase
	nodes  int
}

var phrases phrasebook

// phrase is the nodes of one line, down to the block that it opens. It never changes once it is in the book.
type phrase struct {
	nodes []treesitter.Node
	// index and offset are where the line stood in the sample that its nodes count from.
	index, offset uint32
}

// lookUp gives each line its phrase, and returns the first of each kind of line whose phrase is still empty.
func (b *phrasebook) lookUp(lines []line) (fresh []line) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	here := map[string]*phrase{}
	for i := range lines {
		l := &lines[i]
		if l.phrase = b.byLine[string(l.key)]; l.phrase != nil {
			continue
		}
		if l.phrase = here[string(l.key)]; l.phrase == nil {
			l.phrase = new(phrase)
			here[string(l.key)], fresh = l.phrase, append(fresh, *l)
		}
	}
	return fresh
}

// learn gives each line its phrase, and takes the work from the limits. A new line is put together from
// its outline and its operands, which are learnt in the same way, so many levels deep.
func (b *phrasebook) learn(lines []line, levels int, limits *treesitter.Limits) error {
	fresh := b.lookUp(lines)
	plain, composed, parts := fresh[:0], make([]line, 0, len(fresh)), make([]line, 0, 3*len(fresh))
	ends := make([]int, 0, len(fresh)) // of each composed line's parts: its operands, then its outline
	for _, l := range fresh {
		first := len(parts)
		if levels > 1 && len(l.key) <= longestOutlined {
			parts = operandsOf(l, parts)
		}
		if len(parts) == first {
			plain = append(plain, l)
			continue
		}
		parts = append(parts, outlineOf(l, parts[first:]))
		composed, ends = append(composed, l), append(ends, len(parts))
	}
	if err := b.parseLines(plain, limits); err != nil || len(composed) == 0 {
		return err
	}
	if err := b.learn(parts, levels-1, limits); err != nil {
		return err
	}
	first := 0
	for i, end := range ends {
		whole, ok := filled(parts[end-1].phrase, parts[first:end-1])
		if !ok {
			return errNotByLines
		}
		*composed[i].phrase, first = whole, end
	}
	b.keep(composed, longestComposed)
	return nil
}

// parseLines has tree-sitter parse the lines, a sample of them at a time.
func (b *phrasebook) parseLines(fresh []line, limits *treesitter.Limits) error {
	for len(fresh) > 0 {
		sample, count := make([]byte, 0, min(64*len(fresh), 2*pieceBytes)), 0
		for ; count < len(fresh) && len(sample) < pieceBytes; count++ {
			sample = fresh[count].appendWhole(sample)
		}
		tree, err := grammar.Parse(sample, *limits)
		if err != nil || tree.Nodes[0].Flags&treesitter.HasError != 0 || tree.Depth > deepestSample {
			return errNotByLines
		}
		if misreadsLambda(sample, tree.Nodes) || !cutPhrases(fresh[:count], tree.Nodes) {
			return errNotByLines
		}
		b.keep(fresh[:count], longestParsed)
		fresh = fresh[count:]
		limits.Work, limits.Nodes = max(limits.Work-tree.Work, 0), limits.Nodes-len(tree.Nodes)
	}
	return nil
}

// misreadsLambda is true if `a, lambda: b` was taken for an annotation, which depends on what comes before it.
func misreadsLambda(sample []byte, nodes []treesitter.Node) bool {
	return slices.ContainsFunc(nodes, func(n treesitter.Node) bool {
		return string(sample[n.Start:n.End]) == "lambda" && n.Kind == kind.Identifier
	})
}

// appendWhole writes the line with the least around it that makes a whole statement.
func (l line) appendWhole(sample []byte) []byte {
	before, body, after := "", " pass", ""
	switch keyword := keywordOf(l.key); {
	case l.isCase():
		before = "match x:\n"
	case l.key[0] == '@':
		after = "\nclass x:pass"
	case keyword == "match":
		body = "\n case x:pass"
	case keyword == "elif", keyword == "else":
		before = "if x:pass\n"
	case keyword == "except", keyword == "finally":
		before = "try:pass\n"
	case keyword == "try":
		after = "\nfinally:pass"
	}
	if after == "" && bytes.HasSuffix(l.key, []byte(",")) {
		after = "\nimport x" // or the grammar may take the next line for the rest of a list of targets
	}
	sample = append(sample, before...)
	l.phrase.offset = uint32(len(sample))
	if sample = append(sample, l.key...); l.opensBlock() {
		sample = append(sample, body...)
	}
	return append(append(sample, after...), '\n')
}

func keywordOf(text []byte) string {
	end := 0
	for end < len(text) && words.IsWordByte(text[end]) {
		end++
	}
	return string(text[:end])
}

// cutPhrases gives each line its part of the sample's nodes, and reports whether each had one.
func cutPhrases(lines []line, nodes []treesitter.Node) bool {
	i := 1
	for _, l := range lines {
		end := l.phrase.offset + uint32(len(l.key))
		start := end - uint32(len(bytes.TrimLeft(l.key, " ")))
		for i < len(nodes) && (nodes[i].Start < start || nodes[i].Kind == kind.Block) {
			i++
		}
		first := i
		for i < len(nodes) && nodes[i].Start < end {
			i++
		}
		if i == first || nodes[first].Start != start {
			return false
		}
		// What follows inside the line's statement must be what appendWhole put there.
		follows := kind.None
		if i < len(nodes) && int(nodes[i].Parent) >= first {
			follows = nodes[i].Kind
		}
		switch {
		case l.opensBlock() && follows == kind.Block:
			i++
		case l.opensBlock(), follows != kind.None && follows != kind.FinallyClause && follows != kind.ClassDefinition:
			return false
		}
		if l.phrase.nodes, l.phrase.index = nodes[first:i], uint32(first); len(l.key) <= longestParsed {
			l.phrase.nodes = slices.Clone(l.phrase.nodes) // it is kept, and the rest of the sample is not
		}
	}
	return true
}

// keep puts in the book the phrases of the lines up to a length.
func (b *phrasebook) keep(lines []line, longest int) {
	count := 0
	for _, l := range lines {
		if len(l.key) <= longest {
			count += len(l.phrase.nodes)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.nodes += count; b.byLine == nil || b.nodes > mostPhraseNodes {
		b.byLine, b.nodes = map[string]*phrase{}, count
	}
	for _, l := range lines {
		if len(l.key) <= longest {
			b.byLine[string(l.key)] = l.phrase
		}
	}
}
