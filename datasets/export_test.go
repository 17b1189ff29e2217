package datasets

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// history saves audits written as "status task path goal code", oldest first. _ is an empty field.
func history(t *testing.T, audits ...string) *store.Store {
	records, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { records.Close() })
	statuses := map[string]audit.Status{
		"+": audit.Approved,
		"-": audit.Rejected,
		"?": audit.Incomplete,
		"p": audit.Planning,
	}
	for n, line := range audits {
		field := strings.Split(strings.ReplaceAll(line, "_", ""), " ")
		record := audit.Record{
			Result: audit.Result{ID: fmt.Sprint(n), Status: statuses[field[0]], Path: field[2]},
			Task:   audit.Task{Name: field[1]},
			Timestamp: time.Unix(
				int64(n),
				0,
			),
			Category:         audit.RecordCode,
			TaskGoal:         field[3],
			SubmittedContent: field[4],
		}
		if record.Status == audit.Planning {
			record.Category = audit.RecordPlan
		}
		must(t, records.Save(t.Context(), record))
	}
	return records
}

// brief gives each row as its texts and label, joined by spaces.
func brief(t *testing.T, jsonl string) []string {
	var rows []string
	for line := range strings.Lines(jsonl) {
		var r row
		must(t, json.Unmarshal([]byte(line), &r))
		var parts []string
		for _, messages := range [][]message{r.Prompt, r.Completion, r.Chosen, r.Rejected} {
			for _, m := range messages {
				parts = append(parts, m.Content)
			}
		}
		if r.Label != nil {
			parts = append(parts, fmt.Sprint(*r.Label))
		}
		rows = append(rows, strings.Join(parts, " "))
	}
	return rows
}

func TestWhichAuditsBecomeRows(t *testing.T) {
	for name, c := range map[string]struct {
		format  Format
		audits  []string
		rows    []string
		skipped map[Reason]int
	}{
		"only approved code with a goal": {SFT,
			[]string{"+ t a g good", "- t a g bad", "? t a g unsure", "p t a g spec", "+ t a _ aimless"},
			[]string{"g good"}, map[Reason]int{NotApproved: 1, Unfinished: 1, NotCode: 1, NoGoal: 1}},
		"line ends make no new example": {SFT,
			[]string{"+ t a g x\ny", "+ u b g \uFEFFx\r\ny\r\n", "+ t a h x\ny"},
			[]string{"h x\ny", "g x\ny\n"}, map[Reason]int{Duplicate: 1}},
		"the latest verdict counts": {KTO,
			[]string{"+ t a g x", "- t a g x", "+ t a g y"},
			[]string{"g y true", "g x false"}, map[Reason]int{Overruled: 1}},
		"each rejection meets the next approval": {DPO,
			[]string{"- t a g bad1", "- t a g bad1", "? t a g x", "- t a g bad2", "+ t a g good1", "- t a g bad3",
				"+ t a g good2", "- t a g bad4"},
			[]string{"g good2 bad3", "g good1 bad2", "g good1 bad1"},
			map[Reason]int{Duplicate: 1, Unfinished: 1, NotFixed: 1}},
		"no pair across tasks, files or goals": {DPO,
			[]string{"- u a g bad1", "- t b g bad2", "- t a h bad3", "+ t a g good"},
			nil, map[Reason]int{NotFixed: 2, OtherGoal: 1}},
		"a goal stated once serves the pair": {DPO,
			[]string{"- _ a g bad1", "+ _ a _ good1", "- t b _ bad2", "+ t b h good2", "- u c _ bad3", "+ u c _ good3"},
			[]string{"h good2 bad2", "g good1 bad1"}, map[Reason]int{NoGoal: 1}},
		"an exception is no fix": {DPO,
			[]string{"- t a g same", "+ t a g same"}, nil, map[Reason]int{Overruled: 1}},
		"an approval that was overruled is not chosen": {DPO,
			[]string{"- t a g bad", "+ t a g subtle", "- t a g subtle"}, nil,
			map[Reason]int{Overruled: 1, NotFixed: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			summary, err := Export(t.Context(), history(t, c.audits...), Options{Format: c.format}, &out, io.Discard)
			must(t, err)
			if diff := cmp.Diff(c.rows, brief(t, out.String())); diff != "" {
				t.Error(diff)
			}
			if summary.Rows != len(c.rows) || !maps.Equal(summary.Skipped, c.skipped) {
				t.Errorf("summary: %+v", summary)
			}
		})
	}
}

func TestSplitKeepsATaskTogether(t *testing.T) {
	var audits []string
	for n := range 200 {
		audits = append(audits, fmt.Sprintf("+ task%d file%d task%d code%d", n/2, n, n/2, n))
	}
	var train, validation strings.Builder
	summary, err := Export(
		t.Context(),
		history(t, audits...),
		Options{Format: SFT, Validation: 0.25},
		&train,
		&validation,
	)
	must(t, err)
	held := brief(t, validation.String())
	if len(held) != summary.Validation || len(held) < 30 || len(held) > 70 ||
		len(held)+len(brief(t, train.String())) != 200 {
		t.Errorf("%d rows held out: %+v", len(held), summary)
	}
	for _, row := range held {
		if task := strings.Fields(row)[0]; strings.Contains(train.String(), `"`+task+`"`) {
			t.Errorf("%s is on both sides", task)
		}
	}
}

func TestFailedExportKeepsTheEarlierFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "data.jsonl")
	must(t, os.WriteFile(path, []byte("earlier"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ExportFile(ctx, history(t, "+ t a g x"), Options{Format: SFT, Validation: 0.5}, path); err == nil {
		t.Error("an interrupted export passed")
	}
	content, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); string(content) != "earlier" || len(entries) != 1 {
		t.Errorf("the folder holds %v, and the file %q", entries, content)
	}
}

func TestRowsAreSelectedByWhatBacksThem(t *testing.T) {
	records := history(t)
	ran := audit.Finding{
		Blocking: true,
		Source:   audit.StageRun,
		Proof:    &audit.Proof{Input: "f(1)", Expected: "2", Actual: "3"},
	}
	for n, r := range []audit.Record{
		{SubmittedContent: "unsafe",
			Result: audit.Result{Findings: []audit.Finding{{Blocking: true, Source: audit.StageRules}}}},
		{SubmittedContent: "wrong", Result: audit.Result{Findings: []audit.Finding{ran}}},
		{SubmittedContent: "good", Result: audit.Result{CheckedBy: []audit.Stage{audit.StageRun}}},
		{SubmittedContent: "good", Result: audit.Result{CheckedBy: []audit.Stage{audit.StageRules}}},
	} {
		r.Status = audit.Decide(audit.ModeCode, audit.Report{Findings: r.Findings}).Status
		r.ID, r.Timestamp, r.Category, r.TaskGoal = fmt.Sprint(n), time.Unix(int64(n), 0), audit.RecordCode, "g"
		must(t, records.Save(t.Context(), r))
	}
	for format, want := range map[Format]string{
		SFT: `"good"}],"backed_by":["run"]}`,
		DPO: `"wrong"}],"backed_by":["run"],"rejected_by":["run"],"proof":{"input":"f(1)","expected":"2",` +
			`"actual":"3"}}`,
	} {
		var out strings.Builder
		options := Options{Format: format, BackedBy: []audit.Stage{audit.StageRun}, Proved: format == DPO}
		summary, err := Export(t.Context(), records, options, &out, io.Discard)
		if must(t, err); summary.Rows != 1 || !strings.HasSuffix(out.String(), want+"\n") {
			t.Errorf("%s gives %s", format, out.String())
		}
	}
}
