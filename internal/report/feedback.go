package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// Clients cut tool output at about 10 KB, and an agent pays for every token.
const (
	maxBriefFindings = 20
	maxBriefAdvice   = 8
	maxBriefText     = 400
	maxBriefPlaces   = 5
	maxBriefGaps     = 10
)

// Brief cuts a result down to what an agent can act on at once: what blocks
// first, then the gravest advice. Omitted counts the rest.
func Brief(result audit.Result) audit.Result {
	ranked := slices.Clone(result.Findings)
	rank := func(f audit.Finding) int {
		if f.Blocking {
			return -1
		}
		return f.Severity.Rank()
	}
	slices.SortStableFunc(ranked, func(a, b audit.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	kept := ranked[:min(len(ranked), maxBriefFindings, audit.CountBlocking(ranked)+maxBriefAdvice)]
	for i := range kept {
		f := &kept[i]
		f.Message, f.Fix = Shorten(f.Message, maxBriefText), Shorten(f.Fix, maxBriefText)
		f.Evidence, f.Related = Shorten(f.Evidence, maxBriefText/2), f.Related[:min(len(f.Related), maxBriefPlaces)]
	}
	result.NotChecked = briefly(result.NotChecked)
	result.Omitted += len(ranked) - len(kept)
	result.Findings = kept
	return result
}

// briefly cuts the middle out of a long list of places, so that its reason stays.
func briefly(notChecked []string) []string {
	if len(notChecked) > maxBriefGaps {
		more := Count(len(notChecked)-maxBriefGaps+1, "more thing") + ", which `auditgate show` lists"
		notChecked = append(slices.Clone(notChecked[:maxBriefGaps-1]), more)
	}
	brief := slices.Clone(notChecked)
	for i, sentence := range brief {
		if places, reason, found := strings.Cut(sentence, ": "); found {
			brief[i] = Shorten(places, maxBriefText) + ": " + reason
		}
	}
	return brief
}

// Unchecked returns what a result left out, less what its reason already says.
func Unchecked(result audit.Result) []string {
	return slices.DeleteFunc(slices.Clone(result.NotChecked), func(sentence string) bool {
		return strings.Contains(shownReason(result), sentence)
	})
}

// shownReason is the reason, unless it is only a part of what the list of things not checked says.
func shownReason(result audit.Result) string {
	if result.Status != audit.Incomplete && len(result.NotChecked) > 0 {
		return ""
	}
	return result.Reason
}

// Feedback is the text that an agent reads: the verdict first, the next step last.
func Feedback(result audit.Result) string { return FeedbackFrom("audit_code", result) }

// FeedbackFrom is Feedback that names another tool as the one to call again.
func FeedbackFrom(tool string, result audit.Result) string {
	return Verdict(result) + "NEXT: " + nextStep(tool, result)
}

// Verdict is Feedback without the next step.
func Verdict(result audit.Result) string {
	result = Brief(result)
	var out strings.Builder
	fmt.Fprintf(&out, "STATUS: %s%s\n", result.Status, attemptOf(result))
	if reason := shownReason(result); reason != "" {
		fmt.Fprintf(&out, "REASON: %s\n", OneLine(reason))
	}
	blocking := audit.CountBlocking(result.Findings)
	issues, advice := result.Findings[:blocking], result.Findings[blocking:]
	writeSection(&out, "ISSUES_FOUND", issues, func(f audit.Finding) string { return issueLine(f) + otherPlaces(f) })
	writeSection(&out, "ACTIONABLE_FEEDBACK", issues, func(f audit.Finding) string {
		if f.Path == result.Path {
			f.Path = ""
		}
		return Place(f) + ": " + OneLine(f.Fix)
	})
	writeSection(&out, "ADVICE (does not block)", advice, func(f audit.Finding) string {
		return issueLine(f) + "; " + OneLine(f.Fix) + otherPlaces(f)
	})
	if result.Omitted > 0 {
		fmt.Fprintf(&out, "NOT_SHOWN: %s\n", Count(result.Omitted, "more finding"))
	}
	if result.Status == audit.Approved {
		fmt.Fprintf(&out, "CHECKED_BY: %s\n", cmp.Or(commaList(result.CheckedBy), "nothing to check"))
	}
	writeSection(&out, "NOT_CHECKED", Unchecked(result), OneLine)
	if result.Plan != nil {
		out.WriteString("\n" + PlanMarkdown(result.Plan) + "\n")
	}
	return out.String()
}

func writeSection[T any](out *strings.Builder, title string, items []T, line func(T) string) {
	if len(items) > 0 {
		out.WriteString(title + ":\n")
	}
	for _, item := range items {
		out.WriteString("- " + line(item) + "\n")
	}
}

func issueLine(f audit.Finding) string {
	line := fmt.Sprintf("%s [%s] %s", Place(f), f.Rule, OneLine(f.Message))
	if f.Old {
		line += " (there before this change)"
	}
	return line
}

// otherPlaces has an indented line for each step of a finding's path and each related place.
func otherPlaces(f audit.Finding) string {
	var out strings.Builder
	write := func(label string, place audit.Place) {
		fmt.Fprintf(&out, "\n  %s %s", label, OneLine(audit.PlaceName(place.Path, place.Line)))
		if place.Message != "" {
			out.WriteString(": " + Shorten(OneLine(place.Message), maxBriefText/2))
		}
	}
	for i, step := range f.Steps {
		write(fmt.Sprintf("%d.", i+1), step)
	}
	for _, place := range f.Related {
		write("see", place)
	}
	return out.String()
}

func attemptOf(result audit.Result) string {
	if result.Attempt == 0 || result.Mode == audit.ModeSpec {
		return ""
	}
	return fmt.Sprintf(" (attempt %d of %d)", result.Attempt, result.MaxAttempts)
}

func nextStep(tool string, result audit.Result) string {
	switch result.Next {
	case audit.Proceed:
		return "proceed with this code as it is"
	case audit.Fix:
		return "fix these and call " + tool + " again"
	case audit.Implement:
		return "implement the phases in order, and call audit_code on each file"
	case audit.Retry:
		return "make the same call again, unchanged; it is not an attempt"
	}
	if result.Status == audit.Rejected {
		return "stop; no attempts are left, so show these issues to the user"
	}
	return "stop and tell the user the reason; nothing was approved, and rewriting will not help"
}
