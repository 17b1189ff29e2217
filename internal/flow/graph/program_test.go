package graph

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// part is a piece of a made-up program: its source, and what it does when it is run.
type part struct {
	source string
	run    func(*world) outcome
}

// outcome is how a part ends: "", "true", "raise", "return", or "break" or "continue" with the loop's number.
type outcome struct {
	how  string
	loop int
}

// world decides by chance what each call does, and notes the calls that are made.
type world struct {
	chance *rand.Rand
	calls  []string
}

const longestRun = 200

// call returns a call's truth, or that it raises. Past longestRun it ends the run with a panic.
func (w *world) call(name string) outcome {
	w.calls = append(w.calls, name)
	if len(w.calls) > longestRun {
		panic(w)
	}
	return outcome{how: []string{"raise", "", "", "", "", "true", "true", "true"}[w.chance.IntN(8)]}
}

// author makes up programs in one language.
type author struct {
	*rand.Rand
	language audit.Language
	count    int
	loops    []int
}

func (a *author) spell(python, script, golang string) string {
	return map[audit.Language]string{audit.Python: python, audit.JavaScript: script, audit.Go: golang}[a.language]
}

func (a *author) call() part {
	a.count++
	name := fmt.Sprintf("f%d()", a.count)
	return part{name, func(w *world) outcome { return w.call(name) }}
}

func (a *author) condition(depth int) part {
	if depth == 0 || a.IntN(2) == 0 {
		return a.call()
	}
	left := a.condition(depth - 1)
	if a.IntN(3) == 0 {
		return part{a.spell("not ", "!", "!") + "(" + left.source + ")", func(w *world) outcome {
			return outcome{how: map[string]string{"": "true", "raise": "raise"}[left.run(w).how]}
		}}
	}
	right, operator, goesOn := a.condition(depth-1), a.spell("and", "&&", "&&"), "true"
	if a.IntN(2) == 0 {
		operator, goesOn = a.spell("or", "||", "||"), ""
	}
	return part{fmt.Sprintf("(%s) %s (%s)", left.source, operator, right.source), func(w *world) outcome {
		if first := left.run(w); first.how != goesOn {
			return first
		}
		return right.run(w)
	}}
}

// block returns statements with what opens and closes a block around them.
func (a *author) block(depth int) part {
	var statements []part
	var lines []string
	for range 1 + a.IntN(3) {
		statement := a.statement(depth)
		statements, lines = append(statements, statement), append(lines, statement.source)
	}
	source := strings.ReplaceAll("\n"+strings.Join(lines, "\n"), "\n", "\n ")
	return part{a.spell(":"+source+"\n", " {"+source+"\n} ", " {"+source+"\n} "), func(w *world) outcome {
		for _, statement := range statements {
			if end := statement.run(w); end.how != "" && end.how != "true" {
				return end
			}
		}
		return outcome{}
	}}
}

func (a *author) statement(depth int) part {
	switch choice := a.IntN(10); {
	case choice == 0:
		return a.jump()
	case depth == 0 || choice < 4:
		condition := a.condition(1)
		return part{a.spell("x", "x", "_") + " = " + condition.source + a.spell("", ";", ""), condition.run}
	case choice < 6:
		return a.choice(depth - 1)
	case choice < 8 || a.language == audit.Go:
		return a.loop(depth - 1)
	}
	return a.try(depth - 1)
}

func (a *author) jump() part {
	end, source := outcome{how: "return"}, "return"
	switch choice := a.IntN(4); {
	case choice == 0 && a.language != audit.Go:
		end, source = outcome{how: "raise"}, a.spell("raise", "throw e", "")
	case choice > 1 && len(a.loops) > 0:
		end = outcome{[]string{"break", "continue"}[a.IntN(2)], a.loops[len(a.loops)-1]}
		if source = end.how; a.language != audit.Python && a.IntN(2) == 0 {
			end.loop = a.loops[a.IntN(len(a.loops))]
			source += fmt.Sprint(" L", end.loop)
		}
	}
	return part{source + a.spell("", ";", ""), func(*world) outcome { return end }}
}

// maybe returns a clause that begins with a keyword, or one with no source that does nothing.
func (a *author) maybe(keyword string, depth int) part {
	if keyword == "" || a.IntN(2) == 0 {
		return part{"", func(*world) outcome { return outcome{} }}
	}
	block := a.block(depth)
	return part{keyword + block.source, block.run}
}

func (a *author) choice(depth int) part {
	var tests, arms []part
	source := ""
	for i := range 1 + a.IntN(3) {
		tests, arms = append(tests, a.condition(2)), append(arms, a.block(depth))
		source += []string{"if", a.spell("elif", "else if", "else if")}[min(i, 1)] +
			" (" + tests[i].source + ")" + arms[i].source
	}
	rest := a.maybe("else", depth)
	return part{source + rest.source, func(w *world) outcome {
		for i, test := range tests {
			if end := test.run(w); end.how == "true" {
				return arms[i].run(w)
			} else if end.how == "raise" {
				return end
			}
		}
		return rest.run(w)
	}}
}

func (a *author) loop(depth int) part {
	test, update, number := a.condition(2), a.call(), a.count
	a.loops = append(a.loops, number)
	body := a.block(depth)
	a.loops = a.loops[:len(a.loops)-1]
	rest := a.maybe(a.spell("else", "", ""), depth)
	header := a.spell("while %[2]s", "L%d: for (; %s; %s)", "L%d: for ; %s; %s")
	return part{
		fmt.Sprintf(header, number, test.source, update.source) + body.source + rest.source,
		func(w *world) outcome {
			for {
				if end := test.run(w); end.how == "raise" {
					return end
				} else if end.how == "" {
					return rest.run(w)
				}
				if end := body.run(w); end == (outcome{"break", number}) {
					return outcome{}
				} else if end.how != "" && end != (outcome{"continue", number}) {
					return end
				}
				if a.language != audit.Python && update.run(w).how == "raise" {
					return outcome{how: "raise"}
				}
			}
		},
	}
}

func (a *author) try(depth int) part {
	body, handler := a.block(depth), a.maybe(a.spell("except", "catch", ""), depth)
	rest, finally := a.maybe("", depth), a.maybe("finally", depth)
	if handler.source != "" {
		rest = a.maybe(a.spell("else", "", ""), depth)
	} else if finally.source == "" {
		finally = a.block(depth)
		finally.source = "finally" + finally.source
	}
	return part{"try" + body.source + handler.source + rest.source + finally.source, func(w *world) outcome {
		end := body.run(w)
		if end.how == "" {
			end = rest.run(w)
		} else if end.how == "raise" && handler.source != "" {
			end = handler.run(w)
		}
		if last := finally.run(w); last.how != "" {
			return last
		}
		return end
	}}
}
