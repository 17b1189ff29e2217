package syntax

import (
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/audit"
)

// stride is how many bytes lie between two kept counts of characters. Without
// them, many findings on one long line would take quadratic time.
const stride = 256

// Span returns the node's extent, less the line that it starts on.
func (n Node) Span() audit.Span {
	if n.file == nil {
		return audit.Span{}
	}
	return n.file.SpanOf(n.Start(), n.End())
}

// SpanOf returns the extent of the bytes of Source from start up to end.
func (f *File) SpanOf(start, end int) audit.Span {
	if end > start && f.Source[end-1] == '\n' {
		end--
	}
	endLine := f.LineAt(end)
	return audit.Span{Column: f.column(f.LineAt(start), start), EndLine: endLine, EndColumn: f.column(endLine, end)}
}

func (f *File) column(line, offset int) int {
	start := f.LineStart(line)
	if offset-start <= stride {
		return countCharacters(f.Source[start:offset]) + 1
	}
	return f.charactersBefore(offset) - f.charactersBefore(start) + 1
}

func (f *File) charactersBefore(offset int) int {
	f.charactersOnce.Do(func() {
		f.characters = make([]uint32, len(f.Source)/stride+1)
		for i := 1; i < len(f.characters); i++ {
			f.characters[i] = f.characters[i-1] + uint32(countCharacters(f.Source[(i-1)*stride:i*stride]))
		}
	})
	return int(f.characters[offset/stride]) + countCharacters(f.Source[offset-offset%stride:offset])
}

// countCharacters counts first bytes, so the text may be cut inside a character.
func countCharacters(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}
