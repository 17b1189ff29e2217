// Package scan rates the health of a whole repository.
//
// It walks the repository once and parses each file once. A file or a step that
// fails is named under NotChecked, and the scan goes on. Nothing in the
// repository can change a setting, and none of its code runs unless
// Options.Build is set.
package scan

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/llm"
	proj "github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/scan/build"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/deadcode"
	"github.com/auditgate/auditgate/internal/scan/explore"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/osv"
	"github.com/auditgate/auditgate/internal/scan/survey"
	"github.com/auditgate/auditgate/internal/secrets"
)

// Defaults of Options.
const (
	DefaultMaxTurns   = 40
	DefaultBuildLimit = 10 * time.Minute
)

// Options say what to scan, and how far to go.
type Options struct {
	Settings config.Settings
	// Target is a folder or a repository's address.
	Target string
	// Commit makes the scan read a clone at that revision, even of a folder.
	Commit, Subdir, Name string
	KeepRepo             bool
	// Offline downloads no advisories and lets no build download anything.
	Offline bool
	// TrustPolicy applies the scanned repository's own policy file.
	TrustPolicy bool
	Bandit      bool
	Build       bool
	BuildLimit  time.Duration
	// Backend runs the agentic review. Empty means none.
	Backend      string
	MaxTurns     int
	MaxBudgetUSD float64
	// Progress, if set, is called as each step advances, by one goroutine at a time.
	Progress func(step string, done, total int)
}

// Rules describes every rule whose findings a scan may report.
func Rules() []audit.RuleInfo { return slices.Concat(gate.Rules(), OwnRules()) }

// OwnRules describes the rules that only a scan applies.
func OwnRules() []audit.RuleInfo {
	return slices.Concat(
		deadcode.Rules(),
		survey.Rules(),
		[]audit.RuleInfo{deps.Unpinned, osv.Rule, coverage.Rule, build.Rule, reviewRule},
	)
}

// scanner is the state of one scan. Its steps run side by side.
type scanner struct {
	Options
	*project
	policy config.Policy
	model  *llm.Client
	cwes   map[string]int
	gate   *gate.Gate
	disk   *proj.Tree

	mutex  sync.Mutex // guards what follows, and calls of Progress
	report *health.Report
	// claims are the findings that have yet to be checked against their files.
	claims  []health.Finding
	patches map[patch]bool
}

// Run scans the target. It fails only if the target cannot be opened or ctx ends.
func Run(ctx context.Context, options Options) (*health.Report, error) {
	return withScanner(ctx, options, func(s *scanner) {
		var running sync.WaitGroup
		for _, step := range s.steps() {
			if step.run != nil && step.Runs {
				running.Go(func() { step.run(ctx) })
			} else if step.isGap {
				s.gap(step.Name, step.Detail)
			}
		}
		running.Wait()
		s.claim(s.report.Survey.Missing()...)
		s.verifyClaims(ctx)
		s.settle()
		s.report.Rate()
	})
}

// Plan surveys the target and says what Run would do. The report has no findings and no score.
func Plan(ctx context.Context, options Options) (*health.Report, error) {
	return withScanner(ctx, options, func(s *scanner) { s.refinePlan(ctx) })
}

func withScanner(ctx context.Context, options Options, work func(*scanner)) (*health.Report, error) {
	started := time.Now()
	project, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer project.close()
	s, err := newScanner(ctx, options, project)
	if err != nil {
		return nil, err
	}
	for _, step := range s.steps() {
		s.report.Plan.Steps = append(s.report.Plan.Steps, step.Step)
	}
	work(s)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("the scan was stopped: %w", context.Cause(ctx))
	}
	slices.Sort(s.report.NotChecked)
	s.report.NotChecked = slices.Compact(s.report.NotChecked)
	s.report.Timestamp, s.report.DurationMS = started.UTC(), float64(time.Since(started).Microseconds())/1000
	if options.KeepRepo {
		s.report.Checkout, project.clone = project.clone, ""
	}
	return s.report, nil
}

func newScanner(ctx context.Context, options Options, project *project) (*scanner, error) {
	s := &scanner{
		Options: options,
		project: project,
		gate:    gate.New(gate.Options{Settings: options.Settings}),
		cwes:    map[string]int{},
		patches: map[patch]bool{},
		report: &health.Report{
			Summary:      project.summary,
			Findings:     []health.Finding{},
			NotChecked:   []string{},
			Dependencies: []deps.Dependency{},
			Verification: health.Verification{Trail: []health.Correction{}},
		},
	}
	s.report.ID = uuid.Must(uuid.NewV7()).String()
	if options.Backend == explore.BackendOpenAI {
		s.model = gate.ModelFor(options.Settings)
	}
	if options.TrustPolicy {
		var err error
		if s.policy, err = config.LoadPolicy(project.root.Dir(), Rules); err != nil {
			return nil, err
		}
	}
	s.disk = s.gate.Project(project.root, s.policy).Disk(ctx)
	for _, rule := range Rules() {
		s.cwes[rule.Name] = rule.CWE
	}
	for _, err := range project.unreadable {
		s.gap("folder", err)
	}
	inventory := deps.Collect(project.files, project.readManifest)
	for _, failure := range inventory.Failures {
		s.gap(failure.Path, failure.Err)
	}
	s.report.Dependencies = append(s.report.Dependencies, inventory.Dependencies...)
	s.report.Survey = survey.Take(project.files, inventory.Dependencies)
	return s, nil
}

// gap records that something was not checked. The reason may quote the repository.
func (s *scanner) gap(what string, why any) {
	text := secrets.Hide(fmt.Sprintf("%s: %v", what, why))
	s.update(func() { s.report.NotChecked = append(s.report.NotChecked, fmt.Sprintf("%.600s", text)) })
}

func (s *scanner) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

func (s *scanner) progress(step string, done, total int) {
	if s.Progress != nil {
		s.update(func() { s.Progress(step, done, total) })
	}
}

func (s *scanner) claim(findings ...audit.Finding) {
	s.update(func() { s.claims = append(s.claims, s.classifyAll(findings)...) })
}

func (s *scanner) classifyAll(findings []audit.Finding) []health.Finding {
	classified := make([]health.Finding, len(findings))
	for i, finding := range findings {
		classified[i] = classify(finding, s.cwes[finding.Rule])
	}
	return classified
}
