package suite

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	mostFindings = 5
	mostLines    = 10
	lineLength   = 200
)

// place matches path:12, path(12,3) and File "path", line 12.
var place = pattern(`([\w@./+\[\]-]+\.\w+)(?::|\(|", line )(\d+)`)

// finding takes what is known of the test's past, as in "is new".
func (s *session) finding(v verdict, history string) audit.Finding {
	at, cause := s.locate(v)
	name := s.nameOf(v.test)
	fix := "mend the code so that the test passes; change the test only if the goal asks for the new behaviour"
	if v.isNew {
		fix = "mend the code, or the test if it expects the wrong thing"
	}
	subject := name
	if v.name != "" && strings.Contains(name, " ") {
		subject = `the test "` + name + `"`
	}
	message := fmt.Sprintf("%s %s, and fails: %s", subject, history, gist(v.message))
	finding := testFails.Finding(at.Line, quote(s.tree, at), message, fix)
	finding.Path, finding.Subject = at.Path, name
	finding.Proof = &audit.Proof{Input: name, Actual: excerpt(v.message)}
	if cause.Path != "" {
		finding.Related = []audit.Place{cause}
	}
	return finding
}

func (s *session) nameOf(t test) string {
	name := cmp.Or(t.name, t.unit)
	if t.name == "" && s.groups[t.unit].runner == "go test" {
		name = "the package in " + t.unit + "/"
	}
	return report.Shorten(report.OneLine(secrets.Hide(name)), lineLength)
}

// locate returns the line of the test that failed, and the innermost line of the project's other code, if any.
func (s *session) locate(v verdict) (at, cause audit.Place) {
	files := filesOf(s.tree, v.unit)
	for _, found := range placesIn(s.tree, v.trace+"\n"+v.message, ".", s.groups[v.unit].dir, v.unit) {
		if slices.Contains(files, found.Path) {
			return found, cause
		}
		if cause.Path == "" && project.RoleOf(found.Path) != project.Test {
			cause, cause.Message = found, "the error arises here"
		}
	}
	title := s.title(v.test)
	for _, file := range files {
		for i, line := range workspace.SplitLines(s.tree.File(file).Text()) {
			if title != "" && words.ContainsAny(line, " "+title+"(", title+"'", title+`"`, title+"`") {
				return audit.Place{Path: file, Line: i + 1}, cause
			}
		}
	}
	return audit.Place{Path: files[0]}, cause
}

// placesIn lists the lines of the project that a text names, by a path from one of the folders.
func placesIn(tree *project.Tree, text string, folders ...string) (places []audit.Place) {
	for _, found := range place().FindAllStringSubmatch(text, 400) {
		line, _ := strconv.Atoi(found[2])
		for _, folder := range folders {
			name := path.Join(folder, found[1])
			if _, listed := slices.BinarySearch(tree.Paths(), name); listed {
				places = append(places, audit.Place{Path: name, Line: line})
				break
			}
		}
	}
	return places
}

func quote(tree *project.Tree, at audit.Place) string {
	if lines := workspace.SplitLines(tree.File(at.Path).Text()); at.Line > 0 && at.Line <= len(lines) {
		return report.Shorten(strings.TrimSpace(lines[at.Line-1]), lineLength)
	}
	return ""
}

// headline is a message's first line, with the next ones if it only leads up to them.
func headline(message string) string {
	line := ""
	for next := range strings.Lines(excerpt(message)) {
		if line = strings.TrimSpace(line + " " + next); !strings.HasSuffix(line, ":") {
			break
		}
	}
	return report.Shorten(report.OneLine(cmp.Or(line, "it gives no message")), lineLength)
}

// excerpt keeps the few lines that matter.
func excerpt(message string) string {
	var lines []string
	for line := range strings.Lines(message) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "at ") && len(lines) < mostLines {
			lines = append(lines, report.Shorten(strings.TrimRight(line, " \t\n"), lineLength))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// explain names the failures that do not block, those of one unit and one reason together.
func (s *session) explain(verdicts []verdict) {
	type key struct{ unit, reason string }
	var order []key
	names := map[key][]string{}
	for _, v := range verdicts {
		if v.reason == "" {
			continue
		}
		k := key{v.unit, v.reason}
		if v.reason == failedBefore && v.name == "" {
			k.reason += ": " + headline(v.message)
		}
		if names[k] == nil {
			order = append(order, k)
		}
		if names[k] = append(names[k], s.nameOf(v.test)); v.name == "" {
			names[k] = []string{"the file"}
			if s.groups[v.unit].runner == "go test" {
				names[k] = []string{"the package"}
			}
		}
	}
	for _, k := range order {
		subject := audit.SomeOf(names[k], 3, ", ")
		if len(names[k]) > 1 {
			subject = "each of " + subject
		}
		s.report.Gaps = append(s.report.Gaps,
			audit.Gap{Path: k.unit, Reason: subject + " " + k.reason, Routine: k.reason == failedBefore})
	}
}

// gist puts the few lines that matter on one, since some runners give the values only below the first.
func gist(message string) string {
	lines := pytestBullet().ReplaceAllString(cmp.Or(excerpt(message), headline(message)), ", $1")
	return report.Shorten(strings.Join(strings.Fields(lines), " "), 2*lineLength)
}

// pytestBullet matches the mark before each step of pytest's explanation. On one line it would read as a sum.
var pytestBullet = pattern(`\n\s*\+\s+(where |and )`)

// condensed counts the files that share a reason, where a list of them would drown it.
func condensed(gaps []audit.Gap) (short []audit.Gap) {
	const mostNamed = 5
	files, told := map[string]int{}, map[string]bool{}
	for _, gap := range gaps {
		files[gap.Reason]++
	}
	for _, gap := range gaps {
		if count := files[gap.Reason]; count > mostNamed {
			if told[gap.Reason] {
				continue
			}
			told[gap.Reason], gap.Path = true, fmt.Sprintf("%s and %d more", gap.Path, count-1)
		}
		short = append(short, gap)
	}
	return short
}
