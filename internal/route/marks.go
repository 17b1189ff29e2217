package route

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
)

type languageMark struct {
	language audit.Language
	pattern  *regexp.Regexp
}

type marks struct {
	// languages match a trimmed line that prose and the other languages lack.
	languages []languageMark
	// statement matches a line that could be code in any of them.
	statement *regexp.Regexp
}

func lineStart(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(alternatives, "|") + `)`)
}

var lineMarks = sync.OnceValue(func() marks {
	return marks{
		languages: []languageMark{
			{
				"swift",
				lineStart(`import (?:Foundation|SwiftUI|UIKit)$`, `func \w+\(\w+(?: \w+)?: [A-Z\[]`, `guard let `),
			},
			{
				audit.Python,
				lineStart(
					`(?:async )?def \w+`,
					`class \w+(?:\(.*\):?|: ?\S*(?: *#.*)?)$`,
					`class [A-Z]\w*$`,
					`print ?[("']`,
					`import [\w.]+(?: as \w+)?(?:, ?[\w.]+)* *(?:#.*|; *\S.*)?$`,
					`from [\w.]+ import\b`,
					`if __name__\b`,
					`(?:elif .*|except\b.*|try|with .* as \w+):$`,
					`for \w+ in range\(`,
					`self\.\w+`,
				),
			},
			{audit.Go, lineStart(`package \w+$`, `func (?:\(.*\) )?\w+[(\[]`, `import (?:\($|"[\w./-]+"$)`,
				`type \w+ (?:struct|interface) ?\{`, `\w+(?:, \w+)* := `, `if err != nil`)},
			{
				audit.TypeScript,
				lineStart(
					`(?:export )?(?:interface \w+.*\{|type \w+(?:<.*>)? =|enum \w+ \{|declare (?:const|function|class) )`,
					`(?:(?:public|private|protected|readonly) )+(?:static |async )?\w+\??(?:: |\()`,
				),
			},
			{"rust", lineStart(`(?:pub )?(?:async )?fn \w+[(<]`, `use \w+::`, `let mut `, `impl\b.*\{$`, `\w+!\(`)},
			{
				audit.JavaScript,
				lineStart(
					`(?:export )?(?:default )?(?:async )?function\b ?\*? ?\w* ?[(<]`,
					`(?:export )?(?:const|let|var) (?:[\w$]+(?:: .*)? ?=|[{\[])`,
					`import (?:.* from )?["']`,
					`export (?:default|class|\{)`,
					`class \w+(?: extends [\w.]+)? \{`,
					`(?:console|module|window|document|globalThis)\.\w+ ?[(=]`,
					`(?:require|setTimeout|setInterval|new Function)\(`,
				),
			},
			{
				"c",
				lineStart(
					`#include ?[<"]`,
					`(?:static )?(?:int|void|char|double|bool|float) \*?\w+\(.*\) ?(?:\{.*|;)?$`,
				),
			},
			{"csharp", lineStart(`using System\b`, `Console\.Write`, `.*\{ get; `)},
			{
				"java",
				lineStart(
					`import java\w*\.`,
					`package [\w.]+;`,
					`System\.out\.`,
					`public (?:final |abstract )?(?:class|interface|enum) [A-Z]`,
					`(?:(?:public|private|protected|static|final) )+(?:void|int|long|double|boolean|[A-Z]\w*(?:<.*>)?)(?:\[\])? \w+(?:\(| =|;)`,
				),
			},
			{"kotlin", lineStart(`(?:\w+ )?fun \w+\(`, `val \w+(?:: \S+)? = `)},
			{"lua", lineStart(`local function \w+\(`)},
			{"php", lineStart(`<\?php`, `\$\w+ = .*;$`)},
			{"ruby", lineStart(`end$`, `puts (?:["']|\S+$)`, `require(?:_relative)? ["']`)},
			{
				"sql",
				lineStart(`(?:SELECT .*(?:FROM|,$)|INSERT INTO|CREATE (?:TABLE|INDEX|VIEW)|UPDATE \w+ SET|DELETE FROM)`,
					`select .* from \w+.*;$`),
			},
			{"html", lineStart(`(?i:<!DOCTYPE|<html)`)},
			{"dockerfile", lineStart(`FROM [a-z][\w./-]*(?::\S+)?(?: AS \w+)?$`, `(?:CMD|ENTRYPOINT) \[`, `WORKDIR /`)},
			{
				audit.Shell,
				lineStart(
					`set -[a-z]+`,
					`(?:fi|esac)$`,
					`(?:if|while) \[`,
					`for \w+ in .*; do`,
					`export \w+=`,
					`\w+="?\$`,
					`(?:sudo )?(?:echo|printf|eval|source|bash|sh|cd|cat) ["'$<~./-]`,
					`echo \w+$`,
					`(?:sudo )?(?:curl|wget|ls|rm|cp|mv|mkdir|chmod|tar|grep|find|docker|python3?|node) (?:-|https?://)`,
					`(?:sudo )?(?:pip3?|npm|apt|apt-get|brew|cargo|git) (?:install|run|test|build|clone|status|commit)\b`,
					`go (?:install|run|test|build)(?: -| \S*[./]|$)`,
					`(?:sudo )?(?:curl|wget) .*\|`,
				),
			},
		},
		statement: lineStart(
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
		),
	}
})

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
	case "if",
		"else",
		"for",
		"in",
		"is",
		"not",
		"and",
		"or",
		"as",
		"return",
		"await",
		"async",
		"new",
		"lambda",
		"yield",
		"from",
		"while":
		return true
	}
	return false
}
