package call

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/internal/syntax"
)

//go:embed runner.cjs
var scriptRunner string

func runScript(ctx context.Context, p *Program, calls []Call) ([]Result, error) {
	var work job
	for _, c := range calls {
		work.Calls = append(work.Calls, p.scriptStep(c))
	}
	copied, err := p.open(!p.placed || len(p.Syntax.Imports()) == 0)
	if err != nil {
		return nil, err
	}
	defer copied.Close()
	code, extension := p.source+p.handOver(work.Calls), ".cjs"
	work.Path = p.path + ".auditgate" + extension
	if !p.isCommonJS() {
		if code, extension, err = p.bundle(code, copied.Dir); err != nil {
			return nil, err
		}
		work.Path = p.path
	}
	work.Module = p.path + ".auditgate" + extension
	runner := filepath.Join(copied.Aside, "runner.cjs")
	encoded, err := json.Marshal(work)
	err = errors.Join(err, copied.Put(p.path, p.source), copied.Put(work.Module, code),
		copied.WriteFile(runner, strings.NewReader(scriptRunner), 0o644))
	if err != nil {
		return nil, err
	}
	spec, err := copied.Node(p.folder(), runner)
	if err != nil {
		return nil, err
	}
	spec.Stdin, spec.Dir = bytes.NewReader(encoded), copied.Dir
	running := start(ctx, copied, spec)
	defer running.end()
	return running.collect(ctx, p, len(calls))
}

// unfitCode stands for a call that JavaScript would misread. It does not parse.
const unfitCode = "?"

func (p *Program) scriptStep(c Call) step {
	c, ok := p.byPosition(c)
	one := stepOf(c, p.Spell(c))
	if c.Statement {
		for _, keyword := range []string{"const ", "let ", "var "} {
			one.Code = strings.TrimPrefix(one.Code, keyword)
		}
		if name := value.Name(one.Code); strings.HasPrefix(strings.TrimSpace(one.Code[len(name):]), "=") {
			one.Declares = []string{name}
		}
	}
	if !ok || readsAsPython(one.Code) || readsAsPython(one.Against) {
		one.Code = unfitCode
	}
	return one
}

// readsAsPython finds a tuple or a named argument, which JavaScript would take for a comma or an assignment.
func readsAsPython(code string) bool {
	for i := 0; i < len(code); i++ {
		if length := value.BracketedLength(code[i:]); length > 0 && code[i] == '(' {
			before, after := strings.TrimSpace(code[:i]), strings.TrimSpace(code[i+length:])
			arguments := value.Arguments(code[i+1 : i+length-1])
			isCall := before != "" && !strings.ContainsAny(before[len(before)-1:], "([{,:=>")
			named := slices.ContainsFunc(arguments, func(argument value.Argument) bool { return argument.Name != "" })
			if !strings.HasPrefix(after, "=>") && (named || !isCall && len(arguments) > 1) {
				return true
			}
		}
		i += max(value.QuotedLength(code[i:])-1, 0)
	}
	return false
}

// handOver is the line that gives the runner the names that the calls use, exported or not.
func (p *Program) handOver(steps []step) string {
	var names []string
	for _, one := range steps {
		names = append(names, value.Names(one.Code+" "+one.Against)...)
	}
	slices.Sort(names)
	var getters strings.Builder
	for _, name := range slices.Compact(names) {
		symbol := p.Syntax.Module().Own(name)
		if symbol != nil && slices.ContainsFunc(symbol.Bindings, func(binding syntax.Binding) bool {
			return binding.Kind != syntax.BindType && binding.Kind != syntax.BindDeclaration
		}) {
			fmt.Fprintf(&getters, "get %[1]s() { return %[1]s }, ", name)
		}
	}
	if p.isCommonJS() {
		getters.WriteString("__proto__: { ...module.exports }")
	}
	return "\n;globalThis.auditgateNames = { " + getters.String() + " };\n"
}

func isModuleFile(name string) bool { return path.Ext(name) == ".mjs" || path.Ext(name) == ".mts" }
