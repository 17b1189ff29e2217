package scratch

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

// Command returns how to run any command in a root-relative folder, as a
// developer would with the project's environments active.
func (c *Copy) Command(dir string, command ...string) (sandbox.Spec, error) {
	command = withoutLauncher(command)
	spec := c.spec(dir, command[0], command[1:])
	cache, err := c.OwnCache()
	if err != nil {
		return spec, err
	}
	if tool, err := toolchain.FindGo(c.root, dir); err == nil {
		if err := c.addGo(&spec, tool, dir, cache); err != nil {
			return spec, err
		}
	}
	python, noPython := toolchain.FindPython(c.root, dir)
	if node, err := toolchain.FindNode(c.root, dir); err == nil {
		c.addNode(&spec, node, dir)
	}
	if noPython == nil && python.Program != "" {
		if err := c.addPython(&spec, python, dir); err != nil {
			return spec, err
		}
	}
	if spec.Command[0], err = c.find(&spec, dir, command[0]); err != nil {
		return spec, err
	}
	// Two boxes may run at once, on two versions of the project, so each has a cache of its own.
	ofBox := filepath.Join(cache, fmt.Sprintf("tools-%x", crc32.ChecksumIEEE([]byte(c.Dir))))
	spec.Env = append(spec.Env, "XDG_CACHE_HOME="+ofBox, "MYPY_CACHE_DIR="+filepath.Join(ofBox, "mypy"))
	return spec, c.KeepBytecode(&spec)
}

// withoutLauncher drops a prefix whose work, putting the project's programs on PATH, is done already.
func withoutLauncher(command []string) []string {
	for _, launcher := range []string{"uv run", "poetry run", "pipenv run", "pdm run", "npx", "npm exec", "pnpm exec"} {
		words := strings.Fields(launcher)
		if len(command) > len(words) && slices.Equal(command[:len(words)], words) &&
			!strings.HasPrefix(command[len(words)], "-") {
			return command[len(words):]
		}
	}
	return command
}

// find returns a program's path. The project's own outranks the user's, which outranks the system's.
func (c *Copy) find(spec *sandbox.Spec, dir, name string) (string, error) {
	missing := fmt.Errorf("%s is %w", name, toolchain.ErrNotFound)
	if strings.Contains(name, "/") {
		// A path in an ignored folder, such as .venv/bin/mypy, runs only if that folder is readable anyway.
		for _, path := range []string{filepath.Join(spec.Dir, name), filepath.Join(c.root, dir, name)} {
			if filepath.IsAbs(name) {
				path = name
			}
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
		return "", missing
	}
	for _, folder := range searchPath(spec) {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	path, err := toolchain.FindProgram(c.root, dir, name)
	if err != nil {
		return "", missing
	}
	spec.Read = append(spec.Read, toolchain.FoldersOf(path)...)
	return path, nil
}

// searchPath returns the folders that toolchains have put on a Spec's PATH.
func searchPath(spec *sandbox.Spec) []string {
	for _, variable := range slices.Backward(spec.Env) {
		if folders, ok := strings.CutPrefix(variable, "PATH="); ok {
			return filepath.SplitList(strings.TrimSuffix(folders, ":"+sandbox.SystemPath))
		}
	}
	return nil
}

// addToPath puts a folder first. One of the system's own stays last, so that it hides no other toolchain.
func addToPath(spec *sandbox.Spec, folder string) {
	if !slices.Contains(filepath.SplitList(sandbox.SystemPath), folder) {
		folders := slices.Concat([]string{folder}, searchPath(spec), []string{sandbox.SystemPath})
		spec.Env = append(spec.Env, "PATH="+strings.Join(folders, ":"))
	}
}
