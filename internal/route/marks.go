package route

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

// sign matches a trimmed line that prose and the other languages lack.
type sign struct {
	language audit.Language
	pattern  *regexp.Regexp
}

func lineStart(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(alternatives, "|") + `)`)
}

// signs lists the languages with a parser first, which wins them a tie. A line is
// tried against them last, since the others' signs are the narrower.
var signs = sync.OnceValue(func() (all []sign) {
	add := func(one language.Language) {
		if lines := one.Signs().Lines; lines != nil {
			all = append(all, sign{one.Name(), lineStart(lines...)})
		}
	}
	for _, one := range languages.WithParser() {
		add(one)
	}
	for _, one := range languages.WithoutParser() {
		add(one)
	}
	return all
})

// signOf returns the language that a line could only be in, or "".
func signOf(line string) (found audit.Language) {
	for _, sign := range signs() {
		if (found == "" || !languages.Parsed(sign.language)) && sign.pattern.MatchString(line) {
			if found = sign.language; !languages.Parsed(found) {
				break
			}
		}
	}
	return found
}

// statement matches a line that could be code in any language.
var statement = sync.OnceValue(func() *regexp.Regexp {
	return lineStart(
		`[\w.$]+(?:\[.*\])?(?:, ?\w+)*(?:: [\w.\[\], |]+)? ?(?:[-+*/|&%]|//)?= ?\S`,
		`(?:await |new )?[\pL_$][\pL\w.$]*\(`,
		`(?:if|for|while|with|match|case) .*[:{]$`,
		`(?:if|for|while) .*[(=<>]`,
		`(?:return|raise|throw|yield|assert|del|lambda)\b`,
		`(?:else|finally|pass|break|continue):?$`,
		`[\[({].*\w\(`,
		`@[\w.]+(?:\(|$)`,
		`[)\]}]+[;,]?$`,
		`.*\) ?[;{]$`,
		`.*\{$`,
		`.*=.*;$`,
		`<{7} `,
		`>{7} `,
	)
})

// looksLikeCode holds for a line that could call or run something.
func looksLikeCode(line string) bool {
	line = strings.TrimSpace(line[:min(len(line), longestLine)])
	if !strings.ContainsAny(line, "(|$`") || line[0] == '#' {
		return false
	}
	return signOf(line) != "" || !isSentence(line) && strings.Contains(line, "(") && statement().MatchString(line)
}

// isSentence reports whether three plain words stand in a row before any quote
// or comment. Code always puts a keyword or a mark among them.
func isSentence(line string) bool { return hasWordsInARow(line, 3) || isUnspacedSentence(line) }

// isUnspacedSentence knows Chinese and Japanese by a phrase too long for a name.
func isUnspacedSentence(line string) bool {
	const longestName = 5
	run := 0
	for _, r := range line {
		if !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			return run > longestName
		}
		run++
	}
	return run > longestName
}

// isPhrase is too short for a sentence and yet no code, though it may start with
// a keyword or hold a sign: "return policy service", "Limits: size = 100".
func isPhrase(line string) bool {
	label, _, labelled := strings.Cut(line, ": ")
	if labelled && len(label) > 1 && unicode.IsUpper(rune(label[0])) &&
		strings.Trim(label[1:], "abcdefghijklmnopqrstuvwxyz ") == "" {
		return true
	}
	_, rest, _ := strings.Cut(line, " ")
	return !strings.ContainsAny(line, "()[]{}=;") && hasWordsInARow(rest, 2)
}

func hasWordsInARow(line string, count int) bool {
	run := 0
	for word := range strings.FieldsSeq(line) {
		if strings.ContainsAny(word, `"#`) || word[0] == '\'' || strings.Contains(word, "('") || word == "//" {
			return false
		}
		last := strings.TrimRight(word, ".,:!?")
		if last == "" || strings.ContainsFunc(last, func(r rune) bool { return !unicode.IsLetter(r) }) ||
			isKeyword(last) {
			run = 0
		} else if run++; run == count {
			return true
		} else if last != word {
			run = 0
		}
	}
	return false
}

func isKeyword(word string) bool {
	switch word {
	case "if", "else", "for", "in", "is", "not", "and", "or", "as", "return", "await", "async", "new", "lambda",
		"yield", "from", "while":
		return true
	}
	return false
}
