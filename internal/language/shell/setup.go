package shell

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// Many tools are set up by evaluating what they print: eval "$(ssh-agent -s)".
// That text is the installed tool's own, so it is no more a danger than running the tool.

// evalsSetup reports whether all that eval is given is a tool's set-up, or the options that getopt quoted.
func (s *script) evalsSetup(arguments []*shell.Word) bool {
	if len(arguments) == 1 {
		return s.isSetup(arguments[0])
	}
	return len(arguments) == 3 && arguments[0].Lit() == "set" && arguments[1].Lit() == "--" && s.isSetup(arguments[2])
}

// isSetup reports whether a word is the output of one set-up command, and nothing more.
func (s *script) isSetup(word *shell.Word) bool {
	parts := word.Parts
	if len(parts) == 1 {
		if quoted, ok := parts[0].(*shell.DblQuoted); ok {
			parts = quoted.Parts
		}
	}
	if len(parts) == 2 {
		if lead, ok := parts[0].(*shell.Lit); ok && lead.Value == "set -- " {
			parts = parts[1:]
		}
	}
	if len(parts) != 1 || s.fetches(word) {
		return false
	}
	switch part := parts[0].(type) {
	case *shell.ParamExp:
		return part.Param != nil && part.Exp == nil && part.Repl == nil && !part.Excl && s.setups[part.Param.Value]
	case *shell.CmdSubst:
		return len(part.Stmts) == 1 && s.printsSetup(s.command(part.Stmts[0]))
	}
	return false
}

// noteSetup keeps a variable trusted only while every value that it has had was a set-up.
func (s *script) noteSetup(name string, isSetup bool) {
	trusted, seen := s.setups[name]
	s.setups[name] = isSetup && (trusted || !seen)
}

func (s *script) printsSetup(c command) bool {
	if _, own := s.functions[c.name]; own || c.remote {
		return false
	}
	words := make([]string, len(c.arguments))
	for i, argument := range c.arguments {
		words[i] = s.text(argument)
	}
	switch c.name {
	case "ssh-agent": // which runs any command that follows its options
		_, rest := s.skipOptions(c.arguments, "aEOPt")
		return len(rest) == 0
	case "gpg-agent":
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.HasPrefix(word, "-") })
	case "getopt", "keychain", "dircolors", "gdircolors", "lesspipe", "lesspipe.sh", "path_helper", "resize",
		"gnome-keyring-daemon", "register-python-argcomplete":
		return true
	}
	if len(words) == 0 {
		return false
	}
	return slices.Contains(strings.Fields(setupCommands(c.name)), words[0]) || asksForShellCode(c.name, words)
}

// setupCommands returns the first arguments that make a well-known tool print its set-up.
func setupCommands(program string) string {
	switch program {
	case "pyenv", "rbenv", "nodenv", "goenv", "jenv", "plenv", "phpenv", "anyenv", "swiftenv", "luaenv", "frum":
		return "init virtualenv-init"
	case "brew", "devbox":
		return "shellenv"
	case "conda", "mamba", "micromamba":
		return "shell.bash shell.zsh shell.posix shell"
	case "direnv":
		return "hook export"
	case "mise", "rtx":
		return "activate env hook-env"
	case "fnm", "docker-machine", "opam":
		return "env"
	case "minikube":
		return "docker-env podman-env"
	case "pixi":
		return "shell-hook"
	case "luarocks":
		return "path"
	case "fzf":
		return "--bash --zsh"
	case "thefuck", "hub":
		return "--alias alias"
	case "dbus-launch":
		return "--sh-syntax --auto-syntax"
	case "op":
		return "signin"
	}
	return ""
}

// asksForShellCode knows the form that most other tools share: starship init bash, kubectl completion zsh.
func asksForShellCode(program string, words []string) bool {
	switch program {
	case "", unknownPart, "cat", "echo", "printf", "head", "tail", "sed", "awk", "grep", "jq", "yq", "find":
		return false
	}
	switch words[0] {
	case "init", "hook", "activate", "shellenv", "shell-init", "completion", "completions", "generate-shell-completion":
		return !isInterpreter(program) && slices.ContainsFunc(words[1:], isShell)
	}
	return false
}
