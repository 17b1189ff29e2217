package shell

import (
	"path"
	"strconv"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/internal/words"
)

// command is a simple command, seen through sudo, env and the like.
type command struct {
	name      string // without its folder or version
	word      *shell.Word
	arguments []*shell.Word
	remote    bool // ssh runs it, through a shell
	// aliased is the statement, if some of the words come from an alias and so have no place in it.
	aliased *shell.Stmt
}

// place returns where to report one of the command's words.
func (c command) place(word *shell.Word) shell.Node {
	if c.aliased != nil {
		return c.aliased
	}
	return word
}

func (s *script) command(statement *shell.Stmt) command {
	call, ok := statement.Cmd.(*shell.CallExpr)
	if !ok {
		return command{}
	}
	words, aliased := s.expandAliases(call.Args)
	for remote := false; len(words) > 0; {
		found := command{name: s.programOf(words[0]), word: words[0], arguments: words[1:], remote: remote}
		if aliased {
			found.aliased = statement
		}
		if s.functions[found.name].forwards && len(found.arguments) > 0 {
			words = found.arguments
			continue
		}
		remote = remote || found.name == "ssh"
		valued, operands, wraps := wrapperSyntax(found.name)
		if !wraps {
			if versionless := strings.TrimRight(found.name, "0123456789."); isInterpreter(versionless) {
				found.name = versionless
			}
			return found
		}
		options, rest := s.skipOptions(found.arguments, valued)
		if found.name == "command" && strings.ContainsAny(options, "vV") { // it only looks the name up
			break
		}
		if len(rest) == 0 && found.name == "sudo" && strings.ContainsAny(options, "si") {
			return command{name: "sh", word: found.word, aliased: found.aliased}
		}
		words = rest[min(operands, len(rest)):]
	}
	return command{}
}

// programOf returns the name of the program that a command's first word gives.
func (s *script) programOf(word *shell.Word) string {
	text := s.text(word)
	if variable, ok := word.Parts[0].(*shell.ParamExp); ok && variable.Param != nil && len(word.Parts) == 1 {
		if strings.Contains(strings.ToLower(variable.Param.Value), "sudo") { // it is set to sudo or to nothing
			return "sudo"
		}
		text, _, _ = strings.Cut(text, " ") // the rest becomes options
	}
	return path.Base(text)
}

// wrapperSyntax describes a program that runs the rest of its arguments: the
// letters of its options that take a value, and how many operands come first.
func wrapperSyntax(program string) (valued string, operands int, wraps bool) {
	switch program {
	case "sudo", "doas":
		return "ugCDhpRrtTU", 0, true
	case "env":
		return "uC", 0, true
	case "nice", "ionice":
		return "nc", 0, true
	case "exec":
		return "a", 0, true
	case "timeout":
		return "ks", 1, true
	case "ssh":
		return "bcDEeFIiJLlmOopQRSWw", 1, true
	case "chroot":
		return "", 1, true
	case "command", "builtin", "nohup", "setsid", "stdbuf", "time", "busybox":
		return "", 0, true
	}
	return "", 0, false
}

// skipOptions returns the letters of the leading options, and the words after them and any NAME=value.
func (s *script) skipOptions(words []*shell.Word, valued string) (string, []*shell.Word) {
	var letters strings.Builder
	for ; len(words) > 0; words = words[1:] {
		switch text := s.text(words[0]); {
		case text == "--user" || text == "--group":
			words = words[min(1, len(words)-1):]
		case strings.HasPrefix(text, "--"), strings.Contains(text, "="):
		case strings.HasPrefix(text, "-"):
			letters.WriteString(text)
			if len(text) > 1 && strings.IndexAny(text, valued) == len(text)-1 && len(words) > 1 {
				words = words[1:]
			}
		default:
			return letters.String(), words
		}
	}
	return letters.String(), nil
}

// codeSource is where an interpreter gets its code.
type codeSource int

const (
	fromInput codeSource = iota
	fromFile
	fromText
)

func isShell(program string) bool {
	return words.OneOf(program, "sh", "bash", "zsh", "dash", "ksh", "mksh", "ash", "fish", "csh", "tcsh", "su",
		"source", ".")
}

func isInterpreter(program string) bool {
	return isShell(program) ||
		words.OneOf(program, "python", "pypy", "perl", "ruby", "node", "nodejs", "deno", "bun", "php", "lua", "pwsh")
}

// codeOf returns the word that holds an interpreter's code or names its file.
func (s *script) codeOf(c command) (code *shell.Word, source codeSource, interprets bool) {
	if !isInterpreter(c.name) {
		return nil, 0, false
	}
	inline, valued, passive := interpreterOptions(c.name)
	source = fromFile
	for i := 0; i < len(c.arguments); i++ {
		text := s.text(c.arguments[i])
		switch {
		case text == "-" && c.name == "su", text == "run" && (c.name == "deno" || c.name == "bun"):
		case text == "-" || text == "/dev/stdin":
			return nil, fromInput, true
		case text == "--eval" || text == "--command":
			source = fromText
		case text == "--version" || text == "--help" || text == "--check":
			return nil, 0, false
		case strings.HasPrefix(text, "--"):
		case !strings.HasPrefix(text, "-"):
			if c.name != "su" || source == fromText { // su's operand is a user
				return c.arguments[i], source, true
			}
		case strings.ContainsAny(text, inline):
			source = fromText
		case strings.ContainsAny(text, passive):
			return nil, 0, false
		case isShell(c.name) && strings.Contains(text, "s"):
			return nil, fromInput, true
		case strings.ContainsAny(text[len(text)-1:], valued):
			i++
		}
	}
	return nil, fromInput, source == fromFile
}

// interpreterOptions returns the letters of the options that give code inline,
// that take a value, and after which no code is read.
func interpreterOptions(program string) (inline, valued, passive string) {
	switch program {
	case "python", "pypy":
		return "c", "WX", "mV"
	case "perl", "ruby", "lua":
		return "eE", "", "c"
	case "node", "nodejs":
		return "ep", "r", "cv"
	case "php":
		return "rR", "d", "l"
	}
	return "c", "oO", "n"
}

// unknownPart stands for a part of a word that is computed.
const unknownPart = "$_"

// text returns what a word expands to, with a stand-in for each part that is not known.
func (s *script) text(word *shell.Word) string {
	var out strings.Builder
	s.writeParts(&out, word.Parts, false)
	return out.String()
}

func (s *script) writeParts(out *strings.Builder, parts []shell.WordPart, quoted bool) {
	const longest = 256
	for _, part := range parts {
		switch part := part.(type) {
		case *shell.Lit:
			out.WriteString(unescapeShell(part.Value, quoted))
		case *shell.SglQuoted:
			if unquoted, err := strconv.Unquote(`"` + part.Value + `"`); part.Dollar && err == nil {
				out.WriteString(unquoted)
			} else {
				out.WriteString(part.Value)
			}
		case *shell.DblQuoted:
			s.writeParts(out, part.Parts, true)
		case *shell.ParamExp:
			if value := s.variable(part); value != "" && len(value) <= longest {
				out.WriteString(value)
			} else {
				out.WriteString(unknownPart)
			}
		default:
			out.WriteString(unknownPart)
		}
	}
}

func (s *script) variable(expansion *shell.ParamExp) string {
	if expansion.Param == nil || expansion.Length || expansion.Excl || expansion.Repl != nil || expansion.Slice != nil {
		return ""
	}
	name := expansion.Param.Value
	if value, set := s.constants[name]; set {
		return value
	}
	if name == "SHELL" || name == "BASH" {
		return "sh"
	}
	if with := expansion.Exp; with != nil && with.Word != nil &&
		(with.Op == shell.DefaultUnsetOrNull || with.Op == shell.DefaultUnset) {
		return s.text(with.Word)
	}
	return ""
}

func unescapeShell(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
