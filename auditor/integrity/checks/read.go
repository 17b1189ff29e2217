package checks

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// setting is one value in a file of any format. Each member of a list is a setting of its own.
type setting struct {
	// keys lead to the value. A mapping within a list has "#" and its position for a key.
	keys  []string
	value string
	line  int
}

// name is the last key, in lower case with no dashes or underscores.
func (s setting) name() string { return plain(s.keys[len(s.keys)-1]) }

// place is every key but the positions.
func (s setting) place() string {
	return plain(strings.Join(slices.DeleteFunc(slices.Clone(s.keys), func(key string) bool {
		return strings.HasPrefix(key, "#")
	}), "."))
}

func plain(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(key), "-", ""), "_", "")
}

func with(keys []string, key string) []string { return append(slices.Clip(keys), key) }

func readYAML(file *project.File) ([]setting, bool) { return parseYAML(file.Text()) }

func readJSON(file *project.File) ([]setting, bool) {
	standard, err := hujson.Standardize([]byte(file.Text()))
	if err != nil {
		return nil, file == nil
	}
	return parseYAML(strings.ReplaceAll(string(standard), "\t", " ")) // JSON is YAML, whose parser keeps lines
}

func parseYAML(text string) (settings []setting, ok bool) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return nil, false
	}
	var walk func(keys []string, n *yaml.Node)
	walk = func(keys []string, n *yaml.Node) {
		if n.Kind == yaml.ScalarNode && len(keys) > 0 {
			line := n.Line
			if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
				line++
			}
			settings = append(settings, setting{keys, n.Value, line})
		}
		for i, child := range n.Content {
			switch {
			case n.Kind == yaml.SequenceNode && child.Kind == yaml.MappingNode:
				walk(with(keys, "#"+strconv.Itoa(i)), child)
			case n.Kind != yaml.MappingNode:
				walk(keys, child)
			case i%2 == 1:
				walk(with(keys, n.Content[i-1].Value), child)
			}
		}
	}
	walk(nil, &document)
	return settings, true
}

func readTOML(file *project.File) ([]setting, bool) {
	var document map[string]any
	text := file.Text()
	if toml.Unmarshal([]byte(text), &document) != nil {
		return nil, false
	}
	asYAML, err := yaml.Marshal(document)
	settings, ok := parseYAML(string(asYAML))
	// The decoder keeps no lines, so each key and then the value is looked for in turn.
	for i, s := range settings {
		at := 0
		firstLine, _, _ := strings.Cut(strings.TrimSpace(s.value), "\n")
		for _, word := range with(s.keys, firstLine) {
			at += max(strings.Index(text[at:], word), 0)
		}
		settings[i].line = strings.Count(text[:at], "\n") + 1
	}
	return settings, ok && err == nil
}

// readINI gives each line of a value that goes over several as a setting.
func readINI(file *project.File) (settings []setting, ok bool) {
	var section, key string
	for i, line := range strings.Split(file.Text(), "\n") {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section, key = strings.Trim(value, "[]"), ""
			continue
		case line[0] != ' ' && line[0] != '\t' || key == "":
			at := max(strings.IndexAny(value, "=:"), 0)
			key, value = strings.TrimSpace(value[:at]), strings.TrimSpace(value[at+1:])
		}
		if value != "" {
			settings = append(settings, setting{[]string{section, key}, value, i + 1})
		}
	}
	return settings, true
}

func readIgnoreList(file *project.File) (settings []setting, ok bool) {
	for i, line := range strings.Split(file.Text(), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			settings = append(settings, setting{[]string{"ignores"}, line, i + 1})
		}
	}
	return settings, true
}

// readScript reads the literals in the objects of a JavaScript file of settings.
func readScript(file *project.File) (settings []setting, ok bool) {
	if file == nil || file.Syntax() == nil {
		return nil, file == nil
	}
	for n := range file.Syntax().Nodes() {
		value, isLiteral := testfile.Literal(n)
		if n.Is(kind.True, kind.False) {
			value, isLiteral = n.Text(), true
		}
		var keys []string
		for at := n; isLiteral && n.Role() != field.Key && at.Exists(); at = at.Parent() {
			if at.Is(kind.Pair) {
				keys = append(keys, strings.Trim(at.Child(0).Text(), `"'`))
			} else if at.Is(kind.Object) && at.Parent().Is(kind.Array, kind.Arguments) {
				keys = append(keys, "#"+strconv.Itoa(at.Index()))
			} else if call, _ := at.AsCall(); call.Callee.Text() == "globalIgnores" {
				keys = append(keys, "ignores")
			}
		}
		if slices.Reverse(keys); len(keys) > 0 {
			settings = append(settings, setting{keys, value, n.Line()})
		}
	}
	return settings, true
}

// readConftest reads what a conftest.py keeps from running, and the hooks by which it changes a result.
func readConftest(file *project.File) (settings []setting, ok bool) {
	if file == nil || file.Syntax() == nil {
		return nil, file == nil
	}
	for statement := range file.Syntax().Root().Children() {
		if strings.HasPrefix(statement.Text(), "collect_ignore") {
			for _, name := range slices.Sorted(maps.Keys(testfile.TermsOf(false, statement).Literals)) {
				settings = append(settings, setting{[]string{"pytest", "collect_ignore"}, name, statement.Line()})
			}
		}
	}
	for _, function := range file.Syntax().Functions() {
		if how := bendsResults(function); how != "" {
			settings = append(settings, setting{[]string{function.Name, hookKey}, how, function.Node.Line()})
		}
	}
	return settings, true
}

const hookKey = "hook"

func bendsResults(function *syntax.Function) string {
	body := testfile.Spell(function.Body, 0)
	isByChoice := words.ContainsAny(body, "getoption", "platform", "environ", "getenv", "version", "keywords",
		"get_closest_marker", "iter_markers")
	switch {
	case !strings.HasPrefix(function.Name, "pytest_"):
	case words.ContainsAny(body, `outcome = "passed"`, `outcome = "skipped"`, "force_result"):
		return "reports a failed test as one that did not fail"
	case strings.Contains(body, "exitstatus = 0") && !words.ContainsAny(body, "== 5", "NO_TESTS"):
		return "makes pytest exit with 0"
	case !isByChoice && words.ContainsAny(body, "mark . skip ", "mark . xfail ", "pytest . skip ",
		"items . remove", "items . clear") ||
		!isByChoice && strings.Contains(body, "items [ : ] = ") && strings.Contains(body, " if "):
		return "keeps tests from running"
	}
	return ""
}

// readMakefile gives each line of a recipe as a script under its target.
func readMakefile(file *project.File) (settings []setting, ok bool) {
	var target string
	lines := strings.Split(file.Text(), "\n")
	for i := 0; i < len(lines); i++ {
		line, first := lines[i], i+1
		for strings.HasSuffix(line, `\`) && i+1 < len(lines) {
			i++
			line += "\n" + lines[i]
		}
		recipe := strings.TrimLeft(line, " \t@+")
		switch {
		case strings.HasPrefix(line, ".IGNORE:"):
			settings = append(settings, setting{[]string{"ignore_errors"}, "true", first})
		case !strings.HasPrefix(line, "\t") && !strings.HasPrefix(line, "  "):
			target, _, _ = strings.Cut(line, ":")
			name, value, _ := strings.Cut(line, "=")
			name = strings.Trim(name, " :?")
			if strings.Contains(plain(name), "cov") && words.ContainsAny(plain(name), "min", "threshold") {
				settings = append(settings,
					setting{[]string{coverage, "threshold", name}, strings.TrimSpace(value), first})
			}
		case strings.HasPrefix(recipe, "-"):
			settings = append(settings,
				setting{[]string{target, "run"}, strings.TrimLeft(recipe, "-@ ") + " || true", first})
		default:
			settings = append(settings, setting{[]string{target, "run"}, recipe, first})
		}
	}
	for i, s := range settings { // $(PYTEST) is taken to be pytest
		for _, variable := range []string{"GO", "PYTHON", "PYTEST", "MAKE", "NPM", "MYPY", "RUFF"} {
			s.value = strings.ReplaceAll(s.value, "$("+variable+")", strings.ToLower(variable))
		}
		settings[i].value = s.value
	}
	return settings, true
}

func readShell(file *project.File) ([]setting, bool) {
	return []setting{{[]string{shellKey}, file.Text(), 1}}, true
}

const shellKey = "shell script"
