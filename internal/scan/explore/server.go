package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
)

const (
	claimsPerTurn  = 2
	turnTokens     = 900
	patienceRounds = 3
)

const turnRules = `
You work in turns. Answer with one JSON object: "findings", the faults on the page that you were just shown ` +
	`(often none), then your next step:
- "action": "read" with "target" a file's path and "line" to start at
- "action": "grep" with "target" a regular expression
- "action": "list" with "target" a folder, or "." for all
- "action": "finish", once the entry points and what they call are read`

// step is one use of a tool. It is asked for as JSON under a schema, since many
// small models have no tool calling.
type step struct {
	Action string `json:"action"`
	Target string `json:"target"`
	Line   int    `json:"line"`
}

func (s step) String() string {
	if s.Action == "read" {
		return fmt.Sprintf("read %q from line %d", s.Target, s.Line)
	}
	return fmt.Sprintf("%s %q", s.Action, s.Target)
}

func (s step) run(ctx context.Context, root *workspace.Root) string {
	var page fmt.Stringer
	var err error
	switch s.Action {
	case "read":
		page, err = root.Read(workspace.ReadQuery{Path: s.Target, StartLine: s.Line})
	case "grep":
		page, err = root.Grep(ctx, workspace.GrepQuery{Pattern: s.Target, Limit: 30})
	default:
		page, err = root.List(ctx, workspace.ListQuery{Path: s.Target})
	}
	if err != nil {
		return "That failed: " + err.Error()
	}
	return page.String()
}

func reviewWithServer(ctx context.Context, root *workspace.Root, options Options) (Outcome, error) {
	model, err := options.Model.Loaded(ctx)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Model: model.Name}
	steps := []step{{Action: "list", Target: "."}}
	if len(options.Focus) > 0 {
		steps[0] = step{"read", options.Focus[0], 1}
	}
	page, repeats := steps[0].run(ctx, root), 0
	for outcome.Turns < options.MaxTurns && repeats < patienceRounds {
		options.Progress(outcome.Turns + 1)
		var reply struct {
			Findings []claim `json:"findings"`
			step
		}
		if err := model.Ask(ctx, turn(model, options.Focus, steps, page), &reply); err != nil {
			return outcome, err
		}
		outcome.Turns++
		outcome.add(reply.Findings)
		next := reply.step
		if next.Line = max(next.Line, 1); next.Action != "read" {
			next.Line = 0
		}
		if next.Action == "finish" || slices.Contains(steps, next) {
			// The plan's files are read whether or not the model thinks of them.
			if unread := firstUnread(options.Focus, steps); unread != "" {
				next = step{"read", unread, 1}
			} else if outcome.Finished = next.Action == "finish"; outcome.Finished {
				break
			} else {
				repeats++
				page = strings.Repeat("You have done that already. Take another step, or finish.\n", repeats)
				continue
			}
		}
		steps, page, repeats = append(steps, next), next.run(ctx, root), 0
	}
	return outcome, nil
}

func firstUnread(files []string, steps []step) string {
	for _, file := range files {
		if !slices.ContainsFunc(steps, func(s step) bool { return s.Action == "read" && s.Target == file }) {
			return file
		}
	}
	return ""
}

// turn shows the steps so far and only the latest page, so that a long review
// needs no more context than a short one. A page cut to fit says so.
func turn(model *llm.Model, focus []string, steps []step, page string) llm.Question {
	var user strings.Builder
	user.WriteString(startingPoint(focus) + "Your steps so far:\n")
	for _, s := range steps {
		user.WriteString("- " + report.Shorten(s.String(), 120) + "\n")
	}
	question := llm.Question{
		System:     mission + turnRules,
		User:       user.String() + "\nThe latest page:\n",
		SchemaName: "turn",
		MaxTokens:  turnTokens,
		Schema: schema.Object("findings", claimsSchema(claimsPerTurn),
			"action", schema.OneOf("read", "grep", "list", "finish"),
			"target", schema.OptionalText(200), "line", schema.Integer).
			JSON(),
	}
	const cut = "[The page is cut here. Read on from the next line.]\n"
	kept := fitting(strings.Lines(page), model.Room(question)-llm.Tokens(cut))
	if question.User += strings.Join(kept, ""); len(kept) < strings.Count(page, "\n") {
		question.User += cut
	}
	return question
}
