package shell

import (
	"regexp"
	"sync"
	"unicode/utf8"
)

var hereDocumentStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<<+-?[\s\v]*(?:['"](?:\\.|[^\n])*|(?:\\.|\S)*)`)
})

// prepare rewrites, in place, the two inputs on which the grammar's scanner
// reads or writes out of bounds: characters past ASCII, and here-document
// delimiters that fill its buffer. The tree's shape may suffer; the statements
// that are judged come from another parser.
func prepare(text []byte) {
	const scannerBuffer, perDelimiter = 1000, 8
	for i, c := range text {
		if c >= utf8.RuneSelf {
			text[i] = '_'
		}
	}
	used := 0
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '<' || text[i+1] != '<' {
			continue
		}
		if used <= scannerBuffer {
			used += perDelimiter + len(hereDocumentStart().Find(text[i:]))
		}
		if used > scannerBuffer {
			text[i+1] = ' '
		}
	}
}
