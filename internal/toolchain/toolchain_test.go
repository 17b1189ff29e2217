//go:build unix

package toolchain_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/toolchain"
)

// machine is a made-up home folder, with a project in "app".
type machine struct {
	*testing.T
	home, root string
}

func newMachine(t *testing.T, path ...string) machine {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range strings.Fields(`VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION NVM_DIR XDG_DATA_HOME
		XDG_CACHE_HOME XDG_CONFIG_HOME UV_PYTHON_INSTALL_DIR UV_PROJECT_ENVIRONMENT GOPATH GOMODCACHE GOENV GOROOT`) {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/"+strings.Join(path, ":"+home+"/"))
	return machine{t, home, home + "/app"}
}

func (m machine) write(name, content string) {
	name = filepath.Join(m.home, name)
	if err := errors.Join(
		os.MkdirAll(filepath.Dir(name), 0o700),
		os.WriteFile(name, []byte(content), 0o700),
	); err != nil {
		m.Fatal(err)
	}
}

func (m machine) install(prefix, version string) {
	for _, name := range []string{"bin/python3", "lib/python" + version + "/os.py",
		"lib/python" + version + "/site-packages/a.py"} {
		m.write(prefix+"/"+name, "")
	}
}

func (m machine) venv(prefix, base string) {
	m.write(prefix+"/pyvenv.cfg", "\ufeffHome = "+m.home+"/"+base+"/bin\r\nversion_info = 3.12.1\r\n")
	m.write(prefix+"/bin/python3", "")
	m.write(prefix+"/lib/python3.12/site-packages/b.py", "")
}

func (m machine) expectPython(dir, prefix string, own bool) *toolchain.Python {
	m.Helper()
	python, err := toolchain.FindPython(m.root, dir)
	if err != nil || python.Prefix != m.home+"/"+prefix || python.Own != own || python.Stdlib == "" {
		m.Fatalf("want %s, got %+v, %v", prefix, python, err)
	}
	return python
}

func TestPythonBehindShims(t *testing.T) {
	m := newMachine(t, ".pyenv/shims", ".asdf/shims", "usr/bin")
	if _, err := toolchain.FindPython(m.root, ""); !errors.Is(err, toolchain.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	m.install("usr", "3.9")
	m.write(".pyenv/shims/python3", "")
	m.write(".pyenv/version", "system\n")
	m.expectPython("", "usr", false)

	m.write(".asdf/shims/python3", "")
	m.install(".asdf/installs/python/3.10.2", "3.10")
	m.write(".tool-versions", "nodejs 22\npython 3.10.2\n")
	m.expectPython("", ".asdf/installs/python/3.10.2", false)

	for _, version := range []string{"3.1.4", "3.12.9", "3.12.10"} {
		m.install(".pyenv/versions/"+version, version[:strings.LastIndexByte(version, '.')])
	}
	m.write(".pyenv/version", "3.1\n")
	m.expectPython("", ".pyenv/versions/3.1.4", false)
	m.write("app/.python-version", "3.12\r\n")
	m.expectPython("", ".pyenv/versions/3.12.10", false)

	m.install(".local/share/uv/python/cpython-3.13.1-linux-x86_64-gnu", "3.13")
	m.write("app/.python-version", "3.13")
	m.expectPython("", ".local/share/uv/python/cpython-3.13.1-linux-x86_64-gnu", false)
}

func TestTheProjectsOwnEnvironment(t *testing.T) {
	m := newMachine(t, "usr/bin")
	m.install("usr", "3.12")
	m.venv("active", "usr")
	t.Setenv("VIRTUAL_ENV", m.home+"/active")
	m.expectPython("", "active", false)

	m.install("miniforge3/envs/shop", "3.11")
	m.write("miniforge3/envs/shop/conda-meta/history", "")
	m.write("app/environment.yml", "name: shop\n")
	m.expectPython("", "miniforge3/envs/shop", true)

	digest := sha256.Sum256([]byte(m.root))
	poetry := ".cache/pypoetry/virtualenvs/shop-" + base64.URLEncoding.EncodeToString(digest[:])[:8] + "-py3.12"
	m.venv(poetry, "usr")
	m.write("app/poetry.lock", "")
	m.expectPython("", poetry, true)

	m.venv("app/.venv", "usr")
	m.venv("app/api/.venv", "usr")
	m.expectPython("api/tests", "app/api/.venv", true)
	if python := m.expectPython("web", "app/.venv", true); python.Minor != 12 || !python.Has("b") || python.Has("a") {
		t.Errorf("%+v", python)
	}
}

func TestNodeAndGo(t *testing.T) {
	m := newMachine(t, "sdk/bin")
	for _, version := range []string{"20.1.0", "22.3.0"} {
		m.write(".nvm/versions/node/v"+version+"/bin/node", "")
		m.write(
			".nvm/versions/node/v"+version+"/include/node/node_version.h",
			"#define NODE_MAJOR_VERSION "+version[:2],
		)
	}
	m.write(".nvm/alias/default", "22")
	m.write("app/old/.nvmrc", "v20\n")
	for dir, want := range map[string]int{"": 22, "old": 20} {
		if node, err := toolchain.FindNode(m.root, dir); err != nil || node.Major != want {
			t.Errorf("%q: got %+v, %v", dir, node, err)
		}
	}
	m.write("sdk/bin/go", "")
	m.write("sdk/src/runtime/a.go", "")
	m.write("sdk/VERSION", "go1.24.2\ntime\n")
	tool, err := toolchain.FindGo(m.root, "")
	if err != nil || tool.Version != "go1.24.2" || tool.ModCache != m.home+"/go/pkg/mod" {
		t.Errorf("got %+v, %v", tool, err)
	}
}
