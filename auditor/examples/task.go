package examples

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
)

// maxExamples bounds one task. Those past it are counted as unread.
const maxExamples = 1000

// statement is what one attempt said of its task.
type statement struct {
	Goal     string `json:"goal,omitempty"`
	Examples string `json:"examples,omitempty"`
}

// statementsOf returns those of a task's attempts so far, this one last.
func statementsOf(terms project.Terms) []statement {
	var all []statement
	_ = json.Unmarshal([]byte(terms.Remembered), &all) // what cannot be read is forgotten
	now := statement{terms.Goal, terms.Examples}
	return append(slices.DeleteFunc(all, func(earlier statement) bool { return earlier == now }), now)
}

// Remember returns what to keep with a task's count of attempts, for the next attempt's Terms.Remembered.
func Remember(terms project.Terms) string {
	const mostStatements = 20
	all := slices.DeleteFunc(statementsOf(terms), func(s statement) bool {
		return s.Examples == "" && len(reader.Goal(s.Goal).Examples) == 0
	})
	if len(all) == 0 {
		return ""
	}
	kept, _ := json.Marshal(all[max(len(all)-mostStatements, 0):]) // strings always encode
	return string(kept)
}

// hints are what a goal says, in words, of how to compare.
type hints struct{ rounded, unordered, inPlace, printing, severalAnswers bool }

var hintWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:(round(?:s|ed|ing)?|decimal places?)|` +
		`(any order|order (?:does not|doesn't) matter|no particular order|unordered)|(in[- ]place)|(prints?|logs?)|` +
		`(any (?:one )?of them|any valid|any such|random(?:ly)?|one possible|also (?:a )?(?:valid|accepted)))\b`)
})

func hintsOf(goal string) (h hints) {
	flags := []*bool{&h.rounded, &h.unordered, &h.inPlace, &h.printing, &h.severalAnswers}
	for _, match := range hintWords().FindAllStringSubmatch(goal, -1) {
		for i, flag := range flags {
			*flag = *flag || match[i+1] != ""
		}
	}
	return h
}

// task is the examples that hold for a change.
type task struct {
	examples []example
	unread   []string
	notes    []audit.Gap
	// scopes counts the scopes that are taken.
	scopes int
}

// readTask reads this attempt's examples, and then those of earlier attempts that it left out.
func readTask(terms project.Terms) (t task) {
	if terms.Goal == "" && terms.Examples == "" && terms.Remembered == "" {
		return t
	}
	// claims holds the example that counts for each call.
	claims := map[string]example{}
	all := statementsOf(terms)
	for i, said := range slices.Backward(all) {
		earlier := i < len(all)-1
		listed, goal := reader.Listed(said.Examples), reader.Goal(said.Goal)
		if !earlier {
			t.unread = slices.Concat(listed.Unread, goal.Unread)
		}
		if len(listed.Examples)+len(goal.Examples) == 0 {
			continue
		}
		told := hintsOf(said.Goal)
		fresh := slices.Concat(t.adopt(listed, example{origin: inList, hints: told, earlier: earlier}),
			t.adopt(goal, example{origin: inGoal, hints: told, earlier: earlier}))
		t.merge(fresh, claims)
	}
	if len(t.examples) > maxExamples {
		t.notes = append(t.notes, audit.Gap{Reason: notRun(t.examples[maxExamples:], "there are too many")})
		t.examples = t.examples[:maxExamples]
	}
	return t
}

func (t *task) adopt(reading reader.Reading, like example) (adopted []example) {
	first := t.scopes
	for _, one := range reading.Examples {
		like.Example = one
		like.Scope += first
		t.scopes = like.Scope + 1
		adopted = append(adopted, like)
	}
	return adopted
}

// merge adds one attempt's examples, but for those whose call a later attempt has spoken of.
func (t *task) merge(fresh []example, claims map[string]example) {
	keys, own := callKeys(fresh), map[string][]example{}
	for i, e := range fresh {
		own[keys[i]] = append(own[keys[i]], e)
	}
	for i, e := range fresh {
		later, spokenOf := claims[keys[i]]
		twins := own[keys[i]]
		switch {
		case e.Expects == reader.Runs:
		case spokenOf:
			if !later.earlier && later.expectation() != e.expectation() {
				t.notes = append(t.notes, audit.Gap{Reason: fmt.Sprintf(
					"the example %s expected %s in an earlier attempt; the new %s replaces that",
					quoted(e.Text), quoted(e.expectation()), quoted(later.expectation()))})
			}
			continue
		case e.origin == inGoal && twins[0].origin == inList && !contradict(twins):
			continue // the same example twice
		case e.origin == inGoal && e.Form < reader.Transcript && contradict(twins) && twins[0].origin == inGoal:
			t.unread = append(t.unread, e.Text)
			continue
		}
		if !strings.Contains(e.Text+e.Written, "MASKED") {
			t.examples = append(t.examples, e)
		} else if e.Expects != reader.Runs {
			t.unread = append(t.unread, e.Text)
		}
	}
	for key, twins := range own {
		if _, spokenOf := claims[key]; !spokenOf {
			claims[key] = twins[0]
		}
	}
}

func contradict(twins []example) bool {
	return slices.ContainsFunc(twins, func(e example) bool { return e.expectation() != twins[0].expectation() })
}

// callKeys names each call, with the steps that lead up to it, in a way that spacing and quotes do not change.
func callKeys(all []example) []string {
	keys, steps := make([]string, len(all)), map[int]string{}
	for i, e := range all {
		key := e.Function + e.Code
		for _, argument := range e.Args {
			key += "," + argument.Name + value.Python.Spell(argument.Value)
		}
		if keys[i] = steps[e.Scope] + key; e.Expects == reader.Runs || steps[e.Scope] != "" {
			steps[e.Scope] = fmt.Sprintf("%x;", sha256.Sum256([]byte(keys[i])))
		}
	}
	return keys
}

// expectation is what should come of the call, in a way that spacing and quotes do not change.
func (e example) expectation() string {
	switch e.Expects {
	case reader.Returns, reader.Prints:
		return value.Python.Spell(e.Value)
	case reader.Shows:
		return value.Python.Spell(value.Expression(e.Written))
	case reader.Truthy:
		return "True"
	case reader.Falsy:
		return "False"
	}
	return cmp.Or(e.Written, "an error")
}
