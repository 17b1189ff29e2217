package stats

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/auditgate/auditgate/internal/report"
)

const (
	barWidth   = 30
	rulesShown = 10
	namesShown = 10
	daysShown  = 14
)

// bar is one line of a chart. Of count, solid is drawn dark and the rest light.
type bar struct {
	label        string
	count, solid int
	note         string
}

// Text draws the report for a terminal. Nothing in it depends on colour.
func (r *Report) Text() string {
	if r.Audits == 0 {
		return "no audits found\n"
	}
	var out strings.Builder
	first, last := r.Days[0].Date, r.Days[len(r.Days)-1].Date
	fmt.Fprintf(&out, "%s from %s to %s%s\n",
		report.Count(r.Audits, "audit"), first, last, r.rateNote(", %.0f%% of code verdicts approved"))
	rejected := plainBar("REJECTED", r.Rejected)
	if r.DeniedEdits > 0 {
		rejected.note = "  with " + report.Count(r.DeniedEdits, "denied edit")
	}
	drawChart(&out, "Verdicts", []bar{
		plainBar("APPROVED", r.Approved), rejected,
		plainBar("PLANNING", r.Planning), plainBar("INCOMPLETE", r.Incomplete),
	})
	var attempts, rules, days []bar
	for _, a := range r.Attempts {
		attempts = append(attempts, plainBar(fmt.Sprintf("attempt %d", a.Attempt), a.Approvals))
	}
	drawChart(&out, "Attempts to approval", attempts)
	for _, rule := range r.Rules[:min(len(r.Rules), rulesShown)] {
		rules = append(rules, plainBar(report.Printable(rule.Rule), rule.Audits))
	}
	drawChart(&out, "Commonest rules (audits in which each fired)", rules)
	drawChart(&out, "Rejections by stage", rejectionBars(r.Stages))
	drawChart(&out, "Rejections by file", rejectionBars(r.Paths))
	drawChart(&out, "Clients (█ rejected, ░ other)", groupBars(r.Clients))
	drawChart(&out, "Branches (█ rejected, ░ other)", groupBars(r.Branches))
	fmt.Fprintf(&out, "\nLatency\n  p50 %s   p90 %s   p99 %s   max %s\n",
		report.Duration(r.Latency.P50), report.Duration(r.Latency.P90),
		report.Duration(r.Latency.P99), report.Duration(r.Latency.Max))
	for _, day := range r.Days[max(0, len(r.Days)-daysShown):] {
		days = append(days, bar{day.Date, day.Audits, day.Approved, day.rateNote("  %3.0f%% approved")})
	}
	drawChart(&out, "Latest days (█ approved, ░ other)", days)
	return out.String()
}

// rateNote formats the approval rate, unless there was no verdict on code.
func (c *Counts) rateNote(format string) string {
	if c.verdicts() == 0 {
		return ""
	}
	return fmt.Sprintf(format, 100*c.approvalRate())
}

func rejectionBars(counts []Rejections) (bars []bar) {
	for _, count := range counts[:min(len(counts), namesShown)] {
		bars = append(bars, plainBar(report.Printable(count.Name), count.Rejected))
	}
	return bars
}

// groupBars draws nothing where no audit has a name.
func groupBars(all []Group) (bars []bar) {
	if len(all) == 1 && all[0].Name == "" {
		return nil
	}
	for _, group := range all[:min(len(all), namesShown)] {
		label := cmp.Or(report.OneLine(group.Name), "(none)")
		bars = append(bars, bar{label, group.Audits, group.Rejected, fmt.Sprintf("  %d rejected", group.Rejected)})
	}
	return bars
}

func plainBar(label string, count int) bar { return bar{label: label, count: count, solid: count} }

func drawChart(out *strings.Builder, title string, bars []bar) {
	if len(bars) == 0 {
		return
	}
	largest := 1
	for _, b := range bars {
		largest = max(largest, b.count)
	}
	// Rounding up keeps a count of one visible.
	cells := func(count int) int { return (count*barWidth + largest - 1) / largest }
	fmt.Fprintf(out, "\n%s\n", title)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, b := range bars {
		drawn := strings.Repeat("█", cells(b.solid)) + strings.Repeat("░", cells(b.count)-cells(b.solid))
		fmt.Fprintf(table, "  %s\t%s\t%*d%s\n", b.label, drawn, len(fmt.Sprint(largest)), b.count, b.note)
	}
	table.Flush()
}
