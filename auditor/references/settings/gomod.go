package settings

import (
	"errors"

	"golang.org/x/mod/modfile"

	"github.com/auditgate/auditgate/internal/project"
)

// parseGoMod passes over directives that it does not know, which a newer Go may have added.
func parseGoMod(_ *project.Delta, text string) *flaw {
	_, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if failures, ok := errors.AsType[modfile.ErrorList](err); ok {
		return &flaw{line: failures[0].Pos.Line, message: failures[0].Err.Error()}
	}
	return nil
}
