package settings

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/auditgate/auditgate/internal/project"
)

func parseTOML(_ *project.Delta, text string) *flaw {
	var document any
	err := toml.Unmarshal([]byte(text), &document)
	if err == nil {
		return nil
	}
	found := &flaw{message: strings.TrimPrefix(err.Error(), "toml: ")}
	if strings.Contains(found.message, `"`) { // it quotes a value
		found.message, _, _ = strings.Cut(found.message, ":")
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		found.line, _ = malformed.Position()
	}
	return found
}
