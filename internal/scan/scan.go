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
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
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
	return slices.Concat(deadcode.Rules(), survey.Rules(),
		[]audit.RuleInfo{deps.Unpinned, osv.Rule, coverage.Rule, build.Rule, reviewRule})
}

// scanner is the state of one scan. Its steps run side by side.
type scanner struct {
	Options
	*target
	policy config.Policy
	model  *llm.Client
	gate   *gate.Gate
	disk   *project.Tree

	mutex  sync.Mutex // guards what follows, and calls of Progress
	report *health.Report
	// claims are the findings that have yet to be checked against their files.
	claims []health.Finding
}

// Run scans the target. It fails only if the target cannot be opened or ctx ends.
func Run(ctx context.Context, options Options) (*health.Report, error) {
	return withScanner(ctx, options, func(s *scanner) {
		var running parallel.Group
		for _, step := range s.steps() {
			if step.run != nil && step.Runs {
				running.Go(func() error { s.runStep(ctx, step); return nil })
			} else if step.isGap {
				s.gap(step.Name, step.Detail)
			}
		}
		_ = running.Wait() // a step that fails says so in the report
		s.claim(s.report.Survey.Missing()...)
		s.verifyClaims()
		s.allowForDialects()
		s.settle()
		s.report.Rate()
	})
}

// runStep lets a bug in one step cost that step, and not the scan or the server.
func (s *scanner) runStep(ctx context.Context, step step) {
	if err := parallel.Safely(func() error { step.run(ctx); return nil }); err != nil {
		s.gap(step.Name, err)
	}
}

// Plan surveys the target and says what Run would do. The report has no findings and no score.
func Plan(ctx context.Context, options Options) (*health.Report, error) {
	return withScanner(ctx, options, func(s *scanner) { s.refinePlan(ctx) })
}

// withScanner makes a panic an error, since a server's scans run in the background.
func withScanner(ctx context.Context, options Options, work func(*scanner)) (report *health.Report, err error) {
	err = parallel.Safely(func() (err error) {
		report, err = scanTarget(ctx, options, work)
		return err
	})
	return report, err
}

func scanTarget(ctx context.Context, options Options, work func(*scanner)) (*health.Report, error) {
	started := time.Now()
	target, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer target.close()
	s, err := newScanner(ctx, options, target)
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
		s.report.Checkout, target.clone = target.clone, ""
	}
	return s.report, nil
}

func newScanner(ctx context.Context, options Options, target *target) (*scanner, error) {
	s := &scanner{
		Options: options,
		target:  target,
		gate:    gate.New(gate.Options{Settings: options.Settings}),

		report: &health.Report{
			Summary:      target.summary,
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
		if s.policy, err = config.LoadPolicy(target.root.Dir(), Rules); err != nil {
			return nil, err
		}
	}
	s.disk = s.gate.Project(target.root, s.policy).Disk(ctx)
	for _, err := range target.unreadable {
		s.gap("folder", err)
	}
	for _, left := range target.unfollowed {
		s.gap(left.Path, left.Why)
	}
	inventory := deps.Collect(target.files, target.readManifest)
	for _, failure := range inventory.Failures {
		s.gap(failure.Path, failure.Err)
	}
	s.report.Dependencies = append(s.report.Dependencies, inventory.Dependencies...)
	s.report.Survey = survey.Take(target.files, inventory.Dependencies)
	// With no repository to say that it is committed, a README that .gitignore matches is not among the files.
	if _, err := os.Lstat(filepath.Join(s.root.Dir(), "README.md")); err == nil && s.report.Survey.Readme == "" {
		s.report.Survey.Readme = "README.md"
	}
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
	s.update(func() { s.claims = append(s.claims, classifyAll(findings)...) })
}

func classifyAll(findings []audit.Finding) []health.Finding {
	classified := make([]health.Finding, len(findings))
	for i, finding := range findings {
		classified[i] = classify(finding)
	}
	return classified
}
