package datasets

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// row has the fields of every shape; each shape sets its own.
type row struct {
	Messages   []message `json:"messages,omitempty"`
	Prompt     []message `json:"prompt,omitempty"`
	Completion []message `json:"completion,omitempty"`
	Chosen     []message `json:"chosen,omitempty"`
	Rejected   []message `json:"rejected,omitempty"`
	Label      *bool     `json:"label,omitempty"`
	// BackedBy names the stages that passed approved code, or that rejected the code of a row with no approval.
	BackedBy []audit.Stage `json:"backed_by,omitempty"`
	// RejectedBy is for the other half of a pair.
	RejectedBy []audit.Stage `json:"rejected_by,omitempty"`
	Proof      *proof        `json:"proof,omitempty"`
}

// proof is what running rejected code showed. It has every field in every row, empty if nothing was run, since a
// loader takes a file's columns from its first rows.
type proof struct {
	Input    string `json:"input"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

func proofOf(r *audit.Record) *proof {
	for _, f := range r.Findings {
		if f.Blocking && f.Proof != nil {
			return &proof{f.Proof.Input, f.Proof.Expected, f.Proof.Actual}
		}
	}
	return &proof{}
}

func backingOf(r *audit.Record) []audit.Stage {
	if r.Status == audit.Approved {
		return r.CheckedBy
	}
	return r.RejectedBy()
}

func isBackedByAny(r *audit.Record, stages ...audit.Stage) bool {
	return slices.ContainsFunc(r.CheckedBy, func(stage audit.Stage) bool { return slices.Contains(stages, stage) })
}

func user(text string) []message      { return []message{{"user", plainText(text)}} }
func assistant(text string) []message { return []message{{"assistant", plainText(text)}} }

// plainText takes out the marks of the editor that saved a text.
func plainText(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n")
}

// length is the characters in the longest sequence that a trainer makes of the row.
func (r row) length() int {
	answer := 0
	for _, m := range slices.Concat(r.Completion, r.Chosen, r.Rejected) {
		answer = max(answer, utf8.RuneCountInString(m.Content))
	}
	return utf8.RuneCountInString(r.Prompt[0].Content) + answer
}

// codePrompt is all that the code was judged against.
func codePrompt(r *audit.Record) string {
	var parts []string
	labelled := [][2]string{{"", r.TaskGoal}, {"Language: ", string(r.Language)}, {"Rules:\n", r.StrictRules}}
	for _, part := range labelled {
		if text := strings.TrimSpace(part[1]); text != "" {
			parts = append(parts, part[0]+text)
		}
	}
	return strings.Join(parts, "\n\n")
}

func codeRow(r *audit.Record) row {
	return row{Prompt: user(codePrompt(r)), Completion: assistant(r.SubmittedContent), BackedBy: backingOf(r)}
}

func pairRow(approved, rejected *audit.Record) row {
	return row{
		Prompt:     user(codePrompt(approved)),
		Chosen:     assistant(approved.SubmittedContent),
		Rejected:   assistant(rejected.SubmittedContent),
		BackedBy:   backingOf(approved),
		RejectedBy: backingOf(rejected),
		Proof:      proofOf(rejected),
	}
}

// reviewAnswer puts the quote before the claim and the findings before the
// verdict, the order in which a model should arrive at them.
type reviewAnswer struct {
	Findings []reviewFinding `json:"findings"`
	Status   audit.Status    `json:"status"`
}

type reviewFinding struct {
	Line     int            `json:"line"`
	Evidence string         `json:"evidence"`
	Category audit.Category `json:"category"`
	Message  string         `json:"message"`
	Fix      string         `json:"fix"`
	Severity audit.Severity `json:"severity"`
	Blocking bool           `json:"blocking"`
}

func reviewRow(r *audit.Record) row {
	var prompt strings.Builder
	prompt.WriteString(
		"Review this code. Answer in JSON with your findings, each quoting its line, and then the status.\n\n",
	)
	if hasGoal(r) {
		prompt.WriteString("Goal: ")
	}
	prompt.WriteString(codePrompt(r) + "\n\nCode:\n")
	number := 0
	for line := range strings.Lines(plainText(r.SubmittedContent)) {
		number++
		fmt.Fprintf(&prompt, "%d| %s", number, line)
	}
	answer := reviewAnswer{Findings: []reviewFinding{}, Status: r.Status}
	for _, f := range r.Findings {
		answer.Findings = append(
			answer.Findings,
			reviewFinding{f.Line, f.Evidence, f.Category, f.Message, f.Fix, f.Severity, f.Blocking},
		)
	}
	var text strings.Builder
	_ = report.JSON(&text, answer) // strings and numbers into memory cannot fail
	return row{
		Prompt: user(prompt.String()), Completion: assistant(strings.TrimSpace(text.String())), BackedBy: backingOf(r),
	}
}
