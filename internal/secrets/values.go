package secrets

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/words"
)

const shortestValue, longestValue = 4, 256

// standIn matches a template, a variable, a path, an option, a mask or a sentence.
var standIn = lazyRegexp{source: `^[<\[({].*[>\])}]$|\{\w*\}|\$\{|^\$[A-Z_]+$|%[s(]|\*\*\*|\.\.\.|://|^[/_-]|^\./|` +
	`[\\\n]|^[^A-Za-z0-9]*$|^[A-Z].* | .*[:.?=]|[=:] ?$`}

// IsStandIn reports whether the text that is given to a credential's name only stands for one. It gives the same
// answer for a value and for its mask, unless Mask has reported that value itself.
func IsStandIn(text, name string) bool {
	if isMask(text) {
		return strings.IndexByte(maskEnds, text[len(text)-1]) < 0
	}
	if len(text) < shortestValue || len(text) > longestValue || strings.Contains(text, maskWord) ||
		words.OneOf(text, "object", "function", "undefined", "number", "boolean", "true", "false") ||
		words.Has(text, "your", "example", "placeholder", "dummy", "redacted", "hidden", "masked",
			"xxx", "xxxx", "xxxxxxxx", "todo", "none", "null", "string", "required") ||
		standIn.get().MatchString(text) {
		return true
	}
	_, last := words.Last(name)
	if last == "key" && strings.HasPrefix(text, name) {
		return true
	}
	spellsName := words.Has(text, last, "password") || words.IsConstantName(text) && strings.Contains(text, "_")
	return spellsName && !strings.ContainsAny(text, digits+"!") && !words.Has(text, "super", "my", "dev", "change")
}

// LooksGenerated reports whether a text is one word with letters and digits. A mask keeps the answer.
func LooksGenerated(text string) bool {
	return strings.ContainsAny(text, digits) && strings.ContainsFunc(text, unicode.IsLetter) &&
		!strings.Contains(text, " ")
}

// reference matches what points to something else: a version, a variable, a path, a pattern or a vault's entry.
var reference = lazyRegexp{
	source: `^[~^<>=v]*\d+\.[\dx]|^[$%@]?\(?[A-Z_][A-Z\d]*_\w*[%)]?$|^\$\w+$|^(?:~|\.\.?)?/[\w./-]*$|` +
		`^\^.*[\[(]|\[\w-\w|^(?:npm|workspace|link|file|env|vault|arn|ref|secret):|://`,
}

// isCredential reports whether a value, given to a name with that hint, is worth hiding.
func isCredential(value, name string, hint hint) bool {
	switch {
	case hint == mayBeKey && (len(value) < shortestKey || !LooksGenerated(value)),
		len(value) < shortestValue, isMask(value), mayBeCode(value), reference.get().MatchString(value):
		return false
	case hint == mayBeKey && !words.Has(name, "token") && wordsAndNumbers.get().MatchString(value):
		return false
	case !IsStandIn(unescaped(value), name):
		return true
	}
	// A random value can look like a template by chance.
	return len(value) >= 10 && LooksGenerated(value) && changes(value) >= 6 && !isPlaceholder(value) &&
		(len(value) >= 32 || !strings.ContainsAny(value, "{%"))
}

// unescaped is a literal's text as the rules read it.
func unescaped(value string) string {
	if text, err := strconv.Unquote(`"` + value + `"`); err == nil {
		return text
	}
	return value
}

// mayBeCode keeps a mask from hiding a call from the stages that read the masked text.
func mayBeCode(value string) bool {
	return strings.Contains(value, "${") || strings.HasPrefix(value, "$(") || strings.Contains(value, "{{") ||
		strings.Contains(value, "#{") || strings.Contains(value, "`") ||
		strings.Contains(value, "/") && strings.Contains(value, "(") ||
		strings.ContainsAny(value, " \t") && strings.ContainsAny(value, ";|&$(/<>")
}

var fileOrColour = lazyRegexp{source: `[/\\ :]|\.[a-z]{2,4}$|^#[[:xdigit:]]+$|[^ -~]`}

// isCertainPassword asks more than isCredential, since its answer blocks.
func isCertainPassword(value string) bool {
	if len(value) < 8 || !LooksGenerated(value) || isPlaceholder(value) || notAPassword.passes(value, "", "") ||
		fileOrColour.get().MatchString(value) {
		return false
	}
	hasBothCases := value != strings.ToLower(value) && value != strings.ToUpper(value)
	return strings.ContainsAny(value, "!@#$%^&*+?~") ||
		!strings.ContainsAny(value, "._-") && (hasBothCases || changes(value) >= 4)
}

// changes counts how often a text passes between small letters, capitals, digits and the rest.
func changes(text string) int {
	count := 0
	for i := 1; i < len(text); i++ {
		if classOf(text[i]) != classOf(text[i-1]) {
			count++
		}
	}
	return count
}

func classOf(b byte) byte {
	switch {
	case words.IsLower(b):
		return 'a'
	case words.IsUpper(b):
		return 'A'
	case '0' <= b && b <= '9':
		return '0'
	}
	return '.'
}
