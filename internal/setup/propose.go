package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

// ProposePolicy returns the text of a first policy for the project at dir. It runs none of the project's code.
func ProposePolicy(ctx context.Context, dir string) (string, error) {
	root, err := workspace.Open(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	g := gate.New(gate.Options{})
	disk := g.Project(root, config.Policy{}).Disk(ctx)
	sources := sourcesOf(ctx, disk)

	var deltas []*project.Delta
	for _, source := range sources {
		if source.isCommitted && !source.role.IsForeign() {
			deltas = append(deltas, project.Added(source.File))
		}
	}
	found, err := g.Inspect(ctx, project.NewChange(disk, project.Terms{Standing: true}, deltas...), gate.ToSentinel)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString("# What auditgate lets pass in this project. Read it, keep what you agree with, and commit it.\n")
	text.WriteString(`profile = "standard"`)
	if folders := foreignFolders(sources); len(folders) > 0 {
		text.WriteString("\n\n# Generated and vendored code.\nexclude = " + tomlList(folders))
	}
	text.WriteString(allowsOf(found.Findings) + checksOf(dir) + "\n")
	return text.String(), nil
}

type source struct {
	*project.File
	role project.Role
	// isCommitted is false for work in progress, which may be an agent's, and so earns no exception.
	isCommitted bool
}

func sourcesOf(ctx context.Context, disk *project.Tree) []source {
	committed := map[string]bool{}
	mark := func(isCommitted bool, args ...string) error {
		names, err := disk.Project.Root.Git(ctx, args...)
		for name := range strings.SplitSeq(string(names), "\x00") {
			committed[name] = isCommitted
		}
		return err
	}
	if mark(true, "ls-files", "-z") != nil ||
		mark(false, "diff", "--name-only", "--relative", "-z", "HEAD", "--") != nil {
		clear(committed) // there is no repository, or no commit yet
	}
	sources := make([]source, len(disk.Paths()))
	parallel.Each(disk.Paths(), func(i int, name string) {
		if file := disk.File(name); file.Language() != "" && !file.Content().IsBlank() {
			sources[i] = source{file, file.Role(), committed[name]}
		}
	})
	return slices.DeleteFunc(sources, func(s source) bool { return s.File == nil })
}

// foreignFolders returns the vendored folders, and those with generated code and none of the project's own.
func foreignFolders(sources []source) (globs []string) {
	hasOwn, foreign := map[string]bool{".": true}, map[string]bool{}
	for _, s := range sources {
		folder := path.Dir(s.Path)
		for above := range project.FoldersAbove(s.Path) {
			hasOwn[above] = hasOwn[above] || !s.role.IsForeign()
			if project.RoleOf(above+"/file") == project.Vendored {
				folder = above
			}
		}
		foreign[folder] = foreign[folder] || s.role.IsForeign() && s.isCommitted
	}
	maps.DeleteFunc(foreign, func(folder string, isForeign bool) bool { return !isForeign || hasOwn[folder] })
	for _, folder := range slices.Sorted(maps.Keys(foreign)) {
		isInner := slices.ContainsFunc(
			slices.Collect(project.FoldersAbove(folder)),
			func(above string) bool { return foreign[above] },
		)
		if !isInner {
			globs = append(globs, literalGlob(folder))
		}
	}
	return globs
}

// allowsOf returns an [[allow]] for each folder whose code starts programs by name.
func allowsOf(findings []audit.Finding) string {
	programs := map[string][]string{}
	for _, f := range findings {
		if f.Rule != audit.RuleProcess || f.Program == "" || runsAnything(f.Program) {
			continue
		}
		glob := literalGlob(f.Path)
		if folder := path.Dir(f.Path); folder != "." {
			glob = literalGlob(folder) + "/*"
		}
		programs[glob] = append(programs[glob], f.Program)
	}
	var entries strings.Builder
	for _, glob := range slices.Sorted(maps.Keys(programs)) {
		fmt.Fprintf(&entries, "\n\n[[allow]]\nrule = %q\npath = %s\nprograms = %s\nreason = %q", audit.RuleProcess,
			tomlString(glob), tomlList(slices.Compact(slices.Sorted(slices.Values(programs[glob])))),
			"the project already runs these here")
	}
	return entries.String()
}

// runsAnything knows shells, interpreters and launchers. To allow one is to allow every program.
func runsAnything(program string) bool {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	name = strings.TrimSuffix(name, ".exe")
	return languages.OfCommand(name) != "" || words.OneOf(name,
		"cmd", "env", "sudo", "doas", "su", "xargs", "nohup", "timeout", "nice", "ssh", "npx", "uvx", "py",
		"sys.executable", "process.execpath")
}

func literalGlob(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).
		Replace(name)
}

// tomlString relies on TOML reading JSON's escapes.
func tomlString(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func tomlList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = tomlString(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
