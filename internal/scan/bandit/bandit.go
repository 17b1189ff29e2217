// Package bandit runs an installed bandit on a project's Python files.
//
// Nothing in the project steers it: it runs in an empty folder, on named files,
// with an empty settings file, and "# nosec" hides nothing. No source text is
// taken from its output, which is not masked.
package bandit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/process"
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

// Run checks the files, which are relative to the absolute path dir. skipped
// names each file that bandit could not read, with the reason.
func Run(ctx context.Context, dir string, files []string) (findings []audit.Finding, skipped []string, err error) {
	program, err := exec.LookPath("bandit")
	if err != nil {
		return nil, nil, fmt.Errorf("%w; install it with `pipx install bandit`", err)
	}
	empty, err := os.MkdirTemp("", "auditgate-bandit-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(empty)
	if err := os.WriteFile(filepath.Join(empty, "empty.ini"), []byte("[bandit]\n"), 0o600); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	for len(files) > 0 {
		var batch []string
		relative := map[string]string{}
		for size := 0; len(files) > 0 && size < maxArgumentBytes; files = files[1:] {
			absolute := filepath.Join(dir, files[0])
			batch, relative[absolute], size = append(batch, absolute), files[0], size+len(absolute)+3
		}
		found, err := runBatch(ctx, program, empty, batch)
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

func runBatch(ctx context.Context, program, empty string, files []string) (output, error) {
	// B101 flags every assert. Its default exclusions would drop any path that contains ".git", as .github does.
	arguments := []string{
		"-q",
		"-f",
		"json",
		"-o",
		"out.json",
		"--ini",
		"empty.ini",
		"--ignore-nosec",
		"--skip",
		"B101",
		"--exclude",
		"",
		"--",
	}
	command := process.Command(ctx, 0, program, append(arguments, files...)...)
	command.Dir = empty
	stdout, stderr, err := command.Output()
	printed := append(stdout, stderr...)
	if err != nil && command.ProcessState.ExitCode() != 1 { // 1 means findings
		return output{}, fmt.Errorf("%w: %.300s", err, bytes.TrimSpace(printed))
	}
	var found output
	encoded, err := os.ReadFile(filepath.Join(empty, "out.json"))
	if err == nil {
		err = json.Unmarshal(encoded, &found)
	}
	if err != nil {
		return output{}, fmt.Errorf("it wrote no report (%w): %.300s", err, bytes.TrimSpace(printed))
	}
	return found, nil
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
