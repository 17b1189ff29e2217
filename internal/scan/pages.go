package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/render"
)

// pageBytes bounds the entries of one reply to an agent.
const pageBytes = 8 << 10

// Page is one reply to an agent.
type Page struct {
	head    string
	entries []string
	offset  int
}

// String returns the head, on the first page only, then as many entries as fit and how to get the rest.
func (p Page) String() string {
	var out strings.Builder
	next := min(max(p.offset, 0), len(p.entries))
	if next == 0 {
		out.WriteString(p.head)
	}
	for start := out.Len(); next < len(p.entries) && out.Len()-start < pageBytes; next++ {
		out.WriteString(report.Shorten(p.entries[next], pageBytes/4) + "\n")
	}
	if next < len(p.entries) {
		fmt.Fprintf(&out, "%d more: call again with offset %d\n", len(p.entries)-next, next)
	}
	return cmp.Or(out.String(), "nothing lies past this offset")
}

// ReportQuery picks findings from a report.
type ReportQuery struct {
	ID       string         `json:"id"`
	Severity audit.Severity `json:"severity"`
	Category audit.Category `json:"category"`
	Offset   int            `json:"offset"`
}

// Report waits for a scan, and returns a page of its report or how far it has got.
func (s *Service) Report(ctx context.Context, project string, query ReportQuery) (Page, error) {
	mildest := cmp.Or(audit.Severity(strings.ToLower(string(query.Severity))), audit.Info).Rank()
	if mildest < 0 {
		return Page{}, fmt.Errorf("unknown severity %q; use critical, high, medium, low or info", query.Severity)
	}
	progress, err := s.Await(ctx, project, query.ID)
	if err != nil {
		return Page{}, err
	}
	if progress != nil {
		return Page{head: progress.String()}, nil
	}
	archive := ArchiveOf(s.settings.Home, project)
	if query.ID == "" {
		summaries, err := archive.List()
		if len(summaries) == 0 {
			return Page{}, cmp.Or(err, errors.New("this project has no reports yet; call scan_repo"))
		}
		query.ID = summaries[0].ID
	}
	r, html, err := archive.Get(query.ID)
	if err != nil {
		return Page{}, err
	}
	findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f health.Finding) bool {
		return f.Severity.Rank() > mildest ||
			query.Category != "" && !strings.EqualFold(string(f.Category), string(query.Category))
	})
	head := fmt.Sprintf("scan %s: done\n%s\nFor people: %s\n\n", r.ID, render.Scorecard(r), html)
	if len(findings) == 0 && len(r.Findings) > 0 {
		head += "No finding passes this filter. By category: " + render.Categories(r) + "\n"
	}
	return Page{head, findingEntries(findings), query.Offset}, nil
}

func findingEntries(findings []health.Finding) []string {
	entries := make([]string, len(findings))
	for i := range findings {
		entries[i] = render.FindingText(&findings[i])
	}
	return entries
}

// FolderQuery asks about one folder of a project.
type FolderQuery struct {
	// Path is relative to the project's root. Empty means all of it.
	Path    string `json:"path"`
	Offline bool   `json:"offline"`
	Offset  int    `json:"offset"`
}

// look runs a part of a scan on a folder of the project.
func (s *Service) look(
	ctx context.Context, project string, query FolderQuery, work func(*scanner),
) (*health.Report, error) {
	if deps.IsManifest(query.Path) || deps.IsLock(query.Path) {
		query.Path = filepath.Dir(query.Path)
	}
	return withScanner(ctx, Options{Settings: s.settings, Target: project, Subdir: query.Path, Offline: query.Offline},
		work)
}

func gapEntries(r *health.Report) []string {
	var entries []string
	for _, gap := range r.NotChecked {
		entries = append(entries, "not checked: "+report.OneLine(gap))
	}
	return entries
}

// Dependencies returns the unpinned and the vulnerable ones. An export that is
// still downloading when ctx ends goes on in the background.
func (s *Service) Dependencies(ctx context.Context, project string, query FolderQuery) (Page, error) {
	var r *health.Report
	done := make(chan error, 1)
	s.working.Go(func() {
		s.downloading.Lock()
		defer s.downloading.Unlock()
		var err error
		r, err = s.look(s.lifetime, project, query, func(scan *scanner) {
			scan.checkDependencies(s.lifetime)
			scan.verifyClaims()
			scan.settle()
		})
		done <- err
	})
	select {
	case <-ctx.Done():
		return Page{head: "not checked yet: OSV's export is still downloading; call again"}, nil
	case err := <-done:
		if err != nil {
			return Page{}, err
		}
	}
	head := fmt.Sprintf("%s, %d checked against OSV; %s\n",
		report.Count(len(r.Dependencies), "package"), r.DependenciesChecked, report.Count(len(r.Findings), "finding"))
	return Page{head, append(gapEntries(r), findingEntries(r.Findings)...), query.Offset}, nil
}

// DependencyTree returns each manifest's dependencies, with what they need beneath them.
func (s *Service) DependencyTree(ctx context.Context, project string, query FolderQuery) (Page, error) {
	r, err := s.look(ctx, project, query, func(*scanner) {})
	if err != nil {
		return Page{}, err
	}
	entries := gapEntries(r)
	for _, line := range deps.Tree(r.Dependencies) {
		entries = append(entries, report.Printable(strings.ReplaceAll(line, "\n", " ")))
	}
	return Page{report.Count(len(r.Dependencies), "package") + "\n", entries, query.Offset}, nil
}

// Coverage returns the test frameworks, and the uncovered lines of the files under the query's path.
func (s *Service) Coverage(ctx context.Context, project string, query FolderQuery) (Page, error) {
	var under string
	var outside error
	// The reports usually lie at the root, whichever folder is asked about.
	r, err := s.look(ctx, project, FolderQuery{}, func(scan *scanner) {
		under, outside = scan.root.Rel(query.Path)
		scan.report.NotChecked = nil // what the manifests lack is beside the point here
		scan.readCoverage(ctx)
	})
	if err = cmp.Or(err, outside); err != nil {
		return Page{}, err
	}
	head, entries := "tests: "+r.Survey.Tests()+"\n", gapEntries(r)
	if r.Coverage == nil {
		return Page{head, entries, query.Offset}, nil
	}
	head += fmt.Sprintf("coverage: %d%% of %s, from %s\n", r.Coverage.Percent(), report.Count(r.Coverage.Lines, "line"),
		report.Shorten(report.OneLine(strings.Join(r.Coverage.Reports, ", ")), 300))
	gaps := len(entries)
	for _, file := range r.Coverage.Files {
		if under == "." || strings.HasPrefix(file.Path+"/", under+"/") {
			entries = append(entries, fmt.Sprintf("%s: %d of %d lines run; uncovered: %s",
				report.OneLine(file.Path), file.Covered, file.Lines, cmp.Or(file.Uncovered, "none")))
		}
	}
	if len(entries) == gaps {
		entries = append(entries, fmt.Sprintf("not checked: no report covers %q", under))
	}
	return Page{head, entries, query.Offset}, nil
}
