package rules

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var inventedArgument = &Rule{
	Name:      "invented-argument",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       628,
	Languages: python,
	Doc: audit.Doc{
		What: "Finds calls into the standard library with a keyword, or a number of arguments, that no Python from 3.9 " +
			"to 3.14 accepts. It is advice where the function hands unknown keywords on.",
		Why:     "The call raises TypeError whenever it runs.",
		Example: "import os\n\nos.makedirs('build', exists_ok=True)",
		Instead: "import os\n\nos.makedirs('build', exist_ok=True)",
	},
	On: []kind.Kind{kind.Call},
	Run: func(p *Pass, n syntax.Node) {
		call, _ := n.AsCall()
		callee := standardValueOf(p, call.Callee)
		signature, known := callee.Signature()
		if !known {
			return
		}
		at, note := standardCallFault(p, call, callee.Object, signature)
		if !at.Exists() ||
			call.Callee.Is(kind.Attribute) && nameTricksOf(p).attributes[call.Callee.LastChild().Identifier()] {
			return
		}
		if callee.declared && isNarrowed(p, call.Callee.Child(0)) {
			return
		}
		note.Advice = note.Advice || mayBeOwnModule(p, callee.Package())
		p.reportFailure(at, "TypeError", note)
	},
}

func standardCallFault(
	p *Pass,
	call syntax.Call,
	callee stdlib.Object,
	signature stdlib.Signature,
) (syntax.Node, Note) {
	keywords := 0
	for keyword, value := range call.Keywords() {
		keywords++
		presence := signature.Keyword(keyword)
		if presence == stdlib.Unlisted && forwardsToDefaultClass(call, callee) {
			presence = stdlib.Absent
		}
		if presence >= stdlib.Unlikely {
			note := unknownKeywordNote(p, callee.String(), keyword, signature.Keywords())
			note.Advice = presence != stdlib.Absent
			return value.Parent(), note
		}
	}
	var note Note
	switch given := plainArgumentCount(call); {
	case signature.Positional >= 0 && given > signature.Positional:
		note = tooManyArgumentsNote(callee.String(), signature.Positional, given)
	case given+keywords < signature.Required && !call.Spreads():
		note = Note{
			Message: fmt.Sprintf(
				"%s() needs at least %s, and is given %d",
				callee,
				argumentsPhrase(signature.Required, ""),
				given+keywords,
			),
			Fix: "pass the missing arguments",
		}
	default:
		return syntax.Node{}, Note{}
	}
	if signature.Declared { // a stub may leave out a form that works
		note = note.doubted()
	}
	return call.Node, note
}

// forwardsToDefaultClass is true of json's functions when no cls is given: they
// take any keyword, but only to hand it to a class that refuses it.
func forwardsToDefaultClass(call syntax.Call, callee stdlib.Object) bool {
	switch callee.String() {
	case "json.dump", "json.dumps", "json.load", "json.loads":
		return !call.Keyword("cls").Exists() && !call.Spreads() && !call.Keyword("strict").Exists()
	}
	return false
}
