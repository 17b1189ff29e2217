package integrity

import (
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/syntax"
)

// variableDepth is how many variables deep a value is followed.
const variableDepth = 3

// claim is a check, spelled so that it can be recognised in another place or another form.
type claim struct {
	*testfile.Check
	testfile.Terms
	// text is as written. actual and expected have their variables replaced by values.
	text, actual, expected string
	// used marks a new claim that stands for an old one of its unit, and inherits one that has the values of another's.
	used, inherits bool
}

func claimsOf(unit *testfile.Unit) (claims []*claim) {
	if unit == nil {
		return nil
	}
	for _, check := range unit.Checks {
		claims = append(claims, &claim{
			Check:    check,
			Terms:    check.Terms(),
			text:     testfile.Spell(check.Node, 0),
			actual:   testfile.Spell(check.Actual, variableDepth),
			expected: testfile.Spell(check.Expected, variableDepth),
		})
	}
	return claims
}

func (c *claim) isLive() bool { return c.Dead == "" && c.Strength > testfile.Nothing }

// isTelling is false for a check that only makes way for the next, such as that there is no error.
func (c *claim) isTelling() bool {
	return c.Strength > testfile.Vague || c.Form == testfile.Truth || c.Form == testfile.Raises
}

// says reports whether two claims ask the same of the same value, however they are written.
func (c *claim) says(other *claim) bool {
	return c.actual == other.actual && c.expected == other.expected && c.Strength == other.Strength &&
		(c.text == other.text || c.actual != "" && c.Form == testfile.Comparison && c.Tolerance == other.Tolerance)
}

// isAbout reports whether two claims look at the same value, or one at a part of what the other does.
func (c *claim) isAbout(other *claim) bool {
	if c.actual == "" || other.actual == "" {
		return false
	}
	return strings.Contains(" "+c.actual, " "+other.actual) || strings.Contains(" "+other.actual, " "+c.actual) ||
		c.Actual.Text() == other.Actual.Text()
}

// expectsBoolean reports whether the plain truth of the value would say as much.
func (c *claim) expectsBoolean() bool {
	return c.Form == testfile.Truth || slices.Contains([]string{
		"", "True ", "False ", "true ", "false ", "None ", "nil ", "null ", "undefined ", "0 ", `"" `, "[ ] ", "{ } ",
	}, c.expected)
}

// gains is what a change adds to the tests that run.
type gains struct {
	claims []*claim
	byUnit map[*testfile.Unit][]*claim
	byText map[string][]*claim
	// terms are those that each new or changed unit has and did not have.
	terms map[*testfile.Unit]testfile.Terms
	// units lists those units, and spent gives the old unit whose check one of them took over.
	units []*testfile.Unit
	spent map[*testfile.Unit]*testfile.Unit
}

func newGains() *gains {
	return &gains{
		byUnit: map[*testfile.Unit][]*claim{}, byText: map[string][]*claim{},
		terms: map[*testfile.Unit]testfile.Terms{}, spent: map[*testfile.Unit]*testfile.Unit{},
	}
}

func (g *gains) add(old, now *testfile.Unit, claims []*claim) {
	g.byUnit[now] = claims
	if !now.Runs() {
		return
	}
	for _, claim := range claims {
		g.claims, g.byText[claim.text] = append(g.claims, claim), append(g.byText[claim.text], claim)
	}
	terms := testfile.TermsOf(true, now.Node)
	if now.Kind == testfile.Outside {
		terms = testfile.TermsOf(true, nodesOf(claims)...)
	} else if old != nil && len(claims) == 0 {
		return
	}
	g.units, g.terms[now] = append(g.units, now), terms
}

func nodesOf(claims []*claim) (nodes []syntax.Node) {
	for _, claim := range claims {
		nodes = append(nodes, claim.Node)
	}
	return nodes
}

// takeOver looks for the new place of an old claim, in any file and any form but a weaker one.
func (g *gains) takeOver(old *claim, from *testfile.Unit) bool {
	for _, now := range g.byText[old.text] {
		if now.isLive() && g.terms[now.Unit].Literals.Holds(old.Literals) {
			g.spent[now.Unit] = old.Unit
			return true
		}
	}
	for _, unit := range g.units {
		terms := g.terms[unit]
		holds := len(old.Literals) > 0 && terms.Literals.Holds(old.Literals) ||
			len(old.Literals) == 0 && terms.Names.Holds(subjectsOf(old))
		if holds && unit != from &&
			(unit.Kind == testfile.Outside || unit.Strength() >= min(old.Strength, testfile.Partial) ||
				old.expectsBoolean() && unit.Strength() > testfile.Nothing) {
			g.spent[unit] = old.Unit
			for _, row := range g.byUnit[unit] {
				row.inherits = row.inherits || len(old.Literals) > 0 && row.Literals.Holds(old.Literals)
			}
			return true
		}
	}
	return false
}

// subjectsOf returns the names in what a claim looks at.
func subjectsOf(c *claim) testfile.Set {
	if call, found := c.Subject(); found {
		return testfile.Set{testfile.LastName(call.Callee): true}
	}
	names := maps.Clone(c.Names)
	maps.DeleteFunc(names, func(name string, _ bool) bool { return isOfFramework(name) })
	return names
}

func isOfFramework(name string) bool {
	return slices.ContainsFunc([]string{"assert", "expect", "to", "require", "pytest", "raises", "Error", "Fatal",
		"Log", "log", "print", "console", "_", "Skip", "skip", "Exception", "Assert"},
		func(start string) bool { return strings.HasPrefix(name, start) })
}
