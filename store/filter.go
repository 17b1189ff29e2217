package store

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/audit"
)

// Filter selects audits. A field left at its zero value selects all.
type Filter struct {
	Project string
	Status  audit.Status
	Task    string
	// Path selects that file, or everything in that folder.
	Path     string
	Language audit.Language
	// Model is a model's name, or "none" for the verdicts reached without one.
	Model          string
	Branch, Client string
	// Category is one of the kinds of audit.
	Category string
	// Rule selects the audits in which it fired, and Stage those that it rejected.
	Rule  string
	Stage audit.Stage
	// Since is included and Until is not.
	Since, Until time.Time
	Limit        int
}

// clauses returns the filter as SQL from WHERE to LIMIT, newest first, with its arguments.
func (f Filter) clauses() (string, []any) {
	conditions, args := []string{"true"}, []any(nil)
	add := func(applies bool, condition string, values ...any) {
		if applies {
			conditions, args = append(conditions, condition), append(args, values...)
		}
	}
	add(f.Project != "", "project = ?", f.Project)
	add(f.Status != "", "status = ?", string(f.Status))
	add(f.Task != "", "task = ?", taskKey(f.Task))
	path := strings.TrimSuffix(f.Path, "/")
	add(f.Path != "", "(path = ? OR path >= ? AND path < ? OR instr(other_paths, ?) OR instr(other_paths, ?))",
		path, path+"/", path+"0", "\n"+path+"\n", "\n"+path+"/") // "0" follows "/"
	add(f.Branch != "", "branch = ?", f.Branch)
	add(f.Client != "", "client = ? COLLATE NOCASE", f.Client)
	add(f.Category != "", "category = ?", f.Category)
	add(f.Rule != "", "instr(',' || lower(rules) || ',', lower(?))", ","+f.Rule+",")
	add(f.Stage != "", "instr(rejected_by, ?)", "\n"+string(f.Stage)+"\n")
	add(f.Language != "", "language = ?", string(f.Language))
	add(f.Model != "" && f.Model != "none", "model = ?", f.Model)
	add(f.Model == "none", "model = ''")
	add(!f.Since.IsZero(), "at >= ?", f.Since.UnixMicro())
	add(!f.Until.IsZero(), "at < ?", f.Until.UnixMicro())
	limit := f.Limit
	if limit <= 0 {
		limit = -1
	}
	return " WHERE " + strings.Join(conditions, " AND ") + " ORDER BY at DESC, id DESC LIMIT ?", append(args, limit)
}

// taskKey cuts a task's name, which can be a goal of any length, to a size fit for an index.
func taskKey(name string) string {
	end := 256
	if len(name) <= end {
		return name
	}
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end]
}
