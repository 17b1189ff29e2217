package deps

import (
	"path"

	"deps.dev/util/semver"
)

// Versions returns the rules by which the ecosystem orders its versions.
func (e Ecosystem) Versions() semver.System {
	switch e {
	case PyPI:
		return semver.PyPI
	case Crates:
		return semver.Cargo
	case Go:
		return semver.Go
	default:
		return semver.NPM
	}
}

type lockFile struct {
	place
	entries []Dependency
	byName  map[string][]*Dependency
	// direct holds the name and version of what a manifest declares.
	direct map[[2]string]bool
	// runtime and development hold the names that dependencies of each kind pull in.
	runtime, development map[string]bool
}

type place struct {
	folder    string
	ecosystem Ecosystem
}

func newLockFile(file string, ecosystem Ecosystem, entries []Dependency) *lockFile {
	lock := &lockFile{
		place: place{path.Dir(file), ecosystem}, entries: entries, byName: map[string][]*Dependency{},
		direct: map[[2]string]bool{}, runtime: map[string]bool{}, development: map[string]bool{},
	}
	for i := range entries {
		name := ecosystem.Normal(entries[i].Name)
		lock.byName[name] = append(lock.byName[name], &entries[i])
	}
	return lock
}

// resolve gives each declared dependency its locked version, and adds the indirect ones.
func resolve(declared []Dependency, locks []*lockFile) []Dependency {
	byPlace := map[place][]*lockFile{}
	for _, lock := range locks {
		byPlace[lock.place] = append(byPlace[lock.place], lock)
	}
	byPath := map[string][]*Dependency{}
	for i := range declared {
		byPath[declared[i].Path] = append(byPath[declared[i].Path], &declared[i])
	}
	for file, dependencies := range byPath {
		// pip-compile locks NAME.in as NAME.txt.
		if path.Ext(file) == ".in" {
			pinFrom(dependencies, byPath[file[:len(file)-len(".in")]+".txt"])
		}
	}
	for i := range declared {
		for _, lock := range nearestLocks(byPlace, &declared[i]) {
			lock.apply(&declared[i])
		}
	}
	for _, lock := range locks {
		declared = append(declared, lock.indirect()...)
	}
	return declared
}

func pinFrom(wanted, compiled []*Dependency) {
	versions := map[string]string{}
	for _, dependency := range compiled {
		versions[PyPI.Normal(dependency.Name)] = dependency.Version
	}
	for _, dependency := range wanted {
		if version := versions[PyPI.Normal(dependency.Name)]; version != "" {
			dependency.Version = version
		}
	}
}

// nearestLocks looks upward, since a workspace keeps one lock file for all its members.
// pip reads no lock file, so a requirements file has none.
func nearestLocks(byPlace map[place][]*lockFile, dependency *Dependency) []*lockFile {
	if isPipFormat(dependency.Path) {
		return nil
	}
	for folder := path.Dir(dependency.Path); ; folder = path.Dir(folder) {
		if locks := byPlace[place{folder, dependency.Ecosystem}]; locks != nil || folder == "." {
			return locks
		}
	}
}

func (l *lockFile) apply(dependency *Dependency) {
	name := l.ecosystem.Normal(dependency.Name)
	if dependency.DevOnly {
		l.reach(name, l.development)
	} else {
		l.reach(name, l.runtime)
	}
	entry := chooseLocked(l.byName[name], dependency)
	if entry == nil {
		return
	}
	l.direct[[2]string{name, entry.Version}] = true
	dependency.Version, dependency.Requires = entry.Version, entry.Requires
	dependency.Unlisted = dependency.Unlisted || entry.Unlisted
}

// chooseLocked returns the first entry that meets the constraint. A stale lock
// file thus settles nothing, and its entry is listed as an indirect one.
func chooseLocked(entries []*Dependency, dependency *Dependency) *Dependency {
	constraint, err := dependency.Ecosystem.Versions().ParseConstraint(dependency.Constraint)
	for _, entry := range entries {
		switch {
		case dependency.Version != "":
			if dependency.Ecosystem.Versions().Compare(entry.Version, dependency.Version) == 0 {
				return entry
			}
		case err != nil || dependency.Constraint == "" || constraint.Match(entry.Version):
			return entry
		}
	}
	return nil
}

func (l *lockFile) reach(name string, reached map[string]bool) {
	if reached[name] {
		return
	}
	reached[name] = true
	for _, entry := range l.byName[name] {
		for _, needed := range entry.Requires {
			l.reach(l.ecosystem.Normal(needed), reached)
		}
	}
}

func (l *lockFile) indirect() []Dependency {
	var found []Dependency
	listed := l.direct
	for _, entry := range l.entries {
		name := l.ecosystem.Normal(entry.Name)
		if key := [2]string{name, entry.Version}; !listed[key] {
			listed[key] = true
			entry.Scope = Indirect
			entry.DevOnly = entry.DevOnly || l.development[name] && !l.runtime[name]
			found = append(found, entry)
		}
	}
	return found
}
