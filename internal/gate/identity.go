package gate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
)

// worthSearching is how many findings it pays to look for in a text, to spare parsing it.
const worthSearching = 8

// mayHaveHeld spares most edits a second parse: a finding is surely new if the
// start of the code that it points at is nowhere in the earlier text.
func mayHaveHeld(old *project.File, findings []audit.Finding) bool {
	content := old.Content()
	// Masks and a notebook's JSON make code read otherwise than its text.
	if len(findings) > worthSearching || len(content.Secrets) > 0 || languages.OfPath(old.Path) == audit.Notebook {
		return true
	}
	return slices.ContainsFunc(findings, func(f audit.Finding) bool {
		// A program stays the same one when another function starts it.
		return f.Rule == audit.RuleProcess || strings.Contains(content.Text, calleeOf(f.Evidence))
	})
}

// calleeOf returns the word before the first bracket, or "" if there is none.
func calleeOf(code string) string {
	head, _, isCall := strings.Cut(code, "(")
	if !isCall {
		return ""
	}
	return head[strings.LastIndexAny(head, " \t.=,:[{\"'")+1:]
}

// identify knows each finding by the code that it points at, unless its stage gave it an identity.
func identify(findings []audit.Finding, tree *project.Tree) {
	var path, text string
	var starts []int
	for i := range findings {
		f := &findings[i]
		if f.Identity != "" {
			continue
		}
		if starts == nil || f.Path != path {
			path, text = f.Path, tree.File(f.Path).Text()
			starts = []int{0, 0}
			for line := range strings.Lines(text) {
				starts = append(starts, starts[len(starts)-1]+len(line))
			}
		}
		code := f.Evidence
		if f.Line+1 < len(starts) {
			if at := strings.Index(text[starts[f.Line]:starts[f.Line+1]], code); at >= 0 {
				code = text[starts[f.Line]+at:]
			}
		}
		f.Identity = unformatted(code, len(f.Evidence))
	}
}

// unformatted is the code's first bytes, and more until its brackets close,
// without what a formatter may change: spaces, quote marks and last commas.
func unformatted(code string, least int) string {
	const most = 1000
	var kept []byte
	depth := 0
	for i := 0; i < len(code) && (i < least || depth > 0 && i < most); i++ {
		switch c := code[i]; c {
		case ' ', '\t', '\n', '"', '\'', ';':
		case '(', '[', '{':
			kept, depth = append(kept, c), depth+1
		case ')', ']', '}':
			kept, depth = append(bytes.TrimSuffix(kept, []byte(",")), c), depth-1
		default:
			kept = append(kept, c)
		}
	}
	return string(kept)
}
