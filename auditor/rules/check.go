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

// Check runs every rule that suits the file. It leaves each finding's Path empty.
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
	kinds                         []kind.Kind // those that have rules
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
			if made.byKind[k] == nil {
				made.kinds = append(made.kinds, k)
			}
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

// nodeLists holds the indexes of a file's nodes, by kind.
type nodeLists [kind.Count][]int

var spareLists = sync.Pool{New: func() any { return new(nodeLists) }}

// run gives one rule all the nodes of a kind in a row. The processor then predicts the rule's branches far better than
// when the rules take turns at each node.
func (p *Pass) run(s *schedule) {
	unparsed := unparsedIn(p.File)
	lists := spareLists.Get().(*nodeLists)
	for n := range p.File.NodesOf(s.kinds...) {
		if !unparsed.has(n) {
			lists[n.Kind()] = append(lists[n.Kind()], n.Index())
		}
	}
	for _, k := range s.kinds {
		for _, p.rule = range s.byKind[k] {
			for _, index := range lists[k] {
				p.rule.Run(p, p.File.NodeAt(index))
			}
		}
		lists[k] = lists[k][:0]
	}
	spareLists.Put(lists)

	var call shape.Call // reused, so that a call costs no allocation
	for n := range p.File.NodesOf(kind.Call, kind.CallExpression, kind.NewExpression) {
		if !unparsed.has(n) {
			call = shape.CallAt(n)
			p.visitCall(s, &call)
		}
	}
	for _, p.rule = range s.perFunction {
		for _, function := range p.File.Functions() {
			if !unparsed.has(function.Node) {
				p.rule.RunFunction(p, function)
			}
		}
	}
	for _, p.rule = range s.perFile {
		p.rule.RunFile(p)
	}
}

// nodeSet has a flag for each of a file's nodes, or is nil if it is empty.
type nodeSet []bool

func (s nodeSet) has(n Node) bool { return s != nil && s[n.Index()] }

// unparsedIn returns what the grammar could not parse, which proves nothing. A function that it found whole in
// there does.
func unparsedIn(file *syntax.File) nodeSet {
	if !file.Root().HasError() {
		return nil
	}
	unparsed := make(nodeSet, file.NodeCount())
	var damaged, sound Node // the last gap, and the last whole function in it
	for i := range unparsed {
		n := file.NodeAt(i)
		if n.Is(kind.Error) && !damaged.Contains(n) {
			damaged = n
		} else if n.IsFunction() && !n.HasError() && !sound.Contains(n) {
			sound = n
		}
		unparsed[i] = n.HasError() || damaged.Contains(n) && !sound.Contains(n)
	}
	return unparsed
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

// Reads reports whether any rule is written for the language.
func Reads(language audit.Language) bool { return familyOf(language) != 0 }
