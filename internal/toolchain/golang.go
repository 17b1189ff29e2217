package toolchain

import (
	"cmp"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Go is an installation of Go, with the user's downloaded modules.
type Go struct {
	Program string
	// Root is GOROOT, and ModCache is GOMODCACHE, which need not exist.
	Root, ModCache string
	// Version is such as "go1.26.1".
	Version string
	// Folders are what it must be able to read.
	Folders []string
}

// FindGo returns the go on PATH, or the newer one that it has downloaded for this module.
func FindGo(root, dir string) (*Go, error) {
	program, err := FindProgram(root, dir, "go")
	if err != nil {
		return nil, err
	}
	found := cmp.Or(goIn(filepath.Dir(filepath.Dir(resolved(program)))), goIn(os.Getenv("GOROOT")))
	if found == nil {
		return nil, fmt.Errorf("%s is a wrapper, and the Go behind it is %w; set GOROOT", program, ErrNotFound)
	}
	cache := modCache()
	for _, folder := range upward(root, dir) {
		manifest := cmp.Or(readSmall(folder, "go.work"), readSmall(folder, "go.mod"))
		for _, wanted := range []string{valueOf(manifest, "toolchain", " "), "go" + valueOf(manifest, "go", " ")} {
			if version.Compare(wanted, found.Version) > 0 {
				name := fmt.Sprintf("toolchain@v0.0.1-%s.%s-%s", wanted, runtime.GOOS, runtime.GOARCH)
				found = cmp.Or(goIn(filepath.Join(cache, "golang.org", filepath.Base(name))), found)
			}
		}
	}
	found.ModCache = cache
	if isDir(cache, "cache", "download") {
		found.Folders = append(found.Folders, cache)
	}
	return found, nil
}

func goIn(root string) *Go {
	program := filepath.Join(root, "bin", executable("go"))
	if !filepath.IsAbs(root) || !isProgram(program) || !isDir(root, "src", "runtime") {
		return nil
	}
	name, _, _ := strings.Cut(readSmall(root, "VERSION"), "\n")
	return &Go{Program: program, Root: root, Version: name, Folders: []string{root}}
}

func modCache() string {
	folder, _ := os.UserConfigDir()
	saved := readSmall(cmp.Or(os.Getenv("GOENV"), filepath.Join(folder, "go", "env")))
	setting := func(name string) string { return cmp.Or(os.Getenv(name), valueOf(saved, name, "=")) }
	paths := filepath.SplitList(cmp.Or(setting("GOPATH"), inHome("", "go")))
	return cmp.Or(setting("GOMODCACHE"), filepath.Join(paths[0], "pkg", "mod"))
}
