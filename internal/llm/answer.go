package llm

import (
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// splitThinking takes a leading <think> block off a reply. Some templates put the
// opening tag in the prompt, so the closing one is enough. A draft inside the
// block is never an answer, so it is returned with its tag, which is not JSON.
func splitThinking(content string) (answer, thoughts string) {
	content = strings.TrimSpace(content)
	if json.Valid([]byte(unfence(content))) {
		return content, "" // any tag is inside a quoted string
	}
	if thoughts, answer, marked := splitChannels(content); marked {
		return answer, thoughts
	}
	if before, after, closed := strings.Cut(content, "</think>"); closed {
		return strings.TrimSpace(after), before + "</think>"
	}
	if strings.HasPrefix(content, "<think>") {
		return "", content
	}
	return content, ""
}

// splitChannels reads gpt-oss's channel marks, where a server has left them in the reply.
func splitChannels(content string) (thoughts, answer string, marked bool) {
	const channel, message = "<|channel|>", "<|message|>"
	last := strings.LastIndex(content, channel)
	if last < 0 || !strings.HasPrefix(content, "<|") {
		return "", "", false
	}
	name, answer, _ := strings.Cut(content[last+len(channel):], message)
	if strings.HasPrefix(name, "analysis") {
		return content, "", true
	}
	for _, end := range []string{"<|return|>", "<|end|>", "<|call|>"} {
		answer = strings.TrimSuffix(answer, end)
	}
	return content[:last], strings.TrimSpace(answer), true
}

// unfence removes the Markdown fence that a model free of a grammar puts around JSON.
func unfence(text string) string {
	if !strings.HasPrefix(text, "```") || !strings.HasSuffix(text, "\n```") {
		return text
	}
	_, inside, _ := strings.Cut(strings.TrimSuffix(text, "```"), "\n")
	return inside
}

func compileSchema(raw json.RawMessage) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		return nil, err
	}
	liftMaxLength(&schema)
	return schema.Resolve(nil)
}

func liftMaxLength(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	schema.MaxLength = nil
	liftMaxLength(schema.Items)
	for _, property := range schema.Properties {
		liftMaxLength(property)
	}
}

func decode(answer string, schema *jsonschema.Resolved, into any) error {
	var value any
	if err := json.Unmarshal([]byte(answer), &value); err != nil {
		return err
	}
	if err := schema.Validate(value); err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer), into)
}
