// Package sentinel finds what never passes: malformed code, text that is run
// as code, and programs that are started.
//
// It never runs its input or uses the network. The same source always yields
// the same findings, sorted by line and then by rule.
//
// It follows what a name refers to as far as the one file shows. It is a guard
// against mistakes and shortcuts, not a sandbox: code that computes a name at
// run time can get past it.
package sentinel

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Options say what kind of text a file's source is. The zero value is a whole file.
type Options struct {
	// Cell marks a notebook's cells, where a top-level await and a late __future__ import are valid.
	Cell bool
	// Fragment marks a part cut out of a file, whose syntax cannot be judged.
	Fragment bool
}

// Check returns the file's findings, with Path left empty. Each has an Identity
// that stays the same while its call runs the same thing in the same way.
func Check(file *syntax.File, options Options) []audit.Finding {
	in, ok := languages.Parser(file.Language)
	if !ok {
		panic("sentinel: " + file.Language + " has a dialect, but is not listed in package languages")
	}
	findings := append(callFindings(in, file), sightedFindings(in, file)...)
	if !options.Fragment {
		findings = append(findings, syntaxFindings(in, file, options.Cell)...)
	}
	audit.SortFindings(findings)
	// Two findings on a line that say the same of the same thing tell the reader no more than one.
	return slices.CompactFunc(findings, func(a, b audit.Finding) bool {
		return a.Line == b.Line && a.Message == b.Message && a.Identity == b.Identity
	})
}

// sightedFindings are those of the language's own search.
func sightedFindings(in language.Parsed, file *syntax.File) []audit.Finding {
	var findings []audit.Finding
	for _, seen := range in.Sightings(file) {
		line := file.LineAt(seen.Start)
		if seen.Foreign != "" {
			findings = append(findings, foreignFindings(file, seen)...)
			continue
		}
		finding := newFinding(seen.Threat, seen.Subject, seen.Message, seen.Fix)
		finding.Line, finding.Evidence, finding.Span = line, file.QuoteLine(line), file.SpanOf(seen.Start, seen.End)
		finding.Identity = seen.Subject + " " + seen.Runs
		findings = append(findings, finding)
	}
	return findings
}

// foreignFindings searches the code that a script hands to another interpreter, as
// in python -c. It may start programs, as the script itself may.
func foreignFindings(script *syntax.File, seen language.Sighting) []audit.Finding {
	inner, err := syntax.Parse(seen.Foreign, seen.Runs)
	if err != nil {
		return nil
	}
	findings := slices.DeleteFunc(Check(inner, Options{Fragment: true}), func(f audit.Finding) bool {
		return f.Rule != audit.RuleDynamicCode
	})
	for i := range findings {
		line := min(script.LineAt(seen.Start)+findings[i].Line-1, script.LineAt(max(seen.End-1, seen.Start)))
		findings[i].Line, findings[i].Evidence, findings[i].Span = line, script.QuoteLine(line), audit.Span{}
	}
	return findings
}

func syntaxFindings(in language.Parsed, file *syntax.File, cells bool) []audit.Finding {
	faults := file.Errors
	if len(faults) == 0 {
		faults = in.Faults(file, cells)
	}
	var findings []audit.Finding
	for _, fault := range faults {
		line := file.LineAt(fault.Offset)
		for line > 1 && file.QuoteLine(line) == "" { // an error at the end of the file is shown on its last code
			line--
		}
		finding := syntaxRule.Finding(line, file.QuoteLine(line), fault.Message,
			"correct the syntax here, or just before, and send the whole code again")
		if finding.Identity = unspaced(finding.Evidence); line == file.LineAt(fault.Offset) {
			finding.Span = file.SpanOf(fault.Offset, max(fault.Offset, file.LineStart(line+1)))
		}
		findings = append(findings, finding)
	}
	return findings
}
