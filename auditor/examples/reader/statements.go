package reader

import (
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// statements reads a line that is code from end to end: assertions, and the steps that lead up to them.
func (r *reader) statements(text string) bool {
	if strings.HasPrefix(text, "with ") && r.raisesBlock(text) {
		return true
	}
	if strings.Count(text, "`") == 2 && strings.HasPrefix(text, "`") {
		text = strings.Replace(text[1:], "`", "", 1)
	}
	parts := value.Split(text, ';')
	if last := len(parts) - 1; last > 0 && withoutRemark(" "+parts[last]) == "" {
		parts = append(parts[:last-1], parts[last-1]+" "+parts[last])
	}
	for i, part := range parts {
		if r.assertion(withoutRemark(part)) || r.step(part) {
			continue
		}
		if i > 0 {
			r.prose(strings.Join(parts[i:], "; "))
		}
		return i > 0
	}
	return len(parts) > 0
}

// withoutRemark leaves a // that may be Python's division.
func withoutRemark(code string) string {
	mayDivide := strings.HasPrefix(code, "assert ") ||
		patterns().assignment().MatchString(code) && !strings.Contains(code, ":=") &&
			!patterns().declaration().MatchString(code)
	return beforeRemark(code, !mayDivide)
}

func beforeRemark(code string, slashes bool) string {
	for i := 0; i < len(code); i++ {
		if code[i] == '#' || slashes && strings.HasPrefix(code[i:], " // ") {
			return strings.TrimSpace(code[:i])
		}
		i += max(value.QuotedLength(code[i:])-1, value.BracketedLength(code[i:])-1, 0)
	}
	return code
}

// step reads an import, an assignment, or a call of which nothing is expected.
func (r *reader) step(text string) bool {
	code := withoutRemark(text)
	example := Example{Text: code, Call: call.Call{Code: code, Statement: true}}
	if match := patterns().assignment().FindStringSubmatch(strings.ReplaceAll(code, "\n", " ")); match != nil {
		right := strings.TrimPrefix(match[2], "await ")
		_, literal := value.Parse(right)
		if !literal && (max(value.ChainLength(right), value.BracketedLength(right)) != len(right) ||
			!r.isConcrete(right) || !r.listed && r.isSymbolic(exampleOf(right)) && !strings.HasSuffix(right, "()")) {
			return false
		}
		for _, name := range value.Names(match[1]) {
			r.variables[name] = true
		}
	} else if !patterns().imports().MatchString(code) {
		trial := exampleOf(code)
		_, _, answered := expectation(&trial, text[len(code):])
		below := ""
		if r.at+1 < len(r.lines) {
			below = strings.TrimSpace(r.lines[r.at+1].raw)
		}
		_, _, answeredBelow := expectation(&trial, below)
		_, valueBelow := value.Parse(below)
		if trial.Function == "" || answered || answeredBelow || valueBelow || r.isSymbolic(exampleOf(code)) {
			return false
		}
		example.Call = exampleOf(code).Call
		if code != text && !r.usesVariable(code) {
			r.skip(text) // its remark may be an expected value
		}
	}
	example.Line, example.Scope = r.lines[r.at].number, r.scope
	r.Examples = append(r.Examples, example)
	return true
}

func (r *reader) raisesBlock(text string) bool {
	match := patterns().raisesBlock().FindStringSubmatch(text)
	if match == nil {
		return false
	}
	body := withoutRemark(match[2])
	if body == "" && r.at+1 < len(r.lines) {
		r.at++
		body = withoutRemark(r.lines[r.at].text)
		// Of several statements, any may be the one that raises.
		for r.textAt(r.at+1) != "" && indentOf(r.lines[r.at+1].raw) >= indentOf(r.lines[r.at].raw) &&
			indentOf(r.lines[r.at].raw) > indentOf(r.lines[r.at-1].raw) {
			body = ""
			r.lines[r.at+1].text = ""
		}
	}
	example := exampleOf(body)
	example.Expects, example.Written = Raises, match[1]
	r.addAssertion(example, example.Function != "", text)
	return true
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// assertion reads Python's assert, and the assertions of unittest, Node, Jest, Chai and testify.
func (r *reader) assertion(code string) bool {
	code = strings.TrimPrefix(code, "await ")
	if condition, found := strings.CutPrefix(code, "assert "); found && strings.TrimSpace(condition) != "" {
		example, ok := conditionOf(value.Split(condition, ',')[0])
		if !ok && !strings.Contains(code, "(") {
			return false // prose
		}
		r.addAssertion(example, ok, code)
		return true
	}
	function, _, found := strings.Cut(code, "(")
	length := value.BracketedLength(code[len(function):])
	if !found || length == 0 || strings.Contains(function, " ") {
		return false
	}
	args, tail := value.Split(code[len(function)+1:len(function)+length-1], ','), code[len(function)+length:]
	name := strings.ToLower(strings.TrimPrefix(function, "self."))
	var example Example
	var ok bool
	switch {
	case len(args) == 0:
		return false
	case name == "expect":
		example, ok = expectOf(args[0], tail)
	case strings.HasPrefix(name, "assert") && !strings.Contains(name, "_") || name == "console.assert" ||
		strings.HasPrefix(name, "require."):
		if tail != "" {
			return false
		}
		if args[0] == "t" && len(args) > 1 {
			args = args[1:]
		}
		_, name, _ = strings.Cut(strings.Replace(name, "require", "assert", 1), "assert")
		example, ok = claimOf(strings.ReplaceAll(name, ".", ""), args)
	default:
		return false
	}
	r.addAssertion(example, ok, code)
	return true
}

func (r *reader) addAssertion(example Example, ok bool, code string) {
	if !ok || strings.Contains(example.Text, "...") && !r.listed {
		r.skip(code)
		return
	}
	example.Form = Assertion
	r.add(example, neutral)
}

// conditionOf reads an expression that should be true.
func conditionOf(code string) (Example, bool) {
	if strings.HasPrefix(code, "(") && value.BracketedLength(code) == len(code) {
		code = strings.TrimSpace(code[1 : len(code)-1])
	}
	code = strings.TrimPrefix(code, "await ")
	for _, operator := range []string{" === ", " == ", "===", "==", " is "} {
		for i := 0; i < len(code); i++ {
			if strings.HasPrefix(code[i:], operator) && i > 0 && code[i-1] != '!' {
				left, right := strings.TrimSpace(code[:i]), strings.TrimSpace(code[i+len(operator):])
				if example, ok := equalityOf(left, right); ok {
					return example, true
				}
			}
			i += max(value.QuotedLength(code[i:])-1, value.BracketedLength(code[i:])-1, 0)
		}
	}
	expects := Truthy
	for _, negation := range []string{"not ", "!"} {
		if rest, found := strings.CutPrefix(code, negation); found && value.ChainLength(rest) == len(rest) {
			code, expects = rest, Falsy
		}
	}
	example := exampleOf(code)
	example.Expects = expects
	return example, strings.Contains(code, "(")
}

// equalityOf takes the side that is a literal as the expected one.
func equalityOf(actual, expected string) (Example, bool) {
	if _, literal := value.Parse(actual); literal {
		actual, expected = expected, actual
	}
	if strings.HasPrefix(actual, "(await ") && value.BracketedLength(actual) == len(actual) {
		actual = actual[1 : len(actual)-1]
	}
	example := exampleOf(actual)
	if near := exampleOf(expected); strings.HasSuffix(near.Function, "approx") {
		if len(near.Args) != 1 || near.Args[0].Kind == value.Code {
			return example, false
		}
		expected, example.Approximate = expected[len(near.Function)+1:len(expected)-1], true
	}
	example.Expects, example.Value, example.Written = Returns, value.Expression(expected), expected
	whole := func(code string) bool {
		return code != "" && max(value.ChainLength(code), value.BracketedLength(code)) == len(code)
	}
	return example, whole(example.Text) && (example.Value.Kind != value.Code || whole(expected))
}

// expectOf reads expect(subject).matcher(arguments).
func expectOf(subject, tail string) (Example, bool) {
	match := patterns().matcher().FindStringSubmatch(tail)
	if match == nil {
		return Example{}, false
	}
	name := match[1]
	for _, filler := range []string{".resolves", ".rejects", ".to.be.", ".to.", ".toBe", ".to", "."} {
		name = strings.ReplaceAll(name, filler, "")
	}
	if match[1] == ".toBe" || match[1] == ".resolves.toBe" {
		name = "equal"
	}
	if strings.Contains(match[1], ".rejects") && !strings.HasPrefix(name, "Throw") || name == "" {
		return Example{}, false
	}
	return claimOf(strings.ToLower(name), append([]string{subject}, value.Split(match[2], ',')...))
}

// claimOf reads an assertion by its name, in lower case and with no "assert", and its arguments.
func claimOf(name string, args []string) (Example, bool) {
	switch name {
	case "", "ok", "true", "truthy":
		return conditionOf(args[0])
	case "false", "falsy":
		example, ok := conditionOf(args[0])
		ok = ok && example.Expects == Truthy
		example.Expects = Falsy
		return example, ok
	case "isnone", "null", "nil":
		return equalityOf(args[0], "null")
	case "undefined":
		return equalityOf(args[0], "undefined")
	case "throw", "throws", "throwerror", "rejects":
		_, body, isArrow := strings.Cut(args[0], "() =>")
		if !isArrow {
			body = args[0]
		}
		example := exampleOf(strings.Trim(body, "{}; \n"))
		example.Expects = Raises
		if len(args) > 1 && value.Name(args[1]) == args[1] {
			example.Written = args[1]
		}
		return example, example.Function != ""
	}
	if len(args) < 2 {
		return Example{}, false
	}
	switch name {
	case "equal", "equals", "strictequal", "deepequal", "deepstrictequal", "eql", "is", "listequal", "dictequal":
		return equalityOf(args[0], args[1])
	case "almostequal", "closeto":
		example, ok := equalityOf(args[0], args[1])
		example.Approximate = true
		return example, ok && len(args) == 2
	case "raises":
		example := exampleOf(args[1] + "(" + strings.Join(args[2:], ", ") + ")")
		example.Expects, example.Written = Raises, args[0]
		return example, example.Function != "" && value.ChainLength(args[0]) == len(args[0])
	}
	return Example{}, false
}
