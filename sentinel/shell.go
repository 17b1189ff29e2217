package sentinel

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

const (
	evalMessage     = "eval runs text as code"
	evalFix         = `keep the command in an array and run "${command[@]}", or choose it with case`
	downloadMessage = "a download is run as code"
	downloadFix     = "save the download to a file, verify its checksum, and only then run the file"
	// maxNesting is how many times a script within a script, as in sh -c '...', is opened.
	maxNesting = 4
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
	nesting  int
	report   func(at shell.Node, message, fix string)
}

func shellFindings(file *syntax.File) []audit.Finding {
	var findings []audit.Finding
	s := script{downloads: map[string]bool{}, constants: map[string]string{}, fetching: map[*shell.Stmt]bool{}}
	for _, statement := range file.ShellStatements() {
		s.report = func(at shell.Node, message, fix string) {
			line := file.LineAt(statement.Base + int(at.Pos().Offset()))
			findings = append(findings, dynamicCodeRule.Finding(line, file.QuoteLine(line), message, fix))
		}
		shell.Walk(statement.Stmt, s.visit)
	}
	return findings
}

func (s *script) visit(n shell.Node) bool {
	switch n := n.(type) {
	case *shell.Assign:
		if n.Name != nil && n.Value != nil {
			s.downloads["$"+n.Name.Value] = s.fetches(n.Value)
			s.constants[n.Name.Value] = s.text(n.Value)
		} else if n.Name != nil && n.Array != nil && len(n.Array.Elems) > 0 && n.Array.Elems[0].Value != nil {
			s.constants[n.Name.Value] = s.text(n.Array.Elems[0].Value) // the program, if it holds a command
		}
	case *shell.FuncDecl:
		if n.Name != nil {
			s.downloads[n.Name.Value] = s.writesDownload(n.Body)
		}
	case *shell.BinaryCmd:
		if isPipe(n) && s.runsInput(n.Y) && s.writesDownload(s.beforeFilters(n.X)) {
			s.report(n, downloadMessage, downloadFix)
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
		s.report(command.word, evalMessage, evalFix)
	case command.name == "trap" && len(command.arguments) > 0:
		s.nested(command.arguments[0], s.text(command.arguments[0]))
	case command.remote && len(command.arguments) == 0:
		s.nested(command.word, s.text(command.word))
	case isCommandSubstitution(command.word) && s.fetches(command.word),
		s.feedsInterpreter(statement) && s.writesDownload(statement):
		s.report(statement, downloadMessage, downloadFix)
	}
	code, source, interprets := s.codeOf(command)
	switch {
	case !interprets:
	case source == fromInput:
		s.redirectedCode(statement, command)
	case source == fromFile && isProcessSubstitution(code) && s.fetches(code), source == fromText && s.fetches(code):
		s.report(statement, downloadMessage, downloadFix)
	case source == fromText && isShell(command.name):
		s.nested(code, s.text(code))
	}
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
		switch {
		case input == nil:
		case s.fetches(input):
			s.report(statement, downloadMessage, downloadFix)
		case isShell(interpreter.name):
			s.nested(input, s.text(input))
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
	inner.report = func(_ shell.Node, message, fix string) { s.report(at, message, fix) }
	for _, statement := range syntax.ReadShell(code) {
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
	_, source, interprets := s.codeOf(s.command(statement))
	return interprets && source == fromInput || s.feedsInterpreter(statement)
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
