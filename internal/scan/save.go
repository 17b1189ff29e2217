package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/render"
)

const (
	reportStem = "scan-report"
	// spareSecurityName is used where the folder's SECURITY.md is somebody else's.
	spareSecurityName = reportStem + "-SECURITY.md"
)

// isReportFile keeps a scan from reading what an earlier one wrote.
func isReportFile(file string) bool {
	switch path.Base(file) {
	case reportStem + ".json", reportStem + ".sarif", reportStem + ".md", reportStem + ".html", spareSecurityName:
		return true
	}
	return false
}

// Write renders a report as text, json or sarif.
func Write(w io.Writer, format string, r *health.Report) error {
	switch format {
	case "json":
		return report.JSON(w, r)
	case "sarif":
		return render.SARIF(w, r, Rules)
	}
	return render.Text(w, r)
}

// Save writes a report into a folder in every format, and returns the HTML page's path.
func Save(folder string, r *health.Report) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", fmt.Errorf("cannot write the reports: %w; name another folder with --output-dir", err)
	}
	var group parallel.Group
	for name, write := range map[string]func(io.Writer, *health.Report) error{
		reportStem + ".json":  func(w io.Writer, r *health.Report) error { return Write(w, "json", r) },
		reportStem + ".sarif": func(w io.Writer, r *health.Report) error { return Write(w, "sarif", r) },
		reportStem + ".md":    render.Markdown,
		reportStem + ".html":  render.HTML,
		securityName(folder):  render.Security,
	} {
		group.Go(func() error {
			var content bytes.Buffer
			if err := write(&content, r); err != nil {
				return err
			}
			// Renaming into place replaces a link, where writing would follow it.
			return atomic.WriteFile(filepath.Join(folder, name), &content)
		})
	}
	if err := group.Wait(); err != nil {
		return "", fmt.Errorf("cannot write the reports: %w", err)
	}
	return filepath.Join(folder, reportStem+".html"), nil
}

func securityName(folder string) string {
	const name = "SECURITY.md"
	info, err := os.Lstat(filepath.Join(folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return name
	}
	if err == nil && info.Mode().IsRegular() {
		content, _ := os.ReadFile(filepath.Join(folder, name))
		if strings.HasPrefix(string(content), render.Signature) {
			return name
		}
	}
	return spareSecurityName
}
