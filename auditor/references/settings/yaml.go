package settings

import (
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// oddAnchorPattern finds an anchor's name that YAML allows and the library does not.
var oddAnchorPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s&[\w-]*[./:@\x{80}-\x{10FFFF}]`)
})

func parseYAML(delta *project.Delta, text string) (repeated *flaw) {
	decoder := yaml.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "%YAML 1.2", "%YAML 1.1")))
	for {
		var document yaml.Node // as a node, any tag is allowed and no alias is expanded
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return repeated
		}
		if err != nil && isDescribedOperation(text) {
			return nil
		}
		if err != nil {
			return yamlFlaw(strings.TrimPrefix(err.Error(), "yaml: "), text)
		}
		if key := repeatedKey(&document); key != nil && repeated == nil {
			name := strings.ToLower(path.Base(delta.Path))
			refused := strings.HasPrefix(delta.Path, ".github/workflows/") ||
				words.ContainsAny(name, "compose.", "pnpm-")
			repeated = &flaw{key.Line, "this key is already in its mapping", "repeated key", !refused}
		}
	}
}

// yamlFlaw returns nil where the library is stricter than the language.
func yamlFlaw(message, text string) *flaw {
	if words.ContainsAny(message, "escape", "tag handle", "directive", "max depth", "control characters") &&
		!strings.Contains(message, "unknown escape") ||
		strings.Contains(message, "unknown escape") && strings.Contains(text, `\/`) ||
		oddAnchorPattern().MatchString(text) {
		return nil
	}
	found := &flaw{message: message}
	if _, err := fmt.Sscanf(message, "line %d:", &found.line); err == nil {
		_, found.message, _ = strings.Cut(message, ": ")
	}
	if _, rest, ok := strings.Cut(message, "unknown anchor '"); ok { // its name may be a password that starts with *
		name, _, _ := strings.Cut(rest, "'")
		before, _, _ := strings.Cut(text, "*"+name)
		found.line, found.message = 1+strings.Count(before, "\n"), "an alias names an anchor that is not defined"
	}
	return found
}

func repeatedKey(node *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
			if seen[child.Tag+child.Value] {
				return child
			}
			seen[child.Tag+child.Value] = true
		}
		if key := repeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}

// isDescribedOperation recognises Flasgger's form of an OpenAPI operation: free prose, a line of ---, and then YAML.
func isDescribedOperation(text string) bool {
	prose, operation, _ := strings.Cut(text, "\n---\n")
	var keys map[string]yaml.Node
	if strings.TrimSpace(prose) == "" || yaml.Unmarshal([]byte(operation), &keys) != nil {
		return false
	}
	_, responds := keys["responses"]
	return responds
}
