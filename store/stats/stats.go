// Package stats sums up past audits, and draws the sums as plain-text charts.
// It reads no submission, so its cost depends only on the number of audits.
package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/store"
)

// Counts is a number of audits, by verdict.
type Counts struct {
	Audits     int `json:"audits"`
	Approved   int `json:"approved"`
	Rejected   int `json:"rejected"`
	Planning   int `json:"planning"`
	Incomplete int `json:"incomplete"`
	// DeniedEdits are among the rejected.
	DeniedEdits int `json:"denied_edits"`
}

// Report is the sum of the audits that a filter selects.
type Report struct {
	Counts
	// ApprovalRate is the approved share of approved and rejected audits, from 0 to 1. It leaves denied
	// edits out, since an edit that is let through has no record.
	ApprovalRate float64 `json:"approval_rate"`
	// Attempts covers the approvals of tasks whose attempts were counted.
	Attempts []AttemptCount `json:"attempts_to_approval"`
	// Rules is sorted commonest first.
	Rules   []RuleCount     `json:"rules"`
	Latency Spread[float64] `json:"latency_ms"`
	// Branches and Clients are sorted with the most rejected first. A name that is not known is empty.
	Branches []Group `json:"branches"`
	Clients  []Group `json:"clients"`
	// Stages and Paths count the rejections that each stage made, and that had a blocking finding in each file.
	Stages []Rejections `json:"rejected_by"`
	Paths  []Rejections `json:"rejected_in"`
	// Days holds the days that had audits, oldest first.
	Days []Day `json:"days"`
}

// AttemptCount is how many approvals came on one attempt.
type AttemptCount struct {
	Attempt   int `json:"attempt"`
	Approvals int `json:"approvals"`
}

// RuleCount is the number of audits in which a rule fired.
type RuleCount struct {
	Rule   string `json:"rule"`
	Audits int    `json:"audits"`
}

// Group is the audits of one branch or client.
type Group struct {
	Name string `json:"name"`
	Counts
}

// Rejections is how many audits one stage rejected, or how many were rejected for one file.
type Rejections struct {
	Name     string `json:"name"`
	Rejected int    `json:"rejected"`
}

// groups counts audits under names.
type groups map[string]*Counts

func (g groups) add(m store.Measure, names ...string) {
	for _, name := range names {
		if g[name] == nil {
			g[name] = &Counts{}
		}
		g[name].add(m)
	}
}

func (g groups) sorted() []Group {
	sorted := []Group{}
	for name, counts := range g {
		sorted = append(sorted, Group{name, *counts})
	}
	slices.SortFunc(sorted, func(a, b Group) int {
		return cmp.Or(b.Rejected-a.Rejected, b.Audits-a.Audits, cmp.Compare(a.Name, b.Name))
	})
	return sorted
}

func (g groups) rejections() []Rejections {
	counts := []Rejections{}
	for _, group := range g.sorted() {
		counts = append(counts, Rejections{group.Name, group.Rejected})
	}
	return counts
}

// Day is one calendar day's audits.
type Day struct {
	Date string `json:"date"`
	Counts
}

// Spread describes a set of values by nearest-rank percentiles.
type Spread[T cmp.Ordered] struct {
	P50 T `json:"p50"`
	P90 T `json:"p90"`
	P99 T `json:"p99"`
	Max T `json:"max"`
}

// SpreadOf sorts the values and describes them. No values give zeros.
func SpreadOf[T cmp.Ordered](values []T) Spread[T] {
	if len(values) == 0 {
		return Spread[T]{}
	}
	slices.Sort(values)
	at := func(percent int) T { return values[(len(values)*percent+99)/100-1] }
	return Spread[T]{at(50), at(90), at(99), at(100)}
}

// Collect sums up the audits that the filter selects, with days as they fall in zone.
func Collect(ctx context.Context, records *store.Store, filter store.Filter, zone *time.Location) (Report, error) {
	report := Report{Attempts: []AttemptCount{}, Rules: []RuleCount{}, Days: []Day{}}
	attempts, rules := map[int]int{}, map[string]int{}
	branches, clients, stages, paths := groups{}, groups{}, groups{}, groups{}
	var durations []float64
	err := records.EachMeasure(ctx, filter, func(m store.Measure) {
		report.add(m)
		branches.add(m, m.Branch)
		clients.add(m, m.Client)
		stages.add(m, m.RejectedBy...)
		paths.add(m, m.BlockedPaths...)
		report.day(m.Timestamp.In(zone).Format(time.DateOnly)).add(m)
		if m.Status == audit.Approved && m.Attempt > 0 {
			attempts[m.Attempt]++
		}
		for _, rule := range m.Rules {
			rules[rule]++
		}
		durations = append(durations, m.DurationMS)
	})
	report.ApprovalRate, report.Latency = report.approvalRate(), SpreadOf(durations)
	report.Branches, report.Clients = branches.sorted(), clients.sorted()
	report.Stages, report.Paths = stages.rejections(), paths.rejections()
	slices.Reverse(report.Days)
	for _, attempt := range slices.Sorted(maps.Keys(attempts)) {
		report.Attempts = append(report.Attempts, AttemptCount{attempt, attempts[attempt]})
	}
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		report.Rules = append(report.Rules, RuleCount{rule, rules[rule]})
	}
	slices.SortStableFunc(report.Rules, func(a, b RuleCount) int { return b.Audits - a.Audits })
	return report, err
}

// day relies on audits arriving in order of time.
func (r *Report) day(date string) *Day {
	if len(r.Days) == 0 || r.Days[len(r.Days)-1].Date != date {
		r.Days = append(r.Days, Day{Date: date})
	}
	return &r.Days[len(r.Days)-1]
}

func (c *Counts) add(m store.Measure) {
	c.Audits++
	if m.Category == audit.RecordEdit {
		c.DeniedEdits++
	}
	switch m.Status {
	case audit.Approved:
		c.Approved++
	case audit.Rejected:
		c.Rejected++
	case audit.Planning:
		c.Planning++
	case audit.Incomplete:
		c.Incomplete++
	}
}

func (c *Counts) approvalRate() float64 {
	return float64(c.Approved) / float64(max(1, c.verdicts()))
}

func (c *Counts) verdicts() int { return c.Approved + c.Rejected - c.DeniedEdits }
