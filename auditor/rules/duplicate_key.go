package rules

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var duplicateKey = &Rule{
	Name:      "duplicate-key",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       462,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds a key written twice in one dict or object literal.",
		Why:     "The second value silently replaces the first.",
		Example: `ports = {"http": 80, "http": 443}`,
		Instead: `ports = {"http": 80, "https": 443}`,
	},
	On: []kind.Kind{kind.Dictionary, kind.Object},
	Run: func(p *Pass, literal Node) {
		seen := map[string]Node{}
		for pair := range literal.Children() {
			key, value := shape.NamedValue(pair)
			identity := keyIdentity(key)
			if earlier, repeated := seen[identity]; repeated && identity != "" {
				note := Note{
					Message: fmt.Sprintf("the key %s is already given at line %d", shape.Brief(key), earlier.Line()),
					Fix:     "rename or remove one of them",
				}
				if earlier.Text() == value.Text() {
					note = note.doubted()
				}
				p.Report(key, note)
			}
			seen[identity] = value
		}
	},
}

// keyIdentity is the same for two keys that are sure to be equal, and "" for a computed one.
func keyIdentity(key Node) string {
	switch {
	case key.Is(kind.PropertyIdentifier):
		return `"` + key.Text()
	case key.Is(kind.String) && shape.IsScalar(key):
		// As written, since an escape may stand for a byte, a surrogate or a named character.
		text := key.Text()
		quote := strings.IndexAny(text, `"'`)
		return text[:quote] + `"` + text[quote+1:len(text)-1]
	case shape.IsScalar(key), key.Is(kind.True, kind.False, kind.NoneLiteral), shape.PathRoot(key).Exists():
		return key.Text()
	}
	return ""
}
