package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
)

// plainArgumentCount counts the positional arguments, less those that are spread.
func plainArgumentCount(call syntax.Call) int {
	count := 0
	for argument := range call.Args() {
		if !strings.HasPrefix(argument.Text(), "*") {
			count++
		}
	}
	return count
}

func argumentsPhrase(count int, adjective string) string {
	if count == 1 {
		return "1 " + adjective + "argument"
	}
	return fmt.Sprintf("%d %sarguments", count, adjective)
}

func tooManyArgumentsNote(callee string, most, given int) Note {
	return Note{
		Message: fmt.Sprintf(
			"%s() takes at most %s, and is given %d",
			callee,
			argumentsPhrase(most, "positional "),
			given,
		),
		Fix: "remove the extra arguments, or pass by keyword those that need it",
	}
}

func unknownKeywordNote(p *Pass, callee, keyword string, known []string) Note {
	const mostShown = 20
	fix := "pass the value by position, or leave it out"
	if len(known) > 0 {
		fix = "pass the value by position, or use one of its keywords: " + strings.Join(
			known[:min(len(known), mostShown)],
			", ",
		)
	}
	return Note{
		Message: fmt.Sprintf("%s() takes no keyword %s", callee, keyword),
		Fix:     suggesting(p.didYouMean(keyword, slices.Values(known)), fix),
	}
}
