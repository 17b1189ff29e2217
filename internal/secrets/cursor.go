package secrets

import "strings"

const (
	quotes = "\"'`"
	// farthest bounds each look along a line, which keeps the search linear.
	farthest = 400
)

// cursor is a place in a text.
type cursor struct {
	text string
	at   int
}

func (c *cursor) rest() string { return c.text[c.at:] }

// sees reports whether the next byte is one of a set.
func (c *cursor) sees(set string) bool {
	return c.at < len(c.text) && strings.IndexByte(set, c.text[c.at]) >= 0
}

// skip passes the bytes of a set, and returns them.
func (c *cursor) skip(set string) string {
	start := c.at
	for c.at-start < farthest && c.sees(set) {
		c.at++
	}
	return c.text[start:c.at]
}

// until passes all bytes but those of a set and line ends, and returns them.
func (c *cursor) until(set string) string {
	start := c.at
	for c.at < len(c.text) && c.at-start < reachAfter && !c.sees(set) && !c.sees("\r\n") {
		c.at++
	}
	return c.text[start:c.at]
}

// take passes the first of the choices that comes next, in any letter case, and returns it.
func (c *cursor) take(choices ...string) string {
	for _, choice := range choices {
		if len(c.rest()) >= len(choice) && strings.EqualFold(c.rest()[:len(choice)], choice) {
			c.at += len(choice)
			return choice
		}
	}
	return ""
}

// lead returns the line up to the cursor, and whether that is all of it.
func (c *cursor) lead() (string, bool) {
	start, _ := lineAround(c.text, c.at, farthest, 0)
	return strings.TrimPrefix(c.text[start:c.at], "\ufeff"), c.at-start < farthest
}

// endsLine reports whether no more than a comment follows.
func (c cursor) endsLine() bool {
	c.skip(" \t")
	return c.at == len(c.text) || c.sees("\r\n#")
}

// openQuote returns the quote of the string that the start of a line leaves open, or 0.
func openQuote(lead string) byte {
	var open byte
	for i := 0; i < len(lead); i++ {
		switch b := lead[i]; {
		case b == '\\':
			i++
		case b == open:
			open = 0
		case open == 0 && strings.IndexByte(quotes, b) >= 0:
			open = b
		}
	}
	return open
}

func isWordByte(b byte) bool { return classOf(b) != '.' || b == '_' }
