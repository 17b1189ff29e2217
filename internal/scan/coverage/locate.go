package coverage

import (
	"iter"
	"path"
	"strings"
)

// A locator finds the project's file for a path in a report, which may be
// absolute on another machine, start with a module's name, or lack a src/.
type locator struct {
	byBase map[string][]string
	// endings is built for one report, and for each file name when that is first asked for.
	report  string
	endings map[string]*endings
}

// endings indexes the files of one name by their paths below the folder that they share with the report.
type endings struct{ exact, whole, partial map[string]choice }

// choice is the file nearest the report, which is "" if two are as near.
type choice struct {
	file string
	rank int
}

func (c choice) or(other choice) choice {
	switch {
	case other.rank > c.rank:
		return other
	case other.rank == c.rank && other.file != c.file:
		return choice{rank: c.rank}
	}
	return c
}

func newLocator(files []string) *locator {
	byBase := map[string][]string{}
	for _, file := range files {
		byBase[path.Base(file)] = append(byBase[path.Base(file)], file)
	}
	return &locator{byBase: byBase}
}

// find returns the file that shares the longest ending with the name, the one
// nearest the report among equals, or "" if none fits or two fit as well.
func (l *locator) find(report, name string) string {
	name = "/" + strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/")
	known := l.index(report, path.Base(name))
	for _, sure := range []map[string]choice{known.exact, known.partial} {
		if best, found := sure[name]; found {
			return best.file
		}
	}
	for ending := range endingsOf(name) {
		if best, found := known.whole[ending]; found {
			return best.file
		}
	}
	return ""
}

func (l *locator) index(report, base string) *endings {
	if l.report != report {
		l.report, l.endings = report, map[string]*endings{}
	}
	if known := l.endings[base]; known != nil {
		return known
	}
	known := &endings{map[string]choice{}, map[string]choice{}, map[string]choice{}}
	for _, file := range l.byBase[base] {
		home := commonFolder(report, file)
		inside := "/" + file[len(home):]
		offer := func(to map[string]choice, name string) { to[name] = to[name].or(choice{file, 1 + len(home)}) }
		offer(known.exact, "/"+file)
		offer(known.exact, inside)
		offer(known.whole, inside)
		for ending := range endingsOf(inside) {
			offer(known.partial, ending)
		}
	}
	l.endings[base] = known
	return known
}

// endingsOf yields a path from each of its slashes on, longest first.
func endingsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[i:]) {
				return
			}
		}
	}
}

// commonFolder returns the folder that holds both paths, with its final slash, or "".
func commonFolder(a, b string) string {
	end := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			end = i + 1
		}
	}
	return a[:end]
}
