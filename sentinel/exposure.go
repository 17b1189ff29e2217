package sentinel

import (
	"cmp"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// exposure says how far data can become code in a call. program is the one that it is sure to start.
func (s *search) exposure(found danger, call syntax.Call, program string) audit.Exposure {
	if found.Threat == language.RunsText {
		return cmp.Or(found.Exposure, textExposure(found, call))
	}
	// Unlike other wrappers, promisify leaves the arguments where they are.
	if maker, _ := call.Callee.Maker(); maker.Callee.Refers("util.promisify") && maker.Arg(0).Refers(found.name) {
		found.Danger = s.language.Danger(found.name)
	}
	script := s.scriptOf(found, call)
	switch _, fixed := script.Constant(); {
	case fixed:
		return audit.FixedScript
	case script.Exists():
		return audit.OpenScript
	case program != "":
		return audit.KnownProgram
	}
	return audit.OpenProgram
}

func textExposure(found danger, call syntax.Call) audit.Exposure {
	code := found.Payload(call)
	if code.Role() == field.Arguments { // the last of several is the body
		code = code.LastChild()
	}
	code = currentValue(code)
	if compiled, ok := code.AsCall(); ok && compiled.Callee.Refers("compile") {
		code = currentValue(compiled.Arg(0))
	}
	switch _, fixed := code.Constant(); {
	case fixed:
		return audit.FixedText
	case readsLocalFile(code):
		return audit.LocalFile
	}
	return audit.OpenText
}

// scriptOf returns the expression that a call hands to a shell or an interpreter, if it does.
func (s *search) scriptOf(found danger, call syntax.Call) syntax.Node {
	command, shell := found.Payload(call), call.Keyword("shell")
	// shell=(os.name == "nt") is how a list finds a batch file on Windows.
	mayUseShell := shell.Exists() && !shell.Is(kind.False) && command.IsText() && !call.Arg(1).Exists()
	if !found.Shell && !shell.Is(kind.True, kind.String) && !mayUseShell {
		return s.scriptInArguments(call)
	}
	if list := call.Arg(1); list.Is(kind.Array) {
		return firstUnfixed(command, list)
	}
	return cmp.Or(command, call.Callee)
}

// firstUnfixed returns the first element of the list that is no constant, or else the command.
func firstUnfixed(command, list syntax.Node) syntax.Node {
	for element := range list.Children() {
		if _, fixed := element.Constant(); !fixed {
			return element
		}
	}
	return command
}

// scriptInArguments finds the script in ("sh", "-c", script), however the three are spread over lists.
func (s *search) scriptInArguments(call syntax.Call) syntax.Node {
	var words []syntax.Node
	for argument := range call.Args() {
		if value := currentValue(argument); value.Is(kind.List, kind.Tuple, kind.Array) {
			for word := value.Child(0); word.Exists() && len(words) < mostWords; word = word.Next() {
				words = append(words, word)
			}
		} else {
			words = append(words, argument)
		}
	}
	for i := 0; i+2 < len(words); i++ {
		if option, _ := words[i+1].Constant(); takesScript(s.word(words[i], maxHops), strings.ToLower(option)) {
			return words[i+2]
		}
	}
	return syntax.Node{}
}

func takesScript(name, option string) bool {
	switch name = strings.TrimSuffix(strings.ToLower(path.Base(name)), ".exe"); name {
	case "sh", "bash", "zsh", "dash", "ksh", "cmd", "powershell", "pwsh":
		return strings.HasSuffix(option, "c") || option == "-command"
	case "node", "process.execpath", "perl", "ruby":
		return option == "-e"
	}
	return option == "-c" && (strings.HasPrefix(name, "python") || name == "sys.executable")
}

// currentValue follows a variable that can hold only one value here.
func currentValue(node syntax.Node) syntax.Node {
	if bindings := node.Reaching(); len(bindings) == 1 && bindings[0].Kind == syntax.BindAssignment &&
		!bindings[0].Unpacked() {
		return bindings[0].Value
	}
	return node
}

func readsLocalFile(code syntax.Node) bool {
	call, ok := code.AsCall()
	if !ok {
		return false
	}
	object, method := call.Callee.Member()
	if method.Text() == "decode" {
		return readsLocalFile(object)
	}
	return method.Text() == "read_text" || method.Text() == "read_bytes" ||
		call.Callee.Refers("open().read", "io.open().read", "codecs.open().read", "tokenize.open().read",
			"pathlib.Path().open().read", "fs.readFileSync")
}
