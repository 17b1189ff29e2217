package pymodules

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// User is a file that may use a definition which a change altered.
type User struct {
	Path string
	// Names are the altered ones that it mentions.
	Names map[string]bool

	// forwards gives the names under which it offers what it takes from others.
	forwards map[string][]string
}

// EachUser visits, side by side, the users of what differs from before in the changed files. It visits one
// again if more of its names turn out to be altered. If no definition differs, it reads no other file.
func (m *Modules) EachUser(ctx context.Context, before *Modules, changed []string, visit func(*User, *syntax.File)) {
	c := comparison{before: before.outside(), after: m.outside()}
	for _, file := range changed {
		c.compareFile(file)
	}
	sought := map[altered]bool{}
	var users []User
	for wanted := c.altered; ctx.Err() == nil; {
		wanted = slices.DeleteFunc(wanted, func(each altered) bool {
			seen := sought[each]
			sought[each] = true
			return seen
		})
		if len(wanted) == 0 {
			return
		}
		files, byName := m.ownFiles(), map[string][]altered{}
		for _, each := range wanted {
			byName[each.name] = append(byName[each.name], each)
		}
		if users == nil {
			users = make([]User, len(files))
		}
		next := make([][]altered, len(files))
		parallel.Each(files, func(i int, file string) {
			if text, _ := m.text(file); ctx.Err() == nil {
				users[i].Path = file
				starred := starredIn(file, text, wanted)
				next[i] = append(starred, m.visitUser(&users[i], usedIn(file, text, byName), visit)...)
			}
		})
		wanted = slices.Concat(next...)
	}
}

// visitUser returns the names under which the user offers the altered ones in its turn.
func (m *Modules) visitUser(user *User, used []altered, visit func(*User, *syntax.File)) (offered []altered) {
	known := len(user.Names)
	for _, each := range used {
		if user.Names == nil {
			user.Names = map[string]bool{}
		}
		user.Names[each.name] = true
	}
	if len(user.Names) > known {
		if tree := m.tree.File(user.Path).Syntax(); tree != nil {
			visit(user, tree)
			user.forwards = forwardsOf(tree)
		}
	}
	for _, each := range used {
		for _, name := range user.forwards[each.name] {
			offered = append(offered, altered{name: name, in: user.Path})
		}
	}
	return offered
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
	for word := range words.Names(text) {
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
		return words.MentionsWhere(text, a.name, func(before, _ string) bool { return strings.HasSuffix(before, ".") })
	case file == a.in:
		return false
	}
	return words.Mentions(text, a.name) && (a.in == "" || mayImport(file, text, a.in))
}

// mayImport reports whether a file's text could name the module at another path.
func mayImport(file, text, other string) bool {
	module, folder := place{file: other}.name(), path.Dir(other)
	if module != "__init__" {
		return words.Mentions(text, module)
	}
	return folder == "." || words.Mentions(text, path.Base(folder)) ||
		strings.HasPrefix(file, folder+"/") && strings.Contains(text, ". import ")
}

func forwardsOf(file *syntax.File) map[string][]string {
	forwards := map[string][]string{}
	for _, symbol := range file.Module().Symbols {
		for _, b := range symbol.Bindings {
			var origin string
			if b.Import != nil {
				origin = b.Import.Member
			} else if shape.PathRoot(b.Value).Exists() {
				origin = shape.LastName(b.Value)
			}
			if origin = strings.Clone(origin); origin != "" {
				forwards[origin] = append(forwards[origin], strings.Clone(symbol.Name))
			}
		}
	}
	return forwards
}
