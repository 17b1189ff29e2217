package words

import (
	"iter"
	"unicode/utf8"
)

// IsNameByte reports whether a byte is an ASCII letter, a digit, "_" or "$". Any other ends a name in
// the searches here, so they may find a name that is not there, but miss none.
func IsNameByte(c byte) bool {
	// A bit for each such byte spares the branches, which are a guess in running text.
	const digits, letters = (1<<10-1)<<'0' | 1<<'$', (1<<26-1)<<('A'-64) | (1<<26-1)<<('a'-64) | 1<<('_'-64)
	return (uint64(digits)>>c|uint64(letters)>>(c-64))&1 != 0
}

// Names yields each run of name bytes and of characters beyond ASCII.
func Names(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && (IsNameByte(text[end]) || text[end] >= utf8.RuneSelf) {
				end++
			}
			if end > start && !yield(text[start:end]) {
				return
			}
		}
	}
}

// FirstName returns the first of a text's Names, or "".
func FirstName(text string) string {
	for name := range Names(text) {
		return name
	}
	return ""
}

// Mentions reports whether a name stands by itself in a text.
func Mentions(text, name string) bool {
	return MentionsWhere(text, name, func(_, _ string) bool { return true })
}

// MentionsWhere is Mentions for a place that fits, given the text before and after the name.
func MentionsWhere(text, name string, fits func(before, after string) bool) bool {
	for from := 0; name != ""; {
		at := Index(text[from:], name)
		if at < 0 {
			break
		}
		before, after := text[:from+at], text[from+at+len(name):]
		if (before == "" || !IsNameByte(before[len(before)-1])) && (after == "" || !IsNameByte(after[0])) &&
			fits(before, after) {
			return true
		}
		from += at + len(name)
	}
	return false
}

// MentionsAny is Mentions for a set of what Names yields. Its time does not grow with the set.
func MentionsAny(text string, names map[string]bool) bool {
	const fewNames = 8
	if len(names) <= fewNames {
		for name := range names {
			if Mentions(text, name) {
				return true
			}
		}
		return false
	}
	var lengths [256]uint64 // by first byte; this spares most of the look-ups
	for name := range names {
		if name != "" {
			lengths[name[0]] |= 1 << (len(name) % 64)
		}
	}
	for name := range Names(text) {
		if lengths[name[0]]>>(len(name)%64)&1 != 0 && names[name] {
			return true
		}
	}
	return false
}
