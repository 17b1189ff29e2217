package javascript

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

// newerTypeScript matches the forms that the grammar lacks. The first two groups
// are words that only concern types; the third is the indent of a member that
// the grammar would take for the rest of the line before.
var newerTypeScript = sync.OnceValue(func() *regexp.Regexp {
	const comment = `(?:\s*(?://.*\n|/\*(?:[^*]|\*+[^*/])*\*+/))*`
	return regexp.MustCompile(`\bexport\s+(type)\s*\*|[<,]` + comment + `\s*((?:in\s+out|in|out)\s+)[A-Z_$]|` +
		`[\w\])}>]` + comment + `[ \t]*\n?[ \t\n]*?(?m:^[ \t]*([ \t]))` +
		`(?:<(?:[A-Z]|const |\n)|in(?:stanceof)?[\d_]\w*\??:)`)
})

// Build parses the file, and where that leaves gaps, tries again with newer forms respelled.
func (*dialect) Build(b *syntax.Builder) error {
	text := []byte(b.Source + "\n")
	if b.Language == audit.TypeScript {
		blankAwaitedTypeArguments(text)
	}
	err := b.ParseWhole(text)
	if err == nil && b.Root().HasError() && respellTypeScript(text) {
		b.ParseAgain(text)
	}
	return err
}

// respellTypeScript changes the text in place, and reports whether there was anything to change.
func respellTypeScript(text []byte) bool {
	matches := newerTypeScript().FindAllSubmatchIndex(text, -1)
	for _, at := range matches {
		if indent := at[6]; indent >= 0 {
			text[indent] = ';'
			continue
		}
		start, end := max(at[2], at[4]), max(at[3], at[5])
		copy(text[start:end], bytes.Repeat([]byte(" "), end-start))
	}
	return matches != nil
}

var awaitedGenericCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`await [\w$.]+(<[\w$.,\[\]|<> ]+>)\(`)
})

// blankAwaitedTypeArguments takes the types out of await f<A, B>(x), which the grammar reads as two comparisons.
func blankAwaitedTypeArguments(text []byte) {
	if !bytes.Contains(text, []byte(">(")) {
		return
	}
	for _, at := range awaitedGenericCall().FindAllSubmatchIndex(text, -1) {
		if types := text[at[2]:at[3]]; listsSeveralTypes(types) {
			copy(types, bytes.Repeat([]byte(" "), len(types)))
		}
	}
}

// listsSeveralTypes reports whether the first angle bracket closes at the end, and has a comma of its own.
func listsSeveralTypes(types []byte) bool {
	depth, several := 0, false
	for i, c := range types {
		switch c {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return several && i == len(types)-1
			}
		case ',':
			several = several || depth == 1
		}
	}
	return false
}
