package workspace

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func project(t *testing.T, files map[string]string) *Root {
	t.Helper()
	root, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	for name, content := range files {
		write(t, filepath.Join(root.Dir(), name), content)
	}
	return root
}

func write(t *testing.T, file, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644))
	if err != nil {
		t.Fatal(err)
	}
}

func link(t *testing.T, root *Root, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(root.Dir(), name)); err != nil {
		t.Skip("no links here:", err)
	}
}

func git(t *testing.T, root *Root, args ...string) string {
	t.Helper()
	author := []string{"-c", "user.name=test", "-c", "user.email=test@example.test"}
	cmd := exec.Command("git", append(author, args...)...)
	cmd.Dir = root.Dir()
	cmd.Env = append(slices.DeleteFunc(os.Environ(), steersGit), "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

func commit(t *testing.T, root *Root) string {
	t.Helper()
	git(t, root, "init", "-q")
	git(t, root, "add", "-A")
	git(t, root, "commit", "-qm", "Change")
	return git(t, root, "rev-parse", "HEAD")
}

func TestNoPathLeavesTheRoot(t *testing.T) {
	root := project(t, map[string]string{"a/b.txt": "inside"})
	outside := project(t, map[string]string{"x.txt": "outside"})
	link(t, root, "file", filepath.Join(outside.Dir(), "x.txt"))
	link(t, root, "folder", outside.Dir())
	link(t, root, "dangling", filepath.Join(outside.Dir(), "later.txt"))
	for _, path := range []string{
		"../x.txt", "a/../../x.txt", "file", "folder/x.txt", "dangling", filepath.Join(outside.Dir(), "x.txt"),
	} {
		if _, err := root.Rel(path); !errors.Is(err, ErrOutside) {
			t.Errorf("Rel(%q): %v", path, err)
		}
		if _, err := root.ReadFile(path, 100); !errors.Is(err, ErrOutside) {
			t.Errorf("ReadFile(%q): %v", path, err)
		}
	}
	link(t, outside, "alias", root.Dir())
	for _, path := range []string{
		"a/b.txt", "./a//b.txt",
		filepath.Join(root.Dir(), "a", "b.txt"), filepath.Join(outside.Dir(), "alias", "a", "b.txt"),
	} {
		if rel, err := root.Rel(path); rel != "a/b.txt" || err != nil {
			t.Errorf("Rel(%q) = %q, %v", path, rel, err)
		}
	}
}

func TestReadFileSaysWhyNot(t *testing.T) {
	root := project(t, map[string]string{"a/b.txt": "12345"})
	for path, want := range map[string]error{"a": ErrNotRegular, "a/b.txt": ErrTooLarge, "c": fs.ErrNotExist} {
		if _, err := root.ReadFile(path, 4); !errors.Is(err, want) {
			t.Errorf("ReadFile(%q): %v, want %v", path, err, want)
		}
	}
	if content, err := root.ReadFile("a/b.txt", 5); string(content) != "12345" || err != nil {
		t.Errorf("at the limit: %q, %v", content, err)
	}
}

func TestFilesAgreesWithGit(t *testing.T) {
	files := map[string]string{
		".gitignore": "\ufeff*.log\r\n!keep.log\n/top\nbuild/\ndoc/**\n!doc/api.md\n**/gen/*.py\n" +
			"[!a]x.txt\n\\#hash\n{a,b}.c\n# note\ntrail  \na/**/z\nonly/*\n!only/in/\n",
		"sub/.gitignore": "!debug.log\n/local\n",
	}
	for name := range strings.FieldsSeq(`a.log keep.log sub/debug.log sub/other.log top sub/top build/a sub/build
		doc/a.md doc/api.md gen/a.py sub/gen/a.py sub/gen/deep/a.py ax.txt bx.txt #hash {a,b}.c a.c trail
		a/z a/b/c/z sub/local local sub/x/local
		only/a only/in/a only/in/b.log only/out/a`) {
		files[name] = ""
	}
	root := project(t, files)
	git(t, root, "init", "-q")
	for _, sub := range []string{".", "sub"} {
		got, err := root.Files(t.Context(), sub)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Fields(git(t, root, "ls-files", "--others", "--exclude-standard", sub))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("under %s (-git +ours):\n%s", sub, diff)
		}
	}
}

func TestTheCheckoutCannotRunACommand(t *testing.T) {
	root := project(t, map[string]string{"a.txt": "one\n", ".gitattributes": "* filter=a=b\n"})
	commit(t, root)
	marker := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	for _, key := range []string{"core.fsmonitor", "filter.a=b.clean", "filter.a=b.process"} {
		git(t, root, "config", key, "touch "+marker+"; false")
	}
	git(t, root, "config", "filter.a=b.required", "true")
	write(t, filepath.Join(root.Dir(), "a.txt"), "two\n")
	t.Setenv("GIT_DIR", t.TempDir())
	if out, err := root.Git(t.Context(), "status", "--short"); err != nil || string(out) != " M a.txt\n" {
		t.Errorf("status: %q, %v", out, err)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a command from the checkout's settings ran")
	}
}

func TestHistory(t *testing.T) {
	root := project(t, map[string]string{"sub/my [file].txt": "old\n"})
	if _, err := root.Commit(t.Context(), "HEAD"); !errors.Is(err, ErrNoRepository) {
		t.Errorf("before init: %v", err)
	}
	commit(t, root)
	sub, err := Open(filepath.Join(root.Dir(), "sub"))
	if err != nil {
		t.Fatal(err)
	}
	defer sub.Close()
	content, existed, err := sub.FileAt(t.Context(), "HEAD", "my [file].txt")
	if string(content) != "old\n" || !existed || err != nil {
		t.Errorf("from a subfolder: %q, %v, %v", content, existed, err)
	}
	for _, path := range []string{"absent", "sub"} {
		if _, existed, err := root.FileAt(t.Context(), "HEAD", path); existed || err != nil {
			t.Errorf("%s: %v, %v", path, existed, err)
		}
	}
	for _, rev := range []string{"nowhere", "--output=x", ""} {
		if _, _, err := root.FileAt(t.Context(), rev, "absent"); err == nil {
			t.Errorf("revision %q was accepted", rev)
		}
	}
}

func TestBlobsGoOnAfterARefusal(t *testing.T) {
	root := project(t, map[string]string{"a.txt": "content\n"})
	commit(t, root)
	id, blobs := git(t, root, "rev-parse", "HEAD:a.txt"), root.Blobs(t.Context())
	defer blobs.Close()
	if _, err := blobs.Read(id, 3); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := blobs.Read("1234567", 100); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing: %v", err)
	}
	if content, err := blobs.Read(id[:8], 100); string(content) != "content\n" || err != nil {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestClone(t *testing.T) {
	origin := project(t, map[string]string{"a.txt": "first"})
	link(t, origin, "alias", "a.txt")
	first := commit(t, origin)
	write(t, filepath.Join(origin.Dir(), "a.txt"), "second")
	commit(t, origin)
	for rev, want := range map[string]string{"": "second", first: "first", first[:8]: "first"} {
		root, err := Clone(t.Context(), Remote{URL: origin.Dir(), Commit: rev, AllowLocal: true}, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		content, _ := root.ReadFile("a.txt", 100)
		if alias, _ := root.ReadFile("alias", 100); string(content) != want || string(alias) != "a.txt" {
			t.Errorf("at %q: file %q, link %q", rev, content, alias)
		}
		root.Close()
	}
	for _, remote := range []Remote{
		{URL: origin.Dir()}, {URL: "ext::true", AllowLocal: true}, {URL: "--upload-pack=true"},
		{URL: origin.Dir(), Commit: "--all", AllowLocal: true}, {URL: "file://user:hunter2@/absent"},
	} {
		if _, err := Clone(t.Context(), remote, t.TempDir()); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: %v", remote, err)
		}
	}
}
