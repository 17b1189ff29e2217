package watcher

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/store"
)

func TestEmbedHoldsNoSubmittedCode(t *testing.T) {
	const code = "privatemarker(x)"
	record := audit.Record{
		Result: audit.Result{
			ID:          "the-id",
			Status:      audit.Rejected,
			Reason:      code,
			CheckedBy:   []audit.Stage{audit.StageRules, audit.StageTests},
			NotChecked:  []string{code},
			Attempt:     2,
			MaxAttempts: 5,
			Path:        "app.py",
			DurationMS:  1500,
			Plan:        &audit.Plan{Summary: code},
			Findings: []audit.Finding{
				{Rule: "hint", Severity: audit.High, Line: 1},
				{
					Rule:     "process",
					Severity: audit.Low,
					Blocking: true,
					Line:     3,
					Message:  code,
					Fix:      code,
					Evidence: code,
					Program:  code,
				},
			},
		},
		Task:     audit.Task{Project: "/home/someone/shop", Name: code},
		TaskGoal: code + "\n", StrictRules: code, SubmittedContent: code, AuditorFeedback: code,
	}
	posted, err := json.Marshal(fullEmbed(&record))
	must(t, err)
	for _, want := range []string{"the-id", "REJECTED", "2 of 5", "rules, tests", "1 item", "app.py", "shop", "1.5 s",
		`"goal `, `"**process** low, blocking, line 3\n**hint**`} {
		if !strings.Contains(string(posted), want) {
			t.Errorf("%s lacks %s", posted, want)
		}
	}
	if strings.Contains(string(posted), "privatemarker") || strings.Contains(string(posted), "someone") {
		t.Errorf("%s gives too much away", posted)
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"src/my-app.py":        "src/my-app.py",
		"@everyone <@&1>":      "@\u200beveryone \\<@\u200b&1\\>",
		"[a](https://b.test)":  `\[a\](https\://b.test)`,
		"**a** `b` ||c|| \\_d": "\\*\\*a\\*\\* \\`b\\` \\|\\|c\\|\\| \\\\\\_d",
		"- a\n# b":             `\- a \# b`,
		"12. a":                `12\. a`,
		"1.5 s":                "1.5 s",
	} {
		if got := plain(text, 80); got != want {
			t.Errorf("plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAnyMessageIsWithinDiscordsLimits(t *testing.T) {
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(
			rapid.StringOfN(rapid.RuneFrom([]rune("a *@\\\n\x1b\u202e😀")), 0, 3, -1).Draw(t, "text"),
			rapid.IntRange(0, 3000).Draw(t, "times"),
		)
		finding := audit.Finding{
			Rule:     text,
			Severity: audit.Severity(text),
			Path:     text + "2",
			Line:     1 << 30,
			Blocking: true,
		}
		entry := store.Entry{Record: audit.Record{
			Result: audit.Result{
				Path:     text,
				Model:    text,
				Findings: slices.Repeat([]audit.Finding{finding}, rapid.IntRange(0, 20).Draw(t, "findings")),
			},
			Task: audit.Task{Project: text, Name: text + "1"}, Branch: text, Client: text,
		}}
		total := 0
		for _, embed := range fillMessage(slices.Repeat([]store.Entry{entry}, maxEmbeds)) {
			total += textLength(embed)
			if units(embed.Description) > 4096 {
				t.Fatalf("the description has %d units", units(embed.Description))
			}
			for _, field := range embed.Fields {
				if strings.TrimSpace(field.Value) == "" || units(field.Value) > 1024 {
					t.Fatalf("a field is %q", field.Value)
				}
			}
		}
		if total == 0 || total > maxMessageText {
			t.Fatalf("the message has %d units", total)
		}
	})
}
