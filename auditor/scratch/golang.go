package scratch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/workspace"
)

// GoBuild returns how to run the go tool with the build cache that all projects
// share that use this Go. It is for compiling only (build, list, test -c), which runs none of a
// project's code. What is built must run without that cache, so it cannot poison it.
func (c *Copy) GoBuild(dir string, args ...string) (sandbox.Spec, error) {
	tool, err := toolchain.FindGo(c.root, dir)
	if err != nil {
		return sandbox.Spec{}, err
	}
	// A project can bring a go of its own, which must not write what another go will trust.
	cache, err := c.Cache(fmt.Sprintf("go-build-%.10x", sha256.Sum256([]byte(workspace.Resolve(tool.Root)))))
	if err != nil {
		return sandbox.Spec{}, err
	}
	spec := c.spec(dir, tool.Program, args)
	spec.MemoryMB = 4096 // the compiler runs once for each core
	spec.Alone = true    // or a running test could swap a file on its way to the cache
	return spec, c.addGo(&spec, tool, dir, cache)
}

// GoProgram returns how to run what GoBuild made. It may call the go tool, with a cache of the project's own.
func (c *Copy) GoProgram(dir, program string, args ...string) (sandbox.Spec, error) {
	tool, err := toolchain.FindGo(c.root, dir)
	if err != nil {
		return sandbox.Spec{}, err
	}
	cache, err := c.OwnCache()
	if err != nil {
		return sandbox.Spec{}, err
	}
	spec := c.spec(dir, program, args)
	return spec, c.addGo(&spec, tool, dir, cache)
}

func (c *Copy) addGo(spec *sandbox.Spec, tool *toolchain.Go, dir, cache string) error {
	addToPath(spec, filepath.Dir(tool.Program))
	spec.Read, spec.Write = append(spec.Read, tool.Folders...), append(spec.Write, cache)
	spec.Env = append(spec.Env,
		"GOROOT="+tool.Root, "GOMODCACHE="+tool.ModCache, "GOCACHE="+filepath.Join(cache, "go"),
		"GOTOOLCHAIN=local", "GOPROXY=off", "GOFLAGS=-buildvcs=false",
		// Code that has run in this box can write a settings file, which could name a program for the compiler to run.
		"GOENV=off")
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	for _, settings := range []string{".config", "Library/Application Support"} {
		// Otherwise each fresh home starts a second go process, for statistics.
		if mode := filepath.Join(c.Home, settings, "go", "telemetry", "mode"); !c.redirected[mode] {
			c.redirected[mode], err = true, errors.Join(err, c.WriteFile(mode, strings.NewReader("off"), 0o600))
		}
	}
	for _, folder := range toolchain.FoldersToRoot(dir) {
		err = errors.Join(err, c.redirect(path.Join(folder, "go.mod")), c.redirect(path.Join(folder, "go.work")))
	}
	return err
}

// redirect points the folders that a go.mod or go.work names at copies.
func (c *Copy) redirect(manifest string) error {
	files, inBox := c.Files(c.Path(manifest))
	info, err := files.Lstat(inBox)
	if err != nil || !info.Mode().IsRegular() || c.redirected[manifest] || c.root == "" {
		return nil
	}
	c.redirected[manifest] = true
	content, err := files.ReadFile(inBox)
	if err != nil {
		return err
	}
	parsed, err := modfile.ParseLax(manifest, content, nil)
	if err != nil {
		return nil // the go tool will say what is wrong with it
	}
	changed := false
	for _, line := range linesOf(parsed.Syntax) {
		last := &line.Token[len(line.Token)-1]
		named := strings.Trim(*last, "\"`")
		if !modfile.IsDirectoryPath(named) ||
			filepath.IsLocal(path.Join(path.Dir(manifest), named)) && !path.IsAbs(named) {
			continue
		}
		if !path.IsAbs(named) {
			named = filepath.Join(c.root, path.Dir(manifest), named)
		}
		if copied := c.copyModule(named); copied != "" {
			*last, changed = modfile.AutoQuote(copied), true
		}
	}
	if !changed {
		return nil
	}
	return c.WriteFile(c.Path(manifest), bytes.NewReader(modfile.Format(parsed.Syntax)), 0o644)
}

func linesOf(file *modfile.FileSyntax) (lines []*modfile.Line) {
	for _, statement := range file.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			lines = append(lines, statement)
		case *modfile.LineBlock:
			lines = append(lines, statement.Line...)
		}
	}
	return lines
}

// copyModule returns the copy of the module in a folder, or "". Of a module
// outside the project it takes only what the compiler reads.
func (c *Copy) copyModule(folder string) string {
	if copied, own := c.inCopy(folder); own {
		return copied
	}
	folder = workspace.Resolve(folder)
	if _, err := os.Stat(filepath.Join(folder, "go.mod")); err != nil || c.Guards(folder) {
		return ""
	}
	copied := filepath.Join(c.Aside, "modules", folder)
	if c.copyOutside(folder, copied, compilerInputs) != nil {
		return ""
	}
	return copied
}
