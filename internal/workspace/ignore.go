package workspace

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignores reports whether git would keep a file, which need not exist, out of
// every commit. It is false for a tracked file, for a link to a file that is
// not ignored, outside a repository, and whenever git cannot tell.
func (r *Root) Ignores(ctx context.Context, file string) bool {
	_, target, inside := r.locate(file)
	if !inside {
		return false
	}
	// Git is asked in the nearest folder, since that may belong to a nested repository.
	dir := filepath.Dir(target)
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	if gitDirAbove(dir) == "" {
		return false
	}
	rel, _ := within(dir, target)
	cmd := r.command(ctx, nil, "check-ignore", "--quiet", "--", "./"+rel)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "GIT_LITERAL_PATHSPECS=0") // this command refuses the setting
	_, err := output(ctx, cmd)
	return err == nil
}

// IgnoreRules returns the user's rules, the repository's and those of the named .gitignore files as one text, which
// git takes with --exclude-from. The root must be the top of a work tree.
func (r *Root) IgnoreRules(ctx context.Context, files []string) string {
	setting, _ := r.Git(ctx, "config", "--path", "core.excludesFile") // git fails for one that is not there
	home, _ := os.UserHomeDir()
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	var rules strings.Builder
	for _, file := range []string{
		cmp.Or(strings.TrimSpace(string(setting)), usual), filepath.Join(CommonDirOf(r.dir), "info", "exclude"),
	} {
		if !filepath.IsAbs(file) {
			file = filepath.Join(r.dir, file)
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= maxIgnoreBytes {
			text, _ := os.ReadFile(file) // git too passes over what it cannot read
			writeFromTop(&rules, "", string(text))
		}
	}
	// A folder's rules come after those of the folders above it.
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b string) int {
		return cmp.Or(len(a)-len(b), cmp.Compare(a, b))
	}) {
		text, _ := r.ReadFile(file, maxIgnoreBytes)
		writeFromTop(&rules, strings.TrimSuffix(file, ".gitignore"), string(text))
	}
	return rules.String()
}

// writeFromTop writes the rules of the folder base so that they mean the same in the top folder.
func writeFromTop(rules *strings.Builder, base, text string) {
	base = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(base)
	for _, line := range SplitLines(text) {
		pattern, negated := strings.CutPrefix(line, "!")
		bare := strings.TrimRight(pattern, " /")
		if bare == "" || line[0] == '#' {
			continue
		}
		if negated {
			rules.WriteString("!")
		}
		if !strings.Contains(bare, "/") {
			pattern = "**/" + pattern
		}
		rules.WriteString("/" + base + strings.TrimPrefix(pattern, "/") + "\n")
	}
}

// ignoreRule is one line of a .gitignore file. A class such as [[:digit:]]
// matches nothing. go-git's matcher is not used: it drops files that git keeps.
type ignoreRule struct {
	// base is the folder of the rule's file, with a final slash; "" for the root.
	base string
	glob string
	// An anchored rule matches the path below base; another, a name at any depth.
	anchored, negated, foldersOnly bool
}

// ignoreRules is in git's order: the last rule that matches decides.
type ignoreRules []ignoreRule

// with returns the rules followed by those of one more file.
func (rules ignoreRules) with(base, text string) ignoreRules {
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimRight(line, " ")
		if strings.HasSuffix(trimmed, `\`) && trimmed != line {
			trimmed += " "
		}
		if trimmed != "" && trimmed[0] != '#' {
			rules = append(rules, parseIgnoreRule(base, trimmed))
		}
	}
	return rules
}

func parseIgnoreRule(base, line string) ignoreRule {
	rule := ignoreRule{base: base}
	line, rule.negated = strings.CutPrefix(line, "!")
	line, rule.foldersOnly = strings.CutSuffix(line, "/")
	rule.anchored = strings.Contains(line, "/")
	// Git has no {a,b}, and its "dir/**" leaves out dir itself.
	if strings.ContainsAny(line, "{}") || strings.Contains(line, "***") {
		line = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`, "***", "**").Replace(line)
	}
	if strings.HasSuffix(line, "/**") {
		line += "/*"
	}
	rule.glob = strings.TrimPrefix(line, "/")
	return rule
}

// ignores looks at the entry alone: the walk never enters an ignored folder.
func (rules ignoreRules) ignores(entry string, isFolder bool) bool {
	name := path.Base(entry)
	for _, rule := range slices.Backward(rules) {
		subject := name
		if rule.anchored {
			subject = entry[len(rule.base):]
		}
		if (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}
