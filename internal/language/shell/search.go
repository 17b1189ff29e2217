package shell

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
)

const (
	evalMessage     = "eval runs text as code"
	evalFix         = `keep the command in an array and run "${command[@]}", or choose it with case`
	downloadMessage = "a download is run as code"
	downloadFix     = "save the download to a file, verify its checksum, and only then run the file"
	// maxNesting is how many times a script within a script, as in sh -c '...', is opened.
	maxNesting = 4
	// maxAliasWords bounds what each use of an alias costs.
	maxAliasWords = 32
)

// script is the search of one shell script. Running programs is what a script
// is for, so only eval and downloads that are run are findings.
type script struct {
	// downloads holds the variables and functions that yield a download.
	downloads map[string]bool
	// constants holds the variables last set to a literal.
	constants map[string]string
	// fetching holds the statements that yield a download.
	fetching map[*shell.Stmt]bool
	// setups holds the variables that have only ever held a tool's set-up.
	setups    map[string]bool
	aliases   map[string][]*shell.Word
	functions map[string]function
	nesting   int
	report    func(at shell.Node, seen language.Sighting)
}

func (bash) Sightings(file *syntax.File) []language.Sighting {
	var sightings []language.Sighting
	s := script{
		downloads: map[string]bool{}, constants: map[string]string{}, fetching: map[*shell.Stmt]bool{},
		setups: map[string]bool{}, aliases: map[string][]*shell.Word{}, functions: map[string]function{},
	}
	for _, statement := range file.OwnTree().([]Statement) {
		s.report = func(at shell.Node, seen language.Sighting) {
			seen.Start = min(statement.Base+int(at.Pos().Offset()), len(file.Source))
			seen.End = max(min(statement.Base+int(at.End().Offset()), len(file.Source)), seen.Start)
			sightings = append(sightings, seen)
		}
		shell.Walk(statement.Stmt, s.visit)
	}
	return sightings
}

// reportDownload knows a download by the addresses and variables in it, so a new option makes no new finding.
func (s *script) reportDownload(at shell.Node) {
	var sources []string
	shell.Walk(at, func(n shell.Node) bool {
		switch n := n.(type) {
		case *shell.Word:
			if text := s.text(n); strings.Contains(text, ".") && strings.Contains(text, "/") {
				sources = append(sources, text)
			}
		case *shell.ParamExp:
			if n.Param != nil {
				sources = append(sources, n.Param.Value)
			}
		}
		return len(sources) < maxAliasWords
	})
	s.report(at, language.Sighting{
		Threat: language.RunsText, Subject: "download", Message: downloadMessage, Fix: downloadFix,
		Runs: strings.Join(sources, " "),
	})
}

func (s *script) reportEval(c command) {
	var text strings.Builder
	printer := shell.NewPrinter(shell.Minify(true))
	for _, argument := range c.arguments {
		_ = printer.Print(&text, argument) // a builder cannot fail
	}
	s.report(c.place(c.word), language.Sighting{
		Threat: language.RunsText, Subject: "eval", Message: evalMessage, Fix: evalFix,
		Runs: strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(text.String()),
	})
}

func (s *script) visit(n shell.Node) bool {
	switch n := n.(type) {
	case *shell.Assign:
		if n.Name != nil && !n.Naked {
			s.noteSetup(n.Name.Value, n.Value != nil && s.isSetup(n.Value))
		}
		if n.Name != nil && n.Value != nil {
			s.downloads["$"+n.Name.Value] = s.fetches(n.Value)
			s.constants[n.Name.Value] = s.text(n.Value)
		} else if n.Name != nil && n.Array != nil && len(n.Array.Elems) > 0 && n.Array.Elems[0].Value != nil {
			s.constants[n.Name.Value] = s.text(n.Array.Elems[0].Value) // the program, if it holds a command
		}
	case *shell.FuncDecl:
		if n.Name != nil {
			s.downloads[n.Name.Value] = s.writesDownload(n.Body)
			s.functions[n.Name.Value] = s.describe(n.Body)
		}
	case *shell.WordIter:
		s.noteSetup(n.Name.Value, false)
	case *shell.BinaryCmd:
		if isPipe(n) && s.runsInput(n.Y) && s.writesDownload(s.beforeFilters(n.X)) {
			s.reportDownload(n)
		}
	case *shell.Stmt:
		s.statement(n)
	}
	return true
}

func isPipe(n *shell.BinaryCmd) bool { return n.Op == shell.Pipe || n.Op == shell.PipeAll }

// beforeFilters drops the filters that end a pipeline: a part of a download is no safer to run than all of it.
func (s *script) beforeFilters(statement *shell.Stmt) *shell.Stmt {
	if pipe, ok := statement.Cmd.(*shell.BinaryCmd); ok && isPipe(pipe) && extractsData(s.command(pipe.Y).name) {
		return s.beforeFilters(pipe.X)
	}
	return statement
}

func (s *script) statement(statement *shell.Stmt) {
	command := s.command(statement)
	switch {
	case command.name == "eval" && s.text(command.word) == "eval": // ./eval is a program
		if !s.evalsSetup(command.arguments) {
			s.reportEval(command)
		}
	case command.name == "alias":
		s.defineAliases(command)
	case command.name == "read":
		for _, variable := range command.arguments {
			s.noteSetup(variable.Lit(), false)
		}
	case s.functions[command.name].runsText:
		for _, argument := range command.arguments {
			s.textCode(statement, command.place(argument), "sh", argument)
		}
	case command.name == "trap" && len(command.arguments) > 0:
		s.nested(command.place(command.arguments[0]), s.text(command.arguments[0]))
	case command.remote && len(command.arguments) == 0:
		s.nested(command.place(command.word), s.text(command.word))
	case isCommandSubstitution(command.word) && s.fetches(command.word),
		s.feedsInterpreter(statement) && s.writesDownload(statement):
		s.reportDownload(statement)
	}
	code, source, interprets := s.codeOf(command)
	switch {
	case !interprets:
	case source == fromInput:
		s.redirectedCode(statement, command)
	case source == fromFile && isProcessSubstitution(code) && s.fetches(code):
		s.reportDownload(statement)
	case source == fromText:
		s.textCode(statement, command.place(code), command.name, code)
	}
}

// textCode judges a word that an interpreter runs.
func (s *script) textCode(statement *shell.Stmt, at shell.Node, interpreter string, code *shell.Word) {
	switch {
	case s.fetches(code):
		s.reportDownload(statement)
	case isShell(interpreter):
		s.nested(at, s.text(code))
	case parsedLanguageOf(interpreter) != "":
		text := strings.ReplaceAll(s.text(code), unknownPart, "_")
		s.report(at, language.Sighting{Foreign: parsedLanguageOf(interpreter), Runs: text})
	}
}

func parsedLanguageOf(interpreter string) audit.Language {
	switch interpreter {
	case "python", "pypy":
		return audit.Python
	case "node", "nodejs", "bun", "deno":
		return audit.TypeScript
	}
	return ""
}

// redirectedCode judges what an interpreter reads from a here-document or a redirection.
func (s *script) redirectedCode(statement *shell.Stmt, interpreter command) {
	for _, redirect := range statement.Redirs {
		input := redirect.Word
		switch redirect.Op {
		case shell.Hdoc, shell.DashHdoc:
			input = redirect.Hdoc
		case shell.WordHdoc:
		case shell.RdrIn:
			if !isProcessSubstitution(input) {
				continue
			}
		default:
			continue
		}
		if input != nil {
			s.textCode(statement, input, interpreter.name, input)
		}
	}
}

// nested searches a script that is written inside another.
func (s *script) nested(at shell.Node, code string) {
	if s.nesting >= maxNesting || !strings.ContainsAny(code, " \t") {
		return
	}
	inner := *s
	inner.nesting++
	inner.report = func(_ shell.Node, seen language.Sighting) { s.report(at, seen) }
	for _, statement := range Read(code) {
		shell.Walk(statement.Stmt, inner.visit)
	}
}

// fetches reports whether a word expands to a download.
func (s *script) fetches(word *shell.Word) bool {
	found := false
	shell.Walk(word, func(n shell.Node) bool {
		switch n := n.(type) {
		case *shell.ParamExp:
			found = found || n.Param != nil && s.downloads["$"+n.Param.Value]
		case *shell.Stmt:
			found = found || s.writesDownload(n)
			return false
		}
		return !found
	})
	return found
}

// writesDownload reports whether a statement's output is, or is made from, a download.
func (s *script) writesDownload(statement *shell.Stmt) bool {
	found, known := s.fetching[statement]
	if known {
		return found
	}
	if _, simple := statement.Cmd.(*shell.CallExpr); simple {
		found = s.commandWritesDownload(s.command(statement))
	} else if pipe, ok := statement.Cmd.(*shell.BinaryCmd); ok && isPipe(pipe) && extractsData(s.command(pipe.Y).name) {
		found = false
	} else if statement.Cmd != nil {
		shell.Walk(statement.Cmd, func(n shell.Node) bool {
			inner, isStatement := n.(*shell.Stmt)
			found = found || isStatement && s.writesDownload(inner)
			return !isStatement && !found
		})
	}
	s.fetching[statement] = found
	return found
}

func (s *script) commandWritesDownload(c command) bool {
	switch c.name {
	case "curl", "wget", "wget2", "fetch", "aria2c", "http", "https", "xh", "lwp-request", "nc", "ncat":
		return true
	case "echo", "printf", "cat":
		for _, word := range c.arguments {
			if s.fetches(word) {
				return true
			}
		}
	}
	return s.downloads[c.name]
}

// extractsData holds for filters whose output is a field or a digest of their input, not a script.
func extractsData(program string) bool {
	switch program {
	case "jq", "yq", "grep", "cut", "awk", "wc", "sha256sum", "sha512sum", "shasum", "md5sum":
		return true
	}
	return false
}

// runsInput reports whether a statement runs its standard input as code.
func (s *script) runsInput(statement *shell.Stmt) bool {
	switch group := statement.Cmd.(type) {
	case *shell.Subshell:
		return len(group.Stmts) > 0 && s.runsInput(group.Stmts[len(group.Stmts)-1])
	case *shell.Block:
		return len(group.Stmts) > 0 && s.runsInput(group.Stmts[len(group.Stmts)-1])
	case *shell.BinaryCmd:
		return !isPipe(group) && s.runsInput(group.Y)
	}
	if slices.ContainsFunc(statement.Redirs, replacesInput) {
		return false
	}
	command := s.command(statement)
	_, source, interprets := s.codeOf(command)
	return interprets && source == fromInput || s.functions[command.name].runsInput || s.feedsInterpreter(statement)
}

func replacesInput(redirect *shell.Redirect) bool {
	return redirect.N == nil &&
		slices.Contains([]shell.RedirOperator{shell.RdrIn, shell.Hdoc, shell.DashHdoc, shell.WordHdoc}, redirect.Op)
}

// feedsInterpreter holds for a statement that writes to >(sh).
func (s *script) feedsInterpreter(statement *shell.Stmt) bool {
	words := slices.Clone(s.command(statement).arguments)
	for _, redirect := range statement.Redirs {
		words = append(words, redirect.Word)
	}
	return slices.ContainsFunc(words, func(word *shell.Word) bool {
		to, ok := word.Parts[0].(*shell.ProcSubst)
		if !ok || to.Op != shell.CmdOut || len(to.Stmts) == 0 {
			return false
		}
		_, source, interprets := s.codeOf(s.command(to.Stmts[0]))
		return interprets && source == fromInput
	})
}

func isProcessSubstitution(word *shell.Word) bool {
	_, ok := word.Parts[0].(*shell.ProcSubst)
	return ok
}

func isCommandSubstitution(word *shell.Word) bool {
	if word == nil || len(word.Parts) != 1 {
		return false
	}
	_, ok := word.Parts[0].(*shell.CmdSubst)
	return ok
}
