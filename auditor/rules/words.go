package rules

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// wordsOf splits snake_case, camelCase and prose into words, in their own letter case.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(name); i++ {
			letter := i < len(name) && (isLower(name[i]) || isUpper(name[i]))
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
	return i > 0 && isUpper(name[i]) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// hasWord reports whether a name or a sentence has one of the words, in any letter case.
func hasWord(name string, wanted ...string) bool {
	for word := range wordsOf(name) {
		if slices.ContainsFunc(
			wanted,
			func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) },
		) {
			return true
		}
	}
	return false
}

// lastWords returns the last two words of a name, in lower case. They say what it holds.
func lastWords(name string) (before, last string) {
	for word := range wordsOf(name) {
		before, last = last, word
	}
	return strings.ToLower(before), strings.ToLower(last)
}

func namesPassword(name string) bool {
	before, last := lastWords(name)
	if oneOf(last, "bytes", "text", "str", "plain") {
		last = before
	}
	return oneOf(last, "password", "passwd", "passphrase", "pwd", "pw")
}

// namesKey reports whether a name is that of a key or token which must stay secret.
func namesKey(name string) bool {
	switch before, last := lastWords(name); last {
	case "secret", "apikey":
		return true
	case "key":
		return oneOf(before, "api", "secret", "private", "signing", "encryption", "access", "session", "license")
	case "token":
		return oneOf(before, "api", "auth", "access", "refresh", "session", "reset", "csrf", "bearer", "secret",
			"verification", "invite", "login", "confirmation", "activation")
	}
	return false
}

// isConstantName reports whether a name is written as a constant's is.
func isConstantName(name string) bool {
	return len(name) > 1 && !strings.ContainsFunc(name, unicode.IsLower) && strings.ContainsFunc(name, unicode.IsUpper)
}

// inProse joins items as a sentence does.
func inProse(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
