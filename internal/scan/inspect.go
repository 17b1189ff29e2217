package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/deadcode"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/render"
	"github.com/auditgate/auditgate/internal/scan/survey"
	"github.com/auditgate/auditgate/internal/workspace"
)

// inspectFiles reads each file once, for the gate's checks and for dead code.
func (s *scanner) inspectFiles(ctx context.Context) {
	index := deadcode.NewIndex()
	var done atomic.Int64
	gaps := make([][]audit.Gap, len(s.files))
	files := s.largestFirst()
	sweep := s.disk.Project.NewSweep(files)
	inspect := func(i int) {
		if ctx.Err() == nil {
			gaps[i] = s.inspectFile(ctx, files[i], index)
			s.progress("files", int(done.Add(1)), len(s.files))
		}
	}
	parallel.Each(files, func(i int, _ string) { sweep.Visit(i, inspect) })
	s.claim(index.Findings()...)
	left := audit.Coverage{
		Gaps: slices.DeleteFunc(slices.Concat(gaps...), func(gap audit.Gap) bool { return gap.Routine }),
	}
	s.update(func() { s.report.NotChecked = append(s.report.NotChecked, left.NotChecked()...) })
}

// largestFirst orders the files so that no worker is left alone with a large one at the end.
func (s *scanner) largestFirst() []string {
	sizes := make(map[string]int64, len(s.files))
	for _, file := range s.files {
		if info, err := os.Lstat(filepath.Join(s.root.Dir(), file)); err == nil {
			sizes[file] = info.Size()
		}
	}
	return slices.SortedFunc(slices.Values(s.files), func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
}

// inspectFile puts one file to the gate, as a change that adds it, and returns what was left out.
func (s *scanner) inspectFile(ctx context.Context, name string, index *deadcode.Index) []audit.Gap {
	file := s.disk.File(name)
	content := file.Content()
	defer runtime.KeepAlive(content)
	if file == nil || errors.Is(content.Err, workspace.ErrTooLarge) && s.looksBinary(name) {
		return nil
	}
	change := project.NewChange(s.disk, project.Terms{Standing: true}, project.Added(file))
	found, err := s.gate.Inspect(ctx, change, gate.ToProject)
	if err != nil || content.Err != nil {
		return found.Gaps
	}
	role, tree, findings := survey.Weighed(file.Path, file.Role()), file.Syntax(), found.Findings
	if tree != nil {
		index.AddTree(name, tree, role == survey.Source)
		findings = append(findings, deadcode.Markers(tree)...)
	} else {
		findings = append(findings, inspectText(file, index)...)
	}
	if path.Base(name) == ".gitmodules" {
		s.nameAbsentSubmodules(path.Dir(name), file.Text())
	}
	reweigh(findings)
	s.update(func() { s.report.Suppressed += found.Suppressed })
	s.record(file, role, findings)
	return found.Gaps
}

func (s *scanner) looksBinary(file string) bool {
	reader, err := s.root.OpenFile(file)
	if err != nil {
		return false
	}
	defer reader.Close()
	start, _ := io.ReadAll(io.LimitReader(reader, 8<<10))
	return bytes.IndexByte(start, 0) >= 0 && languages.OfPath(file) == ""
}

// inspectText looks for markers and for mentions of functions in a file that has no one tree.
func inspectText(file *project.File, index *deadcode.Index) []audit.Finding {
	text, language := file.Text(), file.Language()
	// What a tool wrote names a function whether it is used or not.
	isOutput := deps.IsLock(file.Path) || coverage.IsReport(file.Path) || strings.HasPrefix(text, render.Signature)
	if language != "" || deadcode.MayRefer(file.Path) && !isOutput && len(text) <= audit.MaxSubmissionBytes {
		index.AddText(text)
	}
	if language == "" || language == audit.Notebook {
		return nil
	}
	return deadcode.MarkersInText(language, text)
}

// nameAbsentSubmodules serves a folder with no repository, such as an unpacked archive.
func (s *scanner) nameAbsentSubmodules(folder, settings string) {
	for line := range strings.Lines(settings) {
		key, value, _ := strings.Cut(line, "=")
		submodule := path.Join(folder, strings.Trim(value, " \t\n\""))
		isNamed := slices.ContainsFunc(s.unfollowed,
			func(left workspace.Unfollowed) bool { return left.Path == submodule })
		if strings.TrimSpace(key) == "path" && !isNamed && !s.disk.HasFolder(submodule) {
			s.gap(submodule, "this submodule's files are not here; scan its own repository")
		}
	}
}

// record adds a file to the survey, and its findings to the report.
func (s *scanner) record(file *project.File, role survey.Role, findings []audit.Finding) {
	text := file.Text()
	if language := file.Language(); language != "" {
		lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
		framework := survey.FrameworkOfSource(file.Path, language, text)
		s.update(func() {
			s.report.Survey.Lines += lines
			s.report.Survey.AddFramework(framework)
		})
	}
	var here []health.Finding
	for _, finding := range findings {
		if len(finding.Steps) > 0 && finding.Path != file.Path {
			s.claim(finding) // a path that starts here can end in another file
			continue
		}
		finding.Path = file.Path
		claim := classify(finding)
		claim.Role = role
		here = append(here, claim)
	}
	s.verify(text, here)
}
