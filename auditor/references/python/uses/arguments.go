package uses

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// mismatch binds a call's arguments to parameters, as Python does.
func (c *checker) mismatch(call syntax.Call, name string, callee pymodules.Callee) (Fault, bool) {
	given, positional := plainArgumentCount(call)+callee.Receivers, callee.Positional()
	switch {
	case callee.AnyNumber || given <= positional:
	case positional < callee.Receivers:
		return Fault{
			Message: name + "() has no parameter for self", Fix: "add self to the method, or mark it @staticmethod",
		}, true
	default:
		return tooManyArguments(name, positional-callee.Receivers, given-callee.Receivers), true
	}
	filled := min(given, positional)
	unfilled := callee.Parameters[filled:]
	for keyword := range call.Keywords() {
		switch i := callee.Index(keyword); {
		case strings.Contains(keyword, "__") && i < 0:
			return Fault{}, false // a private name, which the class respells
		case (i < 0 || callee.Parameters[i].PositionalOnly) && !callee.AnyKeyword:
			return c.unknownKeyword(name, keyword, keywordsAmong(unfilled)), true
		case i >= 0 && i < filled && !callee.Parameters[i].PositionalOnly:
			return Fault{
				Name: keyword, Fix: "pass it once",
				Message: fmt.Sprintf("%s() is given %s both by position and by keyword", name, keyword),
			}, true
		}
	}
	return missingArguments(call, name, unfilled)
}

func keywordsAmong(parameters []pymodules.Parameter) (names []string) {
	for _, each := range parameters {
		if !each.PositionalOnly {
			names = append(names, each.Name)
		}
	}
	return names
}

func missingArguments(call syntax.Call, callee string, unfilled []pymodules.Parameter) (Fault, bool) {
	var missing []string
	for _, each := range unfilled {
		if !each.Optional && !call.Keyword(each.Name).Exists() && (each.KeywordOnly || !call.Spreads()) {
			missing = append(missing, each.Name)
		}
	}
	// *args can fill no keyword-only parameter, but **options can fill any.
	isOptions := func(n syntax.Node) bool { return strings.HasPrefix(n.Text(), "**") }
	if len(missing) == 0 || call.Spreads() && shape.AnyChild(call.LastChild(), isOptions) {
		return Fault{}, false
	}
	list := strings.Join(missing, ", ")
	return Fault{
		Name: list, Message: fmt.Sprintf("%s() is called without %s", callee, list),
		Fix: "pass the missing arguments, or give the parameters defaults",
	}, true
}

// standardMismatch goes by the table, which holds what any supported Python accepts.
func (c *checker) standardMismatch(call syntax.Call, called pymodules.Object) (Fault, bool) {
	signature, known := called.Standard.Signature()
	if !known {
		return Fault{}, false
	}
	finish := func(fault Fault, at syntax.Node, certainty Certainty) (Fault, bool) {
		if MayBeOwnModule(c.facts, called.Standard.Package()) {
			certainty = min(certainty, Likely)
		}
		return Fault{
			Kind: WrongCall, At: at, Owner: called, Certainty: certainty, Message: fault.Message, Fix: fault.Fix,
		}, true
	}
	keywords := 0
	for keyword, value := range call.Keywords() {
		keywords++
		presence := signature.Keyword(keyword)
		if presence == pymodules.Unlisted && forwardsToDefaultClass(call, called.Standard) {
			presence = pymodules.Absent
		}
		if presence >= pymodules.Unlikely {
			fault := c.unknownKeyword(called.String(), keyword, signature.Keywords())
			return finish(fault, value.Parent(), certainIf(presence == pymodules.Absent, Likely))
		}
	}
	certainty := certainIf(!signature.Declared, Doubtful) // a stub may leave out a form that works
	switch given := plainArgumentCount(call); {
	case signature.Positional >= 0 && given > signature.Positional:
		return finish(tooManyArguments(called.String(), signature.Positional, given), call.Node, certainty)
	case given+keywords < signature.Required && !call.Spreads():
		needed := argumentsPhrase(signature.Required, "")
		return finish(Fault{
			Message: fmt.Sprintf("%s() needs at least %s, and is given %d", called, needed, given+keywords),
			Fix:     "pass the missing arguments",
		}, call.Node, certainty)
	}
	return Fault{}, false
}

// plainArgumentCount counts the positional arguments, less those that are spread.
func plainArgumentCount(call syntax.Call) int {
	count := 0
	for argument := range call.Args() {
		if !strings.HasPrefix(argument.Text(), "*") {
			count++
		}
	}
	return count
}

func argumentsPhrase(count int, adjective string) string {
	if count == 1 {
		return "1 " + adjective + "argument"
	}
	return fmt.Sprintf("%d %sarguments", count, adjective)
}

func tooManyArguments(callee string, most, given int) Fault {
	return Fault{
		Message: fmt.Sprintf("%s() takes at most %s, and is given %d",
			callee, argumentsPhrase(most, "positional "), given),
		Fix:     "remove the extra arguments, or pass by keyword those that need it",
		Addable: true,
	}
}

func (c *checker) unknownKeyword(callee, keyword string, known []string) Fault {
	const mostShown = 20
	fix, likely := "pass the value by position, or leave it out", c.nearest(keyword, known)
	if len(known) > 0 {
		fix = "pass the value by position, or use one of its keywords: " +
			strings.Join(known[:min(len(known), mostShown)], ", ")
	}
	return Fault{
		Name: keyword, Message: fmt.Sprintf("%s() takes no keyword %s", callee, keyword),
		Fix: spelling.Suggest(likely, fix), Addable: likely == "",
	}
}
