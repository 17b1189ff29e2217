// Package deadcode finds the functions and imports that nothing in a project
// refers to, and its TODO and FIXME markers.
//
// A name counts as used if any file mentions it outside comments and its own
// definition: in code, a string, a template, a settings file or the
// documentation. A mention that is known to mean a namesake does not count.
// So it is wrong only where a name is put together at run time or used from
// outside the project. It keeps no tree and no text.
package deadcode

import (
	"hash/maphash"
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

var unusedFunction = audit.RuleInfo{
	Name: "unused-function", Stage: "scan", Category: audit.DeadCode, Severity: audit.Low, CWE: 561,
	Doc: audit.Doc{
		What: "Finds functions that nothing in the project refers to, other than entry points, exports, tests and " +
			"decorated handlers.",
		Why: "They are read, reviewed and kept up for nothing, or a call to them was forgotten.",
	},
}

var unusedImport = audit.RuleInfo{
	Name: "unused-import", Stage: "scan", Category: audit.DeadCode, Severity: audit.Low, CWE: 561,
	Doc: audit.Doc{
		What: "Finds imports that neither their file uses nor another file takes from it.",
		Why:  "They slow the start, and keep a dependency that is not needed.",
	},
}

// Rules describes the rules of this package.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{unusedFunction, unusedImport, marker} }

// Index gathers what each file defines and mentions. It is safe for concurrent use.
type Index struct {
	seed      maphash.Seed
	mutex     sync.Mutex
	mentioned map[uint64]struct{}
	suspects  []suspect
}

// A suspect is unused in its own file. A mention of any of its alibis elsewhere clears it.
type suspect struct {
	finding audit.Finding
	alibis  []string
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{seed: maphash.MakeSeed(), mentioned: map[uint64]struct{}{}}
}

// MayRefer reports whether a file that is not code can still name a function.
func MayRefer(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case "", ".toml", ".cfg", ".ini", ".conf", ".yaml", ".yml", ".json", ".xml", ".md", ".mdx", ".rst", ".s", ".pyx",
		".html", ".htm", ".jinja", ".jinja2", ".j2", ".ejs", ".hbs", ".pug", ".astro", ".tmpl", ".tf":
		return true
	}
	return false
}

// AddText records the names in a file that has no tree.
func (x *Index) AddText(text string) {
	facts := facts{mentions: map[string]int{}}
	facts.count(text, 1)
	x.add(&facts)
}

// AddTree records the names in a parsed file and, if judged is set, what it leaves unused.
func (x *Index) AddTree(name string, file *syntax.File, judged bool) {
	facts := facts{path: name, file: file, mentions: make(map[string]int, file.LineCount()/2)}
	facts.countCode()
	switch file.Language {
	case audit.Python:
		facts.python()
	case audit.JavaScript, audit.TypeScript, audit.TSX:
		facts.javaScript()
	case audit.Go:
		facts.golang()
	}
	if !judged || file.Root().HasError() {
		facts.definitions = nil
	}
	x.add(&facts)
}

func (x *Index) add(facts *facts) {
	maps.DeleteFunc(facts.mentions, func(_ string, count int) bool { return count <= 0 })
	suspects := facts.suspects()
	x.mutex.Lock()
	defer x.mutex.Unlock()
	for name := range facts.mentions {
		if !facts.settled[name] {
			x.mentioned[maphash.String(x.seed, name)] = struct{}{}
		}
	}
	x.suspects = append(x.suspects, suspects...)
}

// Findings returns what is unused, once every file has been added.
func (x *Index) Findings() []audit.Finding {
	var findings []audit.Finding
next:
	for _, suspect := range x.suspects {
		for _, alibi := range suspect.alibis {
			if _, mentioned := x.mentioned[maphash.String(x.seed, alibi)]; mentioned {
				continue next
			}
		}
		findings = append(findings, suspect.finding)
	}
	audit.SortFindings(findings)
	return findings
}
