package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// FindProgram returns the path of the program that a name on PATH stands for,
// looking through the shims of pyenv, nodenv, asdf and mise.
func FindProgram(root, dir, name string) (string, error) {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		path := filepath.Join(folder, executable(name))
		if !filepath.IsAbs(folder) || !isProgram(path) {
			continue
		}
		if filepath.Base(folder) != "shims" {
			return path, nil
		}
		// With no version chosen, a shim too goes on along PATH.
		if path := behindShim(filepath.Dir(folder), name, upward(root, dir)); path != "" {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is %w", name, ErrNotFound)
}

func behindShim(manager, name string, folders []string) string {
	for _, installation := range chosenBy(manager, folders) {
		for _, bin := range []string{"bin", "go/bin", "."} {
			if path := filepath.Join(installation, bin, executable(name)); isProgram(path) {
				return path
			}
		}
	}
	return ""
}

// chosenBy lists the installations that a version manager would use, in its order.
func chosenBy(manager string, folders []string) []string {
	if len(folders) > 0 {
		folders = append(folders, FoldersUp(folders[len(folders)-1])[1:]...)
	}
	if isDir(manager, "installs") {
		return toolVersions(filepath.Join(manager, "installs"), folders)
	}
	variable, file := "PYENV_VERSION", ".python-version"
	if strings.Contains(filepath.Base(manager), "nodenv") {
		variable, file = "NODENV_VERSION", ".node-version"
	}
	wanted := strings.Split(os.Getenv(variable), ":")
	for _, folder := range folders {
		wanted = append(wanted, strings.Fields(readSmall(folder, file))...)
	}
	wanted = append(wanted, strings.Fields(readSmall(manager, "version"))...)
	if system := slices.Index(wanted, "system"); system >= 0 {
		wanted = wanted[:system]
	}
	return installed(filepath.Join(manager, "versions"), "", wanted...)
}

// toolVersions follows asdf's and mise's settings.
func toolVersions(installs string, folders []string) []string {
	var found []string
	for _, folder := range append(folders, inHome(""), filepath.Join(inHome("XDG_CONFIG_HOME", ".config"), "mise")) {
		for _, file := range []string{".tool-versions", "mise.toml", ".mise.toml", "config.toml"} {
			for line := range strings.Lines(readSmall(folder, file)) {
				words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n=\"'[],", r) })
				if len(words) > 1 && filepath.IsLocal(words[0]) {
					found = append(found, installed(filepath.Join(installs, words[0]), "", words[1:]...)...)
				}
			}
		}
	}
	return found
}

// installed returns, for each wanted version, the newest folder named by the prefix and that version.
// "3.1" stands for "3.1.4", and not for "3.12".
func installed(folder, prefix string, wanted ...string) []string {
	var found []string
	for _, version := range wanted {
		if version == "" || strings.ContainsAny(version, `\/`) || version[0] == '.' {
			continue
		}
		for _, path := range named(folder, prefix+version) {
			rest := filepath.Base(path)[len(prefix+version):]
			if rest == "" || rest[0] == '.' || rest[0] == '-' {
				found = append(found, path)
				break
			}
		}
	}
	return found
}

// numbers returns each run of digits in a text.
func numbers(text string) []int {
	var found []int
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(digits)
		found = append(found, number)
	}
	return found
}

// FoldersOf returns what a program from FindProgram must be able to read: itself,
// and the environment or the packages that pipx, uv or npm installed it with.
func FoldersOf(program string) []string {
	target := resolved(program)
	if prefix, _, found := strings.Cut(target, "/node_modules/"); found {
		return []string{program, prefix + "/node_modules"}
	}
	first, _, _ := strings.Cut(readSmall(target), "\n")
	if words := strings.Fields(strings.TrimPrefix(first, "#!")); len(words) > 0 && strings.HasPrefix(first, "#!/") {
		if python := PythonAt(words[0]); python != nil && strings.Contains(filepath.Base(words[0]), "python") {
			return append(python.Folders, program, words[0])
		}
	}
	return []string{program}
}
