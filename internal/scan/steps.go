package scan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/bandit"
	"github.com/auditgate/auditgate/internal/scan/build"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/osv"
	"github.com/auditgate/auditgate/internal/scan/survey"
)

// A step is a line of the plan, with the work that it stands for.
type step struct {
	health.Step
	// run is nil for a step that another one carries out on its way.
	run func(context.Context)
	// isGap is set if skipping the step leaves something unchecked.
	isGap bool
}

func runs(name string, run func(context.Context), detail string) step {
	return step{Step: health.Step{Name: name, Runs: true, Detail: detail}, run: run}
}

func skips(name string, isGap bool, reason string) step {
	return step{Step: health.Step{Name: name, Detail: reason}, isGap: isGap}
}

func (s *scanner) steps() []step {
	return []step{
		runs("security", s.inspectFiles,
			"the sentinel, the rules and the secret scan, on "+report.Count(len(s.files), "file")),
		runs("dead-code", nil, "unused functions and imports, and TODO and FIXME markers"),
		s.dependencyStep(),
		runs("tests", s.readCoverage, "frameworks, and the uncovered lines in any coverage report"),
		s.banditStep(),
		s.buildStep(),
		s.reviewStep(),
	}
}

func (s *scanner) dependencyStep() step {
	if len(s.report.Dependencies) == 0 {
		return skips("dependencies", false, "none were found")
	}
	detail := "unpinned versions and known vulnerabilities, in " + report.Count(len(s.report.Dependencies), "package")
	if s.Offline {
		detail += "; offline, so only against a cached export"
	}
	return runs("dependencies", s.checkDependencies, detail)
}

func (s *scanner) checkDependencies(ctx context.Context) {
	s.progress("dependencies", 0, 1)
	defer s.progress("dependencies", 1, 1)
	s.claim(deps.FindUnpinned(s.report.Dependencies)...)
	database := osv.Database{
		URL:      s.Settings.OSVURL,
		CacheDir: filepath.Join(s.Settings.Home, "osv"),
		Offline:  s.Offline,
	}
	outcome := database.Check(ctx, s.report.Dependencies)
	for _, gap := range outcome.Gaps {
		s.gap("known vulnerabilities", gap)
	}
	s.update(func() {
		s.report.DependenciesChecked, s.report.Unfinished = outcome.Checked, outcome.Unavailable && !s.Offline
		for _, vulnerability := range outcome.Vulnerabilities {
			finding := classify(vulnerability.Finding())
			if vulnerability.Dependency.DevOnly && finding.Ships() {
				finding.Role = survey.Development
			}
			s.claims = append(s.claims, finding)
		}
	})
}

func (s *scanner) readCoverage(context.Context) {
	summary, failures := coverage.Collect(s.files, s.report.Survey.Folders(), s.readData)
	for file, err := range failures {
		s.gap(file, err)
	}
	if summary == nil {
		s.gap("coverage", "no usable Cobertura, LCOV, coverage JSON or Go profile was found")
		return
	}
	s.update(func() { s.report.Coverage = summary })
	s.claim(summary.Findings()...)
}

func (s *scanner) banditStep() step {
	files := slices.DeleteFunc(slices.Clone(s.files),
		func(file string) bool { return languages.OfPath(file) != audit.Python })
	switch {
	case len(files) == 0:
		return skips("bandit", false, "there is no Python")
	case !s.Bandit:
		return skips("bandit", false, "ask for it with --bandit")
	}
	return runs("bandit", func(ctx context.Context) { s.runBandit(ctx, files) },
		report.Count(len(files), "Python file"))
}

func (s *scanner) runBandit(ctx context.Context, files []string) {
	s.progress("bandit", 0, 1)
	defer s.progress("bandit", 1, 1)
	findings, skipped, err := bandit.Run(ctx, s.root, files)
	if err != nil {
		s.gap("bandit", err)
	}
	for _, reason := range skipped {
		s.gap("bandit", reason)
	}
	s.claim(findings...)
}

func (s *scanner) buildStep() step {
	targets := build.Targets(slices.DeleteFunc(slices.Clone(s.report.Survey.Manifests), func(manifest string) bool {
		return survey.RoleOf(manifest) != survey.Source
	}))
	var manifests []string
	for _, target := range targets {
		manifests = append(manifests, target.Manifest)
	}
	switch {
	case len(targets) == 0:
		return skips("build", s.Build, "there is no Python, Node, Go or Rust manifest")
	case !s.Build:
		return skips("build", true, "it runs the project's code, so ask for it with --build")
	}
	return runs("build", func(ctx context.Context) { s.runBuilds(ctx, targets) },
		"in a copy: "+strings.Join(manifests, ", "))
}

func (s *scanner) runBuilds(ctx context.Context, targets []build.Target) {
	s.progress("build", 0, 1)
	defer s.progress("build", 1, 1)
	results, err := build.Run(ctx, s.root, s.files, targets,
		build.Options{Limit: cmp.Or(s.BuildLimit, DefaultBuildLimit), Offline: s.Offline, Settings: s.Settings})
	if err != nil {
		s.gap("build", err)
	}
	for _, result := range results {
		switch result.Status {
		case build.Failed:
			s.claim(result.Finding())
		case build.NotRun:
			s.gap("build", fmt.Sprintf("%s: %s", result.Manifest, result.Reason))
		}
	}
	s.update(func() { s.report.Builds = results })
}
