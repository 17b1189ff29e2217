package golang

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

type errorPlace struct {
	file    string
	line    int
	message string
}

// collect reports those of a unit's errors that stand in the change's files, or that it may have caused.
func (c *check) collect(u unit, o *outcome, report *audit.Report) {
	report.Examine(audit.StageProject)
	if c.reported == nil {
		c.reported = map[errorPlace]bool{}
	}
	unread := slices.Clone(o.unread)
	for _, f := range o.faults {
		cause, caused := c.altered.causeOf(f)
		touched := c.changed[f.at.Filename]
		inPart := slices.ContainsFunc(f.related, func(place audit.Place) bool { return c.changed[place.Path] })
		switch place := (errorPlace{f.at.Filename, f.at.Line, f.message}); {
		case c.reported[place], !touched && !caused && !inPart && f.code != otherPackageName &&
			(c.altered.isEmpty() || u.on != host):
		case c.needsOtherTags(u, f): // the package is built with both
		case c.mayBeGenerated(f):
			unread = append(unread, f.subject)
		default:
			c.reported[place] = true
			if caused && !inPart {
				f.related = append(slices.Clip(f.related), cause)
			}
			report.Findings = append(report.Findings, c.finding(u, o, f))
		}
	}
	if len(unread) > 0 && slices.ContainsFunc(c.world.list(u.dir), func(file string) bool { return c.changed[file] }) {
		reason := "Go code that is not downloaded or not generated yet was not checked against: " + words.Some(unread)
		if c.world.moduleOf(u.dir).std == "" {
			reason = "uses of Go's libraries were not checked: no Go that can build the module is installed"
		}
		report.Gaps = append(report.Gaps, audit.Gap{Reason: reason, Routine: true})
	}
}

var positionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.go:\d+(:\d+)?`) })

func (c *check) finding(u unit, o *outcome, f fault) audit.Finding {
	lines := strings.SplitN(c.change.After.File(f.at.Filename).Text(), "\n", f.at.Line+1)
	finding := ruleFor(f).Finding(f.at.Line, strings.TrimSpace(lines[min(f.at.Line, len(lines))-1]), f.message, f.fix)
	finding.Path, finding.Subject, finding.Related = f.at.Filename, f.subject, f.related
	finding.Identity = positionPattern().ReplaceAllString(f.message, "")
	if u.on != host {
		finding.Message += " (on " + u.on.String() + ")"
	}
	if c.buildsElsewhere(u, o, f) || c.isScaffold(u.dir) {
		finding.Blocking, finding.Severity = false, audit.Low
	}
	elsewhere := slices.ContainsFunc(f.related, func(place audit.Place) bool { return place.Path != f.at.Filename })
	if c.change.Partial && (f.mendable || elsewhere || f.code == importCycle || f.code == invalidIfaceAssign) {
		broken.Pending(&finding)
	}
	return finding
}

func ruleFor(f fault) *audit.RuleInfo {
	switch f.code {
	case brokenImport:
		return &broken.Import
	case unknownModule:
		return &broken.Dependency
	case undeclaredName, undeclaredImportedName, unexportedName, missingFieldOrMethod, missingLiteralField:
		return &broken.Member
	case wrongArgumentCount:
		return &broken.Call
	}
	return &doesNotCompile
}

type scaffoldKey string

// isScaffold reports whether a folder is in a templates folder that no other code imports from.
// Its files are then put together, under another module's name, when they are used.
func (c *check) isScaffold(dir string) bool {
	names := strings.Split(dir, "/")
	at := slices.IndexFunc(names, func(name string) bool { return words.OneOf(name, "templates", "template") })
	if at < 0 || at == len(names)-1 && c.world.moduleOf(dir).dir != dir { // an ordinary package of that name
		return false
	}
	top := path.Join(names[:at+1]...)
	return project.Shared(c.world.tree, scaffoldKey(top), func() bool {
		m := c.world.moduleOf(path.Dir(top))
		imported := `"` + path.Join(m.path, strings.TrimPrefix(top, m.dir+"/"))
		return !slices.ContainsFunc(c.world.tree.Paths(), func(file string) bool {
			return isGoFile(file) && !strings.HasPrefix(file, top+"/") && strings.Contains(c.world.read(file), imported)
		})
	})
}

// buildsElsewhere reports whether an error only shows that the package was never meant for this platform.
func (c *check) buildsElsewhere(u unit, o *outcome, f fault) bool {
	var others []platform
	for _, file := range c.world.list(u.dir) {
		text := c.world.read(file)
		if slices.Contains(o.left, file) {
			if on, built := c.world.platformFor(file); built && !isTest(file) && !slices.Contains(others, on) &&
				mayDeclare(file, text, f.subject) {
				others = append(others, on)
			}
		} else if strings.Contains(f.message, "syscall.") ||
			f.code == undeclaredImportedName && strings.Contains(text, `/sys/windows"`) {
			others = append(others, platform{os: "windows", arch: host.arch}, platform{os: "linux", arch: host.arch})
		}
	}
	// A name that the package has on another platform, and that this one has files of its own for, was forgotten here.
	if slices.ContainsFunc(c.world.list(u.dir), func(file string) bool {
		return !slices.Contains(o.left, file) && !isTest(file) && slices.ContainsFunc(others, func(on platform) bool {
			return !on.builds(file, c.world.read(file), "")
		})
	}) {
		return false
	}
	return slices.ContainsFunc(others, func(on platform) bool {
		there := c.world.outcomeOf(unit{u.dir, on})
		return there.checked && !slices.Contains(there.left, f.at.Filename) &&
			!slices.ContainsFunc(there.faults, func(other fault) bool { return other.at == f.at })
	})
}

// needsOtherTags reports whether code that takes build tags uses a name that a further tag supplies.
func (c *check) needsOtherTags(u unit, f fault) bool {
	return u.on.tags != "" && f.folder != "" && isOwn(f.folder) &&
		slices.ContainsFunc(c.world.list(f.folder), func(file string) bool {
			text := c.world.read(file)
			return len(customTags(text)) > 0 && !u.on.builds(file, text, "") && mayDeclare(file, text, f.subject)
		})
}

func mayDeclare(file, text, name string) bool {
	for key := range surfaceOf(file, text) {
		if key == name || strings.HasSuffix(key, "."+name) {
			return true
		}
	}
	return false
}

type generatedKey string

// mayBeGenerated reports whether what is missing would be in a file that git ignores, and that is not made yet.
func (c *check) mayBeGenerated(f fault) bool {
	folder := f.folder
	if folder == "" && f.code == invalidIfaceAssign {
		folder = path.Dir(f.at.Filename)
	}
	if folder == "" || !isOwn(folder) || ruleFor(f) == &doesNotCompile && f.code != invalidIfaceAssign ||
		c.altered.declared(f.subject) {
		return false
	}
	return project.Shared(c.world.tree, generatedKey(folder), func() bool {
		ignores := func(name string) bool { return c.change.Root.Ignores(c.ctx, path.Join(folder, name)) }
		if len(c.world.list(folder)) == 0 && ignores("any.go") {
			return true
		}
		for _, pattern := range c.ignoredGoNames(folder) {
			made := slices.ContainsFunc(c.world.list(folder), func(file string) bool {
				matches, _ := path.Match(pattern, path.Base(file))
				return matches
			})
			if !made && (!strings.Contains(pattern, "*") || c.hasGenerator(folder)) &&
				ignores(strings.ReplaceAll(pattern, "*", "any")) {
				return true
			}
		}
		return false
	})
}

// ignoredGoNames returns the patterns for Go files in the .gitignore files above a folder.
func (c *check) ignoredGoNames(folder string) (patterns []string) {
	for dir := range project.FoldersAbove(folder + "/file") {
		for line := range strings.Lines(c.world.read(path.Join(dir, ".gitignore"))) {
			if line = strings.TrimSpace(line); strings.HasSuffix(line, ".go") && line[0] != '#' && line[0] != '!' {
				patterns = append(patterns, path.Base(line))
			}
		}
	}
	return patterns
}

// hasGenerator reports whether a folder is empty of Go, or holds a directive or an input for a generator.
func (c *check) hasGenerator(folder string) bool {
	files := c.world.list(folder)
	return len(files) == 0 || slices.ContainsFunc(files, func(file string) bool {
		return words.ContainsAny(c.world.read(file), "//go:generate", "+k8s:", "+kubebuilder:", "wireinject")
	}) || slices.ContainsFunc(c.world.tree.Paths(), func(file string) bool {
		return path.Dir(file) == folder &&
			words.OneOf(path.Ext(file), ".proto", ".templ", ".y", ".sql", ".graphql", ".qtpl", ".thrift", ".yaml")
	})
}
