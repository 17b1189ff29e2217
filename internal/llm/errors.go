package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// The faults that a caller may want to tell apart.
var (
	ErrNoServer = errors.New("no model server")
	ErrNoModel  = errors.New("no usable model")
	ErrSwapped  = errors.New("the loaded model changed")
	ErrTooLong  = errors.New("the prompt does not fit the model's context window")
	ErrCutOff   = errors.New("the model's reply was cut off")
	ErrNonsense = errors.New("the model's reply is not the JSON that was asked for")
)

var (
	errRedirect      = errors.New("it answered with a redirect, which is never followed")
	errDenied        = errors.New("the model server refused access")
	errSwitchRefused = errors.New("the model server rejected the request")
	errCrowded       = errors.New("the model server ran out of context")
)

// complaint returns the error that a reply holds, in any server's envelope, or "".
func complaint(body []byte) string {
	var envelope struct {
		Object  string          `json:"object"`
		Message string          `json:"message"`
		Error   json.RawMessage `json:"error"`
	}
	if json.Unmarshal(body, &envelope) != nil {
		return ""
	}
	if envelope.Object == "error" {
		return envelope.Message
	}
	var text string
	if len(envelope.Error) == 0 || json.Unmarshal(envelope.Error, &text) == nil {
		return text
	}
	if json.Unmarshal(envelope.Error, &envelope) == nil && envelope.Message != "" {
		return envelope.Message
	}
	return string(envelope.Error)
}

// refusal explains a reply that is an error. LM Studio sends some with status 200.
func (e endpoint) refusal(status int, body []byte) error {
	said := complaint(body)
	if status == http.StatusOK && said == "" {
		return nil
	}
	if said == "" {
		said = string(body)
	}
	mentions := func(phrases ...string) bool {
		lower := strings.ToLower(said)
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) })
	}
	quoted := fmt.Sprintf("%s answered %d: %s", e, status, e.excerpt(said))
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: %s answered %d\nset AUDITGATE_API_KEY to its key", errDenied, e, status)
	case mentions("context size has been exceeded"):
		return fmt.Errorf(
			"%w: %s\nload the model with a larger context, or fewer parallel requests",
			errCrowded,
			quoted,
		)
	case mentions("context length", "context size", "n_keep", "trying to keep the first"):
		return fmt.Errorf("%w: %s\n%s", ErrTooLong, quoted, largerContext)
	case status < 500 && mentions("reasoning", "chat_template_kwargs", "think"):
		return fmt.Errorf("%w: %s\nupdate the server", errSwitchRefused, quoted)
	case status == http.StatusServiceUnavailable, status == http.StatusTooManyRequests:
		return fmt.Errorf("the model server is busy or still loading: %s\ntry again shortly", quoted)
	case mentions("no models loaded", "not found"):
		return fmt.Errorf("%w: %s\nload a model, or correct AUDITGATE_MODEL", ErrNoModel, quoted)
	}
	return fmt.Errorf("the model server failed: %s\nlook at its log, and reload the model", quoted)
}

const largerContext = "load the model with a larger context window (8,192 tokens or more), or submit less at once"

// excerpt makes a server's text fit to show: one short line, without the key.
func (e endpoint) excerpt(text string) string {
	if key := e.client.options.APIKey; key != "" {
		text = strings.ReplaceAll(text, key, "***")
	}
	const most = 200
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > most {
		return string(line[:most]) + "…"
	}
	return string(line)
}
