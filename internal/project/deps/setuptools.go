package deps

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/language/python"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// setupReader gathers requirements, and the first place where some were missed.
type setupReader struct {
	found  []Dependency
	missed error
	// values has all that a script assigns or appends to each name. followed keeps each from being read twice.
	values   map[string][]syntax.Node
	followed map[string]bool
}

func (r *setupReader) miss(line int) {
	if r.missed == nil {
		r.missed = fmt.Errorf("line %d does not spell out its requirements: %w", line, ErrFormat)
	}
}

func (r *setupReader) add(text string, line int, scope Scope) {
	for entry := range strings.Lines(text) {
		if entry = withoutComment(entry); entry == "" {
			continue
		}
		if dependency, ok := requirement(entry, line, scope); ok {
			r.found = append(r.found, dependency)
		} else {
			r.miss(line)
		}
	}
}

// setupScript reads the requirements that a setup.py spells out. It is never run, so those it computes are missed.
func setupScript(_, text string) ([]Dependency, error) {
	if !strings.Contains(text, "_require") {
		return nil, nil
	}
	file, err := syntax.ParseAs(python.Language().Dialect(), text)
	if err != nil {
		return nil, err
	}
	r := setupReader{values: map[string][]syntax.Node{}, followed: map[string]bool{}}
	given := map[string][]syntax.Node{}
	for n := range file.Root().Descendants() {
		switch name, value := shape.NamedValue(n); {
		case n.Is(kind.Assignment, kind.AugmentedAssignment) && n.Field(field.Left).Is(kind.Identifier):
			name := n.Field(field.Left).Text()
			r.values[name] = append(r.values[name], n.Field(field.Right))
		case n.Is(kind.Call):
			if call := shape.CallAt(n); call.Method == "append" || call.Method == "extend" {
				list, _ := call.Callee.Member()
				r.values[list.Text()] = append(r.values[list.Text()], call.Arg(0))
			}
		case value.Exists(): // an argument, or an entry of a dict of them
			given[shape.LastName(name)] = append(given[shape.LastName(name)], value)
		}
	}
	r.read(Runtime, given["install_requires"]...)
	r.read(Optional, given["extras_require"]...)
	r.read(Development, given["tests_require"]...)
	return r.found, r.missed
}

func (r *setupReader) read(scope Scope, values ...syntax.Node) {
	for _, value := range values {
		value = value.Unwrap()
		left, operator, right := shape.Operation(value)
		switch text, isText := shape.StringLiteral(value); {
		case isText:
			r.add(text, value.Line(), scope)
		case value.Is(kind.List, kind.Tuple, kind.Set, kind.Dictionary, kind.ListSplat):
			for part := range value.Children() {
				r.read(scope, part)
			}
		case value.Is(kind.Pair):
			r.read(extraScope(value.Field(field.Key).Text()), value.Field(field.Value))
		case operator == "+":
			r.read(scope, left, right)
		case r.values[value.Text()] == nil:
			r.miss(value.Line())
		case !r.followed[value.Text()]:
			r.followed[value.Text()] = true
			r.read(scope, r.values[value.Text()]...)
		}
	}
}

// setupSettings reads setup.cfg, where a value goes on over the indented lines that follow it.
func setupSettings(_, text string) ([]Dependency, error) {
	var r setupReader
	var section string
	var scope Scope
	for i, line := range strings.Split(text, "\n") {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section, scope = strings.ToLower(strings.Trim(value, "[]")), ""
		case line[0] != ' ' && line[0] != '\t':
			end := max(strings.IndexAny(value, "=:"), 0)
			scope, value = scopeOfOption(section, value[:end]), value[end+1:]
		}
		if scope != "" {
			r.add(value, i+1, scope)
		}
	}
	return r.found, r.missed
}

// scopeOfOption returns "" for an option that lists no requirements.
func scopeOfOption(section, option string) Scope {
	switch option = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(option)), "-", "_"); {
	case section == "options.extras_require":
		return extraScope(option)
	case section == "options" && option == "install_requires":
		return Runtime
	case section == "options" && option == "tests_require":
		return Development
	}
	return ""
}
