package workspace

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each case is a folder of one repository, so git runs once for them all.
func TestRandomIgnoreFilesAgreeWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	join := func(most int, separator string, part func() string) string {
		parts := make([]string, 1+random.IntN(most))
		for i := range parts {
			parts[i] = part()
		}
		return strings.Join(parts, separator)
	}
	glob := func() string {
		return pick("a", "b", "a.py", "c d", "*", "*", "**", "**", "*.py", "?", "a*", "**.py", "***", "[ab]", "[!a]",
			"[^b]*", "[a-c].py", "[", "{a,b}", `\a`, `c\ d`, `\{a,b\}`, "[a-]", "#c", `\#c`, "")
	}
	rule := func() string {
		return pick("", "", "!") + pick("", "", "/") + join(3, "/", glob) + pick("", "", "/", " ", "\r")
	}
	const cases = 200
	files := map[string]string{}
	for n := range cases {
		files[fmt.Sprintf("%d/.gitignore", n)] = join(3, "\n", rule) + "\n"
		files[fmt.Sprintf("%d/a/.gitignore", n)] = rule() + "\n"
		for range 8 {
			folder := join(2, "", func() string { return pick("", "a/", "b/") })
			name := pick("c", "a.py", "1.py", "c d", "{a,b}", "#c", "[", "]", "-")
			files[fmt.Sprintf("%d/%s%s", n, folder, name)] = ""
		}
	}
	root := project(t, files)
	git(t, root, "init", "-q")
	ours, err := root.Files(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	theirs := strings.Split(git(t, root, "ls-files", "--others", "--exclude-standard"), "\n")
	var ignoreFiles []string
	for file := range files {
		if strings.HasSuffix(file, ".gitignore") {
			ignoreFiles = append(ignoreFiles, file)
		}
	}
	joined := filepath.Join(t.TempDir(), "rules")
	write(t, joined, root.IgnoreRules(t.Context(), ignoreFiles))
	if diff := cmp.Diff(theirs, strings.Split(git(t, root, "ls-files", "--others", "-X", joined), "\n")); diff != "" {
		t.Errorf("the rules as one file (-apart +joined):\n%s", diff)
	}
	for file := range files {
		if listed := slices.Contains(theirs, file); listed != slices.Contains(ours, file) {
			top, _, _ := strings.Cut(file, "/")
			t.Errorf("%s: git lists it: %t, under %q and a/ %q",
				file, listed, files[top+"/.gitignore"], files[top+"/a/.gitignore"])
		}
	}
}
