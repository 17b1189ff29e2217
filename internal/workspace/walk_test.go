package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func empty(names string) map[string]string {
	files := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		files[name] = ""
	}
	return files
}

func TestOnlyARealEnvironmentsOwnFoldersAreLeftOut(t *testing.T) {
	const own = "app.py env/lib/mine.py env/mine.py stray/bin/run.py stray/lib/x.py stray/pyvenv.cfg"
	files := empty(own + ` env/pyvenv.cfg env/bin/activate env/lib/python3.12/site-packages/x.py
		win/pyvenv.cfg win/Scripts/activate win/Lib/site-packages/x.py web/node_modules/x/index.js`)
	root := project(t, files)
	got, err := root.Files(t.Context(), "")
	if diff := cmp.Diff(strings.Fields(own), got); err != nil || diff != "" {
		t.Errorf("Files: %v\n%s", err, diff)
	}
	if diff := cmp.Diff(strings.Fields(own), root.OwnFiles(slices.Sorted(maps.Keys(files)))); diff != "" {
		t.Errorf("OwnFiles:\n%s", diff)
	}
}

func TestATrackedFileIsNotIgnored(t *testing.T) {
	root := project(t, empty("local/kept.py local/gone.py kept.env"))
	commit(t, root)
	for name, content := range empty("local/junk.py junk.env") {
		write(t, filepath.Join(root.Dir(), name), content)
	}
	write(t, filepath.Join(root.Dir(), ".gitignore"), "local/\n*.env\n")
	if err := os.Remove(filepath.Join(root.Dir(), "local/gone.py")); err != nil {
		t.Fatal(err)
	}
	got, err := root.Files(t.Context(), "")
	if err != nil || strings.Join(got, " ") != ".gitignore kept.env local/kept.py" {
		t.Errorf("Files = %v, %v", got, err)
	}
	link(t, root, "alias.env", "kept.env")
	for file, want := range map[string]bool{
		"junk.env": true, "new/deep/.env": true, ":odd.env": true, "local/junk.py": true,
		"kept.env": false, "local/kept.py": false, "alias.env": false, "app.py": false, "../x.env": false,
	} {
		if got := root.Ignores(t.Context(), file); got != want {
			t.Errorf("Ignores(%q) = %t", file, got)
		}
	}
	if project(t, map[string]string{".gitignore": ".env\n"}).Ignores(t.Context(), ".env") {
		t.Error("a file is ignored outside a repository")
	}
}

func TestAWalkNamesWhatItDidNotFollow(t *testing.T) {
	root, outside := project(t, empty("src/app.py notes.txt .gitmodules")), project(t, empty("lib.py logo.png"))
	id := commit(t, root)
	git(t, root, "update-index", "--add", "--cacheinfo", "160000,"+id+",module")
	for name, target := range map[string]string{
		"far": outside.Dir(), "far.py": filepath.Join(outside.Dir(), "lib.py"), "run.py": "notes.txt",
		"logo.png": filepath.Join(outside.Dir(), "logo.png"), "near": "src", "near.py": "src/app.py", "no.py": "absent",
	} {
		link(t, root, name, target)
	}
	listing, err := root.Walk(t.Context(), "")
	var got []string
	for _, place := range listing.Unfollowed {
		got = append(got, place.Path)
	}
	if diff := cmp.Diff([]string{"far", "far.py", "module", "run.py"}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
