package syntax

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"
)

// Lowered is valid JavaScript or TypeScript that the grammar could not read,
// rewritten as plain JavaScript that it can.
type Lowered struct {
	*File
	origins [][]origin // by line of File
}

// origin says that the code from a column on came from a line of the original.
type origin struct{ column, line int }

// Lowered returns the file's plain form, or nil if its own tree has no gaps or its code is not valid.
func (f *File) Lowered() *Lowered { return f.lowered }

// OriginalLine returns the line of the original file that a node came from.
func (l *Lowered) OriginalLine(n Node) int {
	column := n.Start() - l.LineStart(n.Line()) // esbuild writes ASCII
	for line := min(n.Line(), len(l.origins)) - 1; line >= 0; line-- {
		origins := l.origins[line]
		if i := sort.Search(len(origins), func(i int) bool { return origins[i].column > column }); len(origins) > 0 {
			return origins[max(i-1, 0)].line
		}
	}
	return 1
}

func newLowered(original, plain *File, sourceMap []byte) (*Lowered, error) {
	var decoded struct{ Mappings string }
	if err := json.Unmarshal(sourceMap, &decoded); err != nil {
		return nil, fmt.Errorf("reading esbuild's source map: %w", err)
	}
	lowered := &Lowered{File: plain}
	starts, line := scriptLineStarts(original.Source), 0
	for group := range strings.SplitSeq(decoded.Mappings, ";") {
		var origins []origin
		column := 0
		for segment := range strings.SplitSeq(group, ",") {
			if deltas := decodeSegment(segment); len(deltas) >= 4 {
				column, line = column+deltas[0], line+deltas[2]
				origins = append(origins, origin{column, original.LineAt(starts[min(line, len(starts)-1)])})
			}
		}
		lowered.origins = append(lowered.origins, origins)
	}
	return lowered, nil
}

// decodeSegment reads a source map's variable-length base 64 numbers.
func decodeSegment(segment string) []int {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var numbers []int
	number, shift := 0, 0
	for i := range len(segment) {
		digit := strings.IndexByte(digits, segment[i])
		number, shift = number|digit&31<<shift, shift+5
		if digit&32 != 0 {
			continue
		}
		numbers = append(numbers, number>>1*(1-2*(number&1)))
		number, shift = 0, 0
	}
	return numbers
}
