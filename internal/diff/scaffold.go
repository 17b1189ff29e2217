package diff

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/lexer"
)

// scaffold returns the lines to put above and below a hunk so that it parses
// as it does in its file. Without them a hunk that starts at the end of a
// docstring reads as prose where it is code, and the other way round.
func scaffold(language audit.Language, text string, startsFile bool) (above, below []string) {
	if !language.Parsed() || language == audit.Shell {
		return nil, nil
	}
	if !startsFile {
		if mark := enclosingMark(language, text); mark != "" {
			above, text = []string{mark}, mark+"\n"+text
		}
	}
	for found := range lexer.Literals(language, text) {
		if found.Unclosed {
			below, text = []string{found.Close}, text+found.Close+"\n"
		}
	}
	code, _ := lexer.Separate(language, text)
	if language == audit.Python {
		return pythonScaffold(code, above, below)
	}
	unopened, unclosed := unbalanced(code)
	if language == audit.Go && startsFile {
		unopened = nil
	}
	for _, at := range unopened {
		above = slices.Insert(above, 0, braceOpener(language, code, at))
	}
	if len(unclosed) > 0 {
		below = append(below, closers(code, unclosed))
	}
	return above, below
}

// unbalanced returns the offsets of the brackets that have no partner.
func unbalanced(code string) (unopened, unclosed []int) {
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

func partner(bracket byte) string {
	const brackets = "([{)]}"
	return string(brackets[(strings.IndexByte(brackets, bracket)+3)%6])
}

func closers(code string, unclosed []int) string {
	var text strings.Builder
	for _, at := range slices.Backward(unclosed) {
		text.WriteString(partner(code[at]))
	}
	return text.String()
}

// braceOpener returns what opens the bracket that closes at an offset, in a language with braces.
func braceOpener(language audit.Language, code string, at int) string {
	inside, after := strings.TrimSpace(code[:at]), strings.TrimLeft(code[at+1:], " ")
	isList := strings.HasSuffix(inside, ",")
	switch {
	case code[at] == ')' && language == audit.Go && strings.HasSuffix(inside, `"`) && strings.HasSuffix(code[:at], "\n"):
		return "import ("
	case code[at] != '}':
		return "_" + partner(code[at])
	case language == audit.Go && isList:
		return "_ = T{"
	case strings.HasPrefix(after, "from"):
		return "import {"
	case isList:
		return "_ = {"
	case strings.HasPrefix(after, "else"):
		return "if (_) {"
	case strings.HasPrefix(after, "catch") || strings.HasPrefix(after, "finally"):
		return "try {"
	case language != audit.Go:
		return "_ = " + asyncIfAwaited(code) + "() => {"
	case strings.HasSuffix(code[:at], "\n"):
		return "func _() {"
	}
	return "func() {"
}

// asyncIfAwaited keeps a made-up function from being async without cause, as rules treat those differently.
func asyncIfAwaited(code string) string {
	if strings.Contains(code, "await ") {
		return "async "
	}
	return ""
}
