package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/protocol"
)

// maxNamed is how many files, and how many reasons, a result's reason spells out.
const maxNamed = 5

// merge makes one result of the files' own.
func merge(files []FileReview) audit.Result {
	merged := audit.Result{
		Mode:        audit.ModeCode,
		MaxAttempts: protocol.MaxAttempts,
		CheckedBy:   []audit.Stage{},
		Findings:    []audit.Finding{},
	}
	unfinished, running, asked := false, false, false
	for _, file := range files {
		result := &file.result
		merged.Findings = append(merged.Findings, result.Findings...)
		merged.Suppressed += result.Suppressed
		merged.Model = cmp.Or(merged.Model, result.Model)
		unfinished = unfinished || result.Status == audit.Incomplete
		running = running || result.Next == audit.Retry
		asked = asked || slices.Contains(result.CheckedBy, audit.StageReview) && !result.Cached
	}
	for _, stage := range []audit.Stage{audit.StageSentinel, audit.StageSecrets, audit.StageRules, audit.StageReview} {
		// The sentinel includes the secret scan.
		implied := stage == audit.StageSecrets && len(merged.CheckedBy) > 0
		if !implied &&
			slices.ContainsFunc(files, func(f FileReview) bool { return slices.Contains(f.result.CheckedBy, stage) }) {
			merged.CheckedBy = append(merged.CheckedBy, stage)
		}
	}
	audit.SortFindings(merged.Findings)
	merged.Cached = slices.Contains(merged.CheckedBy, audit.StageReview) && !asked
	merged.Reason = mergeReasons(files)
	merged.Status, merged.Next = audit.Decide(audit.ModeCode, merged.Findings, unfinished)
	if running && merged.Status == audit.Incomplete {
		merged.Next = audit.Retry
	}
	return merged
}

// mergeReasons says each reason once, with its files. Those that withhold approval come first.
func mergeReasons(files []FileReview) string {
	if len(files) == 0 {
		return "nothing has changed"
	}
	var reasons []string
	paths := map[string][]string{}
	for _, incomplete := range []bool{true, false} {
		for _, file := range files {
			if reason := file.result.Reason; reason != "" && incomplete == (file.result.Status == audit.Incomplete) {
				if paths[reason] == nil {
					reasons = append(reasons, reason)
				}
				paths[reason] = append(paths[reason], report.OneLine(file.Path))
			}
		}
	}
	for i, reason := range reasons {
		reasons[i] = someOf(paths[reason], ", ") + ": " + report.Shorten(reason, 500)
	}
	return someOf(reasons, "\n")
}

func someOf(items []string, separator string) string {
	if len(items) <= maxNamed {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:maxNamed], separator), separator, len(items)-maxNamed)
}
