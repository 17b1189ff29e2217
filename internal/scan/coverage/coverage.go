// Package coverage reads the coverage reports that a project's tests left
// behind: Cobertura, LCOV, coverage.py's and Istanbul's JSON, and Go profiles.
//
// It runs no tests, so its figures are as old as the reports. Paths in a report
// are only matched against the project's file list, and never opened.
package coverage

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"
)

// File is the coverage of one source file.
type File struct {
	Path    string `json:"path"`
	Lines   int    `json:"lines"`
	Covered int    `json:"covered"`
	// Uncovered lists the lines that never ran, as in "5, 9-12".
	Uncovered string `json:"uncovered,omitempty"`

	firstUncovered int
}

// Summary merges every report of a project: a line that ran in any of them is covered.
type Summary struct {
	Reports []string `json:"reports"`
	Lines   int      `json:"lines"`
	Covered int      `json:"covered"`
	Files   []File   `json:"files"`
}

// Percent returns the share of lines that ran, rounded down.
func (s *Summary) Percent() int { return 100 * s.Covered / max(s.Lines, 1) }

// hits says, for each path in a report and each of its lines, whether the line ran.
type hits map[string]map[int]bool

func (h hits) add(file string, line int, ran bool) {
	if h[file] == nil {
		h[file] = map[int]bool{}
	}
	if line > 0 {
		h[file][line] = h[file][line] || ran
	}
}

// Collect reads the reports among the files, and looks for git-ignored ones in
// the usual places under each of the folders. read returns UTF-8 text with LF
// line ends. The summary is nil if no report covers a file of the project.
func Collect(files, folders []string, read func(file string) (string, error)) (*Summary, map[string]error) {
	failures, merged, summary := map[string]error{}, hits{}, &Summary{}
	locate := newLocator(files)
	for _, report := range candidates(files, folders) {
		text, err := read(report)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		if err == nil {
			err = merged.merge(report, text, locate)
		}
		if err != nil {
			failures[report] = err
			continue
		}
		summary.Reports = append(summary.Reports, report)
	}
	for _, file := range slices.Sorted(maps.Keys(merged)) {
		entry := summarise(file, merged[file])
		summary.Files = append(summary.Files, entry)
		summary.Lines, summary.Covered = summary.Lines+entry.Lines, summary.Covered+entry.Covered
	}
	if summary.Lines == 0 {
		return nil, failures
	}
	return summary, failures
}

// IsReport reports whether the name is one that coverage tools write.
func IsReport(file string) bool {
	switch base := strings.ToLower(path.Base(file)); base {
	case "lcov.info", "coverage.info", "coverage.xml", "cobertura.xml", "cobertura-coverage.xml",
		"coverage.cobertura.xml", "coverage.json", "coverage-final.json",
		"cover.out", "coverage.out", "c.out", "profile.cov", "coverage.cov", "cover.txt", "coverage.txt":
		return true
	default:
		return path.Ext(base) == ".lcov" || path.Ext(base) == ".coverprofile"
	}
}

func candidates(files, folders []string) []string {
	found := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !IsReport(file) })
	for _, folder := range folders {
		for _, name := range []string{
			"lcov.info", "coverage.lcov", "coverage.xml", "cobertura.xml", "coverage.json", "cover.out",
			"coverage.out", "c.out", "coverage.txt",
			"coverage/lcov.info", "coverage/coverage.xml", "coverage/cobertura-coverage.xml",
			"coverage/coverage-final.json",
		} {
			found = append(found, path.Join(folder, name))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (h hits) merge(report, text string, locate *locator) error {
	found, err := parse(text)
	if err != nil {
		return fmt.Errorf("malformed: %w", err)
	}
	matched := false
	for named, lines := range found {
		if file := locate.find(report, named); file != "" {
			matched = true
			for line, ran := range lines {
				h.add(file, line, ran)
			}
		}
	}
	if !matched {
		return errors.New("it covers no file of this project")
	}
	return nil
}

func parse(text string) (hits, error) {
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "<"):
		return cobertura(start)
	case strings.HasPrefix(start, "{"):
		return coverageJSON(start)
	case strings.HasPrefix(start, "mode:"):
		return goProfile(start)
	default:
		return lcov(text)
	}
}

func summarise(file string, lines map[int]bool) File {
	entry := File{Path: file, Lines: len(lines)}
	var spans []string
	numbers := slices.Sorted(maps.Keys(lines))
	for i := 0; i < len(numbers); i++ {
		first := numbers[i]
		if lines[first] {
			entry.Covered++
			continue
		}
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 && !lines[numbers[i+1]] {
			i++
		}
		if spans == nil {
			entry.firstUncovered = first
		}
		if span := fmt.Sprint(first); numbers[i] == first {
			spans = append(spans, span)
		} else {
			spans = append(spans, fmt.Sprintf("%s-%d", span, numbers[i]))
		}
	}
	entry.Uncovered = strings.Join(spans, ", ")
	return entry
}
