// Package reader finds the examples in a text, however they are spelled: as
// doctests, assertions, arrows, sentences, tables, or lines of input and output.
//
// It knows no code, and never guesses. What looks like an example and cannot be
// read with certainty is counted, and left out.
package reader

import (
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/internal/audit"
)

// Expectation is what an example says of its call.
type Expectation int

// The expectations.
const (
	Runs    Expectation = iota // nothing: it is a step that later examples build on
	Returns                    // Value
	Raises                     // the error named by Written, or any if that is empty
	Prints                     // Value, a string
	Truthy
	Falsy
	Shows // Written, as an interactive prompt would show it
)

// Form is the way an example is written, which tells how literally to take it.
type Form int

// The forms, from the loosest.
const (
	Sketch     Form = iota // f(2) = 6, which may be mathematics, or an input with no function named
	Sentence               // f(2) returns 6, which may tell what happens now
	Demand                 // f(2) should return 6, or f(2) -> 6
	Equation               // f(2) == 6
	Transcript             // >>> f(2)
	Assertion              // assert f(2) == 6
)

// Example is a call, and what should come of it.
type Example struct {
	// Call has neither Function nor Code where the text gives only the inputs.
	call.Call
	// Text is the call as it was written.
	Text string
	// Line counts from 1 in the text that was read.
	Line    int
	Expects Expectation
	Form    Form
	Value   value.Value
	// Written is the expected value, output or error as it was written.
	Written     string
	Approximate bool
	// Doubtful marks what may be a report of the fault, not a demand.
	Doubtful bool

	// demanded is set by should or must, and printed by print(...) around the call.
	demanded, printed bool
}

// Reading is what a text holds.
type Reading struct {
	Examples []Example
	// Unread quotes each thing that looks like an example and could not be read.
	Unread []string
}

// Goal reads prose that may hold examples.
func Goal(text string) Reading { return read(text, false) }

// Listed reads a text that holds nothing but examples.
func Listed(text string) Reading { return read(text, true) }

type reader struct {
	Reading
	lines []line
	at    int
	// listed is set where every line is meant as an example.
	listed bool
	// complains is true where the text as a whole reports a fault.
	complains func() bool
	// heading is what the last heading said of the lines below it.
	heading mood
	// scope numbers the run of lines that share variables.
	scope     int
	variables map[string]bool
}

func read(text string, listed bool) Reading {
	if !listed && !mayHoldExample(text) {
		return Reading{}
	}
	r := reader{lines: splitLines(text), listed: listed, variables: map[string]bool{}}
	r.complains = sync.OnceValue(func() bool { return !listed && patterns().complaint().MatchString(text) })
	for ; r.at < len(r.lines); r.at++ {
		r.readLine()
	}
	return r.Reading
}

// mayHoldExample is true of a text with something that could be a value.
func mayHoldExample(text string) bool {
	return strings.ContainsAny(text, `0123456789"'“[{=`) || strings.Contains(text, ">>>") ||
		strings.Contains(text, "()") ||
		strings.Contains(text, "(") && slices.ContainsFunc(value.Names(text), isLiteral)
}

func (r *reader) readLine() {
	current := r.lines[r.at]
	if current.text == "" {
		return
	}
	if len(current.text) > maxLine {
		r.skip(current.text)
		return
	}
	examples, unread := len(r.Examples), len(r.Unread)
	if r.transcript() || r.table() || r.inputAndOutput() || r.statements(current.text) {
		return
	}
	r.prose(current.text)
	if len(r.Examples) > examples {
		return
	}
	if r.listed && len(r.Unread) == unread && !current.comment && !strings.HasSuffix(current.text, ":") {
		r.skip(current.text)
	}
	if !r.listed && len(r.Unread) == unread {
		r.noteHeading(current)
	}
	// A line that was not run may have changed any variable.
	if !current.comment && (!r.listed || r.usesVariable(current.text)) {
		r.scope++
		clear(r.variables)
	}
}

func (r *reader) usesVariable(text string) bool {
	for _, name := range value.Names(text) {
		if r.variables[name] {
			return true
		}
	}
	return false
}

// add keeps an example, unless the words around it take it back.
func (r *reader) add(example Example, around mood) {
	if example.Line == 0 {
		example.Line = r.lines[r.at].number
	}
	if around == neutral || around == illustrative && r.heading != neutral {
		around = r.heading
	}
	describes := example.Form == Sentence || example.Form == Transcript
	switch {
	case r.listed:
	case around == conditional, around == current && example.Form != Assertion:
		r.skip(example.Text)
		return
	case around == faulty && example.Form != Assertion, describes && around != wanted && r.complains():
		example.Doubtful = true
	}
	example.Scope = r.scope
	r.Examples = append(r.Examples, example)
}

func (r *reader) skip(text string) { r.Unread = append(r.Unread, text) }

// next returns the index of the line that follows, past one blank, or len(r.lines).
func (r *reader) next(after int) int {
	if after+1 < len(r.lines) && r.lines[after+1].text == "" {
		after++
	}
	return min(after+1, len(r.lines))
}

func (r *reader) textAt(index int) string {
	if index >= len(r.lines) {
		return ""
	}
	return r.lines[index].text
}

// line is a line of the text, with those that its brackets run on to.
type line struct {
	number int
	raw    string
	// text has no bullet, comment mark or indentation.
	text    string
	comment bool
}

// maxLine is the longest line that is read, since each is searched from many places.
const maxLine = 8 << 10

// maxJoined is how many lines one value may be spread over.
const maxJoined = 60

func splitLines(text string) []line {
	raws := strings.Split(audit.LineFeeds(strings.TrimPrefix(text, "\ufeff")), "\n")
	lines := make([]line, 0, len(raws))
	for i := 0; i < len(raws); i++ {
		one := line{number: i + 1, raw: raws[i]}
		for last := min(i+maxJoined, len(raws)); ; {
			more := linesToClose(one.raw, raws[i+1:last])
			if more == 0 {
				break
			}
			one.raw += "\n" + strings.Join(raws[i+1:i+more+1], "\n")
			i += more
		}
		trimmed := strings.TrimSpace(strings.ReplaceAll(one.raw, "\u00a0", " "))
		one.comment = strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//")
		if !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
			one.text = trimmed[len(patterns().margin().FindString(trimmed)):]
		}
		lines = append(lines, one)
	}
	return lines
}

// linesToClose counts the further lines that a value or a list of arguments is spread over.
func linesToClose(line string, below []string) int {
	first := strings.TrimSpace(line)
	if first == "" || len(first) > maxLine || !strings.ContainsAny(first[len(first)-1:], "([{,") ||
		patterns().block().MatchString(first) {
		return 0
	}
	for i := 0; i < len(first); i++ {
		if length := max(value.QuotedLength(first[i:]), value.BracketedLength(first[i:])); length > 0 {
			i += length - 1
		} else if strings.ContainsAny(first[i:i+1], "([{") {
			rest := first[i:] + "\n" + strings.Join(below, "\n")
			return max(strings.Count(rest[:value.BracketedLength(rest)], "\n")-strings.Count(first[i:], "\n"), 0)
		}
	}
	return 0
}
