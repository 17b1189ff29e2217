package workspace

import (
	"errors"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// MaxTextBytes is the largest file that is shown, searched or compared.
const MaxTextBytes = 16 << 20

// Text decodes a file for showing or searching, where a stray byte is no reason
// to refuse it. Lines end in LF, and count as the gate counts them. It fails
// only with syntax.ErrBinary.
func Text(path, raw string) (string, error) {
	text, err := syntax.Decode(raw, languages.OfPath(path))
	if errors.Is(err, syntax.ErrBinary) {
		return "", err
	}
	if err != nil {
		text = strings.ToValidUTF8(raw, "\ufffd")
	}
	return audit.LineFeeds(text), nil
}

// readText returns a file's unmasked text.
func (r *Root) readText(path string) (string, error) {
	raw, err := r.ReadFile(path, MaxTextBytes)
	if err != nil {
		return "", err
	}
	text, err := Text(path, string(raw))
	if err != nil {
		return "", fmt.Errorf("cannot show %q: %w", path, err)
	}
	return text, nil
}
