package sentinel

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// A finding's identity is what its call runs, and whether a shell runs it. So a
// timeout, another folder or new layout leaves an old call old, while a shell,
// another program or another text makes it new.

// identify sets the Program, the Identity and the Milder identity of a call's finding.
func (s *search) identify(finding *audit.Finding, found danger, call syntax.Call) {
	payload := found.Payload(call)
	if found.Threat == language.RunsText {
		finding.Identity = found.name + " " + s.wording(payload)
		return
	}
	program := s.programOf(payload)
	what := program
	if program == "" || s.runsItsArguments(program) {
		what = s.commandWording(call, payload)
	}
	if found.Direct != nil && found.Direct(call) {
		finding.Program, finding.Identity = program, "starts "+what
		return
	}
	var options []string
	for name, value := range call.Keywords() {
		if language.ChangesProgram(name, value) && value.Kind() != kind.True {
			options = append(options, name+"="+s.wording(value))
		}
	}
	way := "may start"
	if found.Direct == nil ||
		language.ChangesProgram("shell", call.Keyword("shell")) && call.Keyword("shell").Exists() {
		way, what = "has a shell start", s.commandWording(call, payload)
	}
	slices.Sort(options)
	finding.Identity = strings.Join(append(options, way, what), " ")
	if first := leadingWord(payload, program); first != "" && !s.runsItsArguments(first) {
		finding.Milder = "starts " + first
	}
}

// runsItsArguments holds for a program whose name says little of what it will do.
func (s *search) runsItsArguments(program string) bool {
	if own, _ := s.language.OwnProgram(); program == own {
		return true
	}
	switch name := strings.TrimSuffix(strings.ToLower(path.Base(program)), ".exe"); name {
	case "env", "sudo", "doas", "su", "ssh", "xargs", "nohup", "nice", "timeout", "npx", "uvx":
		return true
	case "go", "cargo", "make", "docker": // their arguments are mostly options
		return false
	default:
		return languages.OfCommand(name) != ""
	}
}

// commandWording is the command with the arguments that follow it, less options and callbacks.
func (s *search) commandWording(call syntax.Call, command syntax.Node) string {
	words := []string{s.wording(command)}
	for later := range call.Args() {
		value := language.SoleValue(later)
		if later.Start() >= command.End() && !value.IsFunction() && !value.Is(kind.Object, kind.Dictionary) {
			words = append(words, s.wording(later))
		}
	}
	if input := call.Keyword("input"); input.Exists() {
		words = append(words, s.wording(input))
	}
	return strings.Join(words, " ")
}

// leadingWord returns the program that a command line starts with, even if the rest of it is computed.
func leadingWord(command syntax.Node, known string) string {
	if known == "" {
		first := language.SoleValue(command)
		for first.Is(kind.BinaryOperator, kind.BinaryExpression, kind.Call, kind.Attribute, kind.ConcatenatedString) {
			first = first.Child(0)
		}
		text := strings.NewReplacer("'", `"`, "`", `"`).Replace(first.Quote())
		if _, content, quoted := strings.Cut(text, `"`); quoted {
			known = strings.TrimLeft(content, `"`)
		}
	}
	word, _, _ := strings.Cut(strings.TrimSpace(known), " ")
	return word
}

// wording stands for an expression, whatever its layout and quote marks. A variable
// that holds a literal stands for that literal.
func (s *search) wording(n syntax.Node) string {
	n = n.Unwrap()
	if value := language.SoleValue(n); isLiteral(value) {
		n = value
	}
	if !n.Exists() || n.Kind() == kind.Identifier {
		return n.Identifier()
	}
	worded, known := s.wordings[n]
	if !known {
		worded = digest(n)
		s.wordings[n] = worded
	}
	return worded
}

func isLiteral(n syntax.Node) bool {
	return n.Is(kind.String, kind.TemplateString, kind.ConcatenatedString, kind.List, kind.Tuple, kind.Array) ||
		n.Is(kind.BinaryOperator, kind.BinaryExpression) && n.IsText()
}

func digest(n syntax.Node) string {
	hash := sha256.New()
	n.Walk(func(part syntax.Node) bool {
		if part.Is(kind.String, kind.ConcatenatedString, kind.TemplateString, kind.InterpretedStringLiteral) {
			if text, known := part.Constant(); known {
				fmt.Fprintf(hash, "%q", text)
				return false
			}
		}
		if !part.Child(0).Exists() && !part.Is(kind.StringStart, kind.StringEnd) {
			fmt.Fprintf(hash, "%s ", part.Text())
		}
		fmt.Fprint(hash, part.Field(field.Operator).Text())
		return true
	})
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// unspaced is the identity of a finding that has only a line to go by.
func unspaced(line string) string { return strings.Join(strings.Fields(line), "") }
