package javascript

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/auditgate/auditgate/internal/syntax"
)

// unjudged parses what esbuild wrote, which needs no judge.
type unjudged struct{ syntax.Dialect }

func (unjudged) Judge(*syntax.Builder) error { return nil }

// lower keeps esbuild's plain JavaScript for valid code that the grammar could not read.
func lower(b *syntax.Builder, result api.TransformResult) error {
	if !b.Root().HasError() {
		return nil
	}
	plain, err := syntax.ParseAs(unjudged{Language().Dialect()}, string(result.Code))
	if err != nil {
		return err
	}
	origins, err := readSourceMap(b.File, result.Map)
	b.KeepLowered(&syntax.Lowered{File: plain, OriginalLine: origins.lineOf})
	return err
}

// sourceMap holds the origins of each line of the plain form.
type sourceMap [][]origin

// origin says that the code from a column on came from a line of the original.
type origin struct{ column, line int }

func (m sourceMap) lineOf(n syntax.Node) int {
	column := n.Start() - n.File().LineStart(n.Line()) // esbuild writes ASCII
	for line := min(n.Line(), len(m)) - 1; line >= 0; line-- {
		origins := m[line]
		if i := sort.Search(len(origins), func(i int) bool { return origins[i].column > column }); len(origins) > 0 {
			return origins[max(i-1, 0)].line
		}
	}
	return 1
}

func readSourceMap(original *syntax.File, encoded []byte) (sourceMap, error) {
	var decoded struct{ Mappings string }
	if err := json.Unmarshal(encoded, &decoded); err != nil {
		return nil, fmt.Errorf("reading esbuild's source map: %w", err)
	}
	var lines sourceMap
	starts, line := lineStarts(original.Source), 0
	for group := range strings.SplitSeq(decoded.Mappings, ";") {
		var origins []origin
		column := 0
		for segment := range strings.SplitSeq(group, ",") {
			if deltas := decodeSegment(segment); len(deltas) >= 4 {
				column, line = column+deltas[0], line+deltas[2]
				origins = append(origins, origin{column, original.LineAt(starts[min(line, len(starts)-1)])})
			}
		}
		lines = append(lines, origins)
	}
	return lines, nil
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
