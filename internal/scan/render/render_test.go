package render

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/survey"
)

const hostile = "</script><img src=x onerror=alert(1)>\"\x1b[2J ![a](b) ```\n# forged | `"

func rendered(t *testing.T, write func(io.Writer, *health.Report) error) string {
	r := &health.Report{
		Summary: health.Summary{Name: hostile, Target: hostile, Subdir: hostile}, NotChecked: []string{hostile},
		Dependencies: []deps.Dependency{{Name: hostile, Constraint: hostile, Path: hostile}},
		Coverage:     &coverage.Summary{Files: []coverage.File{{Path: hostile, Lines: 1}}},
		Verification: health.Verification{Trail: []health.Correction{{Rule: hostile, Path: hostile}}},
		Review:       &health.Review{Model: hostile},
	}
	for _, severity := range []audit.Severity{audit.High, audit.Low} {
		r.Findings = append(r.Findings, health.Finding{
			Role:    survey.Source,
			Excerpt: &health.Excerpt{Lines: []string{hostile}},
			Finding: audit.Finding{
				Rule: hostile, Category: audit.Security, Severity: severity,
				Path: hostile, Message: hostile, Fix: hostile, Evidence: hostile,
			},
		})
	}
	r.Rate()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextStaysTextInATerminal(t *testing.T) {
	if text := rendered(t, Text); strings.Contains(text, "\x1b") || strings.Contains(text, "\n# forged") {
		t.Error(text)
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	for _, write := range []func(io.Writer, *health.Report) error{Markdown, Security} {
		var html strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.Table)).
			Convert([]byte(strings.TrimPrefix(rendered(t, write), Signature)), &html); err != nil {
			t.Fatal(err)
		}
		if markup := regexp.MustCompile(`<img|<a |raw HTML omitted|<h1>forged|\x1b`).
			FindString(html.String()); markup != "" {
			t.Errorf("%q in %s", markup, html.String())
		}
	}
}

func TestTextStaysTextInThePage(t *testing.T) {
	page := rendered(t, HTML)
	if strings.Contains(page, "<img") || strings.Contains(page, "\x1b") || strings.Count(page, "</script>") != 2 {
		t.Error(page)
	}
	// The browser runs the script only if it is the one that was hashed.
	if !strings.Contains(page, "<script>"+strings.ReplaceAll(pageScript, "\r", "")+"</script>") {
		t.Error("the script was changed on its way into the page")
	}
}
