package pymodules

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// EachUser visits, side by side, the files that may use a definition that differs from
// before in the changed files. If none differs, it reads no other file. The trees are not masked.
func (m *Modules) EachUser(
	ctx context.Context, before *Modules, changed []string, visit func(path string, file *syntax.File),
) {
	c := comparison{before: before.outside(), after: m.outside()}
	for _, file := range changed {
		c.compareFile(file)
	}
	sought, visited := map[altered]bool{}, map[string]*forwarding{}
	for wanted := c.altered; ctx.Err() == nil; {
		wanted = slices.DeleteFunc(wanted, func(each altered) bool {
			seen := sought[each]
			sought[each] = true
			return seen
		})
		if len(wanted) == 0 {
			return
		}
		wanted = m.visitUsers(ctx, wanted, visited, visit)
	}
}

// visitUsers returns the names under which the users offer the altered ones in their turn.
func (m *Modules) visitUsers(
	ctx context.Context, wanted []altered, visited map[string]*forwarding, visit func(string, *syntax.File),
) (next []altered) {
	byName := map[string][]altered{}
	for _, each := range wanted {
		byName[each.name] = append(byName[each.name], each)
	}
	files := m.ownFiles()
	used, forwards := make([][]altered, len(files)), make([]*forwarding, len(files))
	starred := make([][]altered, len(files))
	parallel.Each(files, func(i int, file string) {
		text, _ := m.text(file)
		starred[i] = starredIn(file, text, wanted)
		if used[i] = usedIn(file, text, byName); len(used[i]) == 0 || ctx.Err() != nil {
			return
		}
		if forwards[i] = visited[file]; forwards[i] == nil {
			if tree := m.Parse(file); tree != nil {
				visit(file, tree)
				forwards[i] = forwardingOf(tree)
			}
		}
	})
	for i, file := range files {
		if next = append(next, starred[i]...); forwards[i] != nil {
			visited[file] = forwards[i]
			next = append(next, forwards[i].pass(file, used[i])...)
		}
	}
	return next
}

// starredIn returns the altered names that a file may offer by a star import, which does not spell them.
func starredIn(file, text string, wanted []altered) (offered []altered) {
	if !strings.Contains(text, "import *") {
		return nil
	}
	reaches := map[string]bool{}
	for _, each := range wanted {
		if _, known := reaches[each.in]; !known {
			reaches[each.in] = each.in != "" && mayImport(file, text, each.in)
		}
		if reaches[each.in] {
			offered = append(offered, altered{name: each.name, in: file})
		}
	}
	return offered
}

// usedIn picks the altered names that a file mentions in a way that could reach them.
func usedIn(file, text string, byName map[string][]altered) (used []altered) {
	const fewNames = 16
	try := func(name string) {
		for _, each := range byName[name] {
			if each.isUsedIn(file, text) {
				used = append(used, each)
			}
		}
	}
	if len(byName) <= fewNames {
		for name := range byName {
			try(name)
		}
		return used
	}
	tried := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) }) {
		if byName[word] != nil && !tried[word] {
			tried[word] = true
			try(word)
		}
	}
	return used
}

func (a altered) isUsedIn(file, text string) bool {
	switch {
	case a.member:
		return hasWord(text, a.name, func(before, _ string) bool { return strings.HasSuffix(before, ".") })
	case file == a.in:
		return false
	}
	return hasWord(text, a.name, anywhere) && (a.in == "" || mayImport(file, text, a.in))
}

// mayImport reports whether a file's text could name the module at another path.
func mayImport(file, text, other string) bool {
	module, folder := place{file: other}.name(), path.Dir(other)
	if module != "__init__" {
		return hasWord(text, module, anywhere)
	}
	return folder == "." || hasWord(text, path.Base(folder), anywhere) ||
		strings.HasPrefix(file, folder+"/") && strings.Contains(text, ". import ")
}

// forwarding is how a module offers what it takes from others.
type forwarding struct{ names map[string][]string }

func forwardingOf(file *syntax.File) *forwarding {
	f := &forwarding{names: map[string][]string{}}
	for _, symbol := range file.Module().Symbols {
		for _, b := range symbol.Bindings {
			var origin string
			if b.Import != nil {
				origin = b.Import.Member
			} else if shape.PathRoot(b.Value).Exists() {
				origin = shape.LastName(b.Value)
			}
			if origin = strings.Clone(origin); origin != "" {
				f.names[origin] = append(f.names[origin], strings.Clone(symbol.Name))
			}
		}
	}
	return f
}

func (f *forwarding) pass(file string, used []altered) (next []altered) {
	for _, each := range used {
		for _, name := range f.names[each.name] {
			next = append(next, altered{name: name, in: file})
		}
	}
	return next
}
