package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/auditgate/auditgate/internal/audit"
)

// RuleTable lists rules, one a line.
func RuleTable(rules []audit.RuleInfo) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tSTAGE\tCATEGORY\tSEVERITY\tEFFECT\tWHAT")
	for _, r := range rules {
		fmt.Fprintf(
			table,
			"%s\t%s\t%s\t%s\t%s\t%s\n",
			r.Name,
			r.Stage,
			r.Category,
			r.Severity,
			effect(r.Blocking),
			Shorten(r.What, 80),
		)
	}
	_ = table.Flush() // a Builder does not fail
	return out.String()
}

// RuleDocs explains rules in full.
func RuleDocs(rules []audit.RuleInfo) string {
	var out strings.Builder
	for _, r := range rules {
		fmt.Fprintf(&out, "%s: %s %s, %s", r.Name, r.Severity, r.Category, effect(r.Blocking))
		if r.CWE != 0 {
			fmt.Fprintf(&out, ", CWE-%d", r.CWE)
		}
		fmt.Fprintf(&out, "\nLanguages: %s\n\n%s\n%s\n", cmp.Or(commaList(r.Languages), "any"), r.What, r.Why)
		if r.Example != "" {
			fmt.Fprintf(
				&out,
				"\nExample:\n  %s\n\nInstead:\n  %s\n",
				indented(strings.TrimSpace(r.Example)),
				indented(strings.TrimSpace(r.Instead)),
			)
		}
	}
	return out.String()
}

func effect(blocking bool) string {
	if blocking {
		return "blocking"
	}
	return "advice"
}

func commaList[T ~string](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = string(item)
	}
	return strings.Join(names, ", ")
}
