package reader

import (
	"regexp"
	"sync"
)

const (
	arrow = `(?:=+>|-+>|[➞→⇒⟶↦➔➜⟹])`
	// marks are the spaces and Markdown that may stand between any two parts of an example.
	marks   = "(?:[\\s`]|\\*\\*)*"
	remark  = `(?:#|//)`
	modal   = `(?:should|must|shall|will|has to|needs to|ought to|(?:is )?expected to|to)`
	adverbs = `(?:(?:now|always|still|then|just|simply)\s+)?`
	verb    = `(?:returns?|gives?|yields?|produces?|evaluates? to|equals?|results? in|outputs?|resolves? (?:to|with)|` +
		`becomes?|(?:be|is)(?: equal to)?)`
	outputLabel = `(?:(?:expected|sample|example)\s+)?(?:output|result|returns?|answer|out|expected|expects?)`
	anotherCall = marks + `[\w.$]+\(`
)

// pattern is compiled at its first use: most goals hold no example, and need few.
type pattern func() *regexp.Regexp

// spellings are the ways that people write the parts of an example.
type spellings struct {
	margin, block, prompt                                  pattern
	equation, arrow, about, verb, remark, loose            pattern
	raises, errorName, prints, filler, empty               pattern
	end, spoiler, correction, arithmetic, but              pattern
	complaint, unsteady                                    pattern
	input, output, given, outcome, rule, column            pattern
	assignment, declaration, imports, matcher, raisesBlock pattern
}

var patterns = sync.OnceValue(func() *spellings {
	compile := func(source string) pattern {
		return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	}
	return &spellings{
		margin: compile(`^(?:(?:[-*•+>]|\d{1,3}[.)]|\[[ xX]\]|#+|/\*\*|@example)(?:\s+|$)|//+\s*|"""\s*)*`),
		block: compile(
			`^>>>|(?:\)|=>|\belse|\btry)\s*\{$|^(?:func|function|class|type|interface|def|if|for)\b.*[{(]$`,
		),
		prompt: compile(`^\s*>>>(?:\s+|$)`),

		equation: compile(`^` + marks + `===?(?:\s*(?:pytest\.)?approx)?`),
		arrow:    compile(`^;?` + marks + remark + `?\s*(?:=\s*)?` + arrow),
		about:    compile(`^` + marks + `(?:≈|~=|≅)`),
		verb: compile(
			`(?i)^(?:;\s*//)?` + marks + `(?:` + remark + `|[,:—–-])?\s*(?:it\s+)?(` + modal + `\s+)?` + adverbs +
				`(` + verb + `|raises?|throws?|panics?|rejects?|fails?|errors?|prints?|logs?)\b:?`,
		),
		remark: compile(
			`(?i)^;?` + marks + `(?:` + remark + `\s*(?:` + outputLabel + `\s*:?\s)?|,?\s*` + outputLabel + `\s*:)`,
		),
		loose: compile(`^` + marks + `[=:]`),

		raises: compile(`(?i)^(?:raises?|throws?|panics?|rejects?|fails?|errors?)\b`),
		errorName: compile(`^` + marks + `(?:with\s+)?(?:an?\s+|new\s+)?` + marks +
			`((?:\w+\.)*(?:(?:[A-Z]\w*)?(?:Error|Exception)|Stop\w*Iteration|Err[A-Z]\w*)|error|exception|err)\b`),
		prints: compile(`(?i)^(?:prints?|logs?)$`),
		filler: compile(`(?i)^` + marks + `(?:(about|approximately|approx\.?|roughly|around|~|≈)\s*|exactly\s+|` +
			`the\s+(?:string|list|array|value|number|integer|tuple|dict|object|slice)\s+)?` + marks),
		empty: compile(`(?i)^(?:an?|the) empty (list|array|slice|string|dict|dictionary|object|map)\b`),

		end: compile(`(?i)^` + marks + `(?:$|[.;!]` + marks + `(?:$|\s)|\)[.,;]?(?:$|\s)|"""|'''|\*/|,\s*$|` +
			`(` + remark + `.*|\([^)]*\)|[—–-]+\s+\pL.*)|` +
			`,?\s*(?:because|since|as|instead of|rather than|not)\s|` +
			`,?\s*(?:(?:and|but|while|whereas)\s+)?` + anotherCall + `|` +
			`(?:,|,?\s*and)\s+` + marks + `(?:["'\[]|\d+` + marks + `(?:` + arrow + `|` + verb + `)))`),
		spoiler: compile(
			`(?i)^//\s*\d+\W*$|\b(?:or|if|when|unless|after|any order|approx\w*|about|roughly|wrong|incorrect|bug|` +
				`current\w*|actual\w*|should|expected|was|now|before|random\w*|var(?:y|ies)|e\.g|such as|depend\w*)\b`,
		),
		correction: compile(`(?i)^` + marks + `[,;.(—–-]?\s*` +
			`(?:(?:but|when|whereas|and)\s+)?(?:(?:it|this|that)\s+)?` +
			`(?:(?:should|must)\s+(?:instead\s+)?(?:` + verb + `\b)?|expected:?)`),
		arithmetic: compile(`^[-+*/%^×\d\s.()]+=\s+`),
		but:        compile(`(?i)\b(?:(?:it|this|that|but|which) (?:should|must|is wrong)|instead|make it|change)\b`),

		complaint: compile(
			`(?i)\b(?:bugs?|buggy|fix(?:es)?|currently|at the moment|right now|broken|wrongly|incorrectly|` +
				`(?:is|are|the) wrong|crash(?:es)?|regression|` +
				`used to (?:return|give|raise|throw)|reproduce|but (?:it )?should)\b`,
		),
		unsteady: compile(`(?i)#.*(?:random|may vary|\+FLOAT_CMP|\+IGNORE_RESULT|\+REQUIRES)|\bat 0x`),

		input: compile(
			`(?i)^` + marks + `(?:(?:example|sample|test)\s*\d*\s*[:.]?\s*)?(?:inputs?|in)\s*\d*` + marks + `:` + marks,
		),
		output: compile(`(?i)` + marks + `(?:` + arrow + `\s*)?\b` + outputLabel + `\s*\d*` + marks + `:` + marks),
		given:  compile(`(?i)(?:^|[.:,]\s+)(?:for|given|with|when|if|on)\s+(?:the\s+)?(?:input\s+)?` + marks),
		outcome: compile(`(?i)(?:\b(?:the\s+)?(?:output|result|answer|return value)\s+(?:` + modal + `\s+be|is)|` +
			`(?:\b(?:it|the function)\s+)?(?:\b` + modal + `\s+)?\b(?:returns?|gives?)|` + arrow + `)\s`),
		rule: compile(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?$`),
		column: compile(
			`(?i)^(?:(` + outputLabel + `|expected value|return value|want)|` +
				`(notes?|why|comments?|description|explanation|reason|case|#))$`,
		),

		assignment:  compile(`^(?:(?:const|let|var)\s+)?(\w+(?:\s*,\s*\w+)*)\s*:?=\s*([^=>].*)`),
		declaration: compile(`^(?:const|let|var) `),
		imports:     compile(`^(?:import\s+[\w.]+(?:\s+as\s+\w+)?|from\s+[\w.]+\s+import\s+[\w*, ]+)$`),
		matcher:     compile(`^((?:\.\w+)+)(?s:\((.*)\))?$`),
		raisesBlock: compile(
			`(?s)^with\s+(?:pytest\.raises|raises|self\.assertRaises(?:Regex)?)\(([\w.]+).*?\)(?:\s+as\s+\w+)?:\s*(.*)`,
		),
	}
})
