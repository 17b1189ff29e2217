package scan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/config"
)

func writeProject(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		file := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func newTestService(t *testing.T, allowed ...string) *Service {
	service := NewService(t.Context(),
		config.Settings{Home: t.TempDir(), Model: "none", Wait: time.Minute, ScanPaths: allowed})
	t.Cleanup(func() { service.Close() })
	return service
}

func TestReportFollowsAScanPageByPage(t *testing.T) {
	const calls = 150
	project := writeProject(t, map[string]string{"app.py": strings.Repeat("eval(input())\n", calls)})
	service := newTestService(t)
	started, err := service.Start(project, Request{Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	query, seen := ReportQuery{Severity: "critical"}, 0
	for more := true; more; {
		page, err := service.Report(t.Context(), project, query)
		if err != nil || len(page.String()) > 2*pageBytes {
			t.Fatal(err, page)
		}
		seen += strings.Count(page.String(), "[dynamic-code]")
		_, offset, _ := strings.Cut(page.String(), "call again with offset ")
		_, err = fmt.Sscan(offset, &query.Offset)
		more = err == nil
	}
	listing, _ := service.List(project)
	if seen != calls || len(listing.Reports) != 1 || listing.Reports[0].ID != started.ID {
		t.Errorf("%d findings; %v", seen, listing)
	}
	mistyped, _ := service.Report(t.Context(), project, ReportQuery{Category: "securty"})
	if page := mistyped.String(); !strings.Contains(page, "150 security") {
		t.Errorf("a mistyped category reads as no findings: %s", page)
	}
	if _, err := service.Report(t.Context(), t.TempDir(), ReportQuery{ID: started.ID}); err == nil {
		t.Error("another project read the report")
	}
}

func TestAgentsStayInsideWhatTheOwnerAllows(t *testing.T) {
	project, outside, allowed := t.TempDir(), t.TempDir(), t.TempDir()
	service, targets := newTestService(t, allowed), []string{outside, "..", "file://" + outside, "missing"}
	if os.Symlink(outside, filepath.Join(project, "link")) == nil {
		targets = append(targets, "link")
	}
	for _, target := range targets {
		if _, err := service.Start(project, Request{Target: target, Offline: true}); err == nil {
			t.Errorf("%s was admitted", target)
		}
	}
	if _, err := service.Start(project, Request{Target: allowed, Offline: true}); err != nil {
		t.Fatal(err)
	}
	_, err := service.Report(t.Context(), project, ReportQuery{})
	if err == nil || !strings.Contains(err.Error(), "no files to scan") {
		t.Errorf("a failed scan gave %v", err)
	}
}

func TestFolderTools(t *testing.T) {
	project, service := writeProject(t, map[string]string{
		"api/requirements.txt": "flask\nsix==1.16.0\n",
		"api/app.py":           "a = 1\nb = 2\n",
		"lcov.info":            "SF:api/app.py\nDA:1,1\nDA:2,0\n",
	}), newTestService(t)
	for want, look := range map[string]func(context.Context, string, FolderQuery) (Page, error){
		"flask may be installed in any version": service.Dependencies,
		"  six 1.16.0":                          service.DependencyTree,
		"1 of 2 lines run; uncovered: 2":        service.Coverage,
	} {
		page, err := look(t.Context(), project, FolderQuery{Path: "api", Offline: true})
		if err != nil || !strings.Contains(page.String(), want) {
			t.Errorf("want %q, got %v, %v", want, page, err)
		}
		if _, err := look(t.Context(), project, FolderQuery{Path: "..", Offline: true}); err == nil {
			t.Errorf("%q: a path outside the project was read", want)
		}
	}
}

func TestCoverageNamesAPathThatNoReportCovers(t *testing.T) {
	project := writeProject(t,
		map[string]string{"a.py": "a = 1\n", "b.py": "b = 1\n", "lcov.info": "SF:a.py\nDA:1,1\n"})
	page, err := newTestService(t).Coverage(t.Context(), project, FolderQuery{Path: "b.py"})
	if err != nil || !strings.Contains(page.String(), `not checked: no report covers "b.py"`) {
		t.Error(page, err)
	}
}
