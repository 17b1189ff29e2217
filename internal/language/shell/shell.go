// Package shell describes the shell: Bash, and what zsh and ksh share with it.
package shell

import (
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Language returns the shell's description.
func Language() language.Parsed { return bash{} }

type bash struct{}

func (bash) Name() audit.Language { return audit.Shell }

func (bash) Names() language.Names {
	const zsh = " .zshrc .zshenv .zprofile .zlogin .zlogout .kshrc .mkshrc"
	return language.Names{
		Labels:     "shellscript shell-script shell_script bashscript posix posix-shell ash mksh unix-shell",
		Extensions: "sh bash zsh ksh dash bats zsh-theme command ebuild eclass sbatch slurm",
		Files: ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bash_functions bash.bashrc " +
			".profile .envrc .xinitrc .xprofile .xsession pkgbuild apkbuild" + zsh,
		Interpreters: "sh bash zsh ksh dash ash mksh pdksh oksh yash rbash bats busybox openrc-run",
		Loose:        "zsh-theme" + zsh,
	}
}

func (bash) Marks() language.Marks {
	return language.Marks{language.Quote(`"`), language.Quote(`'`), language.LineComment("#", language.AfterSpace)}
}

func (bash) Signs() language.Signs {
	openers := []string{"<<", `="`, "='"}
	return language.Signs{Quoted: true, Placeholders: true, Prompts: []string{"$ "}, Openers: openers, Lines: []string{
		`set -[a-z]+`,
		`(?:fi|esac)$`,
		`(?:if|while) \[`,
		`for \w+ in .*; do`,
		`export \w+=`,
		`\w+="?\$`,
		`(?:sudo )?(?:echo|printf|eval|source|bash|sh|cd|cat) ["'$<>~./-]`,
		`echo \w+$`,
		`(?:sudo )?(?:curl|wget|ls|rm|cp|mv|mkdir|chmod|tar|grep|find|docker|python3?|node) (?:-|https?://)`,
		`(?:sudo )?(?:pip3?|npm|apt|apt-get|brew|cargo|git) (?:install|run|test|build|clone|status|commit)\b`,
		`go (?:install|run|test|build)(?: -| \S*[./]|$)`,
		`(?:sudo )?(?:curl|wget) .*\|`,
	}}
}

func (bash) DebugCalls() []string { return nil }

func (bash) Habits() language.Habits { return language.Habits{} }

func (bash) Dialect() syntax.Dialect { return dialect{} }

func (bash) Faults(*syntax.File, bool) []syntax.Error { return nil }

func (bash) Threats() []language.Threat { return []language.Threat{language.RunsText} }

// Danger knows no name: running programs is what a script is for.
func (bash) Danger(string) language.Danger { return language.Danger{} }

func (bash) OwnProgram() (string, []string) { return "", nil }

// Scaffold adds nothing, since a script that does not parse is read line by line.
func (bash) Scaffold(language.Hunk) (above, below []string) { return nil, nil }

// Salvage drops the NUL bytes, as a shell does, and the archive that follows an installer's last command.
func (bash) Salvage(raw string) (string, bool) {
	head, _, _ := strings.Cut(raw, "\x00")
	if !strings.Contains(head, "\n") || len(raw) > len(head) && len(head) < len("#!sh\n") {
		return "", false
	}
	for _, statement := range Read(strings.ToValidUTF8(head, "?")) {
		call, ok := statement.Cmd.(*shell.CallExpr)
		if ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" && !statement.Background {
			lines := strings.SplitAfterN(head, "\n", int(statement.End().Line())+1)
			raw = strings.Join(lines[:min(len(lines), int(statement.End().Line()))], "")
			break
		}
	}
	return strings.ToValidUTF8(strings.ReplaceAll(raw, "\x00", ""), "\ufffd"), true
}
