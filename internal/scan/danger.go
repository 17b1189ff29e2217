package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// reweigh gives the sentinel's findings the severity that they have in a
// finished project. The gate stops every process and every eval, because an
// agent should ask first. Here the question is whether data can become code.
// tree is nil for a notebook.
func reweigh(findings []audit.Finding, tree *syntax.File) {
	var calls map[int][]syntax.Call
	for i := range findings {
		finding := &findings[i]
		switch finding.Rule {
		case audit.RuleSyntax:
			finding.Severity, finding.Fix = audit.High, "correct the syntax here, or just before"
			if isTemplate(finding) {
				finding.Severity, finding.Fix = audit.Low, "none is needed if this file is a template that is filled in before it runs"
			}
		case audit.RuleProcess, audit.RuleDynamicCode:
			if calls == nil && tree != nil {
				calls = callsByLine(tree)
			}
			call, called := callOf(finding, calls[finding.Line])
			switch {
			case finding.Rule == audit.RuleProcess:
				weighProcess(finding, call, called)
			case called:
				weighDynamicCode(finding, call)
			default: // a shell script's eval, or a function that is only handed on
				finding.Severity = audit.Medium
			}
		}
	}
}

// isTemplate reports whether a file that does not parse was probably never meant to.
func isTemplate(finding *audit.Finding) bool {
	file := strings.ToLower(finding.Path)
	return slices.ContainsFunc(
		[]string{"templates/", "template/", ".tpl.", ".tmpl.", ".template.", "{{"},
		func(sign string) bool { return strings.Contains(file, sign) },
	) ||
		slices.ContainsFunc(
			[]string{"{%", "<%", "{{"},
			func(mark string) bool { return strings.Contains(finding.Evidence, mark) },
		)
}

func callsByLine(tree *syntax.File) map[int][]syntax.Call {
	calls := map[int][]syntax.Call{}
	for call := range tree.Calls() {
		line := call.Line()
		if _, name := call.Callee.Member(); name.Exists() {
			line = name.Line()
		}
		calls[line] = append(calls[line], call)
	}
	return calls
}

// callOf finds the call that a finding quotes, or else the one whose callee its message starts with.
func callOf(finding *audit.Finding, calls []syntax.Call) (syntax.Call, bool) {
	calls = calls[:min(len(calls), maxRepeats)]
	at := slices.IndexFunc(calls, func(call syntax.Call) bool { return call.Quote() == finding.Evidence })
	if at < 0 {
		name, _, _ := strings.Cut(finding.Message, " ")
		at = slices.IndexFunc(calls, func(call syntax.Call) bool { return call.Callee.Refers(name) })
	}
	if at < 0 {
		return syntax.Call{}, false
	}
	return calls[at], true
}

func weighProcess(finding *audit.Finding, call syntax.Call, called bool) {
	var script syntax.Node
	if called {
		script = shellScript(call)
	}
	_, fixed := script.Constant()
	switch {
	case script.Exists() && !fixed:
		finding.Severity, finding.Message = audit.Critical, finding.Message+" that runs a command line or script which is not fixed"
		finding.Fix = "pass the program and its arguments as a list, with no shell, so that no value can become a command"
	case script.Exists():
		finding.Severity, finding.Message = audit.Low, finding.Message+" that runs a fixed command line or script"
		finding.Fix = "pass the program and its arguments as a list, with no shell"
	case finding.Program != "":
		finding.Severity, finding.Message = audit.Info, finding.Message+": "+finding.Program+", with no shell"
		finding.Fix = "none is needed while no outsider chooses its options"
	default:
		finding.Severity, finding.Fix = audit.Low, "make sure that no outsider chooses the program or its options"
	}
}

// shellScript returns the expression that a call hands to a shell or an interpreter, if it does.
func shellScript(call syntax.Call) syntax.Node {
	command := call.Argument(0, "args")
	if !command.Exists() {
		command = call.Callee // given under another keyword or spread, and so not fixed
	}
	// shell=(os.name == "nt") is how a list finds a batch file on Windows.
	if shell := call.Keyword(
		"shell",
	); shell.Is(kind.True, kind.String) ||
		shell.Exists() && !shell.Is(kind.False) && command.IsText() && call.File().Language == audit.Python {
		if list := call.Arg(1); list.Is(kind.Array) && list.ChildCount() > 0 {
			return firstUnfixed(command, list)
		}
		return command
	}
	for _, name := range call.Callee.Names() {
		switch name[strings.LastIndexByte(name, '.')+1:] {
		case "system", "popen", "popen2", "popen3", "popen4", "getoutput", "getstatusoutput",
			"create_subprocess_shell", "exec", "execSync":
			return command
		}
	}
	return scriptInArguments(call)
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
func scriptInArguments(call syntax.Call) syntax.Node {
	var words []syntax.Node
	for argument := range call.Args() {
		if value := valueOf(argument); value.Is(kind.List, kind.Tuple, kind.Array) {
			words = slices.AppendSeq(words, value.Children())
		} else {
			words = append(words, argument)
		}
	}
	for i := 0; i+2 < len(words); i++ {
		if option, _ := words[i+1].Constant(); takesScript(words[i], strings.ToLower(option)) {
			return words[i+2]
		}
	}
	return syntax.Node{}
}

func takesScript(program syntax.Node, option string) bool {
	name, _ := program.Constant()
	switch name = strings.TrimSuffix(strings.ToLower(path.Base(name)), ".exe"); name {
	case "sh", "bash", "zsh", "dash", "ksh", "cmd", "powershell", "pwsh":
		return strings.HasSuffix(option, "c") || option == "-command"
	case "node", "perl", "ruby":
		return option == "-e"
	}
	return option == "-c" && (strings.HasPrefix(name, "python") || program.Refers("sys.executable"))
}

func weighDynamicCode(finding *audit.Finding, call syntax.Call) {
	code := valueOf(call.Arg(0))
	if compiled, ok := code.AsCall(); ok && compiled.Callee.Refers("compile") {
		code = valueOf(compiled.Arg(0))
	}
	if call.Callee.Refers("Function") { // its last argument is the body
		for argument := range call.Args() {
			code = argument
		}
	}
	_, fixed := code.Constant()
	switch {
	case fixed:
		finding.Severity, finding.Message = audit.Low, finding.Message+", though the text is fixed"
	case readsLocalFile(code) || call.Callee.Refers("runpy.run_path", "runpy.run_module"):
		finding.Severity, finding.Message = audit.Low, finding.Message+": a local file, as an import does"
		finding.Fix = "make sure that no outsider can choose or write the file"
	case call.Callee.Refers("code.interact", "code.InteractiveConsole().interact"):
		finding.Severity, finding.Message = audit.Low, finding.Message+": what its own user types"
		finding.Fix = "make sure that only the program's owner can reach this console"
	}
}

// valueOf follows a variable that can hold only one value here.
func valueOf(node syntax.Node) syntax.Node {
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
		call.Callee.Refers(
			"open().read",
			"io.open().read",
			"codecs.open().read",
			"tokenize.open().read",
			"fs.readFileSync",
		)
}
