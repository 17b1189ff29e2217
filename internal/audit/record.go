package audit

import (
	"slices"
	"time"
)

// Task is what attempts are counted under: a name within one project.
type Task struct {
	// Project is the absolute path of the project's root.
	Project string `json:"project"`
	Name    string `json:"task"`
}

// Attempts is how many rejections a task has had, and when it was last heard of.
type Attempts struct {
	Spent  int
	LastAt time.Time
	// Examples is what the attempts have said of the task, in a form that only the examples stage reads.
	Examples string
}

// Record is an audit as it is stored. Every text in it has been masked.
type Record struct {
	Result
	Task
	Timestamp time.Time `json:"timestamp"`
	// Category is the kind of audit: one of the Record constants.
	Category         string  `json:"category"`
	TaskGoal         string  `json:"task_goal"`
	StrictRules      string  `json:"strict_rules"`
	DurationSec      float64 `json:"duration_sec"`
	SubmittedContent string  `json:"submitted_content"`
	AuditorFeedback  string  `json:"auditor_feedback"`
	// Branch is the one that was checked out. Records of format 1 lack it, and the next two.
	Branch string `json:"branch"`
	// Client is the agent or program that asked.
	Client string `json:"client"`
	// Paths are the files that were judged.
	Paths []string `json:"paths,omitempty"`
	// Remember is kept with the task's attempts, as their Examples, and is no part of the record.
	Remember string `json:"-"`
}

// The kinds of audit.
const (
	RecordCode   = "code_audit"
	RecordPlan   = "architecture_plan"
	RecordChange = "change_review"
	RecordEdit   = "denied_edit"
)

// RejectedBy lists the stages whose findings block, each once.
func (r *Record) RejectedBy() (stages []Stage) {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Blocking && !slices.Contains(stages, f.Source) {
			stages = append(stages, f.Source)
		}
	}
	return stages
}
