package route

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Declared returns the language that a sender's word or the file's name gives,
// if any. A language with no parser cannot override a name that has one.
func Declared(name string, said audit.Language) audit.Language {
	label := labelOf(string(said))
	named, byPath := languages.Named(label), languages.OfPath(name)
	switch {
	case languages.Parsed(named) && byPath != audit.Notebook:
		return named
	case languages.Parsed(byPath), byPath == audit.Notebook, isProseLabel(label):
		return byPath
	}
	return cmp.Or(named, audit.Language(label))
}

// Decode turns a file's bytes into the text that its interpreter would read. That
// may be less than the file holds, so it is no text to edit and save.
func Decode(raw, name string, said audit.Language) (string, error) {
	declared := cmp.Or(Declared(name, said), languages.OfShebang(raw), likely()[0])
	text, err := syntax.Decode(raw, declared)
	if !errors.Is(err, syntax.ErrBinary) {
		return text, err
	}
	if salvager, ok := languages.Of(declared).(language.Salvager); ok {
		if text, ok := salvager.Salvage(strings.TrimPrefix(raw, "\ufeff")); ok {
			return text, nil
		}
	}
	return "", err
}

// labelOf takes a fence's language from its info string, which may be "Python3",
// "{.py}", "language-js", "python title=x" or a file's name such as "12:14:src/app.py".
func labelOf(info string) string {
	words := strings.FieldsFunc(strings.ToLower(info), func(r rune) bool {
		return strings.ContainsRune(" \t{}[]():,;=\"'", r)
	})
	if len(words) == 0 {
		return ""
	}
	first := words[0]
	for _, prefix := range []string{".", "language-", "lang-", "source.", "text/", "application/", "x-"} {
		first = strings.TrimPrefix(first, prefix)
	}
	switch {
	case first == "patch", first == "udiff", first == "diff", strings.HasPrefix(first, "diff-"):
		return string(patchLabel)
	case isTranscriptLabel(first):
		return ""
	}
	family, _, _ := strings.Cut(first, "-") // python-console, js-nolint
	last := words[len(words)-1]
	for _, named := range []audit.Language{
		languages.Named(first), languages.OfPath(words[0]), languages.OfPath(last), languages.Named(family),
	} {
		if named != "" {
			return string(named)
		}
	}
	return words[0]
}

// isTranscriptLabel holds for a label that leaves it to the content to tell what the code is.
func isTranscriptLabel(label string) bool {
	switch label {
	case "code", "code-cell", "code-block", "script", "source", "snippet", "console", "terminal", "cli", "command",
		"shell-session", "shellsession", "sh-session", "bash-session":
		return true
	}
	return false
}

func isProseLabel(label string) bool {
	switch label {
	case "", "auto", "md", "markdown", "txt", "text", "plain", "plaintext", "rst", "adoc", "english":
		return true
	}
	return false
}

// isDataLabel holds for the formats that are often valid in some language, and yet are no code.
func isDataLabel(label audit.Language) bool {
	switch label {
	case "json", "jsonc", "json5", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf", "env", "dotenv", "properties",
		"csv", "tsv", "xml", "css", "scss", "less", "log", "output", "mermaid", "graphql", "proto", "lock":
		return true
	}
	return isProseLabel(string(label))
}

// kindOfFile names a file that is not known as source code, such as "yaml".
func kindOfFile(name string) audit.Language {
	kind := audit.Language(strings.ToLower(strings.TrimPrefix(cmp.Or(path.Ext(name), path.Base(name)), ".")))
	switch {
	case languages.Parsed(kind): // by its name only, as Dockerfile.python is
		return "other"
	case kind == "patch":
		return patchLabel
	}
	return kind
}

func mayBeProse(name string) bool {
	kind := string(kindOfFile(name))
	if path.Ext(name) == "" {
		return !strings.HasSuffix(kind, "file") // Procfile, Caddyfile and their like
	}
	return isProseLabel(kind)
}
