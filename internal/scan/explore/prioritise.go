package explore

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

const (
	mostCandidates = 150
	mostFocus      = 6
)

// Prioritise asks which files a security review should read first. Of a long
// list, the model sees those nearest to the root.
func Prioritise(ctx context.Context, client *llm.Client, survey string, files []string) ([]string, error) {
	model, err := client.Loaded(ctx)
	if err != nil {
		return nil, err
	}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b string) int {
		return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/"))
	})
	question := llm.Question{
		System: `You plan a security review. Choose the files most likely to handle untrusted input, ` +
			`authentication, queries or commands. ` +
			`Answer with one JSON object whose "files" lists their paths, most important first.`,
		User:       survey + "\n\nFiles:\n",
		SchemaName: "focus",
		MaxTokens:  500,
	}
	files = fitting(slices.Values(files[:min(len(files), mostCandidates)]), model.Room(question)-mostCandidates)
	if len(files) == 0 {
		return nil, llm.ErrTooLong
	}
	question.User += strings.Join(files, "\n")
	question.Schema = schema.Object("files", schema.List(1, mostFocus, schema.OneOf(files...))).JSON()
	var reply struct{ Files []string }
	if err := model.Ask(ctx, question, &reply); err != nil {
		return nil, err
	}
	var focus []string
	for _, file := range reply.Files {
		if !slices.Contains(focus, file) {
			focus = append(focus, file)
		}
	}
	return focus, nil
}

// fitting returns the first texts, as many as take no more than room tokens.
func fitting(texts iter.Seq[string], room int) (kept []string) {
	for text := range texts {
		if room -= llm.Tokens(text); room < 0 {
			break
		}
		kept = append(kept, text)
	}
	return kept
}
