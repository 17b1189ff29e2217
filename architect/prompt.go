package architect

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

const systemPrompt = `You are a software architect. Plan the smallest system that meets the specification.
Answer with one JSON object, in short plain sentences:
- summary: the design in one or two sentences.
- components: each with a short name and its one responsibility.
- links: who calls whom. "from" and "to" are component names; "carries" is what passes between them.
- directories: the source tree, each a relative path with its purpose.
- concurrency_risks: what can go wrong when things happen at once, each with a mitigation.
- failure_risks: what can fail or be lost, each with a mitigation.
- phases: the steps to build it, in order. "depends_on" names earlier phases; ` +
	`"acceptance" lists tests that show the phase is done.`

func (r Request) prompt() string {
	var out strings.Builder
	if r.Goal != "" {
		out.WriteString("Goal: " + r.Goal + "\n\n")
	}
	if len(r.Rules) > 0 {
		out.WriteString("The design must keep these rules:\n- " + strings.Join(r.Rules, "\n- ") + "\n\n")
	}
	return out.String() + "Specification:\n" + r.Specification
}

func (f faults) prompt(plan *audit.Plan) string {
	var out strings.Builder
	out.WriteString("\n\nYour plan has these components:\n")
	for _, c := range plan.Components {
		out.WriteString("- " + c.Name + ": " + c.Responsibility + "\n")
	}
	out.WriteString(
		"It has these faults:\n- " + strings.Join(f.all(), "\n- ") + "\nAnswer again with only these keys:\n",
	)
	if f.links != nil {
		out.WriteString("- links, between the components above.\n")
	}
	if f.phases != nil {
		out.WriteString("- phases, in the order to build them, each with only its name and acceptance.\n")
	}
	return out.String()
}
