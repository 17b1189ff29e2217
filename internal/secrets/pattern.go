package secrets

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The patterns that get a closer look than their table row asks for.
const (
	genericKey      = "generic-api-key"
	privateKey      = "private-key"
	passwordLiteral = "password"
	passwordInURL   = "password-in-url"
	providerKey     = "api-key"
	vaultToken      = "vault-service-token"
	bearerToken     = "bearer-token"
)

// pattern is one kind of secret, in gitleaks' terms.
type pattern struct {
	id       string
	regex    lazyRegexp
	keywords []string
	// group holds the secret. 0 means the first group that is not empty.
	group   int
	entropy float64
	// reach, if set, is how far past its keyword a match may run, over line ends.
	reach int
	// clues, if set, are texts of which a match holds at least one.
	clues   []string
	allowed []*allowlist
	// follow, if set, takes the place of all but the keywords.
	follow func(s *search, at int)
}

// allowlist lets a match pass. target is "line", "match", or "" for the secret.
type allowlist struct {
	target    string
	regex     lazyRegexp
	stopwords []string
}

// lazyRegexp is compiled on first use: all of them together take 13 ms.
type lazyRegexp struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

func (l *lazyRegexp) get() *regexp.Regexp {
	l.once.Do(func() { l.compiled = regexp.MustCompile(l.source) })
	return l.compiled
}

// appendMatches adds the secrets that lie between two offsets of the text.
func (p *pattern) appendMatches(found []secret, text string, from, to int) []secret {
	if p.clues != nil && !containsAny(text[from:to], p.clues) {
		return found
	}
	// In JSON, as in a notebook, the quotes around a value are escaped.
	part := strings.ReplaceAll(text[from:to], `\"`, `""`)
	for _, groups := range p.regex.get().FindAllStringSubmatchIndex(part, -1) {
		start, end := p.secretBounds(groups)
		value := text[from+start : from+end]
		if p.id == privateKey {
			if lines := keyLines(value); lines != nil {
				found = append(found, secret{p.id, from + start, from + end, lines})
			}
			continue
		}
		if !p.isRandomEnough(value) || isPlaceholder(value) ||
			(p.id == genericKey || p.id == vaultToken) &&
				(isHarmless(part, start, end) || isKeyOfTable(text, from+start, from+end)) {
			continue
		}
		lineStart, lineEnd := lineAround(text, from+start, reachBefore, reachBefore)
		match := part[nameStart(part, groups[0]):groups[1]]
		passes := func(a *allowlist) bool { return a.passes(value, match, text[lineStart:lineEnd]) }
		if !slices.ContainsFunc(p.allowed, passes) && !passes(gitleaksAllowed) {
			found = append(found, secret{p.id, from + start, from + end, []string{value}})
		}
	}
	return found
}

// isRandomEnough asks less of a long hexadecimal key, whose small alphabet
// often keeps it under a bar that was set for all letters.
func (p *pattern) isRandomEnough(value string) bool {
	if len(value) >= 32 && strings.Trim(value, digits+"abcdef-") == "" {
		return entropy(value) > min(p.entropy, 3)
	}
	return entropy(value) > p.entropy
}

func (p *pattern) secretBounds(groups []int) (start, end int) {
	for g := max(p.group, 1); 2*g < len(groups); g++ {
		if groups[2*g] < groups[2*g+1] {
			return groups[2*g], groups[2*g+1]
		}
	}
	return groups[0], groups[1]
}

// nameStart goes back to the start of the name that a keyword stands in.
func nameStart(text string, at int) int {
	for at > 0 && isNameByte(text[at-1]) {
		at--
	}
	return at
}

func (a *allowlist) passes(value, match, line string) bool {
	if containsAny(strings.ToLower(value), a.stopwords) {
		return true
	}
	target := value
	switch a.target {
	case "match":
		target = match
	case "line":
		target = line
	}
	return a.regex.source != "" && a.regex.get().MatchString(target)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// entropy is Shannon's, in bits a byte.
func entropy(value string) float64 {
	var counts [256]int
	for i := range len(value) {
		counts[value[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
