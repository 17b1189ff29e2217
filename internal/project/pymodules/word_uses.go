package pymodules

import (
	"iter"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// use is a way in which a text seems to use a word. Telling takes no parser, so it errs towards yes.
type use string

const (
	anyUse use = ""
	// baseUse is in a class's header, or where the word is given another name.
	baseUse use = "base"
	// setUse is as an attribute that is set on something other than self.
	setUse use = "set"
)

func (u use) isIn(text, word string) bool {
	if words.Mentions(text, word) {
		for passage := range u.passages(text) {
			if words.Mentions(passage, word) {
				return true
			}
		}
	}
	return false
}

// passages yields the parts of a text whose words are used in this way.
func (u use) passages(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, mark := range marks[u] {
			for from := 0; ; {
				at := words.Index(text[from:], mark.text)
				if at < 0 {
					break
				}
				before := text[:from+at]
				from += at + len(mark.text)
				if passage := mark.passage(before, text[from:]); passage != "" && !yield(passage) {
					return
				}
			}
		}
		if u == anyUse {
			yield(text)
		}
	}
}

// marks say where to look for each use. passage picks the words from the text on either side.
var marks = map[use][]struct {
	text    string
	passage func(before, after string) string
}{
	baseUse: {
		{"class ", func(_, after string) string { return basesOf(after) }},
		{" as ", func(before, _ string) string { return lastWord(before) }},
		{"= ", func(_, after string) string { return renamed(after) }},
	},
	setUse: {
		{".", setAttribute},
		{"setattr", func(_, after string) string { return fromFirstQuote(after) }},
	},
}

const longestPassage = 400

// basesOf returns what stands in the brackets of a class's header, given the text from its name on.
func basesOf(header string) string {
	header = header[:min(len(header), longestPassage)]
	open := strings.IndexByte(header, '(')
	// Only type parameters or a backslash carry a header on to the next line before its bases.
	if line, _, _ := strings.Cut(header, "\n"); open < 0 || open > len(line) && !strings.ContainsAny(line, `[\`) {
		return ""
	} else if strings.Contains(header[:open], "[") { // the bracket may be one of a bound's
		return header
	}
	for end, depth := open, 0; end < len(header); end++ {
		switch header[end] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return header[open:end]
			}
		}
	}
	return header[open:]
}

// renamed returns the last part of the dotted name that a value starts with, unless that is called.
func renamed(value string) string {
	end := 0
	for end < min(len(value), longestPassage) && (words.IsWordByte(value[end]) || value[end] == '.') {
		end++
	}
	if strings.HasPrefix(value[end:], "(") {
		return ""
	}
	return lastWord(value[:end])
}

func lastWord(text string) string {
	start := len(text)
	for start > max(0, len(text)-longestPassage) && words.IsWordByte(text[start-1]) {
		start--
	}
	return text[start:]
}

// setAttribute returns the name after a dot if it is a target of an assignment, and not one of self's.
func setAttribute(before, after string) string {
	if strings.HasSuffix(before, " self") {
		return ""
	}
	end := 0
	for end < min(len(after), longestPassage) && words.IsWordByte(after[end]) {
		end++
	}
	name, rest := after[:end], after[end:min(len(after), end+longestPassage)]
	for rest != "" && (rest[0] == ' ' || rest[0] == '\t') {
		rest = rest[1:]
	}
	if rest == "" || rest[0] != '=' && rest[0] != ':' && rest[0] != ',' || strings.HasPrefix(rest, "==") {
		return ""
	}
	if line, _, _ := strings.Cut(rest, "\n"); !strings.Contains(line, "=") || rest[0] == ',' && isAnArgument(line) {
		return ""
	}
	return name
}

// isAnArgument reports whether the rest of a line ends a call after its first equals sign, which is then a keyword's.
func isAnArgument(rest string) bool {
	_, value, _ := strings.Cut(rest, "=")
	if end := strings.IndexAny(value, `#"'`); end >= 0 {
		value = value[:end]
	}
	return strings.Count(value, ")") > strings.Count(value, "(")
}

func fromFirstQuote(text string) string {
	const reach = 200
	text = text[:min(len(text), reach)]
	return text[max(strings.IndexAny(text, `"'`), 0):]
}
