package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
)

type failure struct {
	Error string `json:"error"`
}

type modelList struct {
	Models []listedModel `json:"models"`
}

type listedModel struct {
	Type      string     `json:"type"`
	Key       string     `json:"key"`
	Instances []instance `json:"loaded_instances"`
}

type instance struct {
	ID     string         `json:"id"`
	Config instanceConfig `json:"config"`
}

type instanceConfig struct {
	Context  int `json:"context_length"`
	Parallel int `json:"parallel"`
}

type message struct {
	Role      string `json:"role"`
	Content   string `json:"content"`
	Reasoning string `json:"reasoning_content,omitempty"`
}

type chatReply struct {
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   usage    `json:"usage"`
}

type choice struct {
	Finish  string  `json:"finish_reason"`
	Message message `json:"message"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
}

func readChat(r *http.Request) (Chat, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Chat{}, err
	}
	var request struct {
		Model     string    `json:"model"`
		Messages  []message `json:"messages"`
		MaxTokens int       `json:"max_tokens"`
		Format    struct {
			JSONSchema struct {
				Name   string          `json:"name"`
				Schema json.RawMessage `json:"schema"`
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return Chat{}, err
	}
	chat := Chat{Model: request.Model, Body: body, Context: r.Context()}
	chat.SchemaName, chat.Schema = request.Format.JSONSchema.Name, request.Format.JSONSchema.Schema
	chat.MaxTokens = request.MaxTokens
	for _, one := range request.Messages {
		if one.Role == "system" {
			chat.System += one.Content
		} else {
			chat.User += one.Content
		}
	}
	return chat, nil
}

func send(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that hung up is expected
}
