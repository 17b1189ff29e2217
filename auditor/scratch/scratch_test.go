package scratch_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	err := errors.Join(errs...)
	if errors.Is(err, sandbox.ErrUnavailable) || errors.Is(err, toolchain.ErrNotFound) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func write(content string, path ...string) error {
	name := filepath.Join(path...)
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600))
}

func link(target string, path ...string) error {
	name := filepath.Join(path...)
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.Symlink(target, name))
}

// earlier copies the tree as it was, which shows whether a run reads the copy or the disk.
func earlier(t *testing.T, change *project.Change) *scratch.Copy {
	c, err := scratch.Open(change.Before, nil)
	check(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func printed(t *testing.T, c *scratch.Copy) func(sandbox.Spec, error) string {
	return func(spec sandbox.Spec, err error) string {
		t.Helper()
		check(t, err)
		spec.Limit = 5 * time.Minute
		outcome, err := c.Run(t.Context(), spec)
		check(t, err)
		return strings.TrimSpace(outcome.Output)
	}
}

// environment makes a .venv, and returns its site-packages.
func environment(t *testing.T, root string) string {
	base, err := toolchain.FindPython("", "")
	check(t, err)
	site := filepath.Join(root, ".venv", "lib", filepath.Base(base.Stdlib), "site-packages")
	check(t, os.MkdirAll(site, 0o700), link(base.Program, root, ".venv/bin/python"),
		write("home = "+filepath.Dir(base.Program), root, ".venv/pyvenv.cfg"))
	return site
}

func TestTheCopyLeavesOutIgnoredFilesAndKeepsModesAndLinks(t *testing.T) {
	change := projecttest.Change(t, map[string]string{".gitignore": ".env\n", ".env": "x", "a/run": "echo ran"}, nil)
	root := change.Dir()
	check(t, os.Chmod(root+"/a/run", 0o700), link("a", root, "b"), link(".env", root, "c"))
	c := earlier(t, change)
	if got := printed(t, c)(c.Command("", "sh", "-c", "b/run; cat .env c 2>/dev/null")); got != "ran" {
		t.Errorf("got %q", got)
	}
}

func TestEditableInstallsLeadToTheCopy(t *testing.T) {
	change := projecttest.Change(t,
		map[string]string{"lib/one.py": "N = 1", "code/__init__.py": "N = 2"},
		map[string]string{"lib/one.py": "N = 0", "code/__init__.py": "N = 0"})
	site, sibling := environment(t, change.Dir()), t.TempDir()
	check(t, write(change.Dir()+"/lib\n"+sibling+"\n", site, "a.pth"),
		write("N = 3", sibling, "three/__init__.py"), write("private", sibling, ".env"),
		write("\nMAPPING: dict = {'two': '"+change.Dir()+"/code'}\n", site, "__editable___two_finder.py"))
	c := earlier(t, change)
	got := printed(t, c)(c.Python("", "-c",
		"import one, two, three; print(one.N, two.N, three.N, flush=True); print(open('"+sibling+"/.env').read())"))
	if !strings.HasPrefix(got, "1 2 3\nTraceback") {
		t.Errorf("got %q", got)
	}
}

func TestPointersOpenNothingPrivate(t *testing.T) {
	change := projecttest.Change(t, map[string]string{"a.py": ""}, nil)
	root, private := change.Dir(), t.TempDir()
	site := environment(t, root)
	check(t, write("canary", private, "notes"), write("canary", private, "bin/notes"),
		write(private, site, "a.pth"), link(private, root, ".venv/share"), link(private, root, ".venv/include"),
		link(private, root, "node_modules"), write("home = "+private+"/bin", root, ".venv/pyvenv.cfg"),
		write("module a\nreplace b => "+private, root, "go.mod"))
	c := earlier(t, change)
	got := printed(t, c)(c.Command("", "sh", "-c", "echo ran; grep -rh canary "+private+" "+c.Aside+" 2>/dev/null"))
	if got != "ran" {
		t.Errorf("got %q", got)
	}
}

func TestWorkspaceLinksLeadToTheCopy(t *testing.T) {
	change := projecttest.Change(t,
		map[string]string{"package.json": "{}", "packages/own/index.js": "module.exports = 1"},
		map[string]string{"packages/own/index.js": "module.exports = 0"})
	root := change.Dir()
	check(t, link("../../packages/own", root, "node_modules/@shop/own"),
		write("module.exports = 2", root, "node_modules/.pnpm/dep@1/node_modules/dep/index.js"),
		link(".pnpm/dep@1/node_modules/dep", root, "node_modules/dep"))
	c := earlier(t, change)
	if got := printed(t, c)(c.Node("", "-p", "require('@shop/own') + ' ' + require('dep')")); got != "1 2" {
		t.Errorf("got %q", got)
	}
}

func TestReplaceLeadsToCopiesAndTheSharedCacheIsOutOfReach(t *testing.T) {
	change := projecttest.Change(t, map[string]string{
		"main.go":    "package main\nimport (\"own\"; \"other\")\nfunc main() { println(own.N, other.N) }",
		"own/go.mod": "module own", "own/n.go": "package own\nconst N = 1",
	}, map[string]string{"own/n.go": "package own\nconst N = 0"})
	root, sibling := change.Dir(), t.TempDir()
	check(t, write("module other", sibling, "go.mod"), write("package other\nconst N = 2", sibling, "n.go"),
		write("module app\ngo 1.22\nrequire (\nown v0.0.0\nother v0.0.0\n)\nreplace own => "+root+"/own\n"+
			"replace (\nother => ../"+filepath.Base(sibling)+"\n)\n", root, "go.mod"))
	c := earlier(t, change)
	built := printed(t, c)(c.GoBuild("", "build", "-o", c.Aside+"/app"))
	if got := printed(t, c)(c.GoProgram("", c.Aside+"/app")); got != "1 2" {
		t.Errorf("got %q after %q", got, built)
	}
	build, err := c.GoBuild("")
	check(t, err)
	shared := build.Write[0]
	if got := printed(t, c)(c.GoProgram("", "sh", "-c", "ls "+shared+" 2>/dev/null")); got != "" {
		t.Errorf("a program sees the shared cache: %q", got)
	}
}

func TestAnOutsidePackageIsCopiedWithoutItsPrivateFiles(t *testing.T) {
	change := projecttest.Change(t, map[string]string{"a.py": ""}, nil)
	site, home := environment(t, change.Dir()), t.TempDir()
	t.Setenv("HOME", home)
	other := filepath.Join(home, "other")
	check(t, write(home+"\n"+other+"/src\n", site, "a.pth"),
		write("canary", home, "notes/__init__.py"), write("local.py\n", other, ".gitignore"),
		write("N = 3", other, "src/three/__init__.py"), write("canary", other, "src/three/local.py"),
		write("canary", other, "src/three/.env"), write("canary", other, "src/three/.aws/credentials"))
	c := earlier(t, change)
	script := "python -c 'import three; print(three.N)'; grep -Rh canary " + home + " " + c.Aside + " 2>/dev/null"
	if got := printed(t, c)(c.Command("", "sh", "-c", script)); got != "3" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyEmbeddedFilesOfAnOutsideModuleAreCopied(t *testing.T) {
	other := t.TempDir()
	change := projecttest.Change(t, map[string]string{"go.mod": "module a\nreplace other => " + other}, nil)
	check(t, write("module other", other, "go.mod"),
		write("package other\n//go:embed VERSION \"my pages\" all:web/* .named/a\n", other, "n.go"))
	for _, name := range []string{"VERSION", "my pages/a", "web/b/_c", ".named/a"} {
		check(t, write("wanted\n", other, name))
	}
	for _, name := range []string{".aws/credentials", ".aws/a.go", "notes", "my pages/.env", "web/.env", ".named/b"} {
		check(t, write("canary\n", other, name))
	}
	c := earlier(t, change)
	got := printed(t, c)(c.GoProgram("", "grep", "-Rh", "-e", "wanted", "-e", "canary", c.Aside))
	if got != "wanted\nwanted\nwanted\nwanted" {
		t.Errorf("got %q", got)
	}
}

func TestAProjectsOwnGoHasACacheOfItsOwn(t *testing.T) {
	change := projecttest.Change(t, map[string]string{"go.mod": "module a"}, nil)
	c, own := earlier(t, change), filepath.Join(change.Dir(), ".venv")
	usual, err := c.GoBuild("")
	check(t, err, write("#!/bin/sh", own, "bin/go"), os.Chmod(own+"/bin/go", 0o700), write("", own, "src/runtime/a.go"))
	t.Setenv("PATH", own+"/bin")
	spec, err := c.GoBuild("")
	check(t, err)
	defer os.Remove(spec.Write[0])
	if spec.Write[0] == usual.Write[0] {
		t.Errorf("%s may write in %s", spec.Command[0], spec.Write[0])
	}
}

func TestAChangeOutsideChangesTheStamp(t *testing.T) {
	root, other := t.TempDir(), t.TempDir()
	check(t, write(other+"/py", environment(t, root), "a.pth"), write("", other, "py/three/__init__.py"),
		write("module a\nreplace other => "+other+"/go", root, "go.mod"), write("module other", other, "go/go.mod"))
	stamp := func() string {
		var text strings.Builder
		scratch.StampOutside(&text, root, ".")
		return text.String()
	}
	for _, name := range []string{"py/three/__init__.py", "go/n.go"} {
		before := stamp()
		if check(t, write("changed", other, name)); stamp() == before {
			t.Errorf("a change to %s does not show in %q", name, before)
		}
	}
}
