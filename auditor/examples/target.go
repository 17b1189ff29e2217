package examples

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
)

// target is a file, and the examples that are about it.
type target struct {
	change  *project.Change
	file    *project.File
	old     func() *project.File
	program *call.Program

	examples, doctests []example
}

// targetsOf returns the changed files that have doctests or, if there are examples, that can be run.
func targetsOf(change *project.Change, hasExamples bool) (targets []*target) {
	for _, delta := range change.Files {
		file := delta.New
		if file == nil || !call.Runs(file.Language()) || !hasExamples && !strings.Contains(file.Text(), ">>>") ||
			len(change.Files) > 1 && file.Role().IsForeign() {
			continue
		}
		if program := call.ProgramOf(change.After, file); program != nil {
			t := &target{change: change, file: file, old: delta.Old, program: program}
			if strings.Contains(file.Text(), ">>>") && file.Role() != project.Test &&
				delta.Old().Text() != file.Text() {
				t.doctests = doctestsOf(program)
			}
			targets = append(targets, t)
		}
	}
	return targets
}

// assign gives each example to the file that defines what it calls. Examples that share variables stay together.
func assign(change *project.Change, all []example, targets []*target) (_ []*target, left []example) {
	finder := &finder{change: change, targets: targets, searched: map[string]bool{}}
	for len(all) > 0 {
		group := all[:1]
		for all[0].Expects == reader.Runs && len(group) < len(all) && all[len(group)].Scope == all[0].Scope {
			group = all[:len(group)+1]
		}
		all = all[len(group):]
		if len(textsOf(group)) == 0 && (len(all) == 0 || all[0].Scope != group[0].Scope) && group[0].origin == inGoal {
			continue
		}
		var home *target
		var subject string
		for i := range group {
			if t := finder.find(&group[i], home); t != nil && home == nil {
				home, subject = t, group[i].subject
			}
		}
		if home == nil {
			left = append(left, group...)
			continue
		}
		for _, e := range group {
			if e.subject == "" {
				e.subject = subject
			}
			e.line = home.lineOf(e.subject)
			home.examples = append(home.examples, e)
		}
	}
	return finder.targets, left
}

// finder ties examples to the code.
type finder struct {
	change  *project.Change
	targets []*target
	// searched holds the names that were looked for in the rest of the project.
	searched map[string]bool
}

// find returns the one file that an example is about, and rewrites the call as that file spells it.
func (f *finder) find(e *example, home *target) *target {
	if e.Function == "" && e.Code == "" {
		return f.findByInputs(e)
	}
	among := f.targets
	if home != nil {
		among = []*target{home}
	}
	for _, bind := range []func(*target, *example) bool{bindExactly, bindLoosely} {
		if t, several := only(among, e, bind); t != nil || several {
			return t
		}
	}
	if home != nil {
		return nil
	}
	t, _ := only(f.unchanged(e.Function), e, bindExactly)
	return t
}

// only binds the example to the one target that takes it. The project's own code outranks its tests.
func only(targets []*target, e *example, bind func(*target, *example) bool) (found *target, several bool) {
	var bound example
	for _, t := range targets {
		trial := *e
		switch {
		case !bind(t, &trial):
		case found == nil || found.file.Role() != project.Source && t.file.Role() == project.Source:
			found, bound, several = t, trial, false
		case found.file.Role() != project.Source || t.file.Role() == project.Source:
			several = true
		}
	}
	if found == nil || several {
		return nil, several
	}
	*e = bound
	return found, false
}

// unchanged adds the files that define a name though the change leaves them alone, as when it mends a helper.
func (f *finder) unchanged(name string) (added []*target) {
	const mostSearches, mostFiles = 5, 50
	if f.change.Partial || f.change.Standing || value.Name(name) != name || name == "" || f.searched[name] ||
		len(f.searched) == mostSearches || len(f.targets) == 0 {
		return nil
	}
	f.searched[name] = true
	files := f.change.After.Mentioning(func(file string) bool {
		return call.Runs(languages.OfPath(file)) && project.RoleOf(file) == project.Source &&
			!slices.ContainsFunc(f.targets, func(t *target) bool { return t.file.Path == file })
	}, "def "+name+"(", "function "+name, "func "+name, "const "+name+" ")
	for _, file := range files[:min(len(files), mostFiles)] {
		if program := call.ProgramOf(f.change.After, file); program != nil && program.Function(name) != nil {
			added = append(
				added,
				&target{change: f.change, file: file, old: func() *project.File { return file }, program: program},
			)
		}
	}
	f.targets = append(f.targets, added...)
	return added
}

// defines reports whether the file itself gives the name its meaning.
func (t *target) defines(name string) bool {
	symbol := t.program.Syntax.Module().Own(name)
	return t.program.Function(name) != nil ||
		symbol != nil && slices.ContainsFunc(symbol.Bindings, func(b syntax.Binding) bool {
			return b.Kind != syntax.BindImport
		})
}

func (t *target) lineOf(name string) int {
	if function := t.program.Function(name); function != nil {
		return function.Node.Line()
	} else if symbol := t.program.Syntax.Module().Own(name); symbol != nil {
		return symbol.Bindings[0].Name.Line()
	}
	return 0
}

// bindExactly takes a call of the file's own function or class, bare or inside another call, as in len(f(3)).
func bindExactly(t *target, e *example) bool {
	code := e.Text
	if sides := value.Split(code, '='); e.Statement && len(sides) > 1 {
		code = code[len(sides[0]):]
	}
	for _, name := range value.Names(code) {
		if t.defines(name) && (strings.Contains(code, name+"(") || strings.Contains(code, name+".") ||
			strings.Contains(code, name+"{") || strings.Contains(code, name+"[")) {
			e.subject = name
			return true
		}
	}
	return false
}

// bindLoosely takes a name behind its module's, one in another case, or a method of a class that needs no arguments.
func bindLoosely(t *target, e *example) bool {
	name := e.Function
	stem := strings.TrimSuffix(path.Base(t.file.Path), path.Ext(t.file.Path))
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		module := name[strings.LastIndexByte(name[:dot], '.')+1 : dot]
		if module != stem && module != path.Base(path.Dir(t.file.Path)) &&
			!strings.Contains(t.program.Syntax.Source, "package "+module+"\n") {
			return false
		}
		name = name[dot+1:]
	}
	var found []callable
	for _, one := range t.callables() {
		if value.Fold(one.Name) == value.Fold(name) && name != "" {
			found = append(found, one)
		}
	}
	if len(found) != 1 {
		return false
	}
	e.Function, e.subject = found[0].expression, cmp.Or(found[0].Class, found[0].Name)
	return true
}

// callable is a function that can be called with no set-up.
type callable struct {
	*syntax.Function
	expression string
	parameters []syntax.Parameter
}

func (t *target) callables() (all []callable) {
	functions := t.program.Syntax.Functions()
	constructed := map[string]bool{}
	for _, function := range functions {
		constructed[function.Class] = constructed[function.Class] || function.Name == "__init__" ||
			function.Name == "constructor"
	}
	for _, function := range functions {
		one := callable{function, function.Name, function.Parameters}
		switch {
		case function.Name == "" || function.Parent != nil || function.Name == "main":
			continue
		case function.Class == "" && t.defines(function.Name):
		// Only a class that is no more than a holder of functions, as programming puzzles ask for.
		case function.Class != "Solution" || constructed[function.Class] || t.program.Language == audit.Go:
			continue
		case t.program.Language != audit.Python:
			one.expression = "new Solution()." + function.Name
		case len(function.Parameters) > 0 && function.Parameters[0].Target.Text() == "self":
			one.expression, one.parameters = "Solution()."+function.Name, function.Parameters[1:]
		default:
			continue
		}
		all = append(all, one)
	}
	return all
}

// findByInputs ties an example that names no function to the only one that the goal can mean.
func (f *finder) findByInputs(e *example) *target {
	type candidate struct {
		callable
		target *target
	}
	var named, public []candidate
	for _, t := range f.targets {
		for _, one := range t.callables() {
			if t.file.Role() == project.Test {
				continue
			}
			if namesFunction(f.change.Goal, one.Name) {
				named = append(named, candidate{one, t})
			}
			if !strings.HasPrefix(one.Name, "_") {
				public = append(public, candidate{one, t})
			}
		}
	}
	if len(named) > 1 && e.Args[0].Name != "" {
		named = slices.DeleteFunc(named, func(c candidate) bool { return !c.takesByName(e.Args) })
	} else if len(named) == 0 && len(f.change.Files) == 1 {
		named = public
	}
	if len(named) != 1 {
		return nil
	}
	one := named[0]
	if !one.takesByName(e.Args) {
		if !one.takes(len(e.Args)) || len(e.Args) > 1 && slices.ContainsFunc(e.Args, isNamed) {
			return nil
		}
		e.Args = slices.Clone(e.Args)
		e.Args[0].Name, e.shaky = "", true
	}
	e.Function, e.subject = one.expression, cmp.Or(one.Class, one.Name)
	e.Text = one.target.program.Spell(e.Call)
	return one.target
}

func isNamed(argument value.Argument) bool { return argument.Name != "" }

// namesFunction is true if the goal holds the name as code, and not merely as a word.
func namesFunction(goal, name string) bool {
	for offset := 0; ; {
		at := strings.Index(goal[offset:], name)
		if at < 0 {
			return false
		}
		before, after := goal[:offset+at], goal[offset+at+len(name):]
		offset += at + len(name)
		whole := value.Name(goal[max(len(before)-1, 0):]) == "" || before == ""
		if whole && value.Name("_"+after[:min(len(after), 1)]) == "_" && (strings.HasPrefix(after, "(") ||
			strings.HasPrefix(after, "`") || strings.HasPrefix(after, " = (") ||
			strings.HasSuffix(before, "function ") ||
			value.Fold(name) != name) {
			return true
		}
	}
}

func (c callable) takes(count int) bool {
	required := 0
	for _, parameter := range c.parameters {
		if parameter.Variadic {
			return false
		} else if !parameter.Default.Exists() {
			required++
		}
	}
	return required <= count && count <= len(c.parameters)
}

func (c callable) takesByName(arguments []value.Argument) bool {
	return c.takes(len(arguments)) && !slices.ContainsFunc(arguments, func(argument value.Argument) bool {
		return !slices.ContainsFunc(
			c.parameters,
			func(p syntax.Parameter) bool { return p.Target.Text() == argument.Name },
		)
	})
}
