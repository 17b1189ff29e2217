// Package toolchain finds the Python, Node and Go that a project uses.
//
// It only reads files: it starts no program, not even a version manager's
// shim. Each Find function takes the project's root, which may be "", and a
// slash-separated folder within it, whose own settings outrank the root's.
//
// A project can write the files that lead here. So each Folders list holds only
// what has been seen to be part of a toolchain or of installed packages.
package toolchain

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrNotFound says that a toolchain or a program is not installed.
var ErrNotFound = errors.New("not installed")

// upward lists the absolute folders from dir to the root, nearest first.
func upward(root, dir string) (folders []string) {
	if root == "" {
		return nil
	}
	for _, folder := range FoldersToRoot(dir) {
		folders = append(folders, filepath.Join(root, folder))
	}
	return folders
}

// readSmall returns the start of a regular file with LF line ends, or "".
func readSmall(path ...string) string {
	name := filepath.Join(path...)
	if !isFile(name) {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 256<<10))
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
}

// valueOf returns what follows the first "key" and separator that start a line.
func valueOf(text, key, separator string) string {
	for line := range strings.Lines(text) {
		name, value, found := strings.Cut(line, separator)
		if found && strings.EqualFold(strings.TrimSpace(name), key) {
			return strings.Trim(strings.TrimSpace(value), `"'`)
		}
	}
	return ""
}

func isFile(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.Mode().IsRegular()
}

func isDir(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.IsDir()
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// resolved follows a path's links, if it can.
func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return cmp.Or(target, path)
}

// named lists the paths in a folder whose names start with a prefix, newest version first.
func named(folder, prefix string) []string {
	entries, _ := os.ReadDir(folder)
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	slices.SortFunc(paths, func(a, b string) int {
		return slices.Compare(numbers(filepath.Base(b)), numbers(filepath.Base(a)))
	})
	return paths
}

// parts returns those of an installation's parts that exist and lie inside it: a link could lead anywhere.
func parts(prefix string, names ...string) []string {
	inside := resolved(prefix) + string(filepath.Separator)
	var paths []string
	for _, name := range names {
		path := filepath.Join(prefix, name)
		if target, err := filepath.EvalSymlinks(path); err == nil && strings.HasPrefix(target, inside) &&
			(target == inside+filepath.FromSlash(name) || target == inside+"lib") {
			paths = append(paths, path)
		}
	}
	return paths
}

// inHome returns the folder that a variable names, or else one below the home folder.
func inHome(variable string, path ...string) string {
	if folder := os.Getenv(variable); filepath.IsAbs(folder) {
		return folder
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return os.DevNull // nothing lies below it
	}
	return filepath.Join(home, filepath.Join(path...))
}

// Within reports whether a path is a folder or lies in it, by its name or by where its links lead.
func Within(folder, path string) bool {
	holds := func(folder, path string) bool {
		below, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(below)
	}
	return folder != "" && (holds(folder, path) || holds(resolved(folder), resolved(path)))
}
