package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var wrongArguments = &Rule{
	Name:      "wrong-arguments",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       628,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds calls that do not fit a function, method, class or dataclass defined in the file: too many " +
			"arguments, too few, or a keyword that is unknown or given twice. It is quiet where a decorator, a " +
			"second definition or a subclass could change the signature.",
		Why:     "The call raises TypeError whenever it runs.",
		Example: "def area(width: int, height: int) -> int:\n    return width * height\n\n\nprint(area(3))",
		Instead: "def area(width: int, height: int) -> int:\n    return width * height\n\n\nprint(area(3, 4))",
	},
	On: []kind.Kind{kind.Call},
	Run: func(p *Pass, n syntax.Node) {
		call, _ := n.AsCall()
		callee := ownCalleeOf(p, call.Callee)
		if callee.signature == nil {
			return
		}
		note, found := ownCallFault(p, call, callee)
		if !found || mayBeReplaced(p, callee) {
			return
		}
		if callee.receiver.class.Exists() && !callee.receiver.exact && isAlternativeForm(p, call) {
			note = note.doubted()
		}
		p.reportFailure(n, "TypeError", note)
	},
}

// isAlternativeForm reports whether the other arm of an if calls the same method:
// that is how a class serves overrides that still have an older signature.
func isAlternativeForm(p *Pass, call syntax.Call) bool {
	choice := shape.Nearest(call.Node, shape.OfKind(kind.IfStatement, kind.ConditionalExpression))
	return choice.Exists() && slices.ContainsFunc(p.Occurrences(call.Callee, choice), func(other Node) bool {
		return other != call.Callee &&
			(choice.Is(kind.ConditionalExpression) || shape.StatementOf(other).Parent() != shape.StatementOf(call.Node).Parent())
	})
}

func mayBeReplaced(p *Pass, callee ownCallee) bool {
	tricks := nameTricksOf(p)
	if callee.receiver.class.Exists() {
		return tricks.attributes[callee.name] || callee.receiver.mayBeOverridden(p, callee.name)
	}
	return tricks.anyGlobal || tricks.attributes["__init__"] || tricks.attributes["__defaults__"] ||
		tricks.attributes["__kwdefaults__"]
}

func ownCallFault(p *Pass, call syntax.Call, callee ownCallee) (Note, bool) {
	s, given := callee.signature, plainArgumentCount(call)+callee.receivers
	positional := slices.IndexFunc(s.parameters, func(each ownParameter) bool { return each.keywordOnly })
	if positional < 0 {
		positional = len(s.parameters)
	}
	switch {
	case s.anyNumber || given <= positional:
	case positional < callee.receivers:
		return Note{
			Message: callee.name + "() has no parameter for self",
			Fix:     "add self to the method, or mark it @staticmethod",
		}, true
	default:
		return tooManyArgumentsNote(callee.name, positional-callee.receivers, given-callee.receivers), true
	}
	filled := min(given, positional)
	for keyword := range call.Keywords() {
		switch i := s.parameterNamed(keyword); {
		case strings.Contains(keyword, "__") && i < 0:
			return Note{}, false // a private name, which the class respells
		case (i < 0 || s.parameters[i].positionalOnly) && !s.anyKeyword:
			return unknownKeywordNote(p, callee.name, keyword, keywordsAmong(s.parameters[filled:])), true
		case i >= 0 && i < filled && !s.parameters[i].positionalOnly:
			return Note{
				Message: fmt.Sprintf("%s() is given %s both by position and by keyword", callee.name, keyword),
				Fix:     "pass it once",
			}, true
		}
	}
	return missingArgumentsNote(call, callee.name, s.parameters[filled:])
}

func keywordsAmong(parameters []ownParameter) (names []string) {
	for _, each := range parameters {
		if !each.positionalOnly {
			names = append(names, each.name)
		}
	}
	return names
}

func missingArgumentsNote(call syntax.Call, callee string, unfilled []ownParameter) (Note, bool) {
	var missing []string
	for _, each := range unfilled {
		if !each.optional && !call.Keyword(each.name).Exists() {
			missing = append(missing, each.name)
		}
	}
	if len(missing) == 0 || call.Spreads() {
		return Note{}, false
	}
	return Note{
		Message: fmt.Sprintf("%s() is called without %s", callee, strings.Join(missing, ", ")),
		Fix:     "pass the missing arguments, or give the parameters defaults",
	}, true
}
