package reader

import (
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/value"
)

// expectation reads what follows a call into the example. connected says that the
// text goes on as an example does, and ok that all of it was understood.
func expectation(example *Example, text string) (rest string, connected, ok bool) {
	p := patterns()
	cut := func(found string) bool {
		text = text[len(found):]
		return found != ""
	}
	word, verb := "", p.verb().FindStringSubmatch(text)
	switch whole := text; {
	case cut(p.arrow().FindString(text)):
		example.Form = Demand
	case cut(p.equation().FindString(text)):
		example.Form, example.Approximate = Equation, strings.HasSuffix(whole[:len(whole)-len(text)], "approx")
	case cut(p.about().FindString(text)):
		example.Form, example.Approximate = Demand, true
	case verb != nil && cut(verb[0]):
		example.Form, example.demanded, word = Sentence, verb[1] != "", verb[2]
		if example.demanded {
			example.Form = Demand
		}
	case cut(p.remark().FindString(text)):
		example.Form = Sentence
	case cut(p.loose().FindString(text)):
		example.Form = Sketch
	default:
		return text, false, false
	}
	if match := p.verb().FindStringSubmatch(text); word == "" && match != nil { // -> raises ValueError
		cut(match[0])
		word = match[2]
	}
	rest, ok = outcome(example, word, text)
	correction := p.correction().FindString(rest)
	if example.Form == Sentence && example.Expects != Runs && correction != "" {
		return corrected(example, rest[len(correction):])
	}
	if example.printed && example.Form == Equation {
		example.Form = Demand
	}
	return rest, true, ok && endsWell(rest)
}

// corrected reads the second half of "returns 5, but should return 6".
func corrected(example *Example, text string) (rest string, connected, ok bool) {
	word := patterns().raises().FindString(strings.TrimSpace(text))
	example.Form, example.demanded = Demand, true
	rest, ok = outcome(example, word, strings.TrimSpace(text)[len(word):])
	return rest, true, ok && endsWell(rest)
}

// outcome reads the value, error or output that follows the verb.
func outcome(example *Example, verb, text string) (rest string, ok bool) {
	p := patterns()
	if match := p.errorName().FindStringSubmatch(text); match != nil {
		example.Expects, example.Written = Raises, ""
		if match[1] != strings.ToLower(match[1]) {
			example.Written = match[1]
		}
		return afterMessage(text[len(match[0]):]), true
	}
	if p.raises().MatchString(verb) {
		example.Expects, example.Written = Raises, ""
		// "f(2) fails" is a complaint as often as a demand.
		return afterMessage(text), example.Form != Sentence || !strings.HasPrefix(strings.ToLower(verb), "fail")
	}
	filler := p.filler().FindStringSubmatch(text)
	text = text[len(filler[0]):]
	example.Approximate = example.Approximate || filler[1] != ""
	if rest, ok = expectedValue(example, text); ok && p.prints().MatchString(verb) {
		example.Expects = Prints
		ok = example.Value.Kind == value.String || example.Value.Kind == value.Number
	}
	return rest, ok
}

// afterMessage passes over an error's message, whose wording is not compared.
func afterMessage(text string) string {
	trimmed := strings.TrimLeft(text, "`: ")
	for _, lead := range []string{"with ", "the ", "message "} {
		trimmed = strings.TrimPrefix(trimmed, lead)
	}
	if length := value.QuotedLength(trimmed); length > 0 {
		return trimmed[length:]
	} else if strings.HasPrefix(text, ":") {
		return ""
	}
	return text[value.BracketedLength(text):]
}

func expectedValue(example *Example, text string) (rest string, ok bool) {
	p := patterns()
	for sum := p.arithmetic().FindString(text); sum != ""; sum = p.arithmetic().FindString(text) {
		text = text[len(sum):] // f(x) = 19 - 5 - 6 = 8
	}
	v, rest, ok := value.Read(text)
	if match := p.empty().FindStringSubmatch(text); match != nil {
		v, rest, ok = emptyValue(match[1]), text[len(match[0]):], true
	}
	if length := value.ChainLength(text); !ok && example.Form >= Demand && isConstruction(text[:length]) {
		v, rest, ok = value.Value{Kind: value.Code, Text: text[:length]}, text[length:], true
	}
	if !ok {
		return text, false
	}
	if items, after := moreValues(rest); len(items) > 0 {
		v, rest = value.Value{Kind: value.Tuple, Items: append([]value.Value{v}, items...)}, after
		example.Form = min(example.Form, Demand)
	}
	example.Expects, example.Value, example.Written = Returns, v, text[:len(text)-len(rest)]
	for _, dots := range []string{"...", "…"} {
		if after, found := strings.CutPrefix(rest, dots); found && v.IsFloat() {
			rest, example.Approximate = after, true
		}
	}
	return rest, true
}

// isConstruction is true of code that makes a value, such as Point(1, 2), and false of a type, such as list[int].
func isConstruction(code string) bool {
	if strings.HasSuffix(code, ")") || strings.HasSuffix(code, "}") {
		return !strings.Contains(code, "...")
	}
	_, member, _ := strings.Cut(code, ".")
	return member != "" && member == strings.ToUpper(member) && value.Name(member) == member // Color.RED
}

// moreValues reads the rest of a tuple with no brackets, as in "-> 3, nil".
func moreValues(text string) (items []value.Value, rest string) {
	for rest = text; strings.HasPrefix(rest, ", "); {
		item, after, ok := value.Read(rest[2:])
		if !ok {
			break
		}
		items, rest = append(items, item), after
	}
	if strings.Trim(rest, "`.; ") != "" && !strings.HasPrefix(strings.TrimSpace(rest), "//") {
		return nil, text
	}
	return items, rest
}

func emptyValue(noun string) value.Value {
	switch strings.ToLower(noun) {
	case "string":
		return value.Value{Kind: value.String}
	case "list", "array", "slice":
		return value.Value{Kind: value.List}
	}
	return value.Value{Kind: value.Map}
}

// endsWell is true if what follows a value leaves it as it is: an end, a reason, or the next example.
func endsWell(rest string) bool {
	match := patterns().end().FindStringSubmatch(rest)
	if match == nil || strings.HasPrefix(rest, "..") {
		return false
	}
	if strings.HasPrefix(match[1], "(") && !endsWell(rest[len(match[0]):]) {
		return false
	}
	return !patterns().spoiler().MatchString(match[1])
}
