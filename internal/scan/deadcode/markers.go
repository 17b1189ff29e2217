package deadcode

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

var marker = audit.RuleInfo{
	Name:     "todo-marker",
	Stage:    "scan",
	Category: audit.DeadCode,
	Severity: audit.Info,
	CWE:      546,
	Doc: audit.Doc{
		What: "Finds TODO and FIXME comments.",
		Why:  "Each marks work that was put off, where no tracker shows it.",
	},
}

// In lower case only the word that opens a comment counts: prose may speak of a todo list.
var markerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:TODO|FIXME)\b.*|^[#/*\s@]*(?i:todo|fixme)\s*[:(].*`)
})

// Markers returns the markers in a parsed file's comments.
func Markers(file *syntax.File) []audit.Finding {
	var findings []audit.Finding
	for _, comment := range file.Comments {
		line := file.LineAt(comment.Start)
		for text := range strings.Lines(comment.Text) {
			findings = appendMarker(findings, line, text)
			line++
		}
	}
	return findings
}

// MarkersInText is Markers for a language with no parser.
func MarkersInText(language audit.Language, text string) []audit.Finding {
	var findings []audit.Finding
	_, comments := languages.Of(language).Marks().Separate(text)
	for i, comment := range strings.Split(comments, "\n") {
		findings = appendMarker(findings, i+1, strings.TrimSpace(comment))
	}
	return findings
}

func appendMarker(findings []audit.Finding, line int, comment string) []audit.Finding {
	if lower := strings.ToLower(comment); !strings.Contains(lower, "todo") && !strings.Contains(lower, "fixme") {
		return findings
	}
	text := strings.Trim(markerPattern().FindString(comment), "#/* \t")
	if text == "" {
		return findings
	}
	return append(findings,
		marker.Finding(line, "", fmt.Sprintf("%.160s", text), "do it, or move it to the issue tracker"))
}
