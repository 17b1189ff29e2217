package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
)

// PlanMarkdown renders a plan, with a Mermaid diagram of its components.
func PlanMarkdown(plan *audit.Plan) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Architecture plan\n\n%s\n\n## Components\n\n", MarkdownText(plan.Summary))
	for _, c := range plan.Components {
		fmt.Fprintf(&out, "- **%s**: %s\n", MarkdownText(c.Name), MarkdownText(c.Responsibility))
	}
	fmt.Fprintf(
		&out,
		"\n%s\n## Directories\n\n%s",
		Fence("mermaid", diagram(plan)),
		Fence("text", directoryTree(plan.Directories)),
	)
	out.WriteString("\n## Risks\n\n| Kind | Risk | Mitigation |\n|---|---|---|\n")
	for _, r := range plan.Risks {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", MarkdownText(r.Kind), MarkdownText(r.Risk), MarkdownText(r.Mitigation))
	}
	out.WriteString("\n## Phases\n\n")
	for i, phase := range plan.Phases {
		fmt.Fprintf(&out, "%d. **%s**", i+1, MarkdownText(phase.Name))
		if len(phase.DependsOn) > 0 {
			fmt.Fprintf(&out, " (after %s)", MarkdownText(strings.Join(phase.DependsOn, ", ")))
		}
		out.WriteString("\n")
		for _, criterion := range phase.Acceptance {
			fmt.Fprintf(&out, "   - [ ] %s\n", MarkdownText(criterion))
		}
	}
	return out.String()
}

func diagram(plan *audit.Plan) string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	number := map[string]int{}
	for i, c := range plan.Components {
		number[c.Name] = i
		fmt.Fprintf(&out, "  c%d[\"%s\"]\n", i, MermaidText(c.Name))
	}
	for _, link := range plan.Links {
		label := ""
		if text := MermaidText(link.Carries); text != "" {
			label = `|"` + text + `"|`
		}
		fmt.Fprintf(&out, "  c%d -->%s c%d\n", number[link.From], label, number[link.To])
	}
	return out.String()
}

// MermaidText makes text safe inside a quoted Mermaid label.
func MermaidText(text string) string {
	var out strings.Builder
	for _, r := range OneLine(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _-.,/()", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

func directoryTree(directories []audit.Directory) string {
	purposes := map[string]string{}
	var all [][]string
	for _, d := range directories {
		clean := strings.TrimPrefix(path.Clean("/"+OneLine(d.Path)), "/")
		purposes[clean] = OneLine(d.Purpose)
		parts := strings.Split(clean, "/")
		for depth := range parts {
			all = append(all, parts[:depth+1])
		}
	}
	slices.SortFunc(all, slices.Compare)
	var out strings.Builder
	for _, parts := range slices.CompactFunc(all, slices.Equal) {
		entry := strings.Repeat("  ", len(parts)-1) + path.Clean(parts[len(parts)-1]) + "/"
		out.WriteString(
			strings.TrimRight(fmt.Sprintf("%-24s %s", entry, purposes[strings.Join(parts, "/")]), " ") + "\n",
		)
	}
	return out.String()
}
