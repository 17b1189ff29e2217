package pymodules

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
)

// keptBytes is how much source one request keeps in memory, to search it again.
const keptBytes = 16 << 20

// source is one version of a file. Trees that hold the same version share what is read from it.
type source struct {
	own       *project.File
	installed string
}

func (m *Modules) sourceAt(file string) source {
	if isInstalled(file) {
		return source{installed: file}
	}
	return source{own: m.tree.File(file)}
}

// read returns "" and false for a file that is too large or cannot be read.
func (s source) read() (string, bool) {
	if s.installed == "" {
		raw, err := s.own.Raw()
		return raw, err == nil && len(raw) <= audit.MaxSubmissionBytes
	}
	name := filepath.FromSlash(s.installed)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > audit.MaxSubmissionBytes {
		return "", false
	}
	raw, err := os.ReadFile(name)
	return string(raw), err == nil
}

// text returns a file's bytes, secrets included: they are for searching and parsing, never for quoting.
func (m *Modules) text(file string) (string, bool) {
	type key struct{ source }
	type budget struct{}
	base, from := m.tree.Base(), m.sourceAt(file)
	return project.Shared(base, key{from}, func() func() (string, bool) {
		text, ok := from.read()
		used := project.Shared(base, budget{}, func() *atomic.Int64 { return new(atomic.Int64) })
		if used.Add(int64(len(text))) > keptBytes {
			return from.read
		}
		return func() (string, bool) { return text, ok }
	})()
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
	type key struct{ source }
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
			if m.tree.Project.IsSwept() { // the sweep will want this file's tree too
				return outlineOf(parse(text, from.own.Syntax()))
			}
			return outlineOf(parse(text, from.own.SyntaxAtHand()))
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
