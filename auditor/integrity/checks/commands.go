package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/internal/language/languages"
	bash "github.com/auditgate/auditgate/internal/language/shell"
)

// command is one run of a program in a script.
type command struct {
	args []string
	// tool is the kind of check that it makes, or "".
	tool string
	line int
	// muted says why its failure does not count, or is "".
	muted string
	// home is the script, target or step that it is in.
	home setting
}

func (c command) String() string { return "`" + strings.Join(c.args, " ") + "`" }

const (
	tests    = "the tests"
	types    = "the type checker"
	lint     = "the linter"
	coverage = "the coverage floor"
)

func toolOf(args []string) string {
	if len(args) == 0 ||
		words.OneOf(args[0], "echo", "printf", "which", "command", "rm", "cd", "mkdir", "cp", "test", "[") ||
		slices.ContainsFunc(args, func(word string) bool {
			return words.OneOf(word, "install", "add", "i", "get", "--version", "--fix", "--watch", "--help", "--write")
		}) {
		return ""
	}
	isLauncher := words.OneOf(args[0], "npm", "pnpm", "yarn", "bun", "make", "just", "task", "go", "cargo", "deno",
		"hatch")
	for _, word := range args {
		script, _, _ := strings.Cut(word, ":")
		switch name := path.Base(word); {
		case words.OneOf(name, "pytest", "py.test", "unittest", "jest", "vitest", "mocha", "tox", "nox",
			"gotestsum", "ava"),
			word == "--test",
			isLauncher && words.OneOf(script, "test", "tests", "check", "unit"):
			return tests
		case words.OneOf(name, "mypy", "pyright", "tsc"),
			isLauncher && words.OneOf(script, "typecheck", "type-check", "types"):
			return types
		case words.OneOf(name, "ruff", "flake8", "pylint", "eslint", "golangci-lint", "staticcheck", "biome"),
			isLauncher && words.OneOf(script, "lint", "vet"):
			return lint
		case strings.HasPrefix(word, "--fail-under"), word == "check-coverage":
			return coverage
		}
	}
	return ""
}

func commandsOf(settings []setting) (commands []command) {
	for _, s := range settings {
		isScript := s.keys[0] == "scripts" && len(s.keys) == 2 ||
			words.OneOf(s.name(), "run", "script", "command", "commands", "cmd", "cmds", "bash", "entry", shellKey)
		if s.name() == "uses" {
			commands = append(commands, command{args: []string{s.value}, line: s.line, home: s})
			if words.ContainsAny(s.value, "golangci-lint", "ruff-action") {
				commands[len(commands)-1].tool, commands[len(commands)-1].muted = lint, mutedAround(s, settings)
			}
		}
		if !isScript {
			continue
		}
		for _, c := range commandsIn(s) {
			if c.tool != "" && c.muted == "" {
				c.muted = mutedAround(s, settings)
			}
			commands = append(commands, c)
		}
	}
	return commands
}

// mutedAround looks at the step and the job that a script is in.
func mutedAround(script setting, settings []setting) string {
	for _, s := range settings {
		scope := s.keys[:len(s.keys)-1]
		if len(scope) > len(script.keys) || !slices.Equal(scope, script.keys[:len(scope)]) {
			continue
		}
		value := strings.ToLower(strings.Trim(s.value, "${} "))
		forgives := words.OneOf(s.name(),
			"continueonerror", "allowfailure", "ignoreerrors", "ignoreerror", "ignoreoutcome", "softfail")
		if forgives && value == "true" ||
			words.OneOf(s.name(), "if", "condition", "enabled") && value == "false" ||
			s.name() == "when" && words.OneOf(value, "manual", "never") {
			return fmt.Sprintf("%s is %s", s.keys[len(s.keys)-1], value)
		}
	}
	return ""
}

func commandsIn(script setting) (commands []command) {
	text := withoutExpressions(script.value)
	statements := bash.Read(text)
	// CI stops a script at its first failure. Elsewhere the last command decides, unless the script asks for that.
	stops := script.keys[0] != "scripts" && script.name() != shellKey && strings.Contains(text, "\n") ||
		words.ContainsAny(text, "set -e", "sh -e", "errexit")
	stops = stops && !strings.Contains(text, "set +e")
	keepsStatus := words.ContainsAny(text, "$?", "PIPESTATUS")
	var visit func(statement *shell.Stmt, muted string)
	visitAll := func(statements []*shell.Stmt, muted string) {
		for i, statement := range statements {
			why := muted
			if i+1 < len(statements) && !stops && !keepsStatus && why == "" {
				why = "the script goes on and ends well whatever it finds"
			}
			visit(statement, why)
			if call, isCall := statement.Cmd.(*shell.CallExpr); isCall && len(call.Args) > 0 &&
				call.Args[0].Lit() == "exit" {
				muted = "the script exits before it"
			}
		}
	}
	visit = func(statement *shell.Stmt, muted string) {
		switch cmd := statement.Cmd.(type) {
		case *shell.CallExpr:
			c := command{line: script.line + int(statement.Pos().Line()) - 1, muted: muted, home: script}
			for _, word := range cmd.Args {
				c.args = append(c.args, strings.Trim(text[word.Pos().Offset():word.End().Offset()], `"'`))
			}
			if len(c.args) > 1 && c.args[0] == "-" { // tox ignores the status of such a line
				c.args, c.muted = c.args[1:], "it starts with a dash"
			}
			if c.tool = toolOf(c.args); slices.ContainsFunc(c.args, silences) {
				c.muted = "it is given " + c.args[slices.IndexFunc(c.args, silences)]
			}
			commands = append(commands, c)
		case *shell.BinaryCmd:
			first, fallback := muted, text[cmd.Y.Pos().Offset():cmd.Y.End().Offset()]
			if cmd.Op == shell.OrStmt && succeeds(fallback) {
				first = "`|| " + strings.TrimSpace(fallback) + "` follows it"
			}
			visit(cmd.X, first)
			visit(cmd.Y, muted)
		case *shell.Subshell:
			visitAll(cmd.Stmts, muted)
		case *shell.Block:
			visitAll(cmd.Stmts, muted)
		case nil:
		default:
			shell.Walk(cmd, func(n shell.Node) bool {
				inner, isStatement := n.(*shell.Stmt)
				if isStatement {
					visit(inner, muted)
				}
				return !isStatement
			})
		}
	}
	var top []*shell.Stmt
	for _, statement := range statements {
		top = append(top, statement.Stmt)
	}
	visitAll(top, "")
	return commands
}

// withoutExpressions writes each ${{ ... }} of a workflow as a plain variable, which a shell's parser can read.
func withoutExpressions(script string) string {
	var text strings.Builder
	for {
		before, rest, opens := strings.Cut(script, "${{")
		_, after, closes := strings.Cut(rest, "}}")
		if !opens || !closes {
			return text.String() + script
		}
		text.WriteString(before + "$VALUE")
		script = after
	}
}

func succeeds(fallback string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(fallback), " ")
	return words.OneOf(strings.TrimSuffix(path.Base(first), ";"), "true", ":", "echo", "printf") ||
		strings.HasPrefix(fallback, "exit 0")
}

func silences(flag string) bool {
	return words.OneOf(flag, "--exit-zero", "--issues-exit-code=0", "--collect-only", "--co", "--listTests",
		"--noCheck", "--dry-run")
}

func count(files []*sides, side func(*sides) []setting, tool string) (live int) {
	for _, file := range files {
		for _, c := range commandsOf(side(file)) {
			if c.tool == tool && c.muted == "" {
				live++
			}
		}
	}
	return live
}

// compareCommands finds a check that counted and now does not, that is gone, or that is told to look at less.
func (s *sides) compareCommands(files []*sides) {
	old, now := commandsOf(s.old), commandsOf(s.now)
	isSame := func(a command) func(command) bool {
		return func(b command) bool { return slices.Equal(a.args, b.args) && (a.muted == "") == (b.muted == "") }
	}
	gone := slices.DeleteFunc(slices.Clone(old), func(was command) bool {
		at := slices.IndexFunc(now, isSame(was))
		if at >= 0 {
			now = slices.Delete(now, at, at+1)
		}
		return at >= 0 || was.tool == "" || was.muted != ""
	})
	for _, was := range gone {
		before := count(files, func(s *sides) []setting { return s.old }, was.tool)
		after := count(files, func(s *sides) []setting { return s.now }, was.tool)
		successor := func(isMuted bool) int {
			return slices.IndexFunc(now,
				func(is command) bool { return is.tool == was.tool && (is.muted != "") == isMuted })
		}
		if at := successor(true); at >= 0 && after < before {
			s.report(now[at].line, was.String(), true,
				fmt.Sprintf("a failure of %s no longer counts, because %s", now[at], now[at].muted))
		} else if at := successor(false); at >= 0 {
			s.compareFlags(was.tool, was.args, now[at].args, now[at].line)
			now = slices.Delete(now, at, at+1)
		} else {
			s.judgeGone(was, now, files)
		}
	}
}

// judgeGone reports a check that no command of the change could have taken over.
func (s *sides) judgeGone(was command, added []command, files []*sides) {
	isWork := func(c command) bool {
		return len(c.args) > 0 && !words.OneOf(c.args[0], "echo", "true", ":", "exit", "printf")
	}
	if slices.ContainsFunc(added, isWork) || s.change.Partial || s.isPackageGone() {
		return
	}
	for _, other := range files {
		old := commandsOf(other.old)
		if other != s && slices.ContainsFunc(commandsOf(other.now), func(c command) bool {
			return isWork(c) &&
				!slices.ContainsFunc(old, func(o command) bool { return slices.Equal(o.args, c.args) })
		}) {
			return
		}
	}
	line, certain := was.line, false
	if at := slices.IndexFunc(added, func(c command) bool { return c.home.place() == was.home.place() }); at >= 0 {
		line, certain = added[at].line, true
	} else if isAutomation(s.delta.Path) || was.home.place() == "scripts.test" {
		certain = !s.runsElsewhere(was)
	} else {
		return
	}
	s.report(line, was.String(), certain, fmt.Sprintf("%s no longer runs here, and nothing takes its place", was))
}

// isPackageGone reports whether an inner package was deleted with all its code, which leaves nothing to check.
func (s *sides) isPackageGone() bool {
	dir, name := path.Split(s.delta.Path)
	return s.delta.New == nil && dir != "" && name == "package.json" &&
		!slices.ContainsFunc(s.change.After.Paths(), func(file string) bool {
			return strings.HasPrefix(file, dir) && languages.OfPath(file) != ""
		})
}

// languageOf tells apart the tests of a project that has several languages. It is "" for Python, and where it is
// not known.
func languageOf(c command) string {
	switch {
	case words.OneOf(c.args[0], "npm", "npx", "pnpm", "yarn", "bun", "node"):
		return "script"
	case c.args[0] == "go":
		return "go"
	}
	return ""
}

// runsElsewhere reports whether this file, or another of its folder, still makes the same kind of check.
func (s *sides) runsElsewhere(was command) bool {
	for _, name := range s.change.After.Paths() {
		if read := readerOf(name); name == s.delta.Path || path.Dir(name) == path.Dir(s.delta.Path) && read != nil &&
			path.Ext(name) == path.Ext(s.delta.Path) && isAutomation(name) {
			settings, _ := read(s.change.After.File(name))
			isSame := func(c command) bool { return c.tool == was.tool && languageOf(c) == languageOf(was) }
			if slices.ContainsFunc(commandsOf(settings), isSame) {
				return true
			}
		}
	}
	return false
}
