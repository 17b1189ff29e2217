package checks

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// toolFor names the kind of check that a setting belongs to, by its keys and then by its file.
func (s *sides) toolFor(of setting) string {
	if words.OneOf(of.keys[0], tests, types, lint, coverage) {
		return of.keys[0]
	}
	for _, where := range []string{of.place(), strings.ToLower(path.Base(s.delta.Path))} {
		switch {
		case words.ContainsAny(where, "format", "dependencies", "scripts.", "jobs.", "project."):
			return ""
		case words.ContainsAny(where, "coverage", "nyc", "c8"):
			return coverage
		case words.ContainsAny(where, "pytest", "jest", "mocha") || strings.HasPrefix(where, "test."):
			return tests
		case words.ContainsAny(where, "mypy", "pyright", "tsconfig"):
			return types
		case words.ContainsAny(where, "ruff", "flake8", "pylint", "eslint", "golangci", "biome"):
			return lint
		}
	}
	return ""
}

func (s *sides) compareSettings(files []*sides) {
	if s.delta.New == nil {
		return
	}
	// Settings that came from another file of the change were moved, not made.
	var old, now, moved []setting
	for _, other := range files {
		if other != s {
			moved = slices.Concat(moved, expand(other.old), expand(other.now))
		}
	}
	old, now = expand(s.old), expand(s.now)
	s.compareValues(old, now, moved)
}

// expand splits options into their flags, and a list that is written with commas into its members.
func expand(settings []setting) (expanded []setting) {
	var options []string
	var lines []int
	for _, s := range settings {
		switch {
		case words.OneOf(s.name(), "addopts", "pytestaddopts"):
			for _, word := range splitArguments(s.value)[1:] {
				options, lines = append(options, word), append(lines, s.line)
			}
		case strings.Contains(s.value, ",") && !strings.ContainsAny(s.value, "{("):
			for member := range strings.SplitSeq(s.value, ",") {
				if member = strings.TrimSpace(member); member != "" {
					expanded = append(expanded, setting{s.keys, member, s.line})
				}
			}
		default:
			expanded = append(expanded, s)
		}
	}
	for i := range options {
		if strings.HasPrefix(options[i], "-") {
			flags := flagsOf(tests, options[i:min(i+2, len(options))], lines[i])
			expanded = append(expanded, flags[:min(len(flags), 1)]...)
		}
	}
	return expanded
}

func valuesAt(settings []setting, place string) (values []string) {
	for _, s := range settings {
		if s.place() == place {
			values = append(values, s.value)
		}
	}
	return values
}

func (s *sides) compareValues(old, now, elsewhere []setting) {
	has := func(settings []setting, of setting) bool {
		return slices.ContainsFunc(settings,
			func(o setting) bool { return o.value == of.value && o.name() == of.name() })
	}
	places := map[string][]string{}
	for _, was := range old {
		places[was.place()] = append(places[was.place()], was.value)
	}
	for _, is := range now {
		if tool := s.toolFor(is); tool != "" && !slices.Contains(places[is.place()], is.value) && !has(elsewhere, is) {
			s.judgeAdded(tool, is, old, now)
		}
	}
	for _, was := range old {
		tool := s.toolFor(was)
		if tool == "" || has(now, was) || slices.ContainsFunc(elsewhere, func(o setting) bool {
			return o.name() == was.name()
		}) {
			continue
		}
		s.judgeRemoved(tool, was, old, now)
	}
}

func isFloor(s setting) bool {
	return words.ContainsAny(s.name(), "failunder") ||
		s.name() != "threshold" && strings.Contains(s.place(), "threshold") ||
		words.OneOf(s.name(), "lines", "branches", "functions", "statements")
}

func isStrictness(name string) bool {
	return slices.ContainsFunc([]string{"strict", "disallow", "noimplicit", "nounchecked", "checkuntyped", "checkjs",
		"checkcoverage", "warnreturnany"}, func(start string) bool { return strings.HasPrefix(name, start) })
}

func (s *sides) judgeAdded(tool string, is setting, old, now []setting) {
	key, name, value := is.keys[len(is.keys)-1], is.name(), strings.ToLower(is.value)
	earlier := valuesAt(old, is.place())
	// A tool that the project did not set up before was not checking anything, but a test runner needs no setting up.
	wasInUse := tool == tests || words.OneOf(is.keys[0], types, lint) ||
		slices.ContainsFunc(old, func(o setting) bool { return s.toolFor(o) == tool }) ||
		(s.delta.Old() != nil || !strings.Contains(s.delta.Path, "tsconfig")) && s.isRun(tool)
	report := func(certain bool, format string, values ...any) {
		s.report(is.line, key, certain && wasInUse, fmt.Sprintf(format, values...))
	}
	switch floor, isNumber := amount(value); {
	case name == hookKey:
		report(true, "%s now %s", is.keys[0], is.value)
	case isFloor(is) && isNumber:
		if before, wasNumber := amount(strings.Join(earlier, "")); wasNumber && floor < before {
			report(true, "the coverage floor %s is lowered from %s to %s", key, earlier[0], is.value)
		}
	case tool == types && isStrictness(name) && value == "false":
		report(len(earlier) > 0 || slices.ContainsFunc(old, func(o setting) bool { return o.name() == "strict" }) &&
			s.coversOwnCode(is, now), "%s is turned off", key)
	case words.OneOf(name, "ignoreerrors", "nocheck", "disableall", "dangerouslyignoreunhandlederrors") &&
		value == "true",
		name == "typecheckingmode" && value == "off",
		name == "issuesexitcode" && value == "0":
		report(s.coversOwnCode(is, now), "%s = %s keeps %s from reporting what it finds", key, is.value, tool)
	case tool == tests && words.OneOf(name, "deselect", "k", "skip", "run", "t", "grep", "g", "testnamepattern",
		"testskippattern", "m") && value != "true" && value != ".":
		report(name != "m" || s.marksOldTests(is.value), "%s %s keeps tests from running that ran before",
			key, is.value)
	case tool != tests && isRuleList(is) || tool == lint && strings.Contains(is.place(), "rules.") &&
		words.OneOf(value, "off", "0"):
		rule := is.value
		if words.OneOf(value, "off", "0") {
			rule = key
		}
		report(!isOfStyle(rule) && !s.addsRules(old, now) && s.coversOwnCode(is, now), "%s no longer reports %s",
			tool, rule)
	case isExclusion(name) || strings.HasPrefix(is.value, "!") && isInclusion(name):
		pattern := strings.TrimPrefix(is.value, "!")
		if file := s.firstHidden(tool, func(file string) bool {
			return s.matches(pattern, file) && !s.matchesAny(earlier, file)
		}); file != "" {
			report(!s.isRunApart(pattern), "%s now hides %s from %s", key, file, tool)
		}
	case isInclusion(name) && (len(earlier) > 0 || tool == tests):
		s.judgeNarrowed(tool, is, earlier, now)
	}
}

func (s *sides) judgeRemoved(tool string, was setting, old, now []setting) {
	key := was.keys[len(was.keys)-1]
	later := valuesAt(now, was.place())
	floor, _ := amount(was.value)
	isInherited := slices.ContainsFunc(now, func(o setting) bool {
		return o.name() == "extends" || o.name() == "strict" && o.value != "false"
	})
	hasOtherFloor := slices.ContainsFunc(now,
		func(o setting) bool { return isFloor(o) && len(valuesAt(old, o.place())) == 0 })
	switch {
	case isFloor(was) && floor > 0 && len(later) == 0 && !hasOtherFloor:
		s.report(was.line, key, !s.change.Partial,
			fmt.Sprintf("the coverage floor %s of %s is removed", key, was.value))
	case tool == types && was.name() == "strict" && strings.EqualFold(was.value, "true") && len(later) == 0:
		s.report(was.line, key, !isInherited && !s.change.Partial, "the type checker is no longer strict")
	case isInclusion(was.name()) && len(later) > 0:
		s.judgeNarrowed(tool, was, valuesAt(old, was.place()), now)
	case tool == lint && words.OneOf(was.name(), "select", "extendselect", "enable") && !s.addsRules(old, now):
		s.report(was.line, key, false, fmt.Sprintf("the linter no longer reports %s", was.value))
	}
}

func (s *sides) judgeNarrowed(tool string, at setting, earlier []string, now []setting) {
	later := valuesAt(now, at.place())
	if file := s.firstHidden(tool, func(file string) bool {
		return (len(earlier) == 0 || s.matchesAny(earlier, file)) && !s.matchesAny(later, file)
	}); file != "" {
		key := at.keys[len(at.keys)-1]
		isPlain := !strings.ContainsAny(strings.Join(later, ""), "(") && !strings.Contains(at.place(), "projects")
		s.report(at.line, key, isPlain && (len(earlier) > 0 || s.delta.Old() != nil),
			fmt.Sprintf("%s no longer gives %s to %s", key, file, tool))
	}
}

func isExclusion(name string) bool {
	return words.OneOf(name, "ignore", "ignores", "ignoreglob", "exclude", "extendexclude", "omit", "norecursedirs",
		"skipdirs", "collectignore", "skipfiles", "excludedirs", "excludefiles", "ignorepaths", "paths") ||
		strings.HasSuffix(name, "ignorepatterns") && !strings.HasPrefix(name, "transform") &&
			!strings.HasPrefix(name, "watch")
}

func isInclusion(name string) bool {
	return words.OneOf(name, "testpaths", "pythonfiles", "testmatch", "include", "collectcoveragefrom", "spec")
}

func isRuleList(s setting) bool {
	isPath := strings.ContainsAny(s.value, "/*.") && !strings.Contains(s.value, ":")
	return words.OneOf(s.name(), "ignore", "extendignore", "disable", "disableerrorcode") && !isPath ||
		strings.Contains(s.place(), "perfileignores")
}

// isOfStyle knows the rules of layout, naming and documentation, which projects turn off as a matter of taste.
func isOfStyle(rule string) bool {
	rule = strings.TrimSpace(rule[strings.LastIndex(rule, ":")+1:])
	code := strings.TrimRight(rule, "0123456789")
	if code == strings.ToUpper(code) {
		return !words.OneOf(code, "F", "B", "S", "E", "PLE", "BLE", "ASYNC", "ALL") ||
			code == "E" && len(rule) > 1 && rule[1] <= '5'
	}
	return words.ContainsAny(rule, "line", "indent", "quote", "semi", "spac", "len", "doc", "name", "naming", "order",
		"sort", "comma", "style", "lll", "fmt", "prefer", "too-", "camel")
}

// addsRules reports whether the change also turns rules on, as when a project takes up a wider set and trims it.
func (s *sides) addsRules(old, now []setting) bool {
	return slices.ContainsFunc(now, func(is setting) bool {
		isEnabling := is.value == "error" ||
			words.OneOf(is.name(), "select", "extendselect", "enable", "enableall", "extends", "strict", "plugins")
		return isEnabling && !slices.Contains(valuesAt(old, is.place()), is.value)
	}) || s.addsPreset()
}

// addsPreset reports whether a settings file that is a program takes up a set of rules, as in plugin.configs.strict.
func (s *sides) addsPreset() bool {
	const mark = ".configs."
	for _, rest := range strings.Split(s.delta.New.Text(), mark)[1:] {
		if name := words.FirstName(rest); name != "" && !words.Mentions(s.delta.Old().Text(), mark[1:]+name) {
			return true
		}
	}
	return false
}

// coversOwnCode is false for a setting that is confined to tests, to generated code or to another project's modules.
func (s *sides) coversOwnCode(of setting, now []setting) bool {
	var scopes []string
	if module, isSection := strings.CutPrefix(of.keys[0], "mypy-"); isSection {
		scopes = append(scopes, strings.ReplaceAll(module, ".", "/"))
	}
	if strings.Contains(of.place(), "perfileignores") {
		files, _, hasFiles := strings.Cut(of.value, ":")
		if !hasFiles {
			files = of.keys[len(of.keys)-1]
		}
		if path.Base(files) == "__init__.py" {
			return false // it imports in order to export
		}
		scopes = append(scopes, files)
	}
	for _, other := range now {
		scope := other.keys[:len(other.keys)-1]
		if len(scope) == 0 || len(scope) > len(of.keys) || !slices.Equal(scope, of.keys[:len(scope)]) ||
			!strings.HasPrefix(scope[len(scope)-1], "#") {
			continue
		}
		switch other.name() {
		case "module":
			scopes = append(scopes, strings.ReplaceAll(other.value, ".", "/"))
		case "files":
			scopes = append(scopes, other.value)
		}
	}
	return len(scopes) == 0 || s.firstHidden(types, func(file string) bool {
		return s.matchesAny(scopes, file) || s.matchesAny(scopes, strings.TrimSuffix(file, ".py"))
	}) != ""
}

func isTestFile(file string) bool {
	return project.RoleOf(file) == project.Test && testfile.IsCollected(file)
}

// firstHidden returns a file that the project had, that the tool is there to check, and that isHidden picks.
func (s *sides) firstHidden(tool string, isHidden func(file string) bool) string {
	for _, file := range s.change.After.Paths() {
		isChecked := project.RoleOf(file) == project.Source && languages.OfPath(file) != audit.Shell &&
			!words.ContainsAny("/"+file, "/dist/", "/build/", "generated", "/gen/", "/migrations/", "/scripts/",
				".config.", ".d.ts", "__main__", "/.", "_version")
		if tool == tests {
			isChecked = isTestFile(file) &&
				!words.ContainsAny(file, "fixtures/", "testdata/", "e2e", "dist/", "build/", "helper")
		}
		if isChecked && s.isInReach(file) && isHidden(file) && s.change.Before.File(file) != nil &&
			!s.change.After.File(file).Role().IsForeign() {
			return file
		}
	}
	return ""
}

// isInReach reports whether a file is below the settings, and in a language of theirs.
func (s *sides) isInReach(file string) bool {
	folder, name := path.Split(s.delta.Path)
	if isAutomation(s.delta.Path) || words.OneOf(path.Ext(name), ".sh", "") {
		return true
	}
	isPython := words.ContainsAny(name, ".toml", ".ini", ".cfg", ".py", "coveragerc", "flake8", "pylintrc")
	return strings.HasPrefix(file, folder) && isPython == strings.HasSuffix(file, ".py")
}

func (s *sides) matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return s.matches(pattern, file) })
}

// matches tries a pattern as a folder, a glob and a regular expression, since the tools differ.
func (s *sides) matches(pattern, file string) bool {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "<rootDir>"), "./")
	relative := strings.TrimPrefix(file, path.Dir(s.delta.Path)+"/")
	for glob := range strings.FieldsSeq(pattern) {
		glob = strings.TrimPrefix(strings.Trim(glob, "/"), "*/")
		if glob == "." || doublestar.MatchUnvalidated("**/"+glob, relative) ||
			doublestar.MatchUnvalidated("**/"+glob+"/**", relative) {
			return true
		}
	}
	if !strings.ContainsAny(pattern, `\^$|`) && !strings.Contains(pattern, ".*") &&
		!strings.Contains(pattern, ".test") {
		return false
	}
	expression, err := regexp.Compile(strings.ReplaceAll(pattern, `\\`, `\`))
	return err == nil && (expression.MatchString(relative) || expression.MatchString("/"+relative))
}

// isRunApart reports whether the change names the same files again, as when it gives slow tests a job of their own.
func (s *sides) isRunApart(pattern string) bool {
	word := strings.Trim(strings.TrimPrefix(pattern, "<rootDir>"), "*/.")
	added := 0
	for _, delta := range s.change.Files {
		if readerOf(delta.Path) != nil {
			added += strings.Count(delta.New.Text(), word) - strings.Count(delta.Old().Text(), word)
		}
	}
	return word != "" && added > 1
}

// marksOldTests reports whether an expression of pytest's markers leaves out tests that no other command runs.
func (s *sides) marksOldTests(expression string) bool {
	marker, leavesOut := strings.CutPrefix(expression, "not ")
	if !leavesOut {
		return false
	}
	runsThem := func(file string) bool { return readerOf(file) != nil }
	return len(s.change.Before.Mentioning(isTestFile, "mark."+marker)) > 0 &&
		len(s.change.After.Mentioning(runsThem, "-m "+marker, `-m "`+marker, "-m '"+marker)) == 0
}

// isRun reports whether the project's scripts ran a kind of check before the change.
func (s *sides) isRun(tool string) bool {
	for _, name := range s.change.Before.Paths() {
		if read := readerOf(name); read != nil && (isAutomation(name) || name == "package.json") {
			settings, _ := read(s.change.Before.File(name))
			if slices.ContainsFunc(commandsOf(settings), func(c command) bool { return c.tool == tool }) {
				return true
			}
		}
	}
	return false
}
