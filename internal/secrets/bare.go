package secrets

import (
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// bare handles a value with no quotes of its own.
func (s *search) bare(g given, c cursor) {
	if !words.OneOf(g.operator, "=", ":", ":=", "?=", ":-", " ") {
		return
	}
	lead, isWhole := (&cursor{s.text, g.start}).lead()
	startsLine := isWhole && strings.Trim(strings.TrimRight(lead, letters+digits+"._-/:"+quotes), " \t-#;") == ""
	inString := isWhole && openQuote(lead) != 0 && !strings.ContainsAny(s.text[g.start:c.at], quotes)
	switch {
	case g.isTight && g.operator == ":" && strings.HasSuffix(lead, ":"): // one part of an identifier
	case g.operator == ":-": // ${NAME:-default}
		s.word(g, c, "} ")
	case g.isTight && g.operator == "=" && strings.HasSuffix(strings.TrimRight(lead, " "), ";") &&
		(inString || s.form >= settings):
		if c.sees("{") && !strings.ContainsAny(s.text[c.at:min(c.at+12, len(s.text))], "}.[(") {
			s.word(g, cursor{s.text, c.at + 1}, "}")
		} else if !c.sees("{%$") {
			s.word(g, c, ";< ")
		}
	case inString, strings.HasSuffix(lead, "?") || strings.HasSuffix(lead, "&") && strings.Contains(lead, "://"):
		if word := c; LooksGenerated(word.until(" \t&;\\"+quotes)) && !c.sees("{%$:@?") {
			s.word(g, c, " \t&;")
		}
	case s.form >= settings && startsLine:
		s.setting(g, c)
	case s.form != anyText && (g.isTight || g.operator == " " || startsLine), strings.HasPrefix(g.name, "--"):
		if word := c; s.form != anyText || LooksGenerated(word.until(" \t")) {
			s.word(g, c, " \t;&|<>),")
		}
	case s.form >= settings:
		s.word(g, c, " \t,}]")
	case isWhole:
		s.inUnknownText(g, c, lead)
	}
}

// word takes a value that runs up to one of the ends, a quote or a backslash.
func (s *search) word(g given, c cursor, ends string) {
	start := c.at
	value := c.until(ends + `\` + quotes)
	isCall := strings.ContainsAny(value, "([{}") && changes(value) < len(value)/2
	if !isCall && !strings.HasPrefix(value, "$") && !strings.Contains(value, "$(") && !strings.HasSuffix(value, ",") {
		s.add(g, start, c.at, true)
	}
}

// setting takes the rest of a line, or the next line after YAML's | and >.
func (s *search) setting(g given, c cursor) {
	if c.take("!!str ") == "" && g.operator == ":" && c.sees("&*![{") {
		return
	}
	if block := c; g.operator == ":" && len(block.skip("|>+-")) < 3 && block.endsLine() {
		block.until("")
		block.skip(" \t\r\n")
		if next := block; strings.ContainsAny(next.until(""), ": ") {
			return
		}
		c = block
	}
	start := c.at
	value := c.until("")
	for _, comment := range []string{" #", "\t#", " ;"} {
		value, _, _ = strings.Cut(value, comment)
	}
	if value = strings.TrimRight(value, " \t,\\"); value != "" && !strings.ContainsAny(value[:1], "[{"+quotes) {
		s.add(g, start, start+len(value), true)
	}
}

var expression = lazyRegexp{source: `^[!*&~+<(\[{/.-]|^[\w$.?:]+(?:[(\[<{,;)\]}|&+*/%=-]|!?$|!\.)`}

var number = lazyRegexp{source: `(?i)^(?:0x[\da-f]+|0[ob]\d+|\d+(?:e\d+)?)[a-z]{0,3}$`}

// inUnknownText takes a bare value only if it cannot be code: it is no expression, or a name that nothing defines.
func (s *search) inUnknownText(g given, c cursor, lead string) {
	start := c.at
	value := c.until(" \t\\" + quotes)
	isVariable := g.isTight && g.name == strings.ToUpper(g.name)
	if len(value) < shortestValue || !isVariable && (!LooksGenerated(value) || !c.endsLine()) {
		return
	}
	isName := strings.Trim(value, letters+digits) == ""
	switch {
	case !expression.get().MatchString(value):
		s.word(g, cursor{s.text, start}, " \t;&|")
	case !isName || strings.ContainsAny(lead, "(,.") || number.get().MatchString(value) || s.usesOf(value) > 1:
	case isVariable && classOf(value[0]) != 'A', !wordsAndNumbers.get().MatchString(value),
		classOf(value[0]) == 'a' && !containsAny(value, []string{"int", "float"}):
		s.add(g, start, c.at, true)
	}
}

func (s *search) usesOf(word string) int {
	if s.uses == nil {
		s.uses = map[string]int{}
		for each := range strings.FieldsFuncSeq(s.text, func(r rune) bool { return r > 127 || !isWordByte(byte(r)) }) {
			s.uses[each]++
		}
	}
	return s.uses[word]
}
