package suite

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	needsDenied    = "needs something that the sandbox denies"
	needsInstalled = "needs a package or a program that is not installed"
	needsIgnored   = "needs a file that git ignores, which the sandbox's copy leaves out"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	missingPython = pattern(
		`No module named '([\w.]+)'|cannot import name '(\w+)' from (?:partially \w+ module )?'([\w.]+)'`,
	)
	missingScript = pattern(`(?:Cannot find (?:module|package|dependency)|Failed to (?:load url|resolve import|` +
		`resolve entry for package)|Could not resolve) ['"]?([^'"\s]+)`)
	variableName  = pattern(`\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b`)
	asksExistence = pattern(`(?i)(?:exists|existsSync|is_?file|is_?dir|\bl?stat(?:Sync)?|\baccess(?:Sync)?)\(`)
	identifier    = pattern(`\w+`)
	assignment    = pattern(`^\s*(?:const |let |var )?(\w+)\s*(?::[^=]*)?=[^=]`)
	quotedPath    = pattern("['\"`]([\\w@./+-]+)['\"`]")
	pathLike      = pattern(`[\w@./~+-]+`)
)

// excuse returns why a failure says nothing about the change, or "". The code
// under test writes these messages, so an excuse never counts as a pass.
func (s *session) excuse(t test, r result, passedBefore bool) string {
	text := r.message
	if r.assertion && passedBefore { // the test got as far as judging, as it did before
		return ""
	}
	if reason := s.missingModule(t, text); reason != "" {
		return reason
	}
	switch {
	case words.ContainsAny(text, "GOPROXY=off", "go: downloading ", "requires go >=", "go.mod file not found",
		"cannot find main module", "C compiler", "PackageNotFoundError", "DistributionNotFound",
		"command not found", "executable file not found"):
		return needsInstalled
	case sandbox.Denied(text) || s.needsVariable(text, r.trace):
		return needsDenied
	case !passedBefore &&
		words.ContainsAny(text, "LookupError: fixture ", "not natively supported", "ImproperlyConfigured",
			"AppRegistryNotReady", "ERR_UNKNOWN_FILE_EXTENSION", "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX", "bad option: "):
		return "needs a plugin or a set-up that is not here: " + headline(text)
	case !passedBefore && s.assertsIgnored(t, r):
		return needsIgnored
	}
	return s.missingFile(t, text)
}

// assertsIgnored reports whether a test failed where it asks if a file exists, and git ignores that file.
func (s *session) assertsIgnored(t test, r result) bool {
	const linesAbove = 2 // the question may stand in an `if` above the failure
	at, _ := s.locate(verdict{test: t, result: r})
	lines := workspace.SplitLines(textOf(s.tree, at.Path))
	if at.Line < 1 || at.Line > len(lines) {
		return false
	}
	asking := slices.DeleteFunc(slices.Clone(lines[max(0, at.Line-1-linesAbove):at.Line]), func(line string) bool {
		return !asksExistence().MatchString(line)
	})
	// The path may have been given a name further up.
	used := identifier().FindAllString(strings.Join(asking, "\n"), -1)
	for _, line := range lines[:at.Line] {
		if found := assignment().FindStringSubmatch(line); found != nil && slices.Contains(used, found[1]) {
			asking = append(asking, line)
		}
	}
	return slices.ContainsFunc(asking, func(line string) bool {
		joined := ""
		for _, found := range quotedPath().FindAllStringSubmatch(line, 20) {
			if joined = path.Join(joined, found[1]); s.isLeftOut(found[1], at.Path) || s.isLeftOut(joined, at.Path) {
				return true
			}
		}
		return false
	})
}

func (s *session) missingModule(t test, text string) string {
	if found := missingPython().FindStringSubmatch(text); found != nil {
		module := strings.Trim(found[1]+"."+found[3]+"."+found[2], ".")
		return s.missingPythonModule(t.unit, module, found[1] != "")
	}
	found := missingScript().FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	name := found[1]
	if _, wasOwn := jsmodules.Of(s.change.Before).Resolve(t.unit, name); wasOwn {
		if _, isOwn := jsmodules.Of(s.tree).Resolve(t.unit, name); !isOwn {
			return ""
		}
	}
	if s.isLeftOut(name, text+"\n"+t.unit) {
		return needsIgnored
	}
	// Node names a missing file by its whole path, which reads here as one from the root.
	first, _, _ := strings.Cut(name, "/")
	if jsmodules.IsRelative(name) || s.change.Before.HasFolder(first) || s.change.Before.File(name) != nil ||
		jsmodules.IsScript(first) {
		return ""
	}
	return "needs " + name + ", which is not installed or not built"
}

func (s *session) missingPythonModule(file, module string, isWhole bool) string {
	parent, name := "", module
	if dot := strings.LastIndexByte(module, '.'); dot >= 0 {
		parent, name = module[:dot], module[dot+1:]
	}
	if owner, isOwn := pymodules.Of(s.tree).Resolve(file, parent); isOwn && parent != "" {
		if s.isLeftOut("./"+name, owner) {
			return needsIgnored
		}
		return ""
	}
	_, isOwn := pymodules.Of(s.tree).Resolve(file, module)
	if _, wasOwn := pymodules.Of(s.change.Before).Resolve(file, module); wasOwn && !isOwn || !isWhole {
		return ""
	}
	return "needs " + module + ", which is not installed"
}

// needsVariable reports whether the failure is about an environment variable, of which the sandbox passes on none.
func (s *session) needsVariable(text, trace string) bool {
	if strings.HasPrefix(text, "KeyError") && words.ContainsAny(headline(trace), "<frozen os>", "/os.py") ||
		strings.Contains(strings.ToLower(text), "environment variable") {
		return true
	}
	dotenv := textOf(s.tree, ".env")
	return slices.ContainsFunc(variableName().FindAllString(text, 20), func(name string) bool {
		return os.Getenv(name) != "" || strings.Contains(dotenv, name+"=")
	})
}

// missingFile looks for a file that the failure misses, and that is there outside the copy.
func (s *session) missingFile(t test, text string) string {
	if s.groups[t.unit].runner == "go test" && t.name == "" && s.lacksGoFiles(t, text) {
		return needsIgnored
	}
	for line := range strings.Lines(text) {
		if !words.ContainsAny(
			strings.ToLower(line),
			"no such file",
			"enoent",
			"not found",
			"not exist",
			"no matching files",
		) {
			continue
		}
		for _, word := range pathLike().FindAllString(line, 50) {
			quoted := words.ContainsAny(
				line,
				"'"+word+"'",
				`"`+word+`"`,
				"spawn "+word,
				"spawnSync "+word,
				"open "+word,
			)
			_, notInstalled := toolchain.FindProgram("", "", word)
			switch {
			case strings.Contains(line, "(sandbox)/home"), filepath.IsAbs(word) && len(word) > 1 && exists(word),
				quoted && !strings.Contains(word, "/") && notInstalled == nil:
				return needsDenied
			case (quoted || strings.ContainsAny(word, "./")) && s.isLeftOut(word, t.unit+"/x\n"+t.unit):
				return needsIgnored
			}
		}
	}
	return ""
}

// lacksGoFiles reports whether a package that does not compile has Go files that git ignores.
func (s *session) lacksGoFiles(t test, text string) bool {
	folders := []string{t.unit}
	for _, word := range pathLike().FindAllString(text, 200) {
		if path.Ext(word) == ".go" {
			folders = append(folders, path.Dir(path.Join(s.groups[t.unit].dir, word)))
		}
		for rest, more := word, true; more; _, rest, more = strings.Cut(rest, "/") { // the end of an import path
			folders = append(folders, path.Join(s.groups[t.unit].dir, rest))
		}
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return s.ignoredIn(folder, func(name string) bool { return path.Ext(name) == ".go" })
	})
}

// isLeftOut reports whether a name, with any extension, is on disk and not in
// the copy. It is tried from the root, and from above each file that the context names.
func (s *session) isLeftOut(name, context string) bool {
	folders := []string{"."}
	for _, word := range pathLike().FindAllString(context, 50) {
		if !filepath.IsLocal(word) {
			continue
		}
		folders = slices.AppendSeq(folders, project.FoldersAbove(word))
	}
	slices.Sort(folders)
	return slices.ContainsFunc(slices.Compact(folders), func(folder string) bool {
		wanted := path.Join(folder, name)
		base := path.Base(wanted)
		return s.ignoredIn(path.Dir(wanted), func(entry string) bool {
			return entry == base || strings.HasPrefix(entry, base+".")
		})
	})
}

func (s *session) ignoredIn(folder string, matches func(name string) bool) bool {
	if !filepath.IsLocal(folder) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(s.change.Dir(), folder))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := path.Join(folder, entry.Name())
		_, copied := slices.BinarySearch(s.tree.Paths(), name)
		_, wasCopied := slices.BinarySearch(s.change.Before.Paths(), name)
		return matches(entry.Name()) && !copied && !wasCopied && !s.tree.HasFolder(name) &&
			!s.change.Before.HasFolder(name)
	})
}
