package review

import (
	"context"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/words"
)

// claim is a fault that the model alleges. It has an Input or a Requirement.
type claim struct {
	// Line counts within the lines that were shown.
	Line        int            `json:"line"`
	Quote       string         `json:"quote"`
	Problem     string         `json:"problem"`
	Category    audit.Category `json:"category"`
	Input       string         `json:"input,omitempty"`
	Requirement string         `json:"requirement,omitempty"`
	// Gives is what the model says comes of the Input.
	Gives string `json:"gives,omitempty"`
	// Advice is set by code alone: the schemas admit no such key.
	Advice bool `json:"advice,omitempty"`
}

// scene is the code that claims are tried against.
type scene struct {
	// lines are where a quote must be.
	lines  excerpt
	losses []loss
	// views show the code to the second look. There are several where the whole does not fit.
	views []string
	// citable is the texts that a requirement must come from.
	citable []string
	// untrue says that running refuted a claim.
	untrue bool
}

// proof is a claim that held.
type proof struct {
	claim
	at line
	ruling
	Trial
}

// try returns the claims that pass every test, the cheap ones first.
func (r *run) try(ctx context.Context, at *scene, claims []claim) ([]proof, error) {
	var upheld []proof
	for _, alleged := range claims {
		found, ok := at.admit(alleged)
		if !ok || slices.ContainsFunc(upheld, found.repeats) {
			continue
		}
		var err error
		if r.request.Try != nil && found.Gives != "" && found.Requirement == "" {
			if found.Trial, err = r.request.Try(ctx, found.Input, found.Gives); err != nil {
				return nil, err
			}
			if found.Real != "" && (!found.AsSaid || found.Seconded) {
				at.untrue = true
				continue
			}
		}
		if found.ruling, err = r.rule(ctx, at.views, found); err != nil {
			return nil, err
		}
		if found.Upheld && !at.alreadyHas(found) {
			upheld = append(upheld, found)
		}
	}
	return upheld, nil
}

// admit makes the tests that need no model.
func (s *scene) admit(alleged claim) (proof, bool) {
	index, found := s.locate(alleged.Quote, alleged.Line)
	if !found || !isConcrete(alleged.Problem) {
		return proof{}, false
	}
	alleged.Line = index + 1
	switch {
	case cites(s.citable, alleged.Requirement):
		alleged.Category = audit.Completeness
	case alleged.Category == audit.Completeness && cites(s.citable, alleged.Input):
		alleged.Requirement, alleged.Input = alleged.Input, ""
	case alleged.Requirement != "" || !isConcrete(alleged.Input):
		return proof{}, false
	}
	return proof{claim: alleged, at: s.lines[index]}, !refutes(alleged, s.lines[index])
}

// alreadyHas reports whether the fix is the faulted code, as it stands. An agent
// could never satisfy such a finding.
func (s *scene) alreadyHas(found proof) bool {
	_, present := s.lines.locate(found.Fix, found.Line)
	_, covers := Locate(found.Fix, found.Quote, 1)
	return present && covers != Missing
}

// cites reports whether the words come from one of the texts. Models paraphrase
// when asked to copy, so three words in four must be there, in any form.
func cites(texts []string, words string) bool {
	cited := plain(words)
	wanted := slices.DeleteFunc(strings.Fields(cited), isFiller)
	return cited != "" && slices.ContainsFunc(texts, func(text string) bool {
		whole := plain(text)
		// Some scripts put no spaces between words.
		if whole == cited || (!isASCII(cited) && strings.Contains(whole, cited)) {
			return true
		}
		stated, found := strings.Fields(whole), 0
		for _, word := range wanted {
			if slices.ContainsFunc(stated, func(other string) bool { return sameWord(word, other) }) {
				found++
			}
		}
		return found >= 2 && 4*found >= 3*len(wanted)
	})
}

func isFiller(word string) bool {
	return words.OneOf(word, "a", "an", "the", "it", "is", "be", "to", "of", "in", "and", "must", "should")
}

// sameWord takes "sum" for "sums", and "sorted" for "sorting".
func sameWord(a, b string) bool {
	const stem, ending = 3, 3
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return a == b || (shared >= stem && 2*shared > max(len(a), len(b)) && max(len(a), len(b))-shared <= ending)
}

// plain reduces a text to its words, in lower case.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWord(r) }), " ")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// isConcrete is false for what a model writes in a field when it has nothing to say.
func isConcrete(field string) bool {
	if field = strings.TrimSpace(field); field == "None" {
		return true // Python's value, not the English word
	}
	switch strings.ToLower(strings.TrimRight(field, ".")) {
	case "", "?", "-", "n/a", "na", "none", "unknown", "not applicable", "input", "some input":
		return false
	}
	return true
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (p proof) blocks() bool { return !p.Advice && topicOf(p.Category).rule().Blocking }

// repeats reports whether the other proof already says what this one does.
func (p proof) repeats(other proof) bool {
	if p.Requirement != "" && other.Requirement != "" {
		return p.at == other.at && plain(p.Requirement) == plain(other.Requirement)
	}
	return p.at == other.at && (other.blocks() || !p.blocks())
}

func (p proof) finding(path string) audit.Finding {
	const evidenceLength = 160
	evidence := clipRunes(strings.TrimSpace(p.at.sheet.written[p.at.number-1]), evidenceLength)
	message := strings.TrimRight(oneLine(p.Problem), ".") + " (" + p.Shown + ")"
	rule := topicOf(p.Category).rule()
	finding := rule.Finding(p.at.submitted(), evidence, message, p.Fix)
	finding.Path, finding.Blocking = path, p.blocks()
	if p.Real != "" {
		finding.Proof = &audit.Proof{Input: p.Call, Expected: p.Should, Actual: p.Real}
	}
	return finding
}
