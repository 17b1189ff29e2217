package secrets

import (
	"cmp"
	"slices"
	"strings"
)

// secret is one credential. A private key has a value for each of its lines.
type secret struct {
	kind       string
	start, end int
	values     []string
}

const (
	reachBefore = 200
	reachAfter  = 2048
	// Past this length an unbroken word is data, such as an image, not a token.
	longestToken = 16 << 10
)

// find runs each pattern only around its keywords. Regular expressions are some
// hundred times slower than the keyword search, so most text never meets one.
func find(text string, form form) ([]secret, []suspect) {
	places := search{text: text, form: form}
	var found []secret
	var searchedTo map[*pattern]int
	var line window
	for at, p := range keywordHits(text) {
		if p.follow != nil {
			p.follow(&places, at)
			continue
		}
		if at < searchedTo[p] {
			continue
		}
		around := window{hasToken: true}
		if p.reach > 0 {
			// The second half is searched again by the next keyword in it.
			around.start, _ = lineAround(text, at, reachBefore, 0)
			around.end, around.serves = min(at+p.reach, len(text)), at+p.reach/2
		} else {
			if at >= line.serves {
				line = windowAround(text, at)
			}
			around = line
		}
		if !around.hasToken {
			continue
		}
		found = p.appendMatches(found, text, around.start, around.end)
		if searchedTo == nil {
			searchedTo = map[*pattern]int{}
		}
		searchedTo[p] = around.serves
	}
	return merged(append(found, places.certain...)), places.suspects
}

// window is a part of the text that is searched at once.
type window struct {
	start, end int
	// serves is the offset from which a keyword's value may lie past the end.
	serves   int
	hasToken bool
}

// windowAround is the line of a keyword, and the next if a value is still to come.
// It never starts or ends inside a word, which would fake a word's boundary.
func windowAround(text string, at int) window {
	start, end := lineAround(text, at, reachBefore, reachAfter)
	serves := min(end, at+reachAfter-reachBefore)
	if line := strings.TrimRight(text[at:end], " \t"); strings.HasSuffix(line, "=") || strings.HasSuffix(line, ":") {
		_, end = lineAround(text, min(end+len("\r\n"), len(text)), 0, reachAfter)
	}
	for start > 0 && at-start < longestToken && isTokenByte(text[start-1]) {
		start--
	}
	for ; end < len(text) && isTokenByte(text[end]); end++ {
		serves++
	}
	end = min(end+1, len(text))
	return window{start, end, serves, holdsToken(text[start:end])}
}

// holdsToken reports whether some word could be a generated token: long with a
// digit, or very long with a capital.
func holdsToken(text string) bool {
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && isTokenByte(text[end]); {
			end++
		}
		word := text[start:end]
		if len(word) < 10 || len(word) > longestToken {
			continue
		}
		if strings.ContainsAny(word, digits) || len(word) >= 20 && word != strings.ToLower(word) {
			return true
		}
	}
	return false
}

const digits = "0123456789"

func isTokenByte(b byte) bool {
	return isNameByte(b) || b == '+' || b == '/' || b == '=' || b == '~'
}

func isNameByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '-' || b == '.'
}

func vagueness(kind string) int {
	return slices.Index([]string{providerKey, bearerToken, passwordLiteral, genericKey}, kind)
}

// merged makes one secret of the matches that overlap, named by the most
// specific pattern.
func merged(found []secret) []secret {
	slices.SortStableFunc(found, func(a, b secret) int { return cmp.Compare(a.start, b.start) })
	var kept []secret
	for _, s := range found {
		if len(kept) == 0 || s.start >= kept[len(kept)-1].end {
			kept = append(kept, s)
			continue
		}
		last := &kept[len(kept)-1]
		if s.start != last.start || s.end != last.end || s.kind != last.kind {
			last.values = append(last.values, s.values...)
		}
		last.end = max(last.end, s.end)
		if vagueness(s.kind) < vagueness(last.kind) {
			last.kind = s.kind
		}
	}
	return kept
}
