package main

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

const (
	rightDouble = "def double(number: int) -> int:\n    return number * 2\n"
	wrongDouble = "def double(number: int) -> int:\n    return number + 2\n"
)

func sandboxWithModel(t *testing.T, url string) *sandbox {
	box := newSandbox(t)
	box.env = append(box.env, "AUDITGATE_MODEL=", "AUDITGATE_MODEL_URL="+url)
	return box
}

// reviewedTwice audits the code in two processes, and checks that the second repeats the first from the cache.
func reviewedTwice(t *testing.T, box *sandbox, code string) audit.Result {
	t.Helper()
	box.write(t, "double.py", code)
	var results [2]audit.Result
	for i := range results {
		command := box.command(t.Context(), "audit", "double.py",
			"--goal", "Return twice the number.", "--format", "json")
		output, exit := command.Output()
		if err := json.Unmarshal(output, &results[i]); err != nil {
			t.Fatal(exit, err)
		}
		if !slices.Contains(results[i].CheckedBy, audit.StageReview) || results[i].Model == "" ||
			results[i].Cached != (i == 1) {
			t.Fatalf("audit %d: %s", i+1, output)
		}
	}
	if results[0].Status != results[1].Status || !reflect.DeepEqual(results[0].Findings, results[1].Findings) {
		t.Fatalf("the same input got two answers: %+v", results)
	}
	return results[0]
}

func TestAReviewRejectsAndThenApprovesTheFix(t *testing.T) {
	box := sandboxWithModel(t, llmtest.New(t, reviewtest.Faulty("number + 2")).URL)
	wrong, right := reviewedTwice(t, box, wrongDouble), reviewedTwice(t, box, rightDouble)
	if wrong.Status != audit.Rejected || wrong.Findings[0].Line != 2 || right.Status != audit.Approved {
		t.Fatalf("%+v\n%+v", wrong, right)
	}
}

// It asserts that a real model finishes, and not what it finds: one small enough for CI is often wrong.
func TestRealModel(t *testing.T) {
	url := os.Getenv("AUDITGATE_TEST_MODEL_URL")
	if url == "" {
		t.Skip("skipped: start scripts/dev-model and set AUDITGATE_TEST_MODEL_URL to its address")
	}
	box := sandboxWithModel(t, url)
	for _, code := range []string{rightDouble, wrongDouble} {
		result := reviewedTwice(t, box, code)
		t.Logf("%s on\n%s%+v", result.Status, code, result.Findings)
	}
	box.write(t, "spec.md",
		"We need a service that stores short notes for a team, and lets each member search them by word.\n")
	output, exit := box.command(t.Context(), "audit", "spec.md", "--format", "json").Output()
	var planned audit.Result
	err := json.Unmarshal(output, &planned)
	if err != nil || planned.Status != audit.Planning || len(planned.Plan.Phases) == 0 {
		t.Fatalf("the specification: %v: %s", exit, output)
	}
}
