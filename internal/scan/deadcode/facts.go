package deadcode

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/words"
)

// facts is what one file says.
type facts struct {
	path        string
	file        *syntax.File
	mentions    map[string]int
	definitions []definition
	// settled names are mentioned only in ways that cannot mean a function elsewhere.
	settled map[string]bool
}

type definition struct {
	rule *audit.RuleInfo
	name syntax.Node
	// within is the function, whose calls to itself do not keep it alive.
	within syntax.Node
	alibis []string
	// resolved is set if its own file is known not to use it, whatever words that holds.
	resolved bool
}

// count adds step for each word of the text.
func (f *facts) count(text string, step int) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && words.IsWordByte(text[end]) {
			end++
		}
		if end > start && (text[start] < '0' || text[start] > '9') {
			f.mentions[text[start:end]] += step
		}
		start = end
	}
}

func (f *facts) countCode() {
	from := 0
	for _, comment := range f.file.Comments {
		if comment.Start >= from && !isReadByTools(comment.Text) {
			f.count(f.file.Source[from:comment.Start], 1)
			from = comment.End
		}
	}
	f.count(f.file.Source[from:], 1)
}

// isReadByTools reports whether a compiler or a type checker resolves the names in a comment.
func isReadByTools(comment string) bool {
	for _, prefix := range []string{"# type:", "//go:", "//export "} {
		if strings.HasPrefix(comment, prefix) {
			return true
		}
	}
	return strings.HasPrefix(comment, "/*") && strings.Contains(comment, "@")
}

func (f *facts) addFunction(function syntax.Node, alibis ...string) {
	f.addName(&unusedFunction, function.Field(field.Name), function, alibis)
}

func (f *facts) addImport(name syntax.Node) { f.addName(&unusedImport, name, syntax.Node{}, nil) }

func (f *facts) addName(rule *audit.RuleInfo, name, within syntax.Node, alibis []string) {
	// count splits a name at a "$", and so cannot tell whether it is used.
	if !name.Exists() || strings.Contains(name.Text(), "$") || name.Text() == "_" {
		return
	}
	f.definitions = append(f.definitions, definition{rule: rule, name: name, within: within, alibis: alibis})
	if !within.Exists() {
		return
	}
	text := name.Text()
	if f.mentions[text] > strings.Count(within.Text(), text) {
		f.mentions[text]--
		return
	}
	for node := range within.Descendants() {
		if node.End()-node.Start() == len(text) && node.ChildCount() == 0 && node.Text() == text &&
			(node == name || node.Role() == field.Function) {
			f.mentions[text]--
		}
	}
}

// suspects copies every string, so that the source can be freed.
func (f *facts) suspects() []suspect {
	var suspects []suspect
	for _, defined := range f.definitions {
		name := defined.name.Text()
		if f.mentions[name] > 0 && !defined.resolved {
			continue
		}
		message, fix := "nothing in the project refers to "+name,
			"delete it, or call or export it if it is still needed"
		if defined.rule == &unusedImport {
			message, fix = name+" is imported and never used", "remove the import"
		}
		line := defined.name.Line()
		finding := defined.rule.Finding(line, strings.Clone(f.file.QuoteLine(line)), message, fix)
		finding.Path = f.path
		for i, alibi := range defined.alibis {
			defined.alibis[i] = strings.Clone(alibi)
		}
		suspects = append(suspects, suspect{finding, defined.alibis})
	}
	return suspects
}
