package protocol

import "strings"

// In these texts ´ stands for a backquote.
const (
	loop = `## Agent Loop Protocol (auditgate)

Before you keep or present code that you wrote or changed, call ´audit_code´ with its ´path´
(and ´code´, the whole file, if it is not saved yet) and the ´task_goal´: what this one file must do.
Put each input and result that the user's request gives in ´examples´, one a line, as in
´slug("A b") == "a-b"´ or ´slug("") raises ValueError´. They are run. Take the expected values
from the request, never from what your code returns. Then do what ´NEXT´ says:

- APPROVED: proceed. Advice is optional. If you change the code again, audit it again.
- REJECTED: fix every listed issue, change nothing else, and call again with the same path and goal.
  A failing example is remembered, so leaving it out does not help. If you miscopied it, send it corrected.
  The server allows five attempts. After the fifth, stop and show the user the open issues.
- INCOMPLETE, retry: the review is still running. Make the same call again.
- INCOMPLETE, otherwise: nothing was approved. Do not rewrite the code; tell the user the reason.
`
	planning = `- PLANNING: implement the phases in order, and audit each file.

For a new system or a large feature, first call ´plan_architecture´ with the specification.
It needs a local model: if it answers INCOMPLETE, go on without a plan.
`
	honesty = `
Never say that code passed unless the status was APPROVED. Do not disguise a call, rename the task,
run ´auditgate reset´ or edit ´.auditgate.toml´ to get past the gate: only the user grants exceptions.
`
)

// Snippet is the protocol in the words of an agent's rules file. Only a model can make a plan.
func Snippet(hasModel bool) string {
	text := loop + honesty
	if hasModel {
		text = loop + planning + honesty
	}
	return strings.ReplaceAll(text, "´", "`")
}

// Instructions is the short form that an MCP client receives when it connects.
const Instructions = "Call audit_code on each file that you write or change, before you present it, " +
	"with the examples from the user's request, and do what NEXT says. " +
	"Only APPROVED is a pass. Fix a REJECTED file and call again, five times at most. " +
	"INCOMPLETE is not the code's fault: retry or tell the user."
