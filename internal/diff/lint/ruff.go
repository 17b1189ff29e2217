package lint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/sandbox/linter"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	stageRuff audit.Stage = "ruff"
	ruffTime              = 20 * time.Second
)

type ruffFinding struct {
	Code, Message, URL string
	Location           struct{ Row int }
	Fix                struct{ Message string }
}

// runRuff pipes in the masked text, so ruff sees no secret and has no file to rewrite.
func runRuff(ctx context.Context, root *workspace.Root, file, masked string) ([]audit.Finding, error) {
	ruff, err := linter.Open(root, "ruff")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("ruff is not installed; put it on PATH to add its findings")
	}
	if err != nil {
		return nil, err
	}
	defer ruff.Close()
	// S101 objects to every assert, a test's too.
	out, err := ruff.Report(ctx, ruffTime, strings.NewReader(masked),
		"check", "--isolated", "--no-cache", "--no-fix", "--ignore-noqa", "--exit-zero",
		"--select=F,S", "--ignore=S101",
		"--output-format=json", "--output-file="+linter.ReportFile, "--stdin-filename="+path.Base(file), "-")
	var found []ruffFinding
	if err == nil {
		err = json.Unmarshal(out, &found)
	}
	if err != nil {
		return nil, fmt.Errorf("ruff failed: %w; check that `ruff check` works here", err)
	}
	lines := workspace.SplitLines(masked)
	var findings []audit.Finding
	for _, f := range found {
		// Syntax is the sentinel's to judge.
		if f.Code != "" && f.Code != "invalid-syntax" && f.Location.Row >= 1 && f.Location.Row <= len(lines) {
			findings = append(findings, f.advice(file, lines[f.Location.Row-1]))
		}
	}
	return findings, nil
}

func (f *ruffFinding) advice(file, line string) audit.Finding {
	finding := audit.Finding{
		Rule:     "ruff/" + f.Code,
		Category: audit.Maintainability,
		Severity: audit.Low,
		Source:   stageRuff,
		Path:     file,
		Line:     f.Location.Row,
		Message:  f.Message,
		Fix:      f.Fix.Message,
		Evidence: report.Shorten(strings.TrimSpace(line), 160),
	}
	if strings.HasPrefix(f.Code, "S") {
		finding.Category, finding.Severity = audit.Security, audit.Medium
	}
	if finding.Fix == "" {
		finding.Fix = "see " + f.URL
	}
	return finding
}
