package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// completion is one reply, with the thinking set apart.
type completion struct {
	answer, thoughts string
	finish           string
}

// complete makes one chat request.
func (m *Model) complete(ctx context.Context, q Question, thinkingOff bool) (completion, error) {
	q = m.suited(q)
	wire := &chatWire{model: m, timeout: cmp.Or(m.at.client.options.Timeout, patience(q))}
	config := openai.DefaultConfig("")
	config.BaseURL, config.HTTPClient = m.at.String()+"/v1", wire
	response, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, chatRequest(q, thinkingOff))
	if wire.fault != nil {
		return completion{}, wire.fault
	}
	if err != nil || len(response.Choices) == 0 {
		return completion{}, fmt.Errorf(
			"%w: %s sent %q in place of a chat completion\ncheck AUDITGATE_MODEL_URL, and the server's log",
			ErrNonsense,
			m.at,
			m.at.excerpt(string(wire.reply)),
		)
	}
	usage := response.Usage
	m.at.client.spend(usage.PromptTokens, usage.CompletionTokens)
	// LM Studio lets whichever model is loaded answer to a name that it no longer knows.
	if by := response.Model; m.Server == LMStudio && by != "" && by != m.Name && by != m.offer.alias &&
		by != m.offer.variant {
		return completion{}, m.swapped()
	}
	if m.promptWasCut(q, usage.PromptTokens, usage.CompletionTokens, m.offer.context) {
		return completion{}, fmt.Errorf("%w: %s dropped part of it and read %d tokens\n%s",
			ErrTooLong, m.Server, usage.PromptTokens, largerContext)
	}
	choice := response.Choices[0]
	answer, inline := splitThinking(choice.Message.Content)
	thoughts := cmp.Or(inline, choice.Message.ReasoningContent, wire.reasoning())
	return completion{answer: answer, thoughts: strings.TrimSpace(thoughts), finish: string(choice.FinishReason)}, nil
}

// suited moves the schema into the prompt for gpt-oss on LM Studio, whose grammar
// forbids the model's channel marks and so garbles the reply. It is validated all the same.
func (m *Model) suited(q Question) Question {
	if q.Schema != nil && m.Server == LMStudio && strings.Contains(strings.ToLower(m.Identity()), "gpt-oss") {
		q.User, q.Schema = q.User+"\nAnswer with JSON alone, in this schema: "+string(q.Schema), nil
	}
	return q
}

// patience is long enough for a CPU that reads ten tokens a second and writes two.
func patience(q Question) time.Duration {
	return 2*time.Minute + time.Duration(q.promptTokens()/10+q.replyTokens()/2)*time.Second
}

var controlToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(<[|｜])([\w▁]+[|｜]>)|(<)((?:start|end)_of_turn>)|(\[)(/INST\])`)
})

// defuse breaks up a chat template's own marks. Servers read them in a message too,
// so code that holds <|im_end|> could end the user's turn and write the model's.
func defuse(text string) string { return controlToken().ReplaceAllString(text, "$1$3$5 $2$4$6") }

func chatRequest(q Question, thinkingOff bool) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{MaxTokens: q.replyTokens(), Seed: new(1), Stop: q.Stop}
	if q.System != "" {
		request.Messages = append(
			request.Messages,
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: q.System},
		)
	}
	request.Messages = append(
		request.Messages,
		openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: defuse(q.User)},
	)
	if q.Schema != nil {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
				Name:   cmp.Or(q.SchemaName, "answer"),
				Schema: q.Schema,
				Strict: true,
			},
		}
	}
	if thinkingOff {
		// Each server heeds one of the two.
		request.ReasoningEffort = openai.ReasoningEffortNone
		request.ChatTemplateKwargs = map[string]any{"enable_thinking": false}
	}
	return request
}

// chatWire carries one go-openai request, and makes up for what that library
// leaves out: it drops a temperature of 0, refuses some model names, misses an
// error sent with status 200, and loses the field that holds Ollama's thinking.
type chatWire struct {
	model   *Model
	timeout time.Duration
	reply   []byte
	fault   error
}

// Do implements openai.HTTPDoer.
func (w *chatWire) Do(request *http.Request) (*http.Response, error) {
	if w.fault = w.carry(request); w.fault != nil {
		return nil, w.fault
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(w.reply))}, nil
}

func (w *chatWire) carry(request *http.Request) error {
	var fields map[string]json.RawMessage // raw, so that the schema's keys keep their order
	if err := json.NewDecoder(request.Body).Decode(&fields); err != nil {
		return err
	}
	name, err := json.Marshal(w.model.Name)
	if err != nil {
		return err
	}
	fields["model"], fields["temperature"] = name, json.RawMessage("0")
	if w.model.Server == LMStudio { // its default of 1.1 works against quoting code
		fields["repeat_penalty"] = json.RawMessage("1")
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	status, reply, err := w.model.at.exchange(request.Context(), w.timeout, "/v1/chat/completions", body)
	if err != nil {
		return err
	}
	w.reply = reply
	return w.model.at.refusal(status, reply)
}

func (w *chatWire) reasoning() string {
	var reply struct {
		Choices []struct {
			Message struct {
				Reasoning string `json:"reasoning"`
			} `json:"message"`
		} `json:"choices"`
	}
	if json.Unmarshal(w.reply, &reply) != nil || len(reply.Choices) == 0 {
		return ""
	}
	return reply.Choices[0].Message.Reasoning
}
