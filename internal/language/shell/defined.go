package shell

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// function is what one of the script's own functions does with what it is given.
type function struct {
	runsInput bool
	// runsText is set if an argument becomes a shell's code, as in sh -c "$1".
	runsText bool
	// forwards is set if its arguments are run as a command, as in sudo "$@".
	forwards bool
}

func (s *script) describe(body *shell.Stmt) function {
	described := function{runsInput: s.runsInput(body)}
	shell.Walk(body, func(n shell.Node) bool {
		if statement, ok := n.(*shell.Stmt); ok {
			c := s.command(statement)
			code, source, interprets := s.codeOf(c)
			described.runsText = described.runsText || interprets && source == fromText && isArgument(code)
			described.forwards = described.forwards || c.word != nil && parameterOf(c.word) == "@"
		}
		_, inner := n.(*shell.FuncDecl)
		return !inner
	})
	return described
}

// parameterOf returns the name of the variable that is all of a word, or "".
func parameterOf(word *shell.Word) string {
	part := word.Parts[0]
	if quoted, ok := part.(*shell.DblQuoted); ok && len(quoted.Parts) == 1 {
		part = quoted.Parts[0]
	}
	if variable, ok := part.(*shell.ParamExp); ok && variable.Param != nil && len(word.Parts) == 1 {
		return variable.Param.Value
	}
	return ""
}

func isArgument(word *shell.Word) bool {
	name := parameterOf(word)
	return name != "" && strings.Trim(name, "123456789@*") == ""
}

// defineAliases reads the arguments of alias. One that is more than a simple command is searched where it stands.
func (s *script) defineAliases(c command) {
	for _, definition := range c.arguments {
		name, value, defines := strings.Cut(s.text(definition), "=")
		if !defines {
			continue
		}
		s.nested(c.place(definition), value)
		delete(s.aliases, name)
		statements := Read(value)
		if len(statements) == 0 {
			continue
		}
		last := statements[len(statements)-1].Stmt
		if call, simple := last.Cmd.(*shell.CallExpr); simple && len(call.Args) > 0 {
			s.aliases[name] = call.Args
		} else {
			s.functions[name] = function{runsInput: s.runsInput(last)}
			s.downloads[name] = s.writesDownload(last)
		}
	}
}

// expandAliases returns the words that run in place of a command's, and whether they differ.
func (s *script) expandAliases(words []*shell.Word) (_ []*shell.Word, expanded bool) {
	var used []string
	for len(words) > 0 && len(used) < maxNesting {
		name := words[0].Lit()
		value, isAlias := s.aliases[name]
		if !isAlias || slices.Contains(used, name) {
			break
		}
		words, used = slices.Concat(value[:min(len(value), maxAliasWords)], words[1:]), append(used, name)
	}
	return words, used != nil
}
