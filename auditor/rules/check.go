package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Options say what is known about a file beyond its text.
type Options struct {
	// Project, if set, gives the modules around the file. They are asked only to clear a suspected fault.
	Project func() *pymodules.Modules
	// Path tells declaration files from other code. It may be empty.
	Path string
	// Role is what the file is for. If it is empty, Path decides.
	Role project.Role
	// Fragment marks part of a file: whole-file rules stay quiet.
	Fragment bool
	// TooTangled, if set, is told the first line of each function whose paths could not all be followed.
	TooTangled func(line int)
}

func (o Options) isTest() bool {
	return o.Role == project.Test || o.Role == "" && project.RoleOf(o.Path) == project.Test
}

func (o Options) isDeclarations() bool {
	name := strings.ToLower(o.Path)
	return strings.HasSuffix(name, ".pyi") || strings.HasSuffix(name, ".d.ts")
}

// Check runs every rule that suits the file, in one pass over its tree. It
// leaves each finding's Path empty.
func Check(file *syntax.File, options Options) []audit.Finding {
	p := newPass(file, options)
	p.run(scheduleFor(setting{p.family, options.Fragment, options.isTest(), options.isDeclarations()}))
	if p.alone != nil {
		p.alone.Close()
	}
	if options.TooTangled != nil {
		for _, line := range p.Facts.TooTangled() {
			options.TooTangled(line)
		}
	}
	p.findings = withoutRepeatedHashes(p.findings)
	audit.SortFindings(p.findings)
	return slices.CompactFunc(p.findings, func(a, b audit.Finding) bool {
		return a.Line == b.Line && a.Rule == b.Rule && a.Message == b.Message && a.Evidence == b.Evidence &&
			a.Blocking == b.Blocking
	})
}

// setting is all that decides which rules run.
type setting struct {
	family                       languages
	fragment, test, declarations bool
}

func (s setting) suits(rule *Rule) bool {
	skipped := s.fragment && rule.WholeFile || s.test && rule.SkipTests || s.declarations && !rule.DeclarationFiles
	return rule.Languages&s.family != 0 && !skipped
}

// schedule holds the rules of one setting by what triggers them.
type schedule struct {
	byKind                        [kind.Count][]*Rule
	byCallee, byModule            map[string][]*Rule
	perCall, perFunction, perFile []*Rule
}

var schedules sync.Map // setting to *schedule

func scheduleFor(s setting) *schedule {
	if known, ok := schedules.Load(s); ok {
		return known.(*schedule)
	}
	made := &schedule{byCallee: map[string][]*Rule{}, byModule: map[string][]*Rule{}}
	for _, rule := range allRules() {
		if !s.suits(rule) {
			continue
		}
		for _, k := range rule.On {
			made.byKind[k] = append(made.byKind[k], rule)
		}
		for _, callee := range rule.Callees {
			if module, isModule := strings.CutSuffix(callee, "."); isModule {
				made.byModule[module] = append(made.byModule[module], rule)
			} else {
				made.byCallee[callee] = append(made.byCallee[callee], rule)
			}
		}
		if rule.RunCall != nil && rule.Callees == nil {
			made.perCall = append(made.perCall, rule)
		}
		if rule.RunFunction != nil {
			made.perFunction = append(made.perFunction, rule)
		}
		if rule.RunFile != nil {
			made.perFile = append(made.perFile, rule)
		}
	}
	schedules.Store(s, made)
	return made
}

func (p *Pass) run(s *schedule) {
	var call shape.Call     // reused, so that a call costs no allocation
	var damaged, sound Node // the last gap, and the last whole function in it
	hasGaps := p.File.Root().HasError()
	for i := range p.File.NodeCount() {
		n := p.File.NodeAt(i)
		if hasGaps {
			// What the grammar could not parse proves nothing, but a function that it found whole in there does.
			if n.Is(kind.Error) && !damaged.Contains(n) {
				damaged = n
			} else if n.IsFunction() && !n.HasError() && !sound.Contains(n) {
				sound = n
			}
			if n.HasError() || damaged.Contains(n) && !sound.Contains(n) {
				continue
			}
		}
		for _, p.rule = range s.byKind[n.Kind()] {
			p.rule.Run(p, n)
		}
		if k := n.Kind(); k == kind.Call || k == kind.CallExpression || k == kind.NewExpression {
			call = shape.CallAt(n)
			p.visitCall(s, &call)
		} else if n.IsFunction() {
			p.visitFunction(s, shape.FunctionAt(n))
		}
	}
	for _, p.rule = range s.perFile {
		p.rule.RunFile(p)
	}
}

func (p *Pass) visitCall(s *schedule, call *shape.Call) {
	var room [16]*Rule
	chosen := append(append(room[:0], s.perCall...), s.byCallee[call.Method]...)
	if module, _, _ := strings.Cut(call.Name, "."); module != "" {
		chosen = append(chosen, s.byModule[module]...)
		if last := call.Name[strings.LastIndexByte(call.Name, '.')+1:]; last != call.Method {
			chosen = append(chosen, s.byCallee[last]...)
		}
	}
	for i, rule := range chosen {
		if p.rule = rule; !slices.Contains(chosen[:i], rule) {
			rule.RunCall(p, call)
		}
	}
}

func (p *Pass) visitFunction(s *schedule, function *syntax.Function) {
	if function == nil {
		return
	}
	for _, p.rule = range s.perFunction {
		p.rule.RunFunction(p, function)
	}
}

// Reads reports whether any rule is written for the language.
func Reads(language audit.Language) bool { return familyOf(language) != 0 }
