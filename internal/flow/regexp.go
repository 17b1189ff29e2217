package flow

import (
	"regexp"
	parsed "regexp/syntax"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
)

// expression is what a regular expression can tell of a text.
type expression struct {
	// never is what is known of the text that it matches, and finds what is known where it finds nothing.
	never, finds library.Safety
	starts, ends bool
}

func patternOf(source *Value, global bool) *Value {
	v := &Value{sort: PatternSort, exact: source.exact, text: source.text}
	if global {
		v.number = 1
	}
	return v
}

// expressionOf returns nil for a pattern that is not known, or that Go cannot read.
func (m *Machine) expressionOf(pattern *Value) *expression {
	const longest = 400
	if pattern == nil || !pattern.exact || len(pattern.text) > longest {
		return nil
	}
	e, known := m.patterns[pattern.text]
	if !known {
		e = readExpression(strings.NewReplacer(`\Z`, `\z`, `\/`, `/`).Replace(pattern.text))
		m.patterns[pattern.text] = e
		m.fuel -= longest
	}
	return e
}

func readExpression(source string) *expression {
	tree, err := parsed.Parse(source, parsed.Perl)
	compiled, _ := regexp.Compile(source)
	if err != nil || compiled == nil {
		return nil
	}
	e := &expression{starts: isAnchored(tree, true), ends: isAnchored(tree, false)}
	for _, character := range library.Characters {
		if !canMatch(tree, character) {
			e.never |= library.Without(string(character))
		}
		if compiled.FindString("a"+string(character)+"a") != "" && !compiled.MatchString("aa") {
			e.finds |= library.Without(string(character))
		}
	}
	if compiled.FindString("a..a") == ".." || compiled.MatchString("a/../a") && !compiled.MatchString("a/./a") {
		e.finds |= library.NoParent
	}
	prefix, _ := regexp.MustCompile("(?:" + strings.TrimPrefix(source, "^") + ")").LiteralPrefix()
	if library.FixesHost(prefix) ||
		!compiled.MatchString("https://other.test/") && !compiled.MatchString("//other.test/") &&
			!compiled.MatchString("other.test") && !compiled.MatchString("http://other.test") {
		e.never |= library.Host | library.Redirect
	}
	return e
}

func isAnchored(tree *parsed.Regexp, atStart bool) bool {
	switch tree.Op {
	case parsed.OpBeginText, parsed.OpBeginLine:
		return atStart
	case parsed.OpEndText, parsed.OpEndLine:
		return !atStart
	case parsed.OpConcat, parsed.OpCapture:
		if atStart {
			return isAnchored(tree.Sub[0], true)
		}
		return isAnchored(tree.Sub[len(tree.Sub)-1], false)
	case parsed.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(choice *parsed.Regexp) bool { return !isAnchored(choice, atStart) })
	}
	return false
}

func canMatch(tree *parsed.Regexp, character rune) bool {
	switch tree.Op {
	case parsed.OpAnyChar, parsed.OpAnyCharNotNL:
		return true
	case parsed.OpLiteral: // the program's own choice, as the slashes of a date are
		return false
	case parsed.OpCharClass:
		for i := 0; i < len(tree.Rune); i += 2 {
			if tree.Rune[i] <= character && character <= tree.Rune[i+1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(tree.Sub, func(part *parsed.Regexp) bool { return canMatch(part, character) })
}

const matchName = "<match>"

// matching returns the match of a pattern in a text, by Python's search, match or fullmatch.
func (m *Machine) matching(pattern, text *Value, how string) *Value {
	match := derived(text.cutFrom())
	match.name = matchName
	e := m.expressionOf(pattern)
	if e == nil {
		match.ifTrue, match.ifFalse = proving(text, library.Doubted), nil
		return match.Escaped(library.Doubted)
	}
	switch starts := e.starts || how != "search"; {
	case starts && (e.ends || how == "fullmatch"):
		match.ifTrue = proving(text, e.never)
	case starts:
		match.ifTrue = proving(text, e.never&(library.Host|library.Redirect))
	default:
		match.ifFalse = proving(text, e.finds)
	}
	return match.Escaped(e.never &^ library.Harmless) // its groups hold only what the pattern allows
}
