package examples

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// outcome is what became of an example.
type outcome int

const (
	passed outcome = iota
	failed
	doubted // it failed, but may not be what is asked for
	skipped
	old // it failed before the change too
)

// verdict is an example's outcome, with the result that it rests on.
type verdict struct {
	outcome outcome
	result  call.Result
	// why ends the sentence "the example ..." for one that was skipped.
	why string
}

// call is what to run for the example.
func (e example) call(program *call.Program) call.Call {
	c := e.Call
	c.Discard = e.Expects == reader.Runs || e.Expects == reader.Shows && strings.HasPrefix(e.Written, "<")
	if e.Expects == reader.Returns && e.Value.Kind == value.Code {
		c.Against = e.Value.Text
	}
	if e.Expects == reader.Shows && program.Dialect() == value.Python {
		if _, literal := value.Parse(e.Written); !literal {
			c.Statement = true // so that the prompt's own form comes back
		}
	}
	return c
}

func judge(e example, result call.Result, dialect value.Dialect) verdict {
	v := verdict{outcome: skipped, result: result}
	firm := e.origin != inGoal || e.Form >= reader.Equation
	switch ended := result.Ended; {
	case e.Expects == reader.Raises && len(result.Errors) > 0 && ended != call.Unfit &&
		raisedAsExpected(e, result, dialect):
		v.outcome = passed
	case ended == call.NotRun:
		v.why = "came after a call that ended the run, or after the time was up"
	case ended == call.Denied:
		v.why = "needed what the sandbox does not have (" + strings.TrimPrefix(
			brief(result.Describe()),
			"raises ",
		) + ")"
	case ended == call.Unfit, ended == call.Misfit && (!firm || e.shaky), e.shaky && isTypeError(result):
		v.why = "could not be made into a call of this code"
	case e.Expects == reader.Runs && ended != call.Returned && e.origin == inGoal:
		v.why = "could not be carried out"
	case ended != call.Returned:
		v.outcome = failed
	default:
		outcomes := []outcome{value.Same: passed, value.Unclear: skipped, value.Different: failed}
		v.outcome = outcomes[compare(e, result, dialect)]
		v.why = "gave a value that may or may not be the one meant"
	}
	if v.outcome == failed &&
		(e.Doubtful || e.hints.severalAnswers && result.Ended == call.Returned && e.origin == inGoal) {
		v.outcome = doubted
	}
	return v
}

func isTypeError(result call.Result) bool {
	return slices.Contains(result.Errors, "TypeError") || slices.Contains(result.Errors, "AttributeError")
}

// raisedAsExpected compares the type alone, and only where it is one of this language's.
func raisedAsExpected(e example, result call.Result, dialect value.Dialect) bool {
	name := e.Written[strings.LastIndexByte(e.Written, '.')+1:]
	foreign := dialect == value.JavaScript && slices.Contains([]string{"ValueError", "KeyError", "IndexError"}, name)
	general := name == "" || name == "Error" || name == "Exception" || dialect == value.Go || foreign
	return general && result.Ended != call.Misfit || slices.Contains(result.Errors, name)
}

// compare judges a call that returned.
func compare(e example, result call.Result, dialect value.Dialect) value.Match {
	leeway := value.Leeway{
		Dialect: dialect, Approximate: e.Approximate, Rounded: e.hints.rounded, Unordered: e.hints.unordered,
		Exact: e.Form == reader.Assertion || e.Form >= reader.Equation && dialect == value.Python,
	}
	got := result.Value
	switch e.Expects {
	case reader.Runs:
		// >>> f(2) == 6, with no line below it, still claims something.
		if e.Form == reader.Transcript && result.Shown == "False" && strings.Contains(e.Text, "==") {
			return value.Different
		}
		return value.Same
	case reader.Raises:
		if dialect == value.Go && got.Kind == value.Tuple && got.Items[len(got.Items)-1].Text == "false" {
			return value.Unclear
		}
		return value.Different
	case reader.Truthy, reader.Falsy:
		return truth(got, e.Expects == reader.Truthy, dialect)
	case reader.Prints:
		return sameText(e.Value.Text, result.Printed)
	case reader.Shows:
		return shows(e, result, leeway)
	}
	if result.Equal {
		return value.Same
	} else if e.Value.Kind == value.Code {
		return againstCode(leeway, result)
	}
	return returns(e, e.Value, result, leeway)
}

// againstCode trusts the language's own "not equal" where the two values are also shown differently.
func againstCode(leeway value.Leeway, result call.Result) value.Match {
	want, got := result.Against, result.Value
	match := leeway.Compare(want, got)
	if match == value.Unclear && want.Kind == value.Object && want.Note == got.Note && want.Text != got.Text &&
		!strings.Contains(got.Text, " at 0x") {
		return value.Different
	}
	return match
}

func returns(e example, want value.Value, result call.Result, leeway value.Leeway) value.Match {
	got := result.Value
	match := leeway.Compare(want, got)
	if leeway.Dialect == value.Go && want.Kind == value.Tuple && len(want.Items) > 1 &&
		want.Items[len(want.Items)-1].Kind == value.Null && match == value.Different {
		if want.Items = want.Items[:len(want.Items)-1]; len(want.Items) == 1 { // the nil of "3, nil"
			want = want.Items[0]
		}
		match = leeway.Compare(want, got)
	}
	switch {
	case match != value.Different:
	case leeway.Dialect == value.Go && got.Kind == value.Tuple && !want.IsSequence(): // 3, for (3, true)
		return max(value.Unclear, leeway.Compare(want, got.Items[0]))
	case got.Kind == value.Null && !leeway.Exact && e.hints.inPlace:
		return value.Unclear
	case got.Kind == value.Null && result.Printed != "" &&
		(e.hints.printing || e.Form == reader.Sketch) && !leeway.Exact:
		return min(sameText(want.Text, result.Printed), sameText(e.Written, result.Printed), value.Unclear)
	case got.Kind == value.String && got.Text == e.Written && !leeway.Exact: // what print shows has no quotes
		return value.Unclear
	case e.Form == reader.Sketch && e.origin == inGoal && got.Kind != value.Null && want.Kind != value.Null &&
		want.Kind != got.Kind && (!want.IsSequence() || !got.IsSequence()):
		return value.Unclear // f(1) = 3 may define a sequence that the function lists
	}
	return match
}

func truth(got value.Value, wanted bool, dialect value.Dialect) value.Match {
	var truthy bool
	switch got.Kind {
	case value.Object, value.Cut:
		return value.Unclear
	case value.Null:
		truthy = false
	case value.Bool, value.Number:
		truthy = got.Text != "false" && strings.Trim(got.Text, "-0.") != ""
	case value.String, value.Bytes:
		truthy = got.Text != ""
	default:
		truthy = len(got.Items) > 0 || dialect != value.Python || got.Note == value.Iterator
	}
	if truthy == wanted {
		return value.Same
	}
	return value.Different
}

// shows accepts what doctest accepts at its most lenient, and the same value spelled otherwise.
func shows(e example, result call.Result, leeway value.Leeway) value.Match {
	want, rest, literal := value.Read(e.Written)
	// White space inside a string counts, so a value is compared as a value.
	if !literal || rest != "" || strings.Contains(e.Written, "...") || result.Printed != "" ||
		result.Shown == e.Written ||
		result.Value.Holds(func(v value.Value) bool { return v.Kind == value.Object || v.Kind == value.Cut }) {
		if min(sameText(e.Written, result.Printed+result.Shown), sameText(e.Written, result.Shown)) == value.Same {
			return value.Same
		}
	}
	if rest = strings.TrimSpace(rest); literal && (rest == "" || rest[0] == '#' || strings.HasPrefix(rest, "//")) {
		if printed, ok := value.Parse(result.Printed); ok && result.Value.Kind == value.Null {
			result.Value = printed
		}
		match := returns(e, want, result, leeway)
		if match != value.Unclear || e.origin != inCode || result.Value.Kind != value.Object {
			return match
		}
	}
	// Other text is compared only where it is sure to be output: in Python's own docstrings and in a list.
	sure := e.origin != inGoal || value.ChainLength(e.Written) == len(e.Written) && strings.HasSuffix(e.Written, ")")
	if leeway.Dialect != value.Python || !sure || strings.Contains(result.Shown+result.Printed, " at 0x") {
		return value.Unclear
	}
	// A blank line may be missing between the output and the prose that follows it.
	shown := strings.TrimSpace(result.Printed + result.Shown)
	if shown != "" && strings.HasPrefix(e.Written, shown+"\n") && result.Shown != "" {
		return value.Unclear
	}
	return value.Different
}

// sameText ignores white space and the kind of quotes, Python 2's u among them, and lets ... stand for any text.
func sameText(want, got string) value.Match {
	plain := func(text string) string {
		return strings.Join(
			strings.Fields(strings.NewReplacer("<BLANKLINE>", "", `u"`, "'", "u'", "'", `"`, "'").Replace(text)),
			"",
		)
	}
	parts, rest := strings.Split(plain(want), "..."), plain(got)
	same := len(parts) == 1 && parts[0] == rest
	if last := len(parts) - 1; last > 0 && strings.HasPrefix(rest, parts[0]) {
		rest, same = rest[len(parts[0]):], true
		for _, part := range parts[1:last] {
			_, after, found := strings.Cut(rest, part)
			rest, same = after, same && found
		}
		same = same && strings.HasSuffix(rest, parts[last])
	}
	if same {
		return value.Same
	}
	return value.Different
}

// actual words what came of the call.
func (v verdict) actual(e example, dialect value.Dialect) (verb, text string) {
	result := v.result
	switch {
	case result.Ended != call.Returned:
		return "", result.Describe()
	case e.Expects == reader.Prints, e.Expects == reader.Shows && result.Printed != "" && result.Shown == "":
		return "prints ", dialect.Spell(value.Value{Kind: value.String, Text: result.Printed})
	}
	return "returns ", cmp.Or(result.Shown, dialect.Spell(result.Value))
}
