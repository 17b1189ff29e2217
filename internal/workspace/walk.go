package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const maxIgnoreBytes = 1 << 20

// Listing is what a walk found.
type Listing struct {
	// Files are root-relative, slash-separated and sorted.
	Files []string
	// Unreadable has one error for each folder that could not be listed.
	Unreadable []error
	// Unfollowed names the places that may hold source and were not entered, in order of path.
	Unfollowed []Unfollowed
}

// Files is Walk for a caller that must not miss a file: it fails if any folder
// could not be listed.
func (r *Root) Files(ctx context.Context, sub string) ([]string, error) {
	listing, err := r.Walk(ctx, sub)
	if err != nil {
		return nil, err
	}
	return listing.Files, errors.Join(listing.Unreadable...)
}

// Walk lists the regular files under sub ("" or "." for all), those of nested
// repositories included. It leaves out what .gitignore files match unless git
// tracks it, version control folders, node_modules and what a virtual
// environment installed. It follows no link, and runs git only if it left
// something out. sub itself is listed even if it is ignored, and may be a file.
func (r *Root) Walk(ctx context.Context, sub string) (Listing, error) {
	start, err := r.Rel(sub)
	if err != nil {
		return Listing{}, err
	}
	info, err := r.files.Stat(start)
	if err != nil {
		return Listing{}, r.explain(sub, err)
	}
	if !info.IsDir() {
		return Listing{Files: []string{start}}, nil
	}
	w := walker{root: r, start: start, doubted: map[string]bool{}}
	if _, err := r.files.Lstat(".gitmodules"); err == nil {
		w.doubted[start] = true
	}
	w.walk(ctx, start, start, r.rulesAbove(start))
	for repository := range w.doubted {
		w.addTracked(ctx, repository)
	}
	if err := ctx.Err(); err != nil {
		return Listing{}, err
	}
	slices.Sort(w.Files)
	w.Files = slices.Compact(w.Files)
	w.reportLinks()
	slices.SortFunc(w.Unfollowed, func(a, b Unfollowed) int { return strings.Compare(a.Path, b.Path) })
	w.Unfollowed = slices.Compact(w.Unfollowed)
	return w.Listing, nil
}

// rulesAbove gathers the ignore rules of the folders that contain dir.
func (r *Root) rulesAbove(dir string) ignoreRules {
	rules := r.addRules(nil, "", ".git/info/exclude")
	if dir == "." {
		return rules
	}
	base := ""
	for name := range strings.SplitSeq(dir, "/") {
		rules = r.addRules(rules, base, base+".gitignore")
		base += name + "/"
	}
	return rules
}

// addRules passes over a file that it cannot read, as git does.
func (r *Root) addRules(rules ignoreRules, base, file string) ignoreRules {
	text, err := r.ReadFile(file, maxIgnoreBytes)
	if err != nil {
		return rules
	}
	return rules.with(base, string(text))
}

type walker struct {
	Listing
	root  *Root
	start string
	links []string
	// doubted holds the repositories, by folder, whose index may name what the walk did not find.
	doubted map[string]bool
	// passed holds the files and folders that were left out.
	passed []string
}

func (w *walker) walk(ctx context.Context, dir, repository string, rules ignoreRules) {
	if ctx.Err() != nil {
		return
	}
	entries, err := w.root.readDir(dir)
	if err != nil {
		w.Unreadable = append(w.Unreadable, w.root.explain(dir, err))
		return
	}
	base := strings.TrimPrefix(dir+"/", "./")
	if holds(entries, ".git") {
		repository = dir
	}
	if holds(entries, ".gitmodules") {
		w.doubted[repository] = true
	}
	if dir != w.start && holds(entries, environmentMark) && w.root.isEnvironment(dir) {
		rules = rules.with(base, environmentParts)
	}
	if holds(entries, ".gitignore") {
		rules = w.root.addRules(rules, base, base+".gitignore")
	}
	for _, entry := range entries {
		name := base + entry.Name()
		switch {
		case isForeign(entry.Name()):
		case rules.ignores(name, entry.IsDir()):
			w.doubted[repository], w.passed = true, append(w.passed, name)
		case entry.IsDir():
			w.walk(ctx, name, repository, rules)
		default:
			w.add(name, entry.Type())
		}
	}
}

func (w *walker) add(name string, mode fs.FileMode) {
	switch {
	case mode.IsRegular():
		w.Files = append(w.Files, name)
	case mode&fs.ModeSymlink != 0:
		w.links = append(w.links, name)
	}
}

// addTracked adds what git tracks among the things left out, and names the submodules that are not checked out.
func (w *walker) addTracked(ctx context.Context, repository string) {
	cmd := w.root.command(ctx, nil, "ls-files", "--stage", "-z")
	cmd.Dir = filepath.Join(w.root.dir, repository)
	index, err := output(ctx, cmd)
	if err != nil {
		if !errors.Is(err, ErrNoRepository) && !errors.Is(err, exec.ErrNotFound) {
			w.Unfollowed = append(w.Unfollowed, Unfollowed{repository, "git cannot say which ignored files it tracks"})
		}
		return
	}
	base, passed := strings.TrimPrefix(repository+"/", "./"), map[string]bool{}
	for _, name := range w.passed {
		passed[name] = true
	}
	wasPassed := below(func(name string) bool { return passed[name] })
	isInstalled := below(func(dir string) bool { return isForeign(path.Base(dir)) || w.root.holdsPackages(dir) })
	for entry := range strings.SplitSeq(strings.TrimSuffix(string(index), "\x00"), "\x00") {
		mode, name, _ := strings.Cut(entry, "\t")
		name = base + name
		left := passed[name] || wasPassed(name)
		switch {
		case strings.HasPrefix(mode, SubmoduleMode):
			if entries, _ := w.root.readDir(name); left || len(entries) == 0 {
				w.Unfollowed = append(w.Unfollowed, Unfollowed{name, "a submodule that is ignored or not checked out"})
			}
		case left && !isInstalled(name):
			if info, err := w.root.files.Lstat(name); err == nil {
				w.add(name, info.Mode())
			}
		}
	}
}

// below returns a test for whether a path lies in a marked folder. It asks about each folder once.
func below(marked func(dir string) bool) func(name string) bool {
	verdicts := map[string]bool{".": false}
	var isBelow func(name string) bool
	isBelow = func(name string) bool {
		dir := path.Dir(name)
		verdict, known := verdicts[dir]
		if !known {
			verdict = isBelow(dir) || marked(dir)
			verdicts[dir] = verdict
		}
		return verdict
	}
	return isBelow
}

// readDir goes around os.Root, whose folders stat every entry that they list. The walk enters no link,
// and what it lists is still read through the root.
func (r *Root) readDir(dir string) ([]fs.DirEntry, error) {
	return os.ReadDir(filepath.Join(r.dir, dir))
}

func holds(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}
