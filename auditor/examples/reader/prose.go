package reader

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// maxLookBack is how much of a line before an example is read for its mood.
const maxLookBack = 300

// prose finds each call in a line that is followed by what it should give.
func (r *reader) prose(text string) {
	stateful, examples := false, len(r.Examples)+len(r.Unread)
	for i := 0; i < len(text); {
		length := value.ChainLength(text[i:])
		expression := text[i : i+length]
		if !strings.Contains(expression, "(") && !r.usesVariable(expression) {
			i += max(length, 1)
			continue
		}
		before := text[max(0, i-maxLookBack):i]
		example := exampleOf(expression)
		rest, connected, ok := expectation(&example, text[i+length:])
		if !connected && strings.Trim(text[i+length:], "`; ") == "" && r.answerBelow(&example) {
			rest, connected, ok = "", true, true
		}
		switch {
		case r.isSymbolic(example) || isDeclaration(before):
		case !connected:
			stateful = stateful || len(example.Args) > 0
		case !ok || stateful || isOperand(before):
			r.skip(expression)
		default:
			example.Doubtful = !r.listed && example.Form == Sentence &&
				patterns().but().MatchString(rest[:min(len(rest), maxLookBack)])
			r.add(example, r.moodBefore(example, before))
			i = len(text) - len(rest)
			continue
		}
		i += length
	}
	if len(r.Examples)+len(r.Unread) == examples {
		r.inputsAlone(text)
	}
}

func (r *reader) moodBefore(example Example, before string) mood {
	around := moodOf(before)
	if example.Form == Demand && example.demanded && around != conditional && r.heading != conditional {
		return wanted
	}
	return around
}

// exampleOf splits an expression that ends in a call into its function and its arguments.
func exampleOf(expression string) Example {
	expression = strings.TrimPrefix(strings.TrimSpace(expression), "await ")
	example := Example{Text: expression, Call: call.Call{Code: expression}}
	if value.ChainLength(expression) != len(expression) || !strings.HasSuffix(expression, ")") {
		return example
	}
	for i := 1; i < len(expression); i++ {
		length := value.BracketedLength(expression[i:])
		if expression[0] != '(' && i+length == len(expression) {
			function, inside := expression[:i], expression[i+1:len(expression)-1]
			if isPrinter(function) && len(value.Split(inside, ',')) == 1 {
				example = exampleOf(inside)
				example.printed = true
				return example
			}
			example.Call = call.Call{Function: function, Args: value.Arguments(inside)}
		}
		i += max(length-1, 0)
	}
	return example
}

func isPrinter(function string) bool {
	return function == "print" || function == "console.log" || function == "fmt.Println"
}

// isSymbolic is true of a call that stands for many, as f(n) and f(...) do, or for the function's name, as f() does.
func (r *reader) isSymbolic(example Example) bool {
	if r.listed {
		return false
	}
	if len(example.Args) == 0 && example.Function != "" && !strings.Contains(example.Function, "(") {
		named := example.Form < Equation &&
			(example.Form != Demand || example.demanded || example.Value.Kind == value.Null)
		return named && !r.usesVariable(example.Function)
	}
	signature := example.Form == Demand && example.Value.Kind == value.Null && len(example.Args) > 0
	for _, argument := range example.Args {
		signature = signature && argument.Name != "" && !example.demanded && r.heading != illustrative
		if argument.Kind == value.Code && !r.isConcrete(argument.Text) {
			return true
		}
	}
	return signature
}

func (r *reader) isConcrete(code string) bool {
	names := value.Names(code)
	switch {
	case strings.Contains(code, "...") || strings.Contains(code, "…") || code == "":
		return false
	case len(names) == 0 || r.usesVariable(code) || strings.Contains(code, "=>") || names[0] == "lambda":
		return true
	}
	return strings.ContainsAny(code, "({.\"'") && len(value.Split(code, ':')) == 1
}

func isDeclaration(before string) bool {
	words := strings.Fields(strings.ReplaceAll(before, "`", " "))
	return len(words) > 0 && slices.Contains([]string{"def", "func", "class"}, words[len(words)-1])
}

// isOperand is true where the call is only a part of what is said to have the value, as in 2 * f(3) = 12.
func isOperand(before string) bool {
	before = strings.TrimRight(strings.ReplaceAll(before, "**", ""), "` ")
	if strings.HasSuffix(before, " -") { // a dash after a word, or a minus after a number
		before = strings.TrimSuffix(before, " -")
		return before != "" && strings.ContainsAny(before[len(before)-1:], "0123456789)")
	}
	for _, operator := range strings.Fields("+ - * / % ^ ! = < > & [ × · ~") {
		if strings.HasSuffix(before, operator) {
			return true
		}
	}
	for _, word := range []string{" of", " in", " from", " by", " plus", " minus", " times", " than", " on"} {
		if strings.HasSuffix(before, word) { // the length of f(3) is 2
			return !strings.HasSuffix(before, "result of") && !strings.HasSuffix(before, "output of") &&
				!strings.HasSuffix(before, "value of")
		}
	}
	return false
}

// answerBelow reads the next line as the answer to a call that stands at the end of its own.
func (r *reader) answerBelow(example *Example) bool {
	if r.at+1 >= len(r.lines) {
		return false
	}
	below := strings.TrimSpace(r.lines[r.at+1].raw)
	if _, alone := value.Parse(below); alone && strings.HasPrefix(strings.TrimSpace(r.lines[r.at].raw), "> ") {
		below = "gives " + below // Node's prompt
	}
	trial := *example
	if rest, _, ok := expectation(&trial, below); !ok || strings.Contains(rest, "(") {
		return false
	}
	*example = trial
	r.at++
	return true
}
