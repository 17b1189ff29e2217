package secrets

import "strings"

// literals handles a quoted value, which may be wrapped in several parts. It reports whether there was one.
func (s *search) literals(g given, c cursor) bool {
	for part := 0; ; part++ {
		start, end, ok := s.literal(g, &c)
		if !ok {
			return part > 0
		}
		next := c
		if next.skip(" \t\r\n"); next.sees(":") && strings.Contains(s.text[g.start:start], "\n") {
			return true // the next key
		}
		if !s.isLabel(g, s.text[start:end]) {
			s.add(g, start, end, false)
		}
		if c.skip(" \t\r\n+\\") == "" || s.form != anyText || part == 8 {
			return true
		}
	}
}

// literal passes a string and returns the bounds of its text, which are empty if that is no constant.
func (s *search) literal(g given, c *cursor) (start, end int, ok bool) {
	prefix := c.skip("bBrRuUfF@$")
	lead, isWhole := c.lead()
	quote := c.take(`"""`, "'''", `\"`, `"`, "'", "`")
	if len(prefix) > 2 || quote == "" {
		return 0, 0, false
	}
	outer := openQuote(lead)
	if isWhole && outer == quote[0] && !strings.ContainsAny(lead, "#/") {
		return 0, 0, false // the quote ends a string, as in print("password:", x)
	}
	if len(quote) == 3 {
		c.skip(" \t\r\n")
	}
	start = c.at
	for c.until(quote[:1] + `\`); quote[0] != '\\' && c.sees(`\`) && c.at-start < reachAfter; c.until(quote[:1] + `\`) {
		if c.at++; c.at < len(s.text) && !c.sees("\r\n") {
			c.at++
		}
	}
	value := s.text[start:c.at]
	if len(quote) == 3 {
		c.skip(" \t\r\n")
	}
	if c.take(quote) == "" || c.at < len(s.text) && isWordByte(s.text[c.at]) {
		return 0, 0, false
	}
	after := *c
	after.skip(" ")
	switch {
	case value == "", strings.ContainsAny(prefix, "fF$") && strings.Contains(value, "{"),
		after.take("%", ".format") != "",
		g.isTight && quote != "'" && (quote == "`" || strings.Contains(value, "$(")),
		len(quote) == 3 && g.operator == ":",
		// Where the line does not show which quotes pair up, what lies between two strings must stay.
		(!isWhole || outer != 0) && (strings.ContainsAny(value, quotes+",;(") || strings.ContainsAny(value[:1], "+.")),
		strings.ContainsAny(value[:1], " ,;)]}"):
		return start, start, true
	}
	return start, start + len(value), true
}

// isLabel reports whether the text after a colon in code is a caption or the name of a type.
func (s *search) isLabel(g given, value string) bool {
	if g.operator != ":" || s.form >= settings || value == "" {
		return false
	}
	if !strings.ContainsAny(value, digits+"!-_@#$%") {
		return true
	}
	last := strings.TrimLeft(value[strings.LastIndexAny(value, ".[")+1:], "_")
	return last != "" && classOf(last[0]) == 'A' && !strings.Contains(value, "-") &&
		classOf(last[len(last)-1]) != '0' && wordsAndNumbers.get().MatchString(strings.TrimRight(last, "]"))
}
