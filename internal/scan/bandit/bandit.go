// Package bandit runs an installed bandit on a project's Python files.
//
// Nothing in the project steers it: it runs in an empty folder, on named files,
// with an empty settings file, and "# nosec" hides nothing. No source text is
// taken from its output, which is not masked.
package bandit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/sandbox/linter"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	timeLimit = 15 * time.Minute
	// maxArgumentBytes keeps a command line within Windows's limit.
	maxArgumentBytes = 28_000
)

// Stage is the source of bandit's findings.
const Stage audit.Stage = "bandit"

type output struct {
	Errors  []struct{ Filename, Reason string }
	Results []result
}

type result struct {
	Filename   string
	Line       int              `json:"line_number"`
	Test       string           `json:"test_id"`
	Severity   string           `json:"issue_severity"`
	Confidence string           `json:"issue_confidence"`
	Text       string           `json:"issue_text"`
	CWE        struct{ ID int } `json:"issue_cwe"`
	MoreInfo   string           `json:"more_info"`
}

// Run checks the files, which are relative to the root. skipped
// names each file that bandit could not read, with the reason.
func Run(
	ctx context.Context, root *workspace.Root, files []string,
) (findings []audit.Finding, skipped []string, err error) {
	bandit, err := linter.Open(root, "bandit")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, nil, fmt.Errorf("%w; install it with `pipx install bandit`", err)
	}
	if err != nil {
		return nil, nil, err
	}
	defer bandit.Close()
	if err := bandit.Put("empty.ini", "[bandit]\n"); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	for len(files) > 0 {
		var batch []string
		relative := map[string]string{}
		for size := 0; len(files) > 0 && size < maxArgumentBytes; files = files[1:] {
			absolute, err := bandit.Offer(files[0])
			if err != nil {
				skipped = append(skipped, files[0]+": "+err.Error())
				continue
			}
			batch, relative[absolute], size = append(batch, absolute), files[0], size+len(absolute)+3
		}
		if batch == nil {
			break
		}
		found, err := runBatch(ctx, bandit, batch)
		if err != nil {
			return findings, skipped, err
		}
		for _, failure := range found.Errors {
			skipped = append(skipped, relative[failure.Filename]+": "+failure.Reason)
		}
		for _, entry := range found.Results {
			findings = append(findings, entry.finding(relative[entry.Filename]))
		}
	}
	return findings, skipped, nil
}

func runBatch(ctx context.Context, bandit *linter.Linter, files []string) (output, error) {
	// B101 flags every assert. Its default exclusions would drop any path that contains ".git", as .github does.
	arguments := []string{
		"-q", "-f", "json", "-o", linter.ReportFile, "--ini", "empty.ini", "--ignore-nosec",
		"--skip", "B101", "--exclude", "", "--",
	}
	var found output
	encoded, err := bandit.Report(ctx, 0, nil, append(arguments, files...)...)
	if err == nil {
		err = json.Unmarshal(encoded, &found)
	}
	return found, err
}

func (r result) finding(file string) audit.Finding {
	severity, message := audit.Severity(strings.ToLower(r.Severity)), r.Text
	if r.Confidence == "LOW" || severity.Rank() < 0 {
		severity = audit.Low
	}
	switch r.Test {
	case "B404", "B603", "B606", "B607": // a program started with no shell
		severity = audit.Info
	case "B105", "B106", "B107": // the text goes on to quote the password
		message, _, _ = strings.Cut(message, ":")
	}
	return audit.Finding{
		CWE:  r.CWE.ID,
		Rule: "bandit-" + r.Test, Category: audit.Security, Severity: severity, Source: Stage,
		Path: file, Line: r.Line, Message: message, Fix: "see " + r.MoreInfo,
	}
}
