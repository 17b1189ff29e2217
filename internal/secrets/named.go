package secrets

import (
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// suspect is a value that its place marks as a credential. It is hidden, and blocks only if it is certain.
type suspect struct {
	start, end int
	name       string
	// isBare says that it stands in no quotes.
	isBare bool
}

// search gathers the suspects of one text.
type search struct {
	text     string
	form     form
	suspects []suspect
	certain  []secret
	// namesTo is the end of the last name that was read.
	namesTo int
	// uses counts each word of the text, once that is needed.
	uses map[string]int
}

// given is a name, and the way in which it is given a value.
type given struct {
	name string
	hint hint
	// start is where the name starts.
	start    int
	operator string
	// isTight says that no space stands around the operator.
	isTight bool
}

func (s *search) add(g given, start, end int, isBare bool) {
	value := s.text[start:end]
	if s.form >= settings && g.hint == mayBeKey &&
		(words.Has(g.name, "pass") || words.Has(g.name, "token") && LooksGenerated(value)) {
		g.hint = isKey
	}
	if !isCredential(value, g.name, g.hint) {
		return
	}
	s.suspects = append(s.suspects, suspect{start, end, g.name, isBare})
	if s.form == settings && g.hint == isPassword && isCertainPassword(value) {
		s.certain = append(s.certain, secret{passwordLiteral, start, end, []string{value}})
	}
}

// afterName looks for the value of the name that holds a keyword.
func (s *search) afterName(at int) {
	if at < s.namesTo {
		return
	}
	start, c := at, cursor{s.text, at}
	for start > s.namesTo && isNameByte(s.text[start-1]) && s.text[start-1] != '.' {
		start--
	}
	for c.at < len(s.text) && (isWordByte(s.text[c.at]) || c.sees("-") && !strings.HasPrefix(c.rest(), "->")) {
		c.at++
	}
	s.namesTo = c.at
	g := given{name: s.text[start:c.at], start: start}
	if len(g.name) > longestValue || s.afterOtherName(g, c) {
		return
	}
	if strings.EqualFold(g.name, "key") && start > 0 && s.text[start-1] == '.' {
		dotted := max(start-len("encryption."), 0)
		g.name = s.text[dotted:c.at] // api.key
	}
	if g.hint = hintOf(g.name); g.hint == noHint {
		return
	}
	if !s.inElement(g, c) && s.readOperator(&g, &c) {
		s.value(g, c)
	}
}

// readOperator passes what stands between a name and its value.
func (s *search) readOperator(g *given, c *cursor) bool {
	nameEnd := c.at
	if c.sees("(") {
		g.operator = c.take("(")
		return strings.HasPrefix(strings.ToLower(g.name), "set") || strings.HasPrefix(g.name, "with")
	}
	closers := c.skip(`\"'` + "`])")
	if field := *c; field.skip(" \t\r\n,") != "" && field.skip(`\"'`) != "\\" && field.take("value") != "" {
		if field.skip(`\"' `); field.sees("=:") { // name="password" value="..."
			*c = field
		}
	}
	gap := c.skip(" \t")
	passType(c, gap != "")
	g.operator = c.take("===", "!==", "==", "!=", ":=", "=>", "?=", "||", "??", "or ", ":-", "=", ":", ",")
	g.isTight = gap == "" && !c.sees(" \t")
	switch lead, _ := (&cursor{s.text, g.start}).lead(); g.operator {
	case ",":
		return strings.HasPrefix(g.name, "--") || takesNameAndValue(lead)
	case "":
		g.operator = " "
		isKeyword := g.name == "PASSWORD" || g.name == "password" && words.Has(lead, "with", "role") // SQL
		isDirective := s.form != anyText && (strings.TrimSpace(lead) == "" || words.Has(lead, "login", "env"))
		return closers == "" && c.at > nameEnd && !c.sees("-") &&
			(strings.HasPrefix(g.name, "-") || isKeyword && c.sees("'") || isDirective)
	}
	return true
}

// passType passes the type in `name: Type = value` and `name string = value`.
func passType(c *cursor, afterSpace bool) {
	typed := *c
	if typed.take(": ") == "" && (!afterSpace || typed.sees("=:")) {
		return
	}
	annotation := typed.until("=,;(){}\"`")
	if annotation != "" && len(annotation) < 40 && typed.take("= ") != "" && strings.Count(annotation, " ") < 4 {
		c.at = typed.at - len("= ")
	}
}

// takesNameAndValue reports whether a line has just opened a call such as getenv(NAME, DEFAULT).
func takesNameAndValue(lead string) bool {
	lead = strings.TrimRight(lead, quotes+" \t")
	if i := strings.LastIndexByte(lead, '('); i >= 0 && strings.HasSuffix(lead[:i], "compare_digest") {
		return true
	}
	callee, isCall := strings.CutSuffix(lead, "(")
	_, last := words.Last(callee[max(len(callee)-30, 0):])
	return isCall && words.OneOf(last, "getenv", "setenv", "putenv", "env", "get", "set", "setdefault", "put",
		"define", "property", "fetch", "config", "header", "default")
}

// inElement handles <password>value</password> and a property list's <key>Password</key><string>value</string>.
func (s *search) inElement(g given, c cursor) bool {
	if c.take("</key>") != "" {
		c.skip(" \t\r\n")
		if c.take("<string") == "" {
			return true
		}
	} else if !strings.HasSuffix(strings.TrimRight(s.text[max(g.start-20, 0):g.start], letters+":."), "<") {
		return false
	}
	if c.until("<>"); c.take(">") == "" {
		return true
	}
	c.skip(" \t\r\n")
	ends := "<"
	if c.take("<![CDATA[") != "" {
		ends = "]"
	}
	start := c.at
	value := strings.TrimSpace(c.until(ends))
	// In JSX, braces hold code.
	if c.skip(" \t\r\n]>"); c.take("</") != "" && (s.form >= settings || LooksGenerated(value) && value[0] != '{') {
		s.add(g, start, start+len(value), false)
	}
	return true
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func (s *search) value(g given, c cursor) {
	c.skip(" \t")
	quoted := c
	if lead := quoted.skip(" \t\r\n("); quoted.take("\\\n", "\\\r\n") != "" {
		quoted.skip(" \t")
	} else if strings.Contains(lead, "\n") && s.form != anyText && g.operator != ":" && lead[0] != '(' {
		return // the setting is empty
	}
	quoted.take("[]byte(")
	if !s.literals(g, quoted) {
		s.bare(g, c)
	}
}
