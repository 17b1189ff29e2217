package language

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// Hunk is lines cut out of a file, once its strings and comments have been closed.
type Hunk struct {
	// Code has blanks for its comments and for what its strings hold.
	Code string
	// Above and Below hold the marks that its first and last literals lacked.
	Above, Below []string
	StartsFile   bool
}

// Scaffold returns the lines to put above and below a hunk so that it parses
// as it does in its file. Without them a hunk that starts at the end of a
// docstring reads as prose where it is code, and the other way round.
func Scaffold(of Language, text string, startsFile bool) (above, below []string) {
	parsed, ok := of.(Parsed)
	if !ok {
		return nil, nil
	}
	marks, hunk := of.Marks(), Hunk{StartsFile: startsFile}
	if !startsFile {
		if mark := marks.enclosing(text); mark != "" {
			hunk.Above, text = []string{mark}, mark+"\n"+text
		}
	}
	for found := range marks.Literals(text) {
		if found.Unclosed {
			hunk.Below, text = []string{found.Close}, text+found.Close+"\n"
		}
	}
	hunk.Code, _ = marks.Separate(text)
	return parsed.Scaffold(hunk)
}

// InBrackets is the scaffold of a language with braces. opener returns what opens
// the bracket that closes at an offset of the code, or "" to leave it unopened.
func (h Hunk) InBrackets(opener func(at int) string) (above, below []string) {
	unopened, unclosed := Unbalanced(h.Code)
	above, below = h.Above, h.Below
	for _, at := range unopened {
		if line := opener(at); line != "" {
			above = slices.Insert(above, 0, line)
		}
	}
	if len(unclosed) > 0 {
		below = append(below, Closers(h.Code, unclosed))
	}
	return above, below
}

// Async keeps a made-up function from being async without cause, as rules treat those differently.
func (h Hunk) Async() string {
	if strings.Contains(h.Code, "await ") {
		return "async "
	}
	return ""
}

// Unbalanced returns the offsets of the brackets that have no partner.
func Unbalanced(code string) (unopened, unclosed []int) {
	for at := range len(code) {
		switch code[at] {
		case '(', '[', '{':
			unclosed = append(unclosed, at)
		case ')', ']', '}':
			if len(unclosed) == 0 {
				unopened = append(unopened, at)
			} else {
				unclosed = unclosed[:len(unclosed)-1]
			}
		}
	}
	return unopened[:min(len(unopened), audit.MaxBracketDepth)], unclosed
}

// Partner returns the bracket that opens or closes the given one.
func Partner(bracket byte) string {
	const brackets = "([{)]}"
	return string(brackets[(strings.IndexByte(brackets, bracket)+3)%6])
}

// Closers returns the brackets that close those at the offsets.
func Closers(code string, unclosed []int) string {
	var text strings.Builder
	for _, at := range slices.Backward(unclosed) {
		text.WriteString(Partner(code[at]))
	}
	return text.String()
}
