package gate

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
)

const excludedReason = "the policy excludes these files"

// isExcluded spares a file that is handed in by name, so that no label wins an approval that nothing backs.
func isExcluded(change *project.Change, path string) bool {
	submitted := change.Submitted()
	return change.Policy.Excludes(path) && (submitted == nil || submitted.Path != path)
}

// excludedGaps names each entry of the policy that keeps some file of the change from being read.
func excludedGaps(change *project.Change) (gaps []audit.Gap) {
	for _, delta := range change.Files {
		if !isExcluded(change, delta.Path) {
			continue
		}
		gap := audit.Gap{Path: change.Policy.ExcludedBy(delta.Path), Reason: excludedReason}
		if !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// withoutExcluded returns the change as a stage is to see it, or nil if that leaves it nothing. The stages
// that look across files see all of it, since a change to generated code can break the code that uses it.
func withoutExcluded(change *project.Change, depth Depth) *project.Change {
	if len(change.Policy.Exclude) == 0 || len(change.Files) == 0 ||
		depth > ToFile && depth < toModel && !change.Standing {
		return change
	}
	excluded := func(d *project.Delta) bool { return isExcluded(change, d.Path) }
	own := slices.DeleteFunc(slices.Clone(change.Files), excluded)
	if len(own) == 0 {
		return nil
	}
	return change.Only(own...)
}

// dropExcluded takes out what lies wholly in excluded files. Outside input that is handed to them still counts.
func dropExcluded(change *project.Change, found *audit.Report) {
	isOwn := func(step audit.Place) bool { return !isExcluded(change, step.Path) }
	found.Findings = slices.DeleteFunc(found.Findings, func(f audit.Finding) bool {
		return isExcluded(change, f.Path) && !slices.ContainsFunc(f.Steps, isOwn)
	})
	found.Gaps = slices.DeleteFunc(found.Gaps, func(gap audit.Gap) bool { return isExcluded(change, gap.Path) })
}

// foldExcluded puts one input in place of all that a folder's listing found under an entry of the policy.
func foldExcluded(policy config.Policy, inputs []Input) (kept []Input) {
	named := map[string]bool{}
	for _, input := range inputs {
		switch glob := policy.ExcludedBy(input.Path); {
		case glob == "" || !input.listed:
			kept = append(kept, input)
		case !named[glob]:
			named[glob], kept = true, append(kept, Input{Path: glob, Skipped: excludedReason})
		}
	}
	return kept
}
