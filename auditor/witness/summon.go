package witness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/sentinel"
)

// StepCases is the SchemaName of the request for cases, by which a stand-in model knows it.
const StepCases = "cases"

const (
	systemPrompt = "You are a careful programmer. Reply with one block of code and nothing else: " +
		"no comments and no explanation."
	caseCount      = 6
	caseLength     = 100
	solutionTokens = 400
	casesTokens    = 400
)

// testimony is what the model says of a goal, without having seen the code.
type testimony struct {
	Solution string   `json:"solution"`
	Cases    []string `json:"cases"`
}

// summon asks for the two witnesses apart, so that neither can copy the other.
func (h *hearing) summon(ctx context.Context, s subject) (testimony, error) {
	// Both prompts open alike, so a server reads the goal once.
	opening := fmt.Sprintf("Task: %s\n\nThe function, in %s: %s\n\n", s.goal, h.bench.program.Language, s.signature())
	solve := llm.Question{
		System:    systemPrompt,
		User:      opening + "Write the function.",
		MaxTokens: solutionTokens,
		Stop:      []string{"\n```\n"},
	}
	test := llm.Question{
		System: systemPrompt, SchemaName: StepCases, MaxTokens: casesTokens,
		User: opening + fmt.Sprintf("Write %d tests of the function. Use short inputs that the task allows, each of "+
			`another kind, written as literals. Fill in, on one line: {"tests": ["%s(...) == ..."]}`,
			caseCount, s.function.Name),
		Schema: schema.Object("tests", schema.List(0, caseCount, schema.Text(caseLength))).JSON(),
	}
	key := llm.Digest("witnesses", h.model.Identity(), solve.User, test.User)
	said, known, err := llm.Recall[testimony](ctx, h.cache, key)
	if err != nil || known {
		return said, err
	}
	h.sent = true
	var reply struct{ Tests []string }
	if said.Solution, err = h.model.Text(ctx, solve); err == nil {
		err = h.model.Ask(ctx, test, &reply)
	}
	// A witness that rambles is no witness. The reading review finds out whether the model can answer at all.
	if err != nil && !errors.Is(err, llm.ErrCutOff) && !errors.Is(err, llm.ErrTooLong) {
		return testimony{}, err
	}
	said.Cases = reply.Tests
	return said, llm.Memorize(ctx, h.cache, key, said)
}

// casesOf keeps the calls of the function with literals, and a literal value, once each.
func (b *Bench) casesOf(s subject, reading reader.Reading) []reader.Example {
	seen := map[string]bool{}
	return slices.DeleteFunc(reading.Examples, func(e reader.Example) bool {
		spelled := b.program.Spell(e.Call)
		repeated := seen[spelled]
		seen[spelled] = true
		return repeated || e.Expects != reader.Returns || e.Function != s.function.Name || !b.isPlain(e.Call)
	})
}

// solutionOf makes the model's solution a program of its own, which sees none of
// the project. It returns nil for one that the sentinel would not let run.
func (b *Bench) solutionOf(ctx context.Context, s subject, reply string) *call.Program {
	if _, fenced, found := strings.Cut(reply, "```"); found {
		_, fenced, _ = strings.Cut(fenced, "\n")
		reply, _, _ = strings.Cut(fenced, "```")
	}
	alone := &project.Project{Settings: b.change.Settings}
	file := alone.FileOf("", b.completed(reply))
	file.Form = project.Form{Submitted: true, Mode: audit.ModeCode, Label: b.program.Language}
	program := call.ProgramOf(alone.Disk(ctx), file)
	if program == nil || program.Function(s.function.Name) == nil ||
		len(sentinel.Check(program.Syntax, sentinel.Options{})) > 0 {
		return nil
	}
	return program
}

// completed adds what a model leaves out as understood.
func (b *Bench) completed(solution string) string {
	switch b.program.Language {
	case audit.Go:
		if !strings.Contains(solution, "package ") {
			return "package main\n\n" + solution
		}
	case audit.Python:
		return b.completedPython(solution)
	}
	return solution
}

// completedPython leaves annotations unevaluated, and lends the solution the code's own imports.
func (b *Bench) completedPython(solution string) string {
	var out strings.Builder
	out.WriteString("from __future__ import annotations\n")
	for _, imported := range b.program.Syntax.Imports() {
		if text := imported.Statement.Text(); imported.Module != "__future__" && !strings.Contains(text, "\n") {
			fmt.Fprintf(&out, "try:\n    %s\nexcept ImportError:\n    pass\n", text)
		}
	}
	for line := range strings.Lines(solution) {
		if !strings.HasPrefix(line, "from typing import ") && !strings.HasPrefix(line, "from __future__ ") &&
			!strings.HasPrefix(line, "assert ") {
			out.WriteString(line)
		}
	}
	return out.String()
}
