package secrets

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

var placeholderWords = []string{
	"xxxxxx", "masked", "redacted", "example", "placeholder", "changeme", "change_me", "change-me", "replace",
	"your_", "your-", "_here", "-here", "dummy", "sample", "0000000000", "123456789", "987654321", "abcdefgh",
	"...", "***", "${", "{{",
}

// isShownAsHarmless reports whether the start of a line presents what follows as a sample, or as meant for all to see.
func isShownAsHarmless(lead string) bool {
	const longestName = 40
	lead = strings.ToLower(lead)
	name := lead[max(len(lead)-longestName, 0):]
	return containsAny(lead, []string{" example: ", " placeholder=", "sec-websocket-key"}) ||
		containsAny(name, []string{"public", "publishable", "sitekey", "site_key", "captcha_key", "placeholder"}) &&
			!containsAny(name, []string{"secret", "private", "public "})
}

func isPlaceholder(value string) bool {
	value = strings.ToLower(value)
	return containsAny(value, placeholderWords) || isInstruction(value)
}

// isInstruction is true of words that are run together to say what belongs there, as in INSERTTOKENHERE.
func isInstruction(value string) bool {
	return (words.HasAnyPrefix(value, "insert", "your", "paste", "enter") || strings.HasSuffix(value, "here")) &&
		containsAny(value, []string{"token", "key", "secret", "password"}) && !strings.ContainsAny(value, digits)
}

// isKeyOfTable is true of quoted text after a comma and before a colon.
func isKeyOfTable(text string, start, end int) bool {
	return strings.HasPrefix(text[end:], `":`) && words.HasAnySuffix(text[:start], `,"`, `, "`)
}

var wordsAndNumbers = lazyRegexp{
	source: `^(?:[_.=/-]*` +
		`(?:[A-Za-z]+(?:\d{1,5}(?:[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[A-Z]{2,4})*){0,2}|\d{1,4}[a-z]?)` +
		`(?:[_.=/-]+|$))+$`,
}

// isHarmless reports whether the value of "key = value" is a go.sum's checksum or an image in base 64, or
// names something, as self.sha256_digest and "user-42-profile" do.
// In quotes a single word is no name: it may be a chosen password.
func isHarmless(text string, start, end int) bool {
	const png, jpeg, gif = "iVBORw0KGgo", "/9j/4", "R0lGOD"
	if strings.HasSuffix(text[:start], " h1:") || words.HasAnyPrefix(text[start:end], png, jpeg, gif) {
		return true
	}
	quoted := start > 0 && strings.IndexByte("\"'`", text[start-1]) >= 0
	value := text[start:end]
	return (!quoted || strings.ContainsAny(value, "_.-/")) && wordsAndNumbers.get().MatchString(value)
}

var base64Line = lazyRegexp{source: `\\[nr]|[A-Za-z0-9+/]{8,}={0,2}`}

// keyLines returns the lines of a private key's body, or nil if there is no
// key between the markers, as in code that only looks for them.
func keyLines(block string) []string {
	lines := slices.DeleteFunc(base64Line.get().FindAllString(block, -1), func(line string) bool {
		return line[0] == '\\' || len(line) < 40 && !strings.ContainsAny(line, digits+"+/=")
	})
	// A long name in camel case has no digit.
	isRandom := func(line string) bool {
		return len(line) >= 40 && entropy(line) > 4 && strings.ContainsAny(line, digits+"+/")
	}
	if !slices.ContainsFunc(lines, isRandom) {
		return nil
	}
	return lines
}
