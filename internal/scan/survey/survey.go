// Package survey says what kind of project a list of files is: its languages,
// manifests and tests, and what it lacks. It opens no file.
package survey

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/report"
)

// Survey is the outline of a project.
type Survey struct {
	Files int `json:"files"`
	// Lines counts the lines of source code. It is 0 until the files have been read.
	Lines int `json:"lines"`
	// Languages has the commonest first.
	Languages      []Language `json:"languages"`
	Manifests      []string   `json:"manifests"`
	Readme         string     `json:"readme"`
	TestFiles      int        `json:"test_files"`
	TestFrameworks []string   `json:"test_frameworks"`
}

// Language is how much of the project is in one language.
type Language struct {
	Name  audit.Language `json:"name"`
	Files int            `json:"files"`
}

// Take surveys the files, which are slash-separated and relative to the project's root.
func Take(files []string, dependencies []deps.Dependency) Survey {
	survey := Survey{Files: len(files), Languages: []Language{}, Manifests: []string{}, TestFrameworks: []string{}}
	counts := map[audit.Language]int{}
	for _, file := range files {
		language := languages.OfPath(file)
		if language != "" {
			counts[language]++
		}
		if language != "" && RoleOf(file) == Test {
			survey.TestFiles++
		}
		if deps.IsManifest(file) {
			survey.Manifests = append(survey.Manifests, file)
		}
		if isReadme(file) && (survey.Readme == "" || path.Dir(file) == ".") {
			survey.Readme = file
		}
		survey.AddFramework(frameworkOfFile(file))
	}
	for i := range dependencies {
		if dependencies[i].Scope != deps.Indirect {
			survey.AddFramework(FrameworkOfPackage(dependencies[i].Name))
		}
	}
	for name, files := range counts {
		survey.Languages = append(survey.Languages, Language{name, files})
	}
	slices.SortFunc(survey.Languages,
		func(a, b Language) int { return cmp.Or(b.Files-a.Files, cmp.Compare(a.Name, b.Name)) })
	return survey
}

func isReadme(file string) bool {
	return slices.Contains([]string{".", "docs", ".github"}, path.Dir(file)) &&
		strings.HasPrefix(strings.ToLower(path.Base(file)), "readme")
}

// Folders returns the root and each folder that holds a manifest.
func (s *Survey) Folders() []string {
	folders := []string{"."}
	for _, manifest := range s.Manifests {
		folders = append(folders, path.Dir(manifest))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// LanguageList returns the languages as in "python (12), shell (1)".
func (s *Survey) LanguageList() string {
	var parts []string
	for _, language := range s.Languages {
		parts = append(parts, fmt.Sprintf("%s (%d)", language.Name, language.Files))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// Tests describes the test suite in a few words.
func (s *Survey) Tests() string {
	if len(s.TestFrameworks) == 0 {
		return report.Count(s.TestFiles, "test file")
	}
	return report.Count(s.TestFiles, "test file") + " (" + strings.Join(s.TestFrameworks, ", ") + ")"
}

func (s *Survey) String() string {
	return fmt.Sprintf("%s; languages: %s; %s; %s",
		report.Count(s.Files, "file"), s.LanguageList(), report.Count(len(s.Manifests), "manifest"), s.Tests())
}
