package architect

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

const soundPlan = `{"summary": "Two parts.",
"components": [{"name": "API", "responsibility": "serves"}, {"name": "Store", "responsibility": "keeps"},
	{"name": "api", "responsibility": "again"}],
"links": [{"from": "api", "to": "Store", "carries": "rows"}],
"directories": [{"path": "src/api", "purpose": "handlers"}],
"concurrency_risks": [{"risk": "lost counts", "mitigation": "atomic adds"}],
"failure_risks": [{"risk": "a node dies", "mitigation": "two replicas"}],
"phases": [{"name": "serve", "depends_on": ["keep"], "acceptance": ["GET works"]},
	{"name": "keep", "depends_on": [], "acceptance": ["rows last"]}]}`

const repaired = `{"links": [{"from": "API", "to": "Store", "carries": "rows"}],
"phases": [{"name": "keep", "acceptance": ["rows last"]}, {"name": "serve", "acceptance": ["GET works"]}]}`

var wanted = &audit.Plan{
	Summary:     "Two parts.",
	Components:  []audit.Component{{Name: "API", Responsibility: "serves"}, {Name: "Store", Responsibility: "keeps"}},
	Links:       []audit.Link{{From: "API", To: "Store", Carries: "rows"}},
	Directories: []audit.Directory{{Path: "src/api", Purpose: "handlers"}},
	Risks: []audit.Risk{
		{Kind: "concurrency", Risk: "lost counts", Mitigation: "atomic adds"},
		{Kind: "failure", Risk: "a node dies", Mitigation: "two replicas"},
	},
	Phases: []audit.Phase{
		{Name: "keep", DependsOn: []string{}, Acceptance: []string{"rows last"}},
		{Name: "serve", DependsOn: []string{"keep"}, Acceptance: []string{"GET works"}},
	},
}

func planWith(t *testing.T, first, second string) (*audit.Plan, []llmtest.Chat, error) {
	t.Helper()
	server := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		if strings.Contains(chat.User, "these faults") {
			return llmtest.Reply{Content: second}
		}
		return llmtest.Reply{Content: first}
	})
	plan, err := Plan(
		t.Context(),
		server.Model(t),
		Request{Specification: "Shorten URLs.", Rules: []string{"No queues."}},
	)
	return plan, server.Chats(), err
}

func TestASoundPlanIsTidiedAndAskedForOnce(t *testing.T) {
	plan, chats, err := planWith(t, soundPlan, "")
	if diff := cmp.Diff(wanted, plan); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if len(chats) != 1 || !strings.Contains(chats[0].User, "No queues.") {
		t.Errorf("chats = %+v, want one that holds the rule", chats)
	}
}

var faultyPlan = strings.NewReplacer(`"to": "Store"`, `"to": "Cache"`, `"depends_on": []`, `"depends_on": ["serve"]`).
	Replace(soundPlan)

func TestFaultsAreNamedAndAskedAboutOnceMore(t *testing.T) {
	plan, chats, err := planWith(t, faultyPlan, repaired)
	if diff := cmp.Diff(wanted, plan); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if again := chats[1].User; !strings.Contains(again, `"Cache", which is no component`) ||
		!strings.Contains(again, "in a cycle") {
		t.Errorf("the faults are not named in %q", again)
	}
}

func TestAPlanThatStaysFaultyIsAnError(t *testing.T) {
	if plan, _, err := planWith(t, faultyPlan, strings.Replace(repaired, "Store", "Cache", 1)); err == nil {
		t.Errorf("got %+v", plan)
	}
}
