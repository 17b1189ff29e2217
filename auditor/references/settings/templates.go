package settings

import (
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

var (
	// A directive decides which lines there are, so nothing can be said of the text around it.
	directivePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:\{\{|\{%|\{#|<%|%\{|<#|#if\b|#foreach\b)` +
			`|\{\{[-~]?\s*(?:if|range|with|#if|#each)\b|\{%-?\s*(?:if|for)\b`)
	})
	// A placeholder stands for a value. GitHub's ${{ }} is none: it is filled in after parsing.
	placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$?\{\{.*?\}\}|<%.*?%>|\$\{[^{}\n]*\}|\$\(?[A-Z_]\w*\)?` +
			`|@[\w.-]+@|%[\w.-]+%|\b__[A-Z_]+__\b`)
	})
)

// isTemplate reports whether a text that does not parse is meant to be rendered first.
func isTemplate(delta *project.Delta, text string, language format) bool {
	name := strings.ToLower(delta.Path)
	if strings.HasPrefix(name, ".github/") {
		return false
	}
	if words.ContainsAny(name, "templates/", "template/", "{{", ".tpl.", ".tmpl.", ".template.") &&
		words.ContainsAny(strings.ReplaceAll(text, "${{", ""), "{{", "{%", "<%") {
		return true
	}
	if words.OneOf(name[strings.LastIndex(name, "/")+1:], "package.json", "pyproject.toml", "cargo.toml") &&
		!words.ContainsAny(text, "{{", "{%", "<%") {
		return false
	}
	filled := placeholderPattern().ReplaceAllStringFunc(text, func(placeholder string) string {
		if strings.HasPrefix(placeholder, "${{") {
			return placeholder
		}
		return "0"
	})
	if filled != text && language.parse(delta, filled) == nil {
		return true
	}
	// A block of text, such as an alert's, may hold directives for another program. The earlier version tells.
	old := audit.LineFeeds(delta.Old().Content().Unmasked)
	return directivePattern().MatchString(text) &&
		(!directivePattern().MatchString(old) || language.parse(delta, old) != nil)
}
