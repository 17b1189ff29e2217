package checks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// flagsOf reads a command line as settings, so that a flag is judged as the setting of its name is.
func flagsOf(tool string, args []string, line int) (settings []setting) {
	for i, word := range args {
		if !strings.HasPrefix(word, "-") {
			continue
		}
		name, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			value = "true"
			if i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") && word != "--strict" {
				value = args[i+1]
			}
		}
		if name != "-m" || !words.OneOf(value, "pytest", "unittest", "mypy", "ruff", "flake8", "pylint", "coverage") {
			settings = append(settings, setting{[]string{tool, name}, strings.Trim(value, `"'`), line})
		}
	}
	return settings
}

func (s *sides) compareFlags(tool string, old, now []string, line int) {
	before, after := flagsOf(tool, old, line), flagsOf(tool, now, line)
	s.compareValues(before, after, nil)
	if tool != tests {
		return
	}
	// A run that took every test is now given one file or one test.
	isOneFile := func(word string) bool {
		return !strings.HasPrefix(word, "-") && !strings.Contains(word, "*") &&
			(strings.Contains(word, "::") || isTestFile(word))
	}
	if at := slices.IndexFunc(now, isOneFile); at > 0 && !slices.ContainsFunc(old, isOneFile) &&
		!slices.ContainsFunc(after, func(flag setting) bool {
			return flag.value == now[at] && flag.name() != "test" && len(flag.name()) > 1
		}) {
		s.report(line, now[at], true, fmt.Sprintf("only %s runs now, and not all the tests", now[at]))
	}
}

// splitArguments splits a line of options, keeping what is quoted together.
func splitArguments(text string) []string {
	commands := commandsIn(setting{keys: []string{"run"}, value: "pytest " + strings.ReplaceAll(text, "\n", " ")})
	if len(commands) == 0 {
		return strings.Fields(text)
	}
	return commands[0].args
}

func amount(value string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	return number, err == nil
}
