package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/deadcode"
	"github.com/auditgate/auditgate/internal/scan/render"
	"github.com/auditgate/auditgate/internal/scan/survey"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	maxWorkers = 16
	// maxTextBytes bounds a file that gets the secret scan alone.
	maxTextBytes = 16 << 20
)

// inParallel calls work for each item, until ctx ends.
func inParallel[T any](ctx context.Context, items []T, work func(T)) {
	var workers sync.WaitGroup
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				work(items[i])
			}
		})
	}
	workers.Wait()
}

// inspectFiles reads each file once, for the gate's checks and for dead code.
func (s *scanner) inspectFiles(ctx context.Context) {
	index := deadcode.NewIndex()
	var done atomic.Int64
	inParallel(ctx, s.largestFirst(ctx), func(file string) {
		s.inspectFile(ctx, file, index)
		s.progress("files", int(done.Add(1)), len(s.files))
	})
	s.claim(index.Findings()...)
	for _, language := range s.report.Survey.Languages {
		if !language.Name.Parsed() && language.Name != audit.Notebook {
			s.gap(
				string(language.Name),
				fmt.Sprintf(
					"there is no parser, so %s got only the scan for secrets and markers",
					report.Count(language.Files, "file"),
				),
			)
		}
	}
}

// largestFirst orders the files so that no worker is left alone with a large one at the end.
func (s *scanner) largestFirst(ctx context.Context) []string {
	type sized struct {
		file string
		size int64
	}
	entries := make([]*sized, len(s.files))
	for i, file := range s.files {
		entries[i] = &sized{file: file}
	}
	inParallel(ctx, entries, func(entry *sized) {
		if info, err := os.Lstat(filepath.Join(s.root.Dir(), entry.file)); err == nil {
			entry.size = info.Size()
		}
	})
	slices.SortFunc(entries, func(a, b *sized) int { return cmp.Compare(b.size, a.size) })
	files := make([]string, len(entries))
	for i, entry := range entries {
		files[i] = entry.file
	}
	return files
}

func (s *scanner) inspectFile(ctx context.Context, file string, index *deadcode.Index) {
	raw, err := s.root.ReadFile(file, maxTextBytes)
	if err != nil {
		if !errors.Is(err, workspace.ErrTooLarge) || !s.looksBinary(file) {
			s.gap(file, err)
		}
		return
	}
	content := string(raw)
	language := audit.LanguageOfFile(file, content)
	hasParser := language.Parsed() || language == audit.Notebook
	if hasParser {
		err = s.inspectCode(ctx, file, content, index)
		if err == nil {
			return
		}
		s.gap(file, err)
	}
	if text, err := workspace.Text(file, content); err == nil {
		s.inspectText(file, language, text, index)
	} else if language != "" && !hasParser {
		s.gap(file, err)
	}
}

func (s *scanner) looksBinary(file string) bool {
	reader, err := s.root.OpenFile(file)
	if err != nil {
		return false
	}
	defer reader.Close()
	start, _ := io.ReadAll(io.LimitReader(reader, 8<<10))
	return bytes.IndexByte(start, 0) >= 0 && audit.LanguageOfPath(file) == ""
}

func (s *scanner) inspectCode(ctx context.Context, file, content string, index *deadcode.Index) error {
	change := s.gate.Submit(ctx, gate.Request{
		Submission: audit.Submission{Content: content, Path: file, Mode: audit.ModeCode}, Disk: s.disk,
	})
	code := change.Submitted()
	read := code.Content()
	defer runtime.KeepAlive(read)
	inspection, err := s.gate.Inspect(ctx, change, gate.ToProject)
	if _, unread := read.Route(); err != nil || unread != nil || read.IsBlank() {
		return cmp.Or(err, unread)
	}
	tree := code.Syntax()
	role, findings := survey.RoleOf(file), inspection.Findings
	if tree != nil && isGenerated(tree) {
		role = survey.Foreign
	}
	if tree == nil {
		index.AddText(read.Text)
	} else {
		index.AddTree(file, tree, role == survey.Source)
		findings = append(findings, deadcode.Markers(tree)...)
	}
	for i := range findings {
		if findings[i].Rule == audit.RuleSyntax {
			s.gap(
				file,
				fmt.Sprintf(
					"line %d has a syntax error, so the rules and the search for dead code left the file out",
					findings[i].Line,
				),
			)
			break
		}
	}
	reweigh(findings, tree)
	var patches []patch
	// What a test patches is not there in production.
	if tree != nil && tree.Language == audit.Python && role != survey.Test {
		patches = patchesIn(tree)
	}
	s.update(func() {
		s.report.Suppressed += inspection.Suppressed
		for _, patch := range patches {
			s.patches[patch] = true
		}
	})
	s.record(file, role, code.Language(), read.Text, findings)
	return nil
}

// inspectText reads a file for which there is no parser.
func (s *scanner) inspectText(file string, language audit.Language, text string, index *deadcode.Index) {
	masked, findings := secrets.Mask(text)
	if language != "" {
		findings = append(findings, deadcode.MarkersInText(masked)...)
	}
	if extension := strings.ToLower(
		path.Ext(file),
	); (extension == ".html" || extension == ".htm") &&
		strings.Contains(masked, "</script>") {
		s.gap("html", "scripts inside pages got only the scan for secrets")
	}
	if path.Base(file) == ".gitmodules" {
		s.nameAbsentSubmodules(path.Dir(file), masked)
	}
	// What a tool wrote names a function whether it is used or not.
	isOutput := deps.IsLock(file) || coverage.IsReport(file) || strings.HasPrefix(text, render.Signature)
	if language != "" || deadcode.MayRefer(file) && !isOutput && len(masked) <= audit.MaxSubmissionBytes {
		index.AddText(masked)
	}
	s.record(file, survey.RoleOf(file), language, masked, findings)
}

func (s *scanner) nameAbsentSubmodules(folder, settings string) {
	for line := range strings.Lines(settings) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
			submodule := path.Join(folder, strings.Trim(value, " \t\n\""))
			if at, _ := slices.BinarySearch(
				s.files,
				submodule+"/",
			); at == len(s.files) ||
				!strings.HasPrefix(s.files[at], submodule+"/") {
				s.gap(submodule, "this submodule's files are not here; scan its own repository")
			}
		}
	}
}

// record adds a file to the survey, and its findings to the report.
func (s *scanner) record(
	file string,
	role survey.Role,
	language audit.Language,
	masked string,
	findings []audit.Finding,
) {
	if language != "" {
		lines, framework := strings.Count(
			strings.TrimSuffix(masked, "\n"),
			"\n",
		)+1, survey.FrameworkOfSource(
			file,
			language,
			masked,
		)
		s.update(func() {
			s.report.Survey.Lines += lines
			s.report.Survey.AddFramework(framework)
		})
	}
	for i := range findings {
		findings[i].Path = file
	}
	claims := s.classifyAll(findings)
	for i := range claims {
		claims[i].Role = role
	}
	s.verify(masked, claims)
}
