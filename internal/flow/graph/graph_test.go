package graph

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	_ "github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// ignorance knows nothing of any value.
type ignorance struct{}

func (ignorance) Truth(Node) (truth, known bool) { return false, false }
func (ignorance) NeverReturns(Node) Answer       { return No }
func (ignorance) MayListAll(Node) bool           { return false }
func (ignorance) NeverRunsOut(Node) bool         { return false }

func graphOf(t *testing.T, language audit.Language, source string) *Graph {
	t.Helper()
	file, err := syntax.Parse(language, source)
	if err != nil || file.Root().HasError() {
		t.Fatalf("does not parse (%v):\n%s", err, source)
	}
	return Of(file.Functions()[0].Node, ignorance{})
}

// walk takes the one way through a graph that the world decides on.
func walk(g *Graph, w *world) {
	truth := false
	for id := g.entry; id != 0; {
		s := g.steps[id]
		at := g.top.File().NodeAt(int(s.node))
		switch id = s.next; {
		case s.kind == Operate:
			end := w.call(at.Text())
			if truth = end.how == "true"; end.how == "raise" {
				id = s.other
			}
		case s.kind == Fork && g.steps[s.next].kind == True && !truth:
			id = s.other
		}
	}
}

func callsMade(seed uint64, run func(*world)) (calls []string) {
	w := &world{chance: rand.New(rand.NewPCG(seed, 0))}
	defer func() {
		if failure := recover(); failure != nil && failure != w {
			panic(failure)
		}
		calls = w.calls
	}()
	run(w)
	return nil
}

func TestAWayThroughTheGraphIsARunOfTheProgram(t *testing.T) {
	for _, language := range []audit.Language{audit.Python, audit.JavaScript, audit.Go} {
		for seed := range uint64(150) {
			a := &author{Rand: rand.New(rand.NewPCG(seed, 1)), language: language}
			body := a.block(3)
			source := a.spell("def f()", "function f()", "package p\nfunc f()") + body.source + "\n"
			g := graphOf(t, language, source)
			for run := range uint64(30) {
				want := callsMade(run, func(w *world) { body.run(w) })
				if got := callsMade(run, func(w *world) { walk(g, w) }); !slices.Equal(got, want) {
					t.Fatalf("%s\nthe graph calls %v\nthe program calls %v", source, got, want)
				}
			}
		}
	}
}

// TestWhatMayFollow lists the calls that may come next after start(), for the forms that the made-up programs lack.
func TestWhatMayFollow(t *testing.T) {
	const goHead, jsHead, pyHead = "package p\nfunc f() {\n", "function f() {\n", "def f():\n "
	for _, c := range []struct {
		language     audit.Language
		source, want string
	}{
		{audit.Go, goHead + "switch x { case 1: start(); fallthrough; case 2: a(); case 3: b() }\nc() }", "a"},
		{audit.Go, goHead + "switch x { case 1: start(); case 2: a() }\nb() }", "b"},
		{audit.Go, goHead + "start(); switch { default: a(); case b(): c() } }", "b"},
		{audit.Go, goHead + "start(); select { case <-x: a(); case y := <-x: b() }\nc() }", "a b"},
		{audit.Go, goHead + "start(); switch x.(type) { case int: a() }\nb() }", "a b"},
		{audit.Go, goHead + "for { switch { case x: start(); break }\na() }\nb() }", "a"},
		{audit.Go, goHead + "again: a(); start(); goto again; b() }", "a"},
		{audit.Go, goHead + "for range x { a(); start() }\nb() }", "a b"},
		{audit.JavaScript, jsHead + "switch (x) { case 1: start(); default: a(); case 2: b() } }", "a"},
		{audit.JavaScript, jsHead + "start(); switch (x) { default: a(); case 2: b() } c() }", "a b"},
		{audit.JavaScript, jsHead + "start(); do { a() } while (b()) }", "a"},
		{audit.JavaScript, jsHead + "out: { start(); break out; a() } b() }", "b"},
		{audit.JavaScript, jsHead + "start(); x ??= a(); b() }", "a b"},
		{audit.JavaScript, jsHead + "start(); x?.y(a()); b() }", "a b"},
		{audit.JavaScript, jsHead + "start(); x = () => a(); y = z ? b() : c(); d() }", "b c"},
		{audit.Python, pyHead + "start()\n match x:\n  case 1: a()\n  case y: b()\n c()", "a b"},
		{audit.Python, pyHead + "start()\n match x:\n  case _ if y: a()\n b()", "a b"},
		{audit.Python, pyHead + "start()\n if 0: a()\n while True: b()\n c()", "b"},
		{audit.Python, pyHead + "x = [a() for y in z if start()]\n b()", "a b"},
		{audit.Python, pyHead + "assert start(), a()\n b()", "a b"},
		{audit.Python, pyHead + "with x:\n  start()\n  raise\n a()", "a"},
	} {
		g := graphOf(t, c.language, c.source+"\n")
		start := shape.Find(g.top.LastChild(), func(n Node) bool { return shape.IsCall(n) && n.Text() == "start()" })
		var next []string
		g.Explore(g.After(start, Operate), func(s Step, _ *State) bool {
			isCall := s.Kind == Operate && shape.IsCall(s.At)
			if isCall && s.At != start {
				next = append(next, s.At.Child(0).Text())
			}
			return !isCall
		})
		if slices.Sort(next); strings.Join(next, " ") != c.want {
			t.Errorf("%s\nafter start come %v, want %s", c.source, next, c.want)
		}
	}
}

func TestWorkStaysInProportion(t *testing.T) {
	const depth = 40
	nested := "function f() {" + strings.Repeat("try { if (a()) return } finally {", depth) +
		strings.Repeat("}", depth+1)
	g := graphOf(t, audit.JavaScript, nested)
	if g.Explore(g.Entry(), func(Step, *State) bool { return true }) {
		t.Errorf("finally clauses %d deep were laid out, in %d steps", depth, len(g.steps))
	}

	g = graphOf(t, audit.Python, "def f():\n"+strings.Repeat(" a()\n", 5000))
	searches := 0
	for g.Explore(g.Entry(), func(Step, *State) bool { return true }) {
		if searches++; searches > 200 {
			t.Fatal("the searches have no budget")
		}
	}
	if searches < 50 {
		t.Errorf("the budget ran out after %d searches", searches)
	}
}
