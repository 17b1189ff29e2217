package reader

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// maxInputLines is how many lines may stand between "Input:" and "Output:".
const maxInputLines = 8

// inputAndOutput reads "Input: ..." with "Output: ..." on the same line or below it.
func (r *reader) inputAndOutput() bool {
	p := patterns()
	if !strings.Contains(r.lines[r.at].text, ":") {
		return false
	}
	label := p.input().FindString(r.lines[r.at].text)
	if label == "" {
		return false
	}
	var inputs []string
	text := r.lines[r.at].text[len(label):]
	for at := r.at; at < len(r.lines) && at <= r.at+maxInputLines; at, text = at+1, r.textAt(at+1) {
		found := p.output().FindStringIndex(text)
		if found == nil {
			found = []int{len(text), -1}
		}
		if input := strings.Trim(text[:found[0]], "`,; "); input != "" {
			inputs = append(inputs, input)
		}
		if found[1] < 0 {
			continue
		}
		output := text[found[1]:]
		if output == "" {
			at = r.next(at)
			output = r.textAt(at)
			if _, more := value.Parse(r.textAt(at + 1)); more {
				output = "" // lines of printed output
			}
		}
		r.addInputs(strings.Join(inputs, ", "), output, neutral)
		r.at = min(at, len(r.lines)-1)
		return true
	}
	return false
}

// addInputs keeps an example that is given as its arguments, or as a whole call, and its outcome.
func (r *reader) addInputs(inputs, output string, around mood) {
	example := exampleOf(inputs)
	ok := example.Function != "" && !r.isSymbolic(example)
	if example.Function == "" {
		example = Example{Text: inputs, Call: call.Call{Args: namedByColon(inputs)}}
		ok = len(example.Args) > 0 && !slices.ContainsFunc(example.Args, func(argument value.Argument) bool {
			return argument.Kind == value.Code
		})
	}
	if !ok {
		if strings.ContainsAny(inputs, `0123456789"[`) {
			r.skip(inputs)
		}
		return
	}
	if _, _, understood := expectation(&example, "-> "+output); !understood {
		r.skip(inputs)
		return
	}
	if example.Function == "" && example.Args[0].Name == "" {
		example.Form = Sketch
	}
	r.add(example, around)
}

// namedByColon reads arguments whose names may end in a colon, as in "grid: [1], size: 2".
func namedByColon(inputs string) []value.Argument {
	parts := value.Split(inputs, ',')
	for i, part := range parts {
		name := value.Name(part)
		if rest, found := strings.CutPrefix(strings.TrimSpace(part[len(name):]), ":"); found && name != "" {
			parts[i] = name + "=" + rest
		}
	}
	return value.Arguments(strings.Join(parts, ","))
}

// inputsAlone reads examples that name no function: "For n = 2, the output should be 6", or "2 -> 6".
func (r *reader) inputsAlone(text string) {
	if !strings.ContainsAny(text, `0123456789"'“[{=`) {
		return
	}
	p := patterns()
	for _, found := range p.given().FindAllStringIndex(text, -1) {
		inputs, rest := leadingInputs(text[found[1]:])
		if inputs == "" {
			continue
		}
		verb := p.outcome().FindStringIndex(rest[:min(len(rest), maxLookBack)])
		if verb == nil {
			continue
		}
		// Words before the verb may explain, but may not add a condition.
		between := strings.Trim(rest[:verb[0]], "`,: ")
		if between == "" ||
			strings.HasPrefix(between, "the ") && moodOf(between) == neutral && !strings.Contains(between, ". ") {
			r.addInputs(inputs, rest[verb[1]:], moodOf(text[max(0, found[0]-maxLookBack):found[0]]))
			return
		}
	}
	r.bareArrows(text)
}

// bareArrows reads "2 -> 6" only where it is called an example, since a rule may be written so too.
func (r *reader) bareArrows(text string) {
	start := 0
	if !r.listed && r.heading != illustrative || value.Name(text) != "" && !strings.Contains(text, "=") {
		cues := cuesIn(text)
		at := slices.IndexFunc(cues, func(one cue) bool { return one.mood == illustrative })
		if at < 0 {
			return
		}
		start = cues[at].end
	}
	around := moodOf(text[:start])
	for rest := text[start:]; ; {
		inputs, after := leadingInputs(strings.TrimPrefix(strings.TrimLeft(rest, "`.:,; "), "and "))
		example := Example{Text: inputs, Call: call.Call{Args: value.Arguments(inputs)}}
		var ok bool
		if rest, _, ok = expectation(&example, after); inputs == "" || !ok || example.Form == Sketch {
			return
		}
		example.Doubtful, example.Form = example.Form == Sentence && r.complains(), Sketch
		r.add(example, around)
	}
}

// leadingInputs reads literals, named or not, that are joined by commas or "and".
func leadingInputs(text string) (inputs, rest string) {
	var parts []string
	for rest = text; ; {
		next := strings.TrimLeft(rest, "` ")
		if len(parts) > 0 {
			next = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(next, ", "), "and "), "` ")
			if next == strings.TrimLeft(rest, "` ") {
				break
			}
		}
		literal := next
		if name := value.Name(next); name != "" {
			if after, named := strings.CutPrefix(strings.TrimSpace(next[len(name):]), "="); named {
				literal = strings.TrimLeft(after, "= ")
			}
		}
		_, after, ok := value.Read(literal)
		if !ok {
			break
		}
		parts, rest = append(
			parts,
			strings.Replace(next[:len(next)-len(literal)], "==", "=", 1)+literal[:len(literal)-len(after)],
		), after
	}
	return strings.Join(parts, ", "), rest
}

// table reads a Markdown table that has a column of expected values.
func (r *reader) table() bool {
	p := patterns()
	if !strings.Contains(r.lines[r.at].text, "|") || r.at+1 >= len(r.lines) ||
		!p.rule().MatchString(strings.TrimSpace(r.lines[r.at+1].raw)) {
		return false
	}
	header := cells(r.lines[r.at].text)
	answer := -1
	var inputs []int
	for i, title := range header {
		if match := p.column().FindStringSubmatch(title); match != nil && match[1] != "" {
			if answer < 0 || strings.Contains(strings.ToLower(title), "expect") {
				answer = i
			}
		} else if match == nil && moodOf(title) != current {
			inputs = append(inputs, i)
		}
	}
	// The last column may be headed by the call itself, as in | n | triple(n) |.
	if last := len(header) - 1; answer < 0 && len(inputs) > 1 && exampleOf(header[last]).Function != "" {
		answer, inputs = last, inputs[:len(inputs)-1]
	}
	for r.at++; strings.Contains(r.textAt(r.at+1), "|"); {
		r.at++
		row := cells(r.lines[r.at].text)
		if answer < 0 || len(row) != len(header) {
			continue
		}
		var parts []string
		for _, i := range inputs {
			if title := header[i]; value.Name(title) == title && (len(inputs) > 1 || !isInputTitle(title)) {
				parts = append(parts, title+"="+row[i])
			} else {
				parts = append(parts, row[i])
			}
		}
		r.addInputs(strings.Join(parts, ", "), row[answer], neutral)
	}
	return true
}

func isInputTitle(title string) bool {
	titles := []string{"input", "inputs", "in", "call", "expression", "example", "args", "arguments", "argument"}
	return slices.Contains(titles, strings.ToLower(title))
}

func cells(row string) []string {
	parts := value.Split(strings.ReplaceAll(strings.TrimPrefix(row, "|"), "`", ""), '|')
	for i, part := range parts {
		parts[i] = strings.Trim(part, "* ")
	}
	return parts
}
