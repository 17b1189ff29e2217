package suite

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/words"
)

var (
	// selfRunning matches the import of a library whose tests run when their file does.
	selfRunning = pattern(`['"](?:tape|uvu)['"]`)
	nodeAssert  = pattern(`['"](?:node:)?assert(?:/strict)?['"]`)
	// runnerGlobal matches a call of what only a runner or a browser provides.
	runnerGlobal = pattern(`(?m)^\s*(?:describe|it|test|suite|QUnit|Deno)[.(]|\b(?:document|window)\.`)
)

// plainGroup is for a test file that no known runner claims. Node runs it alone
// where the project does so too, or where it plainly needs nothing else.
func plainGroup(tree *project.Tree, file string) *group {
	text, hasScript := textOf(tree, file), false
	for _, manifest := range jsmodules.Of(tree).Manifests(file) {
		for _, command := range testCommands(manifest.Scripts) {
			hasScript = hasScript || !words.ContainsAny(command, "no test specified", "exit 1") // npm's placeholder
			words, _ := shell.Fields(command, func(string) string { return "" })
			for i, word := range words {
				namesFile := func(argument string) bool {
					matched, _ := path.Match(path.Join(manifest.Dir, argument), file)
					return matched
				}
				if word == "node" && slices.ContainsFunc(words[i+1:], namesFile) ||
					(word == "tape" || word == "uvu") && selfRunning().MatchString(text) {
					g := newScriptGroup(nodeTest, manifest.Dir)
					g.env = slices.DeleteFunc(words[:i:i], func(word string) bool {
						return !strings.Contains(word, "=")
					})
					g.flags = loadingFlags(words[i+1:], nodeTest)
					return g
				}
			}
		}
	}
	standsAlone := selfRunning().MatchString(text) ||
		nodeAssert().MatchString(text) && !runnerGlobal().MatchString(text)
	if !hasScript && standsAlone && slices.Contains([]string{".js", ".cjs", ".mjs"}, path.Ext(file)) {
		return newScriptGroup(nodeTest, nearest(tree, file, "package.json"))
	}
	return newScriptGroup("a runner that auditgate does not know", ".")
}

// testCommands lists the commands of a package's test scripts.
func testCommands(scripts map[string]string) (commands []string) {
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if project.PathHasWord(name, "test", "unit") {
			commands = append(
				commands,
				strings.FieldsFunc(scripts[name], func(r rune) bool { return r == '&' || r == ';' })...)
		}
	}
	return commands
}
