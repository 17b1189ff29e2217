package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/words"
)

// ErrNoRepository says that the root is not inside a git work tree.
var ErrNoRepository = errors.New("not in a git repository")

// setting is one entry of git's configuration.
type setting struct{ key, value string }

// WithIndex returns a view of the root whose git reads another index file, as
// git asks of its hooks during `commit -a`. Closing either closes both.
func (r *Root) WithIndex(file string) *Root {
	view := *r
	view.index = file
	return &view
}

// Git runs git in the root and returns its output. args starts with the
// subcommand. The checkout's hooks, file monitor and filters do not run, and
// nothing is fetched. A caller that prints a patch adds --no-ext-diff and
// --no-textconv; one that compares the work tree adds --ignore-submodules.
func (r *Root) Git(ctx context.Context, args ...string) ([]byte, error) {
	var filters []setting
	if !leavesFiltersAlone(args) {
		var err error
		if filters, err = r.blankFilters(ctx); err != nil {
			return nil, err
		}
	}
	return output(ctx, r.command(ctx, filters, args...))
}

// leavesFiltersAlone spares a process for commands that read no file of the work tree.
func leavesFiltersAlone(args []string) bool {
	switch args[0] {
	case "worktree":
		return slices.Equal(args[1:], []string{"list", "--porcelain"})
	case "ls-files":
		return !slices.ContainsFunc(args[1:], comparesContent)
	case "rev-parse", "cat-file", "ls-tree", "merge-base", "log", "init", "for-each-ref", "diff-tree", "rev-list",
		"config":
		return true
	}
	return false
}

// comparesContent is false of the options of ls-files that only list names, and of their values.
func comparesContent(argument string) bool {
	return strings.HasPrefix(argument, "-") &&
		!words.OneOf(argument, "-z", "-v", "-x", "--stage", "--others", "--exclude-standard", "--exclude-from")
}

// blankFilters returns the settings that turn off each configured filter. Git
// has no switch for them all.
func (r *Root) blankFilters(ctx context.Context) ([]setting, error) {
	keys, err := output(ctx, r.command(ctx, nil, "config", "--list", "--name-only", "-z"))
	if err != nil {
		return nil, err
	}
	var blanks []setting
	for key := range strings.SplitSeq(string(keys), "\x00") {
		if strings.HasPrefix(key, "filter.") {
			filter := key[:strings.LastIndexByte(key, '.')]
			blanks = append(blanks, setting{filter + ".clean", ""}, setting{filter + ".smudge", ""},
				setting{filter + ".process", ""}, setting{filter + ".required", "false"})
		}
	}
	return blanks, nil
}

func (r *Root) command(ctx context.Context, extra []setting, args ...string) *process.Cmd {
	cmd := process.Command(ctx, 0, "git", append([]string{"--no-pager"}, args...)...)
	cmd.Interactive = args[0] == "clone" || args[0] == "fetch" // ssh may ask for a passphrase
	cmd.Dir = r.dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), steersGit),
		"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_LITERAL_PATHSPECS=1")
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	// Settings go by environment because -c cannot carry a filter named with "=".
	settings := append([]setting{
		{"core.fsmonitor", "false"}, {"core.hooksPath", os.DevNull},
		{"safe.bareRepository", "explicit"}, {"log.showSignature", "false"},
	}, extra...)
	cmd.Env = append(cmd.Env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
	for i, s := range settings {
		cmd.Env = append(cmd.Env,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return cmd
}

// steersGit reports whether an inherited variable could point git at another
// repository or program. Those that say how the user reaches a server stay.
func steersGit(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	switch name {
	case "GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "GIT_EXEC_PATH",
		"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES":
		return false
	}
	return strings.HasPrefix(name, "GIT_")
}

func output(ctx context.Context, cmd *process.Cmd) ([]byte, error) {
	stdout, stderr, err := cmd.Output()
	if err != nil {
		return nil, gitError(ctx, cmd, stderr, err)
	}
	return stdout, nil
}

func gitError(ctx context.Context, cmd *process.Cmd, stderr string, err error) error {
	subcommand := cmd.Args[2]
	switch stderr = strings.TrimSpace(stderr); {
	case ctx.Err() != nil:
		return fmt.Errorf("git %s: %w", subcommand, ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%w: install git, or add it to PATH", err)
	case strings.Contains(stderr, "fatal: not a git repository"):
		return fmt.Errorf("%s is %w", cmd.Dir, ErrNoRepository)
	case stderr == "":
		return fmt.Errorf("git %s: %w", subcommand, err)
	default:
		return fmt.Errorf("git %s: %s (%w)", subcommand, strings.TrimPrefix(stderr, "fatal: "), err)
	}
}

// checkRevision refuses what git would take for an option.
func checkRevision(rev string) error {
	if rev == "" || rev[0] == '-' || strings.ContainsAny(rev, "\x00\r\n") {
		return fmt.Errorf("%q is not a revision: name a commit, branch or tag", rev)
	}
	return nil
}
