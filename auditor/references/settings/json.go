package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

func parseJSON(delta *project.Delta, text string) *flaw {
	found := strictFlaw(text)
	if found == nil || !isStrict(delta.Path) && isVariant(text) {
		return nil
	}
	if isStrict(delta.Path) {
		return found
	}
	relaxed := relaxedFlaw(text)
	old := delta.Old().Content().Unmasked
	wasStrict := delta.Old() != nil && strictFlaw(old) == nil
	switch {
	case allowsComments(delta.Path), delta.Old() != nil && !wasStrict && relaxedFlaw(old) == nil:
		return relaxed
	case relaxed != nil && !wasStrict && hasComments(text):
		return relaxed
	case relaxed == nil:
		// Comments in a new file are likely to be meant for a reader that allows them.
		found.kind, found.advice = "dialect", !wasStrict && hasComments(text)
		found.message += "; plain JSON has no comments and no trailing commas"
	}
	return found
}

// isStrict is true of the files whose readers are known to allow nothing but JSON.
func isStrict(file string) bool {
	return words.OneOf(strings.ToLower(path.Base(file)), "package.json", "package-lock.json", "composer.json",
		"npm-shrinkwrap.json", "vercel.json", "lerna.json", ".mcp.json")
}

// allowsComments is true of the files whose readers are known to allow comments and trailing commas.
func allowsComments(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	return path.Ext(name) == ".jsonc" || path.Ext(name) == ".code-workspace" || name[0] == '.' ||
		words.ContainsAny(name, "tsconfig", "jsconfig", "devcontainer", "appsettings", "launchsettings", "theme",
			"language-configuration", "api-extractor", "pyrightconfig", "eslintrc", "babel") ||
		words.ContainsAny("/"+file, "/.vscode/", "/.devcontainer/", "/.zed/", "/.cursor/", "/.gemini/", "/tsconfig",
			"/typescript-config/", "/rush/") ||
		words.OneOf(name, "turbo.json", "deno.json", "biome.json", "tslint.json", "typedoc.json", "tsdoc.json",
			"nx.json", "project.json", "angular.json", "rush.json", "renovate.json", "cspell.json", "dprint.json",
			"wrangler.json", "global.json", "host.json", "local.settings.json", "opencode.json", "knip.json",
			"keybindings.json", "launch.json", "tasks.json", "pages.json", "firebase.json")
}

func hasComments(text string) bool {
	return words.ContainsAny(stringPattern().ReplaceAllString(text, `""`), "//", "/*")
}

var stringPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`) })

// isVariant is true of an empty file, of one value after another, and of the NaN and Infinity that Python writes.
func isVariant(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(strings.NewReplacer("NaN", "0", "Infinity", "0").Replace(text)))
	for decoder.More() {
		if decoder.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
	rest, _ := io.ReadAll(decoder.Buffered())
	return strings.TrimSpace(string(rest)) == ""
}

func strictFlaw(text string) *flaw {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	malformed, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || strings.Contains(err.Error(), "max depth") {
		return nil
	}
	return &flaw{line: 1 + strings.Count(text[:max(malformed.Offset-1, 0)], "\n"), message: err.Error()}
}

// relaxedFlaw allows comments and trailing commas.
func relaxedFlaw(text string) *flaw {
	const mostBrackets = 1_000_000 // hujson recurses for each
	if strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return nil
	}
	_, err := hujson.Parse([]byte(text + "\n"))
	_, onlyComments := hujson.Parse([]byte(text + "\n0"))
	if err == nil || onlyComments == nil && !strings.ContainsAny(text, "{[") {
		return nil
	}
	found := &flaw{}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &found.line) // with no line, it is the first
	_, found.message, _ = strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	found.message, _, _ = strings.Cut(found.message, ": ") // what follows quotes the file
	return found
}
