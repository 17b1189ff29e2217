// Package words reads the words in names and remarks.
package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func OneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func ContainsAny(text string, parts ...string) bool {
	const longText, manyParts = 1 << 10, 6
	isShort := func(part string) bool { return len(part) < headBytes }
	if len(text) >= longText && len(parts) >= manyParts && !slices.ContainsFunc(parts, isShort) {
		return containsInOnePass(text, parts)
	}
	return slices.ContainsFunc(parts, func(part string) bool { return Contains(text, part) })
}

const headBytes = 3

// containsInOnePass is a shift-and search for the heads of all the parts at once.
// Each byte of a head has a lane of bits.
func containsInOnePass(text string, parts []string) bool {
	const lane = 21
	var fits [256]uint64
	for i, part := range parts {
		for at := range headBytes {
			fits[part[at]] |= 1 << (at*lane + i%lane)
		}
	}
	var matched uint64
	for at := range len(text) {
		matched = (matched<<lane | (1<<lane - 1)) & fits[text[at]]
		if matched>>((headBytes-1)*lane) != 0 && HasAnyPrefix(text[at+1-headBytes:], parts...) {
			return true
		}
	}
	return false
}

func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Of splits snake_case, camelCase and prose into words, in their own letter case.
func Of(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(name); i++ {
			letter := i < len(name) && (IsLower(name[i]) || IsUpper(name[i]))
			if letter && !startsWord(name, i) {
				continue
			}
			if i > start && !yield(name[start:i]) {
				return
			}
			if start = i; !letter {
				start++
			}
		}
	}
}

// startsWord finds the capital K in apiKey and in APIKey.
func startsWord(name string, i int) bool {
	return i > 0 && IsUpper(name[i]) && (IsLower(name[i-1]) || i+1 < len(name) && IsLower(name[i+1]))
}

func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// Has reports whether a name or a sentence has one of the words, in any letter case.
func Has(name string, wanted ...string) bool {
	for word := range Of(name) {
		isWord := func(w string) bool {
			return len(w) == len(word) && w[0]|0x20 == word[0]|0x20 && strings.EqualFold(w, word)
		}
		if slices.ContainsFunc(wanted, isWord) {
			return true
		}
	}
	return false
}

// Last returns the last two words of a name, in lower case. They say what it holds.
func Last(name string) (before, last string) {
	for word := range Of(name) {
		before, last = last, word
	}
	return strings.ToLower(before), strings.ToLower(last)
}

func NamesPassword(name string) bool {
	before, last := Last(name)
	if OneOf(last, "bytes", "text", "str", "plain") {
		last = before
	}
	return OneOf(last, "password", "passwd", "passphrase", "pwd", "pw")
}

// NamesKey reports whether a name is that of a key or token which must stay secret.
func NamesKey(name string) bool {
	switch before, last := Last(name); last {
	case "secret", "apikey":
		return true
	case "key":
		return OneOf(before, "api", "secret", "private", "signing", "encryption", "access", "session", "license")
	case "token":
		return OneOf(before, "api", "auth", "access", "refresh", "session", "reset", "csrf", "bearer", "secret",
			"verification", "invite", "login", "confirmation", "activation")
	}
	return false
}

// IsConstantName reports whether a name is written as a constant's is.
func IsConstantName(name string) bool {
	return len(name) > 1 && !strings.ContainsFunc(name, unicode.IsLower) && strings.ContainsFunc(name, unicode.IsUpper)
}

// InProse joins items as a sentence does.
func InProse(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// HasAnySuffix reports whether the text ends in one of the suffixes.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// IsWordByte holds for a letter, a digit, an underscore, or any byte of a character beyond ASCII.
func IsWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c >= utf8.RuneSelf
}
