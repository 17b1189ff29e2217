package reader

import (
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// Doctests reads the lines after >>> in a docstring or a comment, and nothing else. They share one scope.
func Doctests(text string) Reading {
	r := reader{listed: true, variables: map[string]bool{}}
	for i, raw := range strings.Split(text, "\n") {
		r.lines = append(r.lines, line{number: i + 1, raw: raw, text: strings.TrimSpace(raw)})
	}
	for ; r.at < len(r.lines); r.at++ {
		r.transcript()
	}
	return r.Reading
}

// transcript reads a line after >>>, the lines that continue it, and its output.
func (r *reader) transcript() bool {
	first := r.lines[r.at]
	prompt := patterns().prompt().FindString(first.text)
	if prompt == "" {
		return false
	}
	source := first.text[len(prompt):]
	for strings.HasPrefix(r.textAt(r.at+1), "... ") || r.textAt(r.at+1) == "..." && strings.Contains(source, "\n") {
		r.at++
		_, more, _ := strings.Cut(r.lines[r.at].raw, "...")
		source += "\n" + strings.TrimPrefix(more, " ")
	}
	output := r.outputBelow(indentOf(first.raw))
	code, remark := source, ""
	if !strings.Contains(source, "\n") {
		code = strings.TrimSuffix(beforeRemark(source, false), ";")
	}
	if code == "" || strings.Contains(source, "+SKIP") {
		return true
	}
	example := exampleOf(code)
	if example.printed || example.Function == "" {
		example = Example{Text: code, Call: call.Call{Code: code, Statement: true}}
	}
	example.Line, example.Form = first.number, Transcript
	if match := patterns().assignment().FindStringSubmatch(code); match != nil {
		for _, name := range value.Names(match[1]) {
			r.variables[name] = true
		}
	}
	if r.listed {
		source, remark = code, source[len(code):] // to doctest, a remark is no answer
	}
	if r.inlineAnswer(source, output, first.number) {
		return true
	}
	switch {
	case len(output) == 0:
	case strings.HasPrefix(output[0], "Traceback ("):
		example.Expects, example.Written = Raises, raisedIn(output[1:])
	default:
		example.Expects, example.Written = Shows, strings.Join(output, "\n")
		example.Doubtful = !r.listed && patterns().correction().MatchString(r.textAt(r.next(r.at))) ||
			patterns().unsteady().MatchString(source[len(code):]+remark+example.Written)
	}
	r.add(example, neutral)
	return true
}

// inlineAnswer reads ">>> f(2) == 6" and the like, where no output follows but True or prose.
func (r *reader) inlineAnswer(source string, output []string, number int) bool {
	if len(output) > 0 {
		answer, literal := value.Parse(output[0])
		if literal && answer.Text != "true" ||
			len(strings.Fields(output[0])) < 3 && !literal && !strings.HasSuffix(output[0], ":") {
			return false
		}
	}
	length := value.ChainLength(source)
	example := exampleOf(source[:length])
	if example.Function == "" {
		return false
	}
	_, _, ok := expectation(&example, source[length:])
	if juxtaposed, literal := value.Parse(source[length:]); literal && strings.HasPrefix(source[length:], " [") {
		example.Expects, example.Value, example.Written, ok = Returns, juxtaposed, source[length+1:], true
	}
	if !ok || len(output) > 0 && example.Form != Equation {
		return false
	}
	example.Line, example.Form = number, max(example.Form, Demand)
	r.add(example, neutral)
	return true
}

// outputBelow takes the lines up to a blank, a prompt, or the end of a docstring.
func (r *reader) outputBelow(indent int) []string {
	var output []string
	for r.at+1 < len(r.lines) {
		below := r.lines[r.at+1]
		text := strings.TrimSpace(below.raw)
		if below.comment && r.lines[r.at].comment {
			text = below.text
		}
		if text == "" || strings.HasPrefix(text, ">>>") || indentOf(below.raw) < indent || endsQuotation(text) {
			break
		}
		// In a goal, prose may follow a value with no blank line between.
		if !r.listed && (len(output) > maxJoined || isLiteral(strings.Join(output, "\n"))) {
			break
		}
		r.at++
		output = append(output, strings.TrimSuffix(strings.TrimSuffix(text, `"""`), "'''"))
	}
	return output
}

func isLiteral(text string) bool {
	_, ok := value.Parse(text)
	return ok
}

func endsQuotation(text string) bool {
	return text == `"""` || text == "'''" || text == "*/" || strings.HasPrefix(text, "```")
}

// raisedIn returns the name of the error that ends a traceback.
func raisedIn(lines []string) string {
	for _, text := range lines {
		name, _, _ := strings.Cut(text, ":")
		if value.ChainLength(name) == len(name) && !strings.ContainsAny(name, "([") {
			return name
		}
	}
	return ""
}
