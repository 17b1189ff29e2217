package pymodules

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/workspace"
)

// sourceAt returns one version of a file, or nil. Trees that hold the same version share what is read from it.
func (m *Modules) sourceAt(file string) *project.File {
	if !isInstalled(file) {
		return m.tree.File(file)
	}
	type installed string
	return project.Shared(m.tree.Base(), installed(file), func() *project.File {
		return m.tree.Project.NewFile(file, func() (string, error) { return readInstalled(filepath.FromSlash(file)) })
	})
}

func readInstalled(name string) (string, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > audit.MaxSubmissionBytes {
		return "", cmp.Or(err, workspace.ErrNotRegular)
	}
	raw, err := os.ReadFile(name)
	return string(raw), err
}

// text returns a file's bytes, secrets included: they are for searching and parsing, never for quoting.
// It gives false for a file that is too large or cannot be read.
func (m *Modules) text(file string) (string, bool) {
	raw, err := m.sourceAt(file).Raw()
	return raw, err == nil && len(raw) <= audit.MaxSubmissionBytes
}

// parse returns nil for what is not Python text. It masks nothing, since an outline holds no values.
// It takes the tree at hand, which may be nil, if that is of the same text.
func parse(text string, atHand *syntax.File) *syntax.File {
	decoded, err := syntax.Decode(text, audit.Python)
	if err != nil {
		return nil
	}
	decoded = audit.LineFeeds(decoded)
	if atHand != nil && atHand.Language == audit.Python && atHand.Source == decoded {
		return atHand
	}
	parsed, _ := syntax.Parse(audit.Python, decoded) // past a limit, nothing is known of it
	return parsed
}

func (m *Modules) outlineAt(file string) *outline {
	type key struct{ *project.File }
	from := m.sourceAt(file)
	return project.Shared(m.tree.Base(), key{from}, func() *outline {
		text, ok := m.text(file)
		if !ok {
			return unreadable()
		}
		// A small file is parsed as fast as it is looked up, and the project's own change too often.
		const worthStoring = 4 << 10
		keep := project.Cached[*outline]
		if isInstalled(file) && len(text) > worthStoring {
			keep = project.Stored[*outline]
		}
		return keep(m.tree.Project, "python outline", text, func() *outline {
			if m.tree.Project.IsSwept() && !isInstalled(file) { // the sweep will want this file's tree too
				return outlineOf(parse(text, from.Syntax()))
			}
			return outlineOf(parse(text, from.SyntaxAtHand()))
		})
	})
}

// Remember reads what a file offers while its tree is at hand, if a sweep is likely to come to one that imports it.
func (m *Modules) Remember(file string) {
	if m.tree.Project.IsSwept() && project.RoleOf(file) == project.Source && m.packageAt(path.Dir(file)).file != "" {
		m.outlineAt(file)
	}
}

// ownFiles lists the project's Python files.
func (m *Modules) ownFiles() []string {
	type key struct{}
	return project.Shared(m.tree, key{}, func() []string {
		return slices.DeleteFunc(slices.Clone(m.tree.Paths()), func(file string) bool { return !IsModulePath(file) })
	})
}

// packageFiles lists the source files of the installed package that holds a file.
func (m *Modules) packageFiles(file string) []string {
	type key struct{ folder string }
	top := file
	for top != path.Dir(top) && m.packageAt(path.Dir(top)).file != "" {
		top = path.Dir(top)
	}
	if top == file {
		return []string{file}
	}
	return project.Shared(m.tree.Base(), key{top}, func() (files []string) {
		const mostFolders = 5000 // links may lead in a circle
		for folders, i := []string{top}, 0; i < min(len(folders), mostFolders); i++ {
			for name, isFolder := range m.entriesOnDisk(folders[i]) {
				if isFolder && name != "tests" && name != "__pycache__" {
					folders = append(folders, path.Join(folders[i], name))
				} else if path.Ext(name) == ".py" {
					files = append(files, path.Join(folders[i], name))
				}
			}
		}
		slices.Sort(files)
		return files
	})
}
